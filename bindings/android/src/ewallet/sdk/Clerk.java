package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Reverses unknown attempts, completes holds and refunds, from a till's history. It needs no sound:
 * poll it after each reply, and a few times a second. Its questions are:
 *
 * <ul>
 *   <li>RECALL: call {@link #recall}.
 *   <li>STORE: store the payment over any with its idempotency key, and {@link #reply}.
 *   <li>FOLLOW_UP: ask the acquirer for the payment's action, and {@link #answer}.
 * </ul>
 *
 * <p>ENDED reports one request. PAUSING means that some will be retried, and FINISHED that none is
 * left. Only one clerk at a time may use a history, but a till may run beside it.
 */
public final class Clerk extends Checkout {
  @Nullable private Payment asked;

  public Clerk() {
    this(new Options());
  }

  public Clerk(Options options) {
    super(Native.CLERK, options);
    Native.check(Native.openClerk(memory()));
  }

  /**
   * Starts to reverse unknown attempts, and to repeat follow-ups that had no clear answer. Call it
   * after a restart, and whenever a sale ends as unknown.
   */
  public synchronized void start() {
    Native.check(Native.startClerk(memory(), 0, 0, null, null, 0));
  }

  /**
   * Starts to charge a hold, in full if the amount is null. Like a release or a refund, it needs a
   * clerk that is new, pausing or finished.
   */
  public void complete(Payment hold, @Nullable Money amount) {
    followUp(Action.COMPLETION, hold, amount);
  }

  /** Starts to release a hold without charging it. */
  public void release(Payment hold) {
    followUp(Action.REVERSAL, hold, null);
  }

  /** Starts to refund a sale or a completed hold. A null amount refunds all that is left. */
  public void refund(Payment attempt, @Nullable Money amount) {
    followUp(Action.REFUND, attempt, amount);
  }

  private synchronized void followUp(Action action, Payment original, @Nullable Money amount) {
    try (Scratch s = new Scratch()) {
      Native.check(Native.startClerk(
          memory(), action.code, idOf(original.idempotencyKey), s.money(amount),
          s.fresh(counter.getAsLong()), 0));
      asked = original;
    }
  }

  /**
   * Replies with the stored payments. If the step's payment has an original key, only that attempt
   * and its follow-ups count, and otherwise those that are pending or unknown.
   */
  public void recall(Step step, Iterable<Payment> history) {
    String key = step.payment.originalKey;
    Map<Long, Payment> wanted = new LinkedHashMap<>();
    for (Payment each : history) {
      boolean isOpen = each.status == Status.PENDING || each.status == Status.UNKNOWN;
      boolean isRelated = key.equals(each.idempotencyKey) || key.equals(each.originalKey);
      if (key.isEmpty() ? isOpen && each.hasFollowUps : isRelated) {
        wanted.put(idOf(each.idempotencyKey), each);
      }
    }
    give(step, wanted);
  }

  /**
   * Passes on the acquirer's answer. Approve a reversal only if the attempt has been undone, or
   * will be declined if it reaches the acquirer later.
   */
  public boolean answer(Step step, Answer answer) {
    return give(step, StepKind.FOLLOW_UP, answer);
  }

  /** The library's numeric id for an idempotency key. It is stable, and 0 only for no key. */
  static long idOf(String key) {
    if (key.isEmpty()) return 0;
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      return ByteBuffer.wrap(hash.digest(key.getBytes(StandardCharsets.UTF_8))).getLong() | 1;
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }

  @Override
  Payment complete(StepKind kind, Payment payment, @Nullable Payment past, long originalId) {
    if (past != null && kind == StepKind.STORE && payment.action == Action.REVERSAL) {
      return payment.joined(past.time, past.originalKey, past, past, past);
    }
    Payment original = recalled.get(originalId);
    if (original == null && asked != null && idOf(asked.idempotencyKey) == originalId) {
      original = asked;
    }
    if (original != null) {
      return payment.joined(payment.time, original.idempotencyKey, payment, original, payment);
    }
    if (past == null) return payment;
    return payment.joined(payment.time, past.originalKey, payment, past, payment);
  }
}
