package ewallet.sdk;

import android.media.AudioAttributes;
import android.media.AudioDeviceInfo;
import android.media.AudioFormat;
import android.media.AudioManager;
import android.media.AudioRecord;
import android.media.AudioTrack;
import android.media.MediaRecorder;
import android.os.Process;
import androidx.annotation.Nullable;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Connects a station to the phone's built-in microphone and left loudspeaker until it is closed. A
 * station that listens needs the RECORD_AUDIO permission.
 *
 * <p>It records from the UNPROCESSED source if the phone has one. Otherwise it uses
 * VOICE_RECOGNITION, for which Android forbids noise suppression and gain control.
 */
public final class Sound<E> implements AutoCloseable {
  private static final int BLOCKS_A_SECOND = 50;
  // An exchange allows a delay of 250 ms each way.
  private static final int SPEAKER_BLOCKS = 4, MICROPHONE_BLOCKS = 10;
  private static final int PCM = AudioFormat.ENCODING_PCM_16BIT;

  private final Station<E> station;
  private final Executor executor;
  private final Consumer<RuntimeException> onFailure;
  private final Consumer<E> onEvent;
  private final int block;
  private final AtomicBoolean isRunning = new AtomicBoolean(true);

  /**
   * The listeners run on the executor, which must keep their order. After a failure the sound has
   * stopped: make another, or stop the station and poll it yourself.
   */
  public Sound(
      AudioManager manager, Station<E> station, Executor executor,
      Consumer<RuntimeException> onFailure, Consumer<E> onEvent) {
    this.station = Objects.requireNonNull(station, "station");
    this.executor = Objects.requireNonNull(executor, "executor");
    this.onFailure = Objects.requireNonNull(onFailure, "onFailure");
    this.onEvent = Objects.requireNonNull(onEvent, "onEvent");
    Objects.requireNonNull(manager, "manager");
    block = station.rate / BLOCKS_A_SECOND;
    if (station.listens) start("ewallet-microphone", () -> listen(manager));
    if (station.speaks) start("ewallet-speaker", () -> speak(manager));
  }

  // Speaker and microphone get a thread each. On one, a stall would leave the input late for good.
  private void start(String name, Runnable work) {
    new Thread(() -> {
      try {
        Process.setThreadPriority(Process.THREAD_PRIORITY_AUDIO);
        work.run();
      } catch (RuntimeException failure) {
        if (isRunning.getAndSet(false)) executor.execute(() -> onFailure.accept(failure));
      }
    }, name).start();
  }

  private void listen(AudioManager manager) {
    // Android requires VOICE_RECOGNITION to have no noise suppression or gain control.
    String hasRaw = manager.getProperty(AudioManager.PROPERTY_SUPPORT_AUDIO_SOURCE_UNPROCESSED);
    int source = "true".equals(hasRaw)
        ? MediaRecorder.AudioSource.UNPROCESSED : MediaRecorder.AudioSource.VOICE_RECOGNITION;
    int mono = AudioFormat.CHANNEL_IN_MONO;
    int size = Math.max(
        AudioRecord.getMinBufferSize(station.rate, mono, PCM),
        MICROPHONE_BLOCKS * block * Short.BYTES);
    AudioRecord record = new AudioRecord(source, station.rate, mono, PCM, size);
    try {
      if (record.getState() != AudioRecord.STATE_INITIALIZED) {
        throw new IllegalStateException("the microphone does not open: is RECORD_AUDIO granted?");
      }
      record.setPreferredDevice(
          find(manager, AudioManager.GET_DEVICES_INPUTS, AudioDeviceInfo.TYPE_BUILTIN_MIC));
      record.startRecording();
      if (record.getRecordingState() != AudioRecord.RECORDSTATE_RECORDING) {
        throw new IllegalStateException("the microphone does not start: another app may have it");
      }
      short[] samples = new short[block];
      while (isRunning.get()) hear(samples, check("microphone", record.read(samples, 0, block)));
    } finally {
      record.release();
    }
  }

  private synchronized void hear(short[] samples, int count) {
    if (!isRunning.get()) return;
    station.push(samples, count);
    while (isRunning.get()) {
      E event = station.poll();
      if (event == null) return;
      executor.execute(() -> onEvent.accept(event));
    }
  }

  private void speak(AudioManager manager) {
    // Two speakers would cancel each other at some frequencies, so the right one stays silent.
    int stereo = AudioFormat.CHANNEL_OUT_STEREO;
    int size = Math.max(
        AudioTrack.getMinBufferSize(station.rate, stereo, PCM),
        SPEAKER_BLOCKS * block * 2 * Short.BYTES);
    // Without the flag, music may take a deep buffer, whose delay is more than a link allows.
    AudioAttributes attributes = new AudioAttributes.Builder()
        .setUsage(AudioAttributes.USAGE_MEDIA).setFlags(AudioAttributes.FLAG_LOW_LATENCY).build();
    AudioFormat format = new AudioFormat.Builder()
        .setSampleRate(station.rate).setChannelMask(stereo).setEncoding(PCM).build();
    AudioTrack track = new AudioTrack(
        attributes, format, size, AudioTrack.MODE_STREAM, AudioManager.AUDIO_SESSION_ID_GENERATE);
    try {
      track.setPreferredDevice(
          find(manager, AudioManager.GET_DEVICES_OUTPUTS, AudioDeviceInfo.TYPE_BUILTIN_SPEAKER));
      track.play();
      short[] samples = new short[block];
      short[] pairs = new short[2 * block];
      while (say(samples)) {
        for (int i = 0; i < block; i++) pairs[2 * i] = samples[i];
        check("speaker", track.write(pairs, 0, pairs.length));
      }
    } finally {
      track.release();
    }
  }

  private synchronized boolean say(short[] samples) {
    if (!isRunning.get()) return false;
    station.pull(samples);
    return true;
  }

  /** Earphones would otherwise take the sound. Null leaves the choice to Android. */
  @Nullable
  private static AudioDeviceInfo find(AudioManager manager, int direction, int type) {
    for (AudioDeviceInfo device : manager.getDevices(direction)) {
      if (device.getType() == type) return device;
    }
    return null;
  }

  private static int check(String device, int count) {
    if (count < 0) throw new IllegalStateException("the " + device + " failed with error " + count);
    return count;
  }

  /**
   * Stops the sound, and leaves the station open. Events that were already passed to the executor
   * are still delivered. The devices are released within one block of sound.
   */
  @Override
  public synchronized void close() {
    isRunning.set(false);
  }
}
