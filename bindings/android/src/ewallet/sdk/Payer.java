package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Pays the tills that a trusted issuer has certified. Its questions are:
 *
 * <ul>
 *   <li>RECALL: call {@link #recall}.
 *   <li>CONFIRM: the offer may now be approved. Call {@link #approve}, or {@link #reply} false.
 *   <li>STORE: store the payment over any with its idempotency key, with the token if there is a
 *       {@link Step#tokenCounter}, and {@link #reply}. Reply false only if it was certainly not
 *       stored. The payer then reports no charge, but would later resume a stored payment.
 * </ul>
 *
 * <p>At OFFER show the merchant, the amount, the kind and the check code, in place of any before.
 * At LISTENING there is none to show. SENDING and WAITING tell of progress. At RESUMED and ENDED,
 * show the payment. Only one payer at a time may use a history.
 */
public final class Payer extends Checkout {
  // The library reads the lists in place, so this keeps them from being collected.
  private final List<ByteBuffer> revocations = new ArrayList<>();

  /**
   * Each issuer is the line of its public key. The device secret is 32 random bytes that you store
   * permanently. It is copied, so wipe your own copy.
   */
  public Payer(Collection<String> issuers, byte[] deviceSecret) {
    this(issuers, deviceSecret, new Options());
  }

  public Payer(Collection<String> issuers, byte[] deviceSecret, Options options) {
    super(Native.LINKED, options);
    try (Scratch s = new Scratch()) {
      ByteBuffer keys = s.allocate(issuers.size() * Scratch.KEY_SIZE);
      for (String line : issuers) {
        ByteBuffer key = Wire.line("issuer", Header.LINE_ISSUER, line);
        if (key.capacity() != Scratch.KEY_SIZE) {
          throw new EWalletException(ErrorCode.LINE_DAMAGED, "issuer");
        }
        keys.put(key);
      }
      Objects.requireNonNull(deviceSecret, "deviceSecret");
      Native.check(Native.openPayer(memory(), keys, s.key("deviceSecret", deviceSecret)));
    }
  }

  /**
   * Refuses the tills on an issuer's revocation list from now on. It throws if the list is forged,
   * or older than one that it has been given. So pass your stored list first, then any new list,
   * and store the new one if it is accepted.
   */
  public synchronized void revoke(String line) {
    ByteBuffer list = Wire.line("revocation list", Header.LINE_REVOCATIONS, line);
    Native.check(Native.revoke(memory(), list));
    revocations.add(list);
  }

  /** Starts a payment, or resumes one that a restart interrupted. */
  public void start() {
    start(new Wishes());
  }

  public synchronized void start(Wishes wishes) {
    if (wishes.patienceMillis < 0) throw new EWalletException(ErrorCode.ARGUMENT, "patienceMillis");
    try (Scratch s = new Scratch()) {
      Native.check(Native.startPayer(
          memory(), wishes.silent, wishes.patienceMillis, wishes.isUnattended, wishes.isExact,
          s.money(wishes.limit)));
    }
  }

  /**
   * Replies with the stored payments, oldest first: at least the latest 16, and all that are
   * pending or unknown. Gives those that are too old to resume, for you to store as unknown.
   */
  public List<Payment> recall(Step step, List<Payment> history) {
    List<Payment> newestFirst = new ArrayList<>(history);
    Collections.reverse(newestFirst);
    Map<Long, Payment> numbered = new LinkedHashMap<>();
    for (Payment each : newestFirst) numbered.put(numbered.size() + 1L, each);
    return give(step, numbered);
  }

  /**
   * The EMV data objects from which a card network's SDK makes its cryptogram, or null if the offer
   * has gone. Then approve with a {@link Card} that holds the SDK's result, and the same chosen
   * amount.
   */
  @Nullable
  public synchronized byte[] saleData(Step step, @Nullable Money chosen) {
    try (Scratch s = new Scratch()) {
      ByteBuffer emv = s.allocate(Header.EMV_MAX_SIZE);
      int number = numberOf(step, StepKind.CONFIRM);
      int length = Native.saleData(memory(), number, s.money(chosen), emv);
      return isTaken(length) ? Wire.toArray(Wire.view(emv, 0, length)) : null;
    }
  }

  /** Pays the offer that the payer saw. Returns false if that offer has gone or changed. */
  public synchronized boolean approve(Step step, Approval approval) {
    Card card = approval.card;
    Token token = approval.token;
    // The lock keeps two payments from taking the same counter.
    synchronized (token != null ? token : card) {
      try (Scratch s = new Scratch()) {
        boolean isSealed = isTaken(Native.approve(
            memory(), numberOf(step, StepKind.CONFIRM), approval.welcomesPartial,
            approval.verification.code, approval.country, s.money(approval.chosen), s.copy(card),
            card != null && card.isToken() ? s.copy(card.getEmv()) : null, s.copy(token),
            s.key("sessionKey", approval.sessionKey), s.fresh(counter.getAsLong())));
        if (isSealed && token != null) token.count();
        return isSealed;
      } finally {
        if (approval.sessionKey != null) Arrays.fill(approval.sessionKey, (byte) 0);
      }
    }
  }

  /** Stops listening, or gives up. Go on taking steps until ENDED, which needs no more sound. */
  public synchronized void stop() {
    Native.check(Native.stop(memory()));
  }

  @Override
  Payment complete(StepKind kind, Payment payment, @Nullable Payment past, long originalId) {
    boolean isWarning =
        kind == StepKind.OFFER || kind == StepKind.CONFIRM || payment.reason == Reason.UNRESOLVED;
    if (past == null || isWarning) return payment;
    return payment.joined(payment.time, "", past, past, payment);
  }
}
