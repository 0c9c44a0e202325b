package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.nio.ShortBuffer;

/**
 * An object that plays or hears sound, and has events of the type {@code E}. Give it to
 * {@link Sound}, or pull and push its signed 16-bit mono samples yourself. Any thread may call it.
 */
public abstract class Station<E> extends Secret {
  private static final int BLOCK = 2048;

  /** Samples a second. */
  public final int rate;

  final boolean speaks;
  final boolean listens;
  private final ByteBuffer block = Wire.allocate(BLOCK * Short.BYTES);
  private final ShortBuffer blockSamples = block.asShortBuffer();

  Station(int role, int profiles, int rate) {
    super(Native.check(Native.size(role, profiles, rate)));
    this.rate = rate;
    speaks = role == Native.SENDER || role == Native.LINKED;
    listens = role == Native.RECEIVER || role == Native.LINKED;
  }

  /** Fills the array for the speaker, with silence if need be. Gives how many samples are sound. */
  public final synchronized int pull(short[] samples) {
    require(speaks, "speaker");
    int sounding = 0;
    for (int done = 0, count; done < samples.length; done += count) {
      count = Math.min(BLOCK, samples.length - done);
      sounding += Native.check(Native.pull(memory(), block, count));
      blockSamples.clear();
      blockSamples.get(samples, done, count);
    }
    return sounding;
  }

  /** Takes the array's first {@code length} samples, from the microphone. Then {@link #poll}. */
  public final synchronized void push(short[] samples, int length) {
    require(listens, "microphone");
    if (length < 0 || length > samples.length) {
      throw new IndexOutOfBoundsException("length is " + length + " of " + samples.length);
    }
    for (int done = 0; done < length; heard()) {
      int count = Math.min(BLOCK, length - done);
      blockSamples.clear();
      blockSamples.put(samples, done, count);
      done += Native.check(Native.push(memory(), block, count));
    }
  }

  void heard() {}

  /** The next event, or null if there is none. After each block, call it until it gives null. */
  @Nullable
  public abstract E poll();

  /** Why nothing has been heard lately, such as SILENCE from a microphone that is muted. */
  public final synchronized EWalletException getTrouble() {
    require(listens, "microphone");
    return new EWalletException(ErrorCode.of(-Native.check(Native.trouble(memory()))));
  }

  private void require(boolean has, String device) {
    memory();
    if (!has) throw new UnsupportedOperationException("this station uses no " + device);
  }
}
