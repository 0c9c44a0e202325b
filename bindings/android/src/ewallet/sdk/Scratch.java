package ewallet.sdk;

import androidx.annotation.Nullable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The arguments of one native call, which are wiped when it is over. Null stays null. */
final class Scratch implements AutoCloseable {
  static final int KEY_SIZE = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final List<ByteBuffer> buffers = new ArrayList<>();

  ByteBuffer allocate(int size) {
    ByteBuffer buffer = Wire.allocate(size);
    buffers.add(buffer);
    return buffer;
  }

  ByteBuffer copy(@Nullable byte[] bytes) {
    return bytes == null ? null : allocate(bytes.length).put(bytes);
  }

  ByteBuffer copy(@Nullable Secret secret) {
    return secret == null ? null : secret.copy(this);
  }

  ByteBuffer key(String name, @Nullable byte[] key) {
    if (key != null && key.length != KEY_SIZE) {
      throw new IllegalArgumentException(name + " must have 32 bytes, not " + key.length);
    }
    return copy(key);
  }

  /** An ew_money. */
  ByteBuffer money(@Nullable Money money) {
    return money == null ? null : money.put(allocate(Money.SIZE));
  }

  /** An ew_fresh. */
  ByteBuffer fresh(long counter) {
    if (counter <= 0) throw new EWalletException(ErrorCode.COUNTER);
    byte[] entropy = new byte[KEY_SIZE];
    RANDOM.nextBytes(entropy);
    ByteBuffer fresh = allocate(Long.BYTES + KEY_SIZE).putLong(counter).put(entropy);
    Arrays.fill(entropy, (byte) 0);
    return fresh;
  }

  /** With no closing zero, and without a copy on the heap. */
  ByteBuffer utf8(String name, CharSequence text) {
    ByteBuffer bytes = allocate(Math.multiplyExact(3, Objects.requireNonNull(text, name).length()));
    CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
    // An encoder may copy its input to an array that we cannot wipe, so ASCII bypasses it.
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < 0x80) {
        bytes.put((byte) text.charAt(i));
      } else if (encoder.encode(CharBuffer.wrap(text, i, text.length()), bytes, true).isError()) {
        throw new EWalletException(ErrorCode.TEXT, name);
      } else {
        break;
      }
    }
    return Wire.view(bytes, 0, bytes.position());
  }

  /** A C string. A zero inside would cut it short, and is refused. */
  ByteBuffer string(String name, CharSequence text) {
    ByteBuffer bytes = utf8(name, text);
    for (int i = 0; i < bytes.capacity(); i++) {
      if (bytes.get(i) == 0) throw new EWalletException(ErrorCode.TEXT, name);
    }
    ByteBuffer string = allocate(bytes.capacity() + 1).put(bytes);
    string.rewind();
    return string;
  }

  /** A C string of words that must not be refused, such as an acquirer's. */
  ByteBuffer looseString(@Nullable String text) {
    if (text == null) return null;
    return copy((text.replace('\0', ' ') + '\0').getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public void close() {
    for (ByteBuffer buffer : buffers) Native.wipe(buffer);
  }
}
