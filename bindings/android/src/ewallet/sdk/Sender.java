package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Turns messages into sound, which anyone in earshot can read. It has no events. */
public final class Sender extends Station<Void> {
  private final Profile profile;
  // The library reads a long message in place, so this keeps it from being collected.
  private ByteBuffer payload = Wire.allocate(0);

  /** At 48,000 samples a second. */
  public Sender(Profile profile) {
    this(profile, Options.RATE, Header.DEFAULT_VOLUME);
  }

  /** The volume is the peaks' percentage of full scale. */
  public Sender(Profile profile, int rate, int volume) {
    super(Native.SENDER, Objects.requireNonNull(profile, "profile").code, rate);
    this.profile = profile;
    Native.check(Native.openSender(memory(), profile.code, rate, volume));
  }

  /**
   * Starts a message of 1 to 65,535 bytes. The last message must have ended. Returns the sound's
   * length in samples: keep a {@link Sound} open for that long, plus a quarter of a second.
   */
  public synchronized int send(byte[] message) {
    ByteBuffer copy = Wire.allocate(Objects.requireNonNull(message, "message").length).put(message);
    int count = Native.send(memory(), profile.code, copy);
    Native.wipe(count < 0 ? copy : payload);
    if (count >= 0) payload = copy;
    return Native.check(count);
  }

  /** The whole sound of a message. */
  public synchronized short[] encode(byte[] message) {
    short[] samples = new short[send(message)];
    pull(samples);
    return samples;
  }

  @Nullable
  @Override
  public Void poll() {
    return null;
  }

  @Override
  public synchronized void close() {
    super.close();
    Native.wipe(payload);
  }
}
