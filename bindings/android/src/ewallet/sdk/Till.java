package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Takes payments. Its questions are:
 *
 * <ul>
 *   <li>RECALL: call {@link #recall}.
 *   <li>CONFIRM: ask the cashier about the masked card, and {@link #reply}.
 *   <li>STORE: store the payment over any with its idempotency key, and {@link #reply}.
 *   <li>AUTHORIZE: ask the acquirer, close the card, and {@link #answer}.
 *   <li>AGREE: only if the till's key is in a key store. Call {@link #agree}.
 * </ul>
 *
 * <p>At OFFER show the check code, and at ENDED the payment. Keep the sound running until QUIET,
 * for a wallet that missed the answer.
 */
public final class Till extends Checkout {
  // The layout of ew_identity, which is the same on every processor.
  private static final int KEY = 12, MERCHANT = 44, TERMINAL = 60, NAME = 72, IDENTITY_SIZE = 124;

  /** Takes the certificate's line and the 32-byte secret key. Wipe your own copy of the key. */
  public Till(String certificate, byte[] secretKey) {
    this(certificate, Objects.requireNonNull(secretKey, "secretKey"), null, new Options());
  }

  /**
   * Pass a null key if it stays in a key store. The device secret is 32 random bytes that you store
   * permanently. If it is null, the key is used in its place.
   */
  public Till(
      String certificate, @Nullable byte[] secretKey, @Nullable byte[] deviceSecret,
      Options options) {
    super(Native.LINKED, options);
    try (Scratch s = new Scratch()) {
      Native.check(Native.openTill(
          memory(), Wire.line("certificate", Header.LINE_CERTIFICATE, certificate),
          s.key("secretKey", secretKey), s.key("deviceSecret", deviceSecret)));
    }
  }

  /** The X25519 key that goes with a secret key, which is any 32 bytes from SecureRandom. */
  public static byte[] publicKey(byte[] secretKey) {
    try (Scratch s = new Scratch()) {
      ByteBuffer key = s.allocate(Scratch.KEY_SIZE);
      Native.check(Native.publicKey(s.key("secretKey", secretKey), key));
      return Wire.toArray(key);
    }
  }

  /** The line that asks a certificate issuer to certify this key, name and ids. */
  public static String request(
      byte[] publicKey, String name, String merchantId, String terminalId) {
    try (Scratch s = new Scratch()) {
      s.key("publicKey", Objects.requireNonNull(publicKey, "publicKey"));
      ByteBuffer identity = s.allocate(IDENTITY_SIZE).putInt(IDENTITY_SIZE);
      Wire.view(identity, KEY, Scratch.KEY_SIZE).put(publicKey);
      Wire.putField(identity, MERCHANT, TERMINAL - MERCHANT, "merchantId", merchantId);
      Wire.putField(identity, TERMINAL, NAME - TERMINAL, "terminalId", terminalId);
      Wire.putField(identity, NAME, IDENTITY_SIZE - NAME, "name", name);
      ByteBuffer line = s.allocate(Header.LINE_MAX_SIZE);
      Native.check(Native.formatRequest(identity, line));
      return Wire.field(line, 0, line.capacity()).toString();
    }
  }

  /** Begins a sale, in place of any that has no card yet. */
  public synchronized void start(Sale sale) {
    int takes = (sale.takesTokens ? Header.TAKES_TOKENS : 0)
        | (sale.takesPartial ? Header.TAKES_PARTIAL : 0)
        | (sale.takesFollowUps ? Header.TAKES_FOLLOW_UPS : 0);
    try (Scratch s = new Scratch()) {
      int result = Native.startTill(
          memory(), s.money(sale.amount), s.string("id", sale.id), sale.kind.code,
          s.money(sale.tipLimit), takes, sale.asksCashier, sale.isTrial, sale.acquirerMillis,
          today.getAsInt(), sale.lifetimeSeconds, sale.silent, sale.onHail,
          s.fresh(counter.getAsLong()));
      if (result == Header.ERROR_ARGUMENT || result == Header.ERROR_NULL) {
        throw new EWalletException(
            ErrorCode.ARGUMENT,
            "check the sale's two times, that a TIP and no other has a tipLimit,"
                + " and that a HOLD takesFollowUps");
      }
      Native.check(result);
    }
  }

  /** Replies with the stored payments. Only those with the step's sale id count. */
  public void recall(Step step, Iterable<Payment> history) {
    Map<Long, Payment> same = new LinkedHashMap<>();
    for (Payment each : history) {
      if (each.saleId.equals(step.payment.saleId)) same.put(same.size() + 1L, each);
    }
    give(step, same);
  }

  /** Gives the acquirer's answer. False means too late: the sale has ended as unknown. */
  public boolean answer(Step step, Answer answer) {
    return give(step, StepKind.AUTHORIZE, answer);
  }

  /**
   * Replies to AGREE with the X25519 secret that the key store derived from its key and the step's
   * peer key, or with null if that failed.
   */
  public synchronized boolean agree(Step step, @Nullable byte[] sharedSecret) {
    numberOf(step, StepKind.AGREE);
    try (Scratch s = new Scratch()) {
      return isTaken(Native.agree(memory(), s.key("sharedSecret", sharedSecret)));
    }
  }

  /** Ends the sale as soon as it can. Go on taking steps until ENDED. */
  public synchronized void stop() {
    Native.check(Native.stop(memory()));
  }
}
