package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;

/** Finds messages in sound. */
public final class Receiver extends Station<Message> {
  private final ByteBuffer parts = Wire.allocate(Header.MAX_PAYLOAD);
  private final ByteBuffer event = Wire.allocate(Header.MAX_PAYLOAD + 4 * Long.BYTES);
  private final Queue<Message> messages = new ArrayDeque<>();

  /** At 48,000 samples a second. With no profile, it hears all but the bulk ones. */
  public Receiver(Profile... profiles) {
    this(Options.RATE, profiles);
  }

  public Receiver(int rate, Profile... profiles) {
    super(Native.RECEIVER, bits(profiles), rate);
    Native.check(Native.openReceiver(memory(), bits(profiles), rate, parts));
  }

  private static int bits(Profile[] profiles) {
    int bits = 0;
    for (Profile each : profiles) bits |= Objects.requireNonNull(each, "profile").code;
    return bits;
  }

  /**
   * Returns the first message in a whole recording. {@link #poll} returns any others, until you
   * decode again. If there is no message, it throws the result of {@link #getTrouble}.
   */
  public synchronized Message decode(short[] samples) {
    messages.clear();
    push(samples, samples.length);
    Native.check(Native.finish(memory()));
    heard();
    if (messages.isEmpty()) throw getTrouble();
    return messages.remove();
  }

  @Override
  void heard() {
    for (int kind; (kind = Native.check(Native.receive(memory(), event))) != Header.EVENT_NONE; ) {
      event.clear();
      if (kind == Header.EVENT_MESSAGE) messages.add(new Message(event));
    }
  }

  @Nullable
  @Override
  public synchronized Message poll() {
    memory();
    return messages.poll();
  }

  @Override
  public synchronized void close() {
    super.close();
    Native.wipe(parts);
    Native.wipe(event);
  }
}
