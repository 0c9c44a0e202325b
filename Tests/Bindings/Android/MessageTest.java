import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import android.media.AudioManager;
import ewallet.sdk.ErrorCode;
import ewallet.sdk.Message;
import ewallet.sdk.Profile;
import ewallet.sdk.Receiver;
import ewallet.sdk.Sender;
import ewallet.sdk.Sound;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.junit.Test;

/** Messages, and the golden sounds by way of Java. */
public class MessageTest {
  @Test
  public void theGoldenSoundsAreExact() throws IOException {
    List<String> rows = Files.readAllLines(Path.of("Tests/Golden/vectors/sounds.tsv"));
    rows = rows.stream().filter(row -> row.contains(".wav")).toList();
    assertEquals(Profile.values().length, rows.size());
    for (String row : rows) {
      String[] cells = row.split("\t");
      Profile profile = Profile.valueOf(cells[0].toUpperCase(Locale.ROOT).replace('-', '_'));
      int rate = Integer.parseInt(cells[1]);
      byte[] payload = HexFormat.of().parseHex(cells[6]);
      short[] sound = new Sender(profile, rate, Integer.parseInt(cells[2])).encode(payload);
      ByteBuffer bytes = ByteBuffer.allocate(2 * sound.length).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asShortBuffer().put(sound);
      CRC32 crc = new CRC32();
      crc.update(bytes);
      assertEquals(Long.parseLong(cells[4], 16), crc.getValue());
      Message heard = new Receiver(rate, profile).decode(sound);
      assertArrayEquals(payload, heard.payload);
      assertEquals(profile, heard.profile);
    }
  }

  @Test
  public void aRecordingNeverGivesAnEarlierOnesMessage() {
    Sender sender = new Sender(Profile.TAP);
    short[] one = sender.encode(new byte[] {1});
    short[] twice = Arrays.copyOf(one, 3 * one.length);
    System.arraycopy(one, 0, twice, 2 * one.length, one.length);
    Receiver receiver = new Receiver();
    receiver.decode(twice);
    assertArrayEquals(new byte[] {2}, receiver.decode(sender.encode(new byte[] {2})).payload);
  }

  @Test
  public void theLongestMessageArrivesBlockByBlock() {
    byte[] payload = new byte[65535];
    new Random(1).nextBytes(payload);
    Sender sender = new Sender(Profile.BULK_DENSE);
    Receiver receiver = new Receiver(Profile.BULK_DENSE);
    sender.send(payload);
    PaymentTest.refuses(ErrorCode.BUSY, () -> sender.send(payload));
    System.gc();
    for (short[] block = new short[4801]; sender.pull(block) > 0; ) {
      receiver.push(block, block.length);
    }
    assertArrayEquals(payload, receiver.poll().payload);
    assertNull(receiver.poll());
  }

  @Test
  public void badInputIsRefused() {
    PaymentTest.refuses(ErrorCode.EMPTY, () -> new Sender(Profile.TAP).send(new byte[0]));
    PaymentTest.refuses(ErrorCode.TOO_LONG, () -> new Sender(Profile.TAP).send(new byte[65536]));
    PaymentTest.refuses(ErrorCode.ARGUMENT, () -> new Sender(Profile.TAP, 48000, 101));
    PaymentTest.refuses(ErrorCode.BAND, () -> new Receiver(8000, Profile.SILENT));
    PaymentTest.refuses(ErrorCode.SILENCE, () -> new Receiver().decode(new short[9600]));
  }

  @Test
  public void aMissingMicrophoneIsReported() throws InterruptedException {
    BlockingQueue<RuntimeException> failures = new LinkedBlockingQueue<>();
    new Sound<>(new AudioManager(), new Receiver(), Runnable::run, failures::add, message -> { });
    assertTrue(failures.poll(60, TimeUnit.SECONDS).getMessage().contains("RECORD_AUDIO"));
  }
}
