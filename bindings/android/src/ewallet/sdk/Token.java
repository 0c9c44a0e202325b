package ewallet.sdk;

import java.nio.ByteBuffer;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Objects;

/**
 * Pays with a cryptogram that is good for one sale. Store it encrypted, and out of backups: a bank
 * declines a counter that it has seen.
 */
public final class Token extends Secret {
  // The layout of ew_token, which is the same on every processor.
  private static final int SEQUENCE = 4, YEAR = 8, MONTH = 12, COUNTER = 16, NUMBER = 20, KEY = 52;
  private static final int SIZE = 84;

  private Token() {
    super(SIZE);
  }

  /**
   * Opens a bank's line with its one-time password. That is slow, so keep it off the main thread.
   * Refuse a token whose {@link #getId id} you have already, or its counter would start again.
   */
  public static Token parse(String line, CharSequence password) {
    Objects.requireNonNull(password, "password");
    boolean isNormal = true;
    for (int i = 0; i < password.length(); i++) isNormal &= password.charAt(i) < 0x80;
    CharSequence normal = isNormal ? password : Normalizer.normalize(password, Normalizer.Form.NFC);
    Token token = new Token();
    try (Scratch s = new Scratch()) {
      ByteBuffer struct = token.memory().putInt(0, SIZE);
      Native.check(Native.parseToken(s.utf8("line", line), s.utf8("password", normal), struct));
    }
    return token;
  }

  /** Reads what {@link #toBytes} gave. */
  public static Token fromBytes(byte[] bytes) {
    if (Objects.requireNonNull(bytes, "bytes").length != SIZE || bytes[0] != SIZE) {
      throw new IllegalArgumentException("these bytes are not a stored token");
    }
    Token token = new Token();
    token.memory().put(bytes);
    // This checks the number and the expiry. A token that is used up can still be shown.
    int result = Native.sessionBlocks(token.memory(), Wire.allocate(Scratch.KEY_SIZE));
    if (result != Header.ERROR_TOKEN_SPENT) Native.check(result);
    return token;
  }

  /** The token as bytes. Encrypt and store them, and then wipe the array. */
  public synchronized byte[] toBytes() {
    return Wire.toArray(Wire.view(memory(), 0, SIZE));
  }

  /**
   * Takes the AES key out, for you to put in a key store and wipe. From then on, each approval
   * needs a {@link Approval#sessionKey}.
   */
  public synchronized byte[] removeKey() {
    ByteBuffer field = Wire.view(memory(), KEY, Scratch.KEY_SIZE);
    byte[] key = Wire.toArray(field);
    if (Arrays.equals(key, new byte[key.length])) {
      throw new IllegalStateException("the token's key has been removed already");
    }
    Native.wipe(field);
    return key;
  }

  /** What the key store must encrypt with AES/ECB/NoPadding, to give the next session key. */
  public synchronized byte[] sessionBlocks() {
    ByteBuffer blocks = Wire.allocate(Scratch.KEY_SIZE);
    Native.check(Native.sessionBlocks(memory(), blocks));
    return Wire.toArray(blocks);
  }

  /** The number and the sequence number. A token's number cannot pay without its key. */
  public synchronized String getId() {
    return Wire.field(memory(), NUMBER, KEY - NUMBER) + "/" + memory().getInt(SEQUENCE);
  }

  public synchronized int getExpiryYear() {
    return memory().getInt(YEAR);
  }

  public synchronized int getExpiryMonth() {
    return memory().getInt(MONTH);
  }

  /** The counter of its latest payment, or 0. Each approval raises it. */
  public synchronized int getCounter() {
    return memory().getInt(COUNTER);
  }

  synchronized void count() {
    memory().putInt(COUNTER, getCounter() + 1);
  }
}
