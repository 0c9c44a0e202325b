package ewallet.sdk;

import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** How a till, a payer or a clerk is set up. They are read once, by its constructor. */
public final class Options {
  static final int RATE = 48000;
  private static final AtomicLong LAST_COUNTER = new AtomicLong();

  /** Samples a second, of the microphone and of the speaker. */
  public int rate = RATE;
  /** The peaks' percentage of full scale. */
  public int volume = Header.DEFAULT_VOLUME;
  /** Gives a number above any that this device has used. The default follows the clock. */
  public LongSupplier counter =
      () -> LAST_COUNTER.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
  /** Milliseconds, on a clock that only goes forward. */
  public LongSupplier clock = () -> System.nanoTime() / 1_000_000;
  /** The day, as the number YYYYMMDD. */
  public IntSupplier today = Options::localDay;

  static int localDay() {
    Calendar now = new GregorianCalendar();
    int month = now.get(Calendar.MONTH) + 1;
    return now.get(Calendar.YEAR) * 10000 + month * 100 + now.get(Calendar.DAY_OF_MONTH);
  }
}
