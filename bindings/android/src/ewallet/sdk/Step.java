package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * What a till, a payer or a clerk needs you to do next. Their classes explain each kind of step.
 * Ignore kinds that you do not know. Fields that do not apply are null, empty or 0.
 */
public final class Step {
  public final StepKind kind;
  public final Payment payment;
  /** The stored payment that the step is about. With an offer, warn that this may pay twice. */
  @Nullable public final Payment past;
  /** How long a till or a clerk waits for the reply. */
  public final int waitMillis;
  /** Why an offer cannot be trusted. */
  @Nullable public final EWalletException refusal;
  /** Four digits that both sides show, to tell two tills apart. */
  public final String checkCode;
  /** The days left on a till's certificate, in its last two weeks. */
  public final int certificateDays;
  /** The outcome could not be stored, so ask a person to write it down. */
  public final boolean storeFailed;
  /** The acquirer may approve less than is asked. */
  public final boolean allowsPartial;
  /** The paying token's new counter, or 0. If it is set, store the token with the payment. */
  public final int tokenCounter;
  @Nullable public final Money tipLimit;
  /** What is still owed for the goods after a partial approval. Charge it as a new sale. */
  @Nullable public final Money remainder;
  /** For {@link Till#agree}. */
  public final byte[] peerKey;
  /** For the acquirer. Close it once it is sent. */
  @Nullable public final Card card;

  final Checkout asker;
  final int number;

  /** Reads what poll() writes in bridge.c, after the payment and the ids. */
  Step(Checkout asker, StepKind kind, Payment payment, @Nullable Payment past, ByteBuffer in) {
    this.asker = asker;
    this.kind = kind;
    this.payment = payment;
    this.past = past;
    number = (int) in.getLong();
    waitMillis = (int) in.getLong();
    long error = in.getLong();
    refusal = error == 0 ? null : new EWalletException(ErrorCode.of(error));
    long code = in.getLong();
    checkCode = code < 0 ? "" : String.format(Locale.ROOT, "%04d", code);
    certificateDays = (int) in.getLong();
    storeFailed = in.getLong() != 0;
    allowsPartial = in.getLong() != 0;
    tokenCounter = (int) in.getLong();
    tipLimit = Money.read(in);
    remainder = Money.read(in);
    peerKey = Wire.toArray(Wire.bytes(in));
    byte[] emv = Wire.toArray(Wire.bytes(in));
    ByteBuffer struct = Wire.bytes(in);
    card = struct.hasRemaining() ? new Card(struct, emv) : null;
  }

  @Override
  public String toString() {
    return kind + " (" + payment + ")";
  }
}
