package ewallet.sdk;

import androidx.annotation.Nullable;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * An attempt to pay a sale, or a follow-up of one. What is not known yet is empty or null.
 *
 * <p>The payment of a STORE step may hold a key or a card's number. Encrypt its bytes, and then
 * close it. Closing wipes the secret, and the public fields stay readable.
 */
public final class Payment extends Secret {
  /** Bytes that hold any payment, and the rest of its step. */
  static final int MAX_SIZE = 4096;
  private static final long FORMAT = 1;

  /** When the payment reached this state, in milliseconds since 1970. */
  public final long time;
  /** The key of a follow-up's attempt. */
  public final String originalKey;
  public final Action action;
  public final SaleKind kind;
  public final boolean hasFollowUps;
  /** As offered. Once there is a card it is as the payer chose, with any tip. */
  @Nullable public final Money amount;
  @Nullable public final Money tip;
  /** The payment's key in your storage and at the acquirer. It is new for each attempt. */
  public final String idempotencyKey;
  public final String saleId;
  /** Shown on both sides, for looking the payment up. */
  public final String reference;
  public final String merchantName;
  public final String merchantId;
  public final String terminalId;
  public final String cardBrand;
  public final String cardMasked;
  public final Status status;
  /** A code for translating the text, or null if the text is the acquirer's own. */
  @Nullable public final Reason reason;
  /** Less than the amount, if the status is PARTIAL. */
  @Nullable public final Money approved;
  /** The receipt or the reason. It is safe to show, and holds no card. */
  public final String text;
  public final String responseCode;
  public final String authorizationCode;
  public final String acquirerReference;

  private final int recordLength;

  /** Reads what put_payment() writes in bridge.c. */
  Payment(ByteBuffer in, long time, String originalKey) {
    super(Header.RECORD_MAX_SIZE);
    this.time = time;
    this.originalKey = originalKey;
    action = Action.of(in.getLong());
    kind = SaleKind.of(in.getLong());
    hasFollowUps = in.getLong() != 0;
    amount = Money.read(in);
    tip = Money.read(in);
    idempotencyKey = Wire.text(in);
    saleId = Wire.text(in);
    reference = Wire.text(in);
    merchantName = Wire.text(in);
    merchantId = Wire.text(in);
    terminalId = Wire.text(in);
    cardBrand = Wire.text(in);
    cardMasked = Wire.text(in);
    status = Status.of(in.getLong());
    long code = in.getLong();
    reason = code == 0 ? null : Reason.of(code);
    approved = Money.read(in);
    text = Wire.text(in);
    responseCode = Wire.text(in);
    authorizationCode = Wire.text(in);
    acquirerReference = Wire.text(in);
    ByteBuffer record = Wire.bytes(in);
    recordLength = record.capacity();
    if (recordLength > Header.RECORD_MAX_SIZE) throw new BufferUnderflowException();
    memory().put(record);
  }

  /** Reads what {@link #toBytes} gave. */
  public static Payment fromBytes(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    try {
      if (in.getLong() != FORMAT) throw new EWalletException(ErrorCode.VERSION, "stored payment");
      Payment payment = new Payment(in, in.getLong(), Wire.text(in));
      if (!in.hasRemaining() && bytes.length <= MAX_SIZE) return payment;
      payment.close();
    } catch (BufferUnderflowException | IllegalArgumentException damage) {
      throw new EWalletException(ErrorCode.RECORD, "stored payment");
    }
    throw new EWalletException(ErrorCode.RECORD, "stored payment");
  }

  /** The payment as bytes. Encrypt and store them, and then wipe the array. */
  public byte[] toBytes() {
    try (Scratch s = new Scratch()) {
      ByteBuffer out = s.allocate(MAX_SIZE).putLong(FORMAT).putLong(time);
      Wire.putText(out, originalKey);
      putSale(out);
      putParties(out);
      putStatus(out, status, reason, text, record(s));
      out.flip();
      return Wire.toArray(out);
    }
  }

  /** What this stored payment adds to a till's takings. A refund is negative, and a hold is 0. */
  public BigDecimal getTakings() {
    return taken(0);
  }

  /** The part of the takings that is a tip. */
  public BigDecimal getTipTaken() {
    return taken(1);
  }

  private BigDecimal taken(int index) {
    if (amount == null) return BigDecimal.ZERO;
    try (Scratch s = new Scratch()) {
      ByteBuffer units = s.allocate(2 * Long.BYTES);
      Native.check(Native.takings(
          Clerk.idOf(originalKey), status.code, action.code, kind.code,
          s.looseString(idempotencyKey), s.money(amount), s.money(approved), s.money(tip), units));
      return BigDecimal.valueOf(units.getLong(index * Long.BYTES), amount.exponent);
    }
  }

  @Nullable
  ByteBuffer record(Scratch s) {
    return recordLength == 0 ? null : Wire.view(copy(s), 0, recordLength);
  }

  private void putSale(ByteBuffer out) {
    out.putLong(action.code).putLong(kind.code).putLong(hasFollowUps ? 1 : 0);
    Money.write(out, amount);
    Money.write(out, tip);
    Wire.putText(out, idempotencyKey);
  }

  private void putParties(ByteBuffer out) {
    String[] texts = {
      saleId, reference, merchantName, merchantId, terminalId, cardBrand, cardMasked
    };
    for (String each : texts) Wire.putText(out, each);
  }

  private void putStatus(
      ByteBuffer out, Status now, @Nullable Reason why, String words, @Nullable ByteBuffer record) {
    out.putLong(now.code).putLong(why == null ? 0 : why.code);
    Money.write(out, approved);
    for (String each : new String[] {words, responseCode, authorizationCode, acquirerReference}) {
      Wire.putText(out, each);
    }
    out.putLong(record == null ? 0 : record.capacity());
    if (record != null) out.put(record);
  }

  /**
   * Combines this payment's status, text and record with the other fields of the given payments,
   * and closes this one. The library knows only part of a payment that is resumed or followed up.
   */
  Payment joined(long when, String original, Payment sale, Payment parties, Payment answer) {
    try (Scratch s = new Scratch()) {
      ByteBuffer out = s.allocate(2 * MAX_SIZE);
      sale.putSale(out);
      parties.putParties(out);
      answer.putStatus(out, status, reason, text, record(s));
      out.flip();
      close();
      return new Payment(out, when, original);
    }
  }

  /** The same payment as unknown, for one that was left pending. */
  Payment unknown(Reason why) {
    try (Scratch s = new Scratch()) {
      ByteBuffer words = s.allocate(Wire.SENTENCE);
      Native.check(Native.reasonText(why.code, words));
      ByteBuffer out = s.allocate(2 * MAX_SIZE);
      putSale(out);
      putParties(out);
      putStatus(out, Status.UNKNOWN, why, Wire.text(words), record(s));
      out.flip();
      return new Payment(out, time, originalKey);
    }
  }

  @Override
  public String toString() {
    return status + " " + amount + " " + merchantName + (text.isEmpty() ? "" : ": " + text);
  }
}
