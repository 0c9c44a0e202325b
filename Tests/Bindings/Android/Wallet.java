import android.media.AudioManager;
import ewallet.sdk.Approval;
import ewallet.sdk.Payer;
import ewallet.sdk.Sound;
import ewallet.sdk.Step;
import ewallet.sdk.StepKind;
import ewallet.sdk.Token;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Pays one till with a token, through Sound. Like an app, it takes steps on its main thread. */
public final class Wallet {
  private static boolean hasEnded;

  private Wallet() {}

  public static void main(String[] arguments) throws InterruptedException {
    byte[] deviceSecret = new byte[32];
    new SecureRandom().nextBytes(deviceSecret);
    BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    Consumer<RuntimeException> fail = failure -> {
      throw failure;
    };
    try (Token token = Token.parse(Shop.given("token"), Shop.given("password"));
        Payer payer = new Payer(List.of(Shop.given("issuer")), deviceSecret)) {
      payer.start();
      Sound<Step> sound = new Sound<>(
          new AudioManager(), payer, tasks::add, fail, step -> take(payer, token, step));
      try (sound) {
        while (!hasEnded) tasks.take().run();
      }
    }
  }

  private static void take(Payer payer, Token token, Step step) {
    switch (step.kind) {
      case RECALL -> payer.recall(step, List.of());
      case CONFIRM -> payer.approve(step, new Approval(token));
      case STORE -> payer.reply(step, true);
      default -> System.out.println(step);
    }
    hasEnded = step.kind == StepKind.ENDED;
  }
}
