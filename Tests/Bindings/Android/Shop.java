import ewallet.sdk.Answer;
import ewallet.sdk.Approval;
import ewallet.sdk.Checkout;
import ewallet.sdk.Clerk;
import ewallet.sdk.Options;
import ewallet.sdk.Payer;
import ewallet.sdk.Payment;
import ewallet.sdk.Sale;
import ewallet.sdk.Status;
import ewallet.sdk.Step;
import ewallet.sdk.StepKind;
import ewallet.sdk.Till;
import ewallet.sdk.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** A till and a payer that hear each other, with their histories. Its time follows the sound. */
final class Shop {
  static final byte[] TILL_KEY = HexFormat.of().parseHex(given("tillKey"));

  final Options options = new Options();
  final Map<String, byte[]> sales = new LinkedHashMap<>();
  final Map<String, byte[]> payments = new LinkedHashMap<>();
  final List<Step> steps = new ArrayList<>();
  final Token token = Token.parse(given("token"), given("password"));
  Till till;
  Payer payer;
  Answer answer = new Answer(Status.APPROVED);
  Consumer<Step> onConfirm = step -> payer.approve(step, new Approval(token));
  Consumer<Step> onAgree;
  private long now;

  Shop() {
    options.rate = 32000;
    options.clock = () -> now;
    till = new Till(given("certificate"), TILL_KEY, null, options);
    restartPayer();
    answer.authorizationCode = "A1B2C3";
    answer.text = "Merci, à bientôt";
  }

  /** What test_android.py has issued. */
  static String given(String name) {
    return Objects.requireNonNull(System.getenv("EW_TEST_" + name), name);
  }

  static List<Payment> read(Map<String, byte[]> history) {
    return history.values().stream().map(Payment::fromBytes).toList();
  }

  void restartPayer() {
    byte[] deviceSecret = new byte[32];
    Arrays.fill(deviceSecret, (byte) 7);
    payer = new Payer(List.of(given("issuer")), deviceSecret, options);
  }

  /** Gives the payment as the payer has it at the end. */
  Payment pay(Sale sale) {
    till.start(sale);
    payer.start();
    return until(StepKind.ENDED).payment;
  }

  /** Plays until the payer's next step of this kind. */
  Step until(StepKind kind) {
    short[] air = new short[options.rate / 100];
    short[] reply = air.clone();
    for (long end = now + 20_000; now < end; now += 10) {
      till.pull(air);
      payer.pull(reply);
      for (int i = 0; i < air.length; i++) air[i] = (short) ((air[i] + reply[i]) / 2);
      till.push(air, air.length);
      payer.push(air, air.length);
      for (Step step; (step = till.poll()) != null; ) {
        steps.add(step);
        switch (step.kind) {
          case RECALL -> till.recall(step, read(sales));
          case STORE -> store(till, step, sales);
          case CONFIRM -> till.reply(step, true);
          case AUTHORIZE -> till.answer(step, answer);
          case AGREE -> onAgree.accept(step);
          default -> { }
        }
      }
      for (Step step; (step = payer.poll()) != null; ) {
        steps.add(step);
        switch (step.kind) {
          case RECALL -> payer.recall(step, read(payments));
          case STORE -> store(payer, step, payments);
          case CONFIRM -> onConfirm.accept(step);
          default -> { }
        }
        if (step.kind == kind) return step;
      }
    }
    throw new AssertionError("no " + kind + " in " + steps);
  }

  /** Runs a clerk until nothing is open. */
  void settle(Clerk clerk) {
    for (Step step; (step = clerk.poll()).kind != StepKind.FINISHED; ) {
      steps.add(step);
      switch (step.kind) {
        case RECALL -> clerk.recall(step, read(sales));
        case STORE -> store(clerk, step, sales);
        case FOLLOW_UP -> clerk.answer(step, new Answer(Status.APPROVED));
        default -> { }
      }
    }
  }

  private static void store(Checkout asker, Step step, Map<String, byte[]> history) {
    history.put(step.payment.idempotencyKey, step.payment.toBytes());
    step.payment.close();
    asker.reply(step, true);
  }

  Step last(StepKind kind) {
    return steps.stream().filter(step -> step.kind == kind).reduce((a, b) -> b).orElseThrow();
  }
}
