package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * The base of a till, a payer and a clerk. The library applies the rules of a sale, and asks you
 * questions as steps. If a later step has cancelled a question, replying to it returns false.
 */
public abstract class Checkout extends Station<Step> {
  final LongSupplier counter;
  final IntSupplier today;
  private final LongSupplier clock;
  private final ByteBuffer details = Wire.allocate(Payment.MAX_SIZE);
  /** The recalled payments, keyed by the ids that were given to the library. */
  Map<Long, Payment> recalled = Collections.emptyMap();

  Checkout(int role, Options options) {
    super(role, 0, Objects.requireNonNull(options, "options").rate);
    counter = Objects.requireNonNull(options.counter, "counter");
    today = Objects.requireNonNull(options.today, "today");
    clock = Objects.requireNonNull(options.clock, "clock");
    if (role == Native.LINKED) Native.check(Native.openLink(memory(), rate, options.volume));
  }

  /** Go on calling it while a question is open, and after each reply. */
  @Nullable
  @Override
  public final synchronized Step poll() {
    int kind = Native.poll(memory(), (int) clock.getAsLong(), today.getAsInt(), details);
    if (kind == Header.STEP_NONE) return null;
    try {
      StepKind known = StepKind.of(Native.check(kind));
      details.clear();
      Payment payment = new Payment(details, System.currentTimeMillis(), "");
      Payment past = recalled.get(details.getLong());
      payment = complete(known, payment, past, details.getLong());
      return new Step(this, known, payment, past, details);
    } finally {
      Native.wipe(details);
    }
  }

  /** Fills in the fields that the library lacks from the stored payments. */
  Payment complete(StepKind kind, Payment payment, @Nullable Payment past, long originalId) {
    return payment;
  }

  /**
   * Replies to a question. For STORE, say whether the payment would survive a power cut. For a
   * till's CONFIRM, give the cashier's decision. For other questions only false is allowed, meaning
   * that the history cannot be read, the payer declines, or nothing was sent to the acquirer.
   */
  public final synchronized boolean reply(Step step, boolean yes) {
    int number = numberOf(step);
    if (yes && step.kind != StepKind.STORE
        && !(step.kind == StepKind.CONFIRM && this instanceof Till)) {
      throw new IllegalArgumentException("true is no reply to this " + step.kind + " step");
    }
    return isTaken(Native.reply(memory(), number, yes));
  }

  /** Passes the payments to the library and replies. Returns those that it treats as unknown. */
  final synchronized List<Payment> give(Step step, Map<Long, Payment> payments) {
    int number = numberOf(step, StepKind.RECALL);
    List<Payment> stale = new ArrayList<>();
    for (Map.Entry<Long, Payment> entry : payments.entrySet()) {
      Payment p = Objects.requireNonNull(entry.getValue(), "a stored payment");
      try (Scratch s = new Scratch()) {
        int result = Native.recall(
            memory(), number, entry.getKey(), Clerk.idOf(p.originalKey),
            Math.floorDiv(System.currentTimeMillis() - p.time, 1000L), p.status.code, p.action.code,
            p.kind.code, p.hasFollowUps, s.looseString(p.merchantId), s.looseString(p.merchantName),
            s.looseString(p.idempotencyKey), s.looseString(p.text), p.record(s), s.money(p.amount),
            s.money(p.approved), s.money(p.tip));
        if (!isTaken(result)) return stale;
        if (result == Header.OUTCOME_UNKNOWN) stale.add(p.unknown(Reason.WALLET_STOPPED));
      }
    }
    if (isTaken(Native.reply(memory(), number, true))) recalled = payments;
    return stale;
  }

  final synchronized boolean give(Step step, StepKind kind, Answer answer) {
    Status status = Objects.requireNonNull(answer, "answer").status;
    try (Scratch s = new Scratch()) {
      return isTaken(Native.answer(
          memory(), numberOf(step, kind), status == null ? 0 : status.code,
          s.looseString(answer.responseCode), s.looseString(answer.authorizationCode),
          s.looseString(answer.text), s.looseString(answer.approvedAmount),
          s.looseString(answer.acquirerReference)));
    }
  }

  final int numberOf(Step step) {
    if (Objects.requireNonNull(step, "step").asker != this) {
      throw new IllegalArgumentException("the step is another's");
    }
    return step.number;
  }

  final int numberOf(Step step, StepKind kind) {
    int number = numberOf(step);
    if (step.kind != kind) {
      throw new IllegalArgumentException("the step is " + step.kind + ", not " + kind);
    }
    return number;
  }

  /** Whether the library accepted a reply. A late reply is not an error, so it gives false. */
  static boolean isTaken(int result) {
    if (result == Header.ERROR_ORDER || result == Header.ERROR_OFFER_GONE) return false;
    Native.check(result);
    return true;
  }
}
