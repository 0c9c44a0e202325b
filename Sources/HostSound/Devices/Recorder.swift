import Glibc
import Synchronization

/// Records on a thread of its own, so that no sound is lost while the caller plays or computes.
package final class Recorder: Sendable {
  private struct Take {
    var samples: [Int16] = []
    var hasGap = false
    var failure: (any Error)?
  }

  package let rate: Int
  package let channels: Int
  /// Only the recording thread reads from the microphone.
  private nonisolated(unsafe) let microphone: Microphone
  private let take = Mutex(Take())
  private let isOver = Atomic(false)

  /// Limits the memory, even if a device delivers samples faster than real time.
  private static let longestSeconds = 60.0
  private static let napMicroseconds: UInt32 = 10_000

  /// Records for as long as `body` runs.
  package static func run<Value>(_ microphone: Microphone, _ body: (Recorder) throws -> Value)
    throws -> Value
  {
    let recorder = Recorder(microphone)
    var thread = pthread_t()
    let error = pthread_create(
      &thread, nil,
      { context in
        (object(at: context) as Recorder).record()
        return nil
      }, Unmanaged.passUnretained(recorder).toOpaque())
    guard error == 0 else { throw Problem.system("start recording", code: error) }
    defer {
      recorder.isOver.store(true, ordering: .relaxed)
      withExtendedLifetime(recorder) { _ = pthread_join(thread, nil) }
    }
    return try body(recorder)
  }

  private init(_ microphone: Microphone) {
    self.microphone = microphone
    (rate, channels) = (microphone.rate, microphone.channels)
  }

  package var seconds: Double {
    Double(take.withLock { $0.samples.count } / channels) / Double(rate)
  }

  /// Whether sound was lost to an overrun.
  package var hasGap: Bool { take.withLock { $0.hasGap } }

  /// Forgets what was recorded so far.
  package func rewind() { take.withLock { ($0.samples, $0.hasGap) = ([], false) } }

  /// Waits until the recording is this long, and returns all of each channel.
  package func sound(after length: Double) throws -> [[Float]] {
    repeat {
      usleep(Self.napMicroseconds)
      try Interruption.check()
      if let failure = take.withLock({ $0.failure }) { throw failure }
    } while seconds < min(length, Self.longestSeconds)
    return SoundBlock.integers(take.withLock { $0.samples }).split(into: channels)
  }

  private func record() {
    do {
      while !isOver.load(ordering: .relaxed) {
        guard seconds < Self.longestSeconds else {
          usleep(Self.napMicroseconds)
          continue
        }
        let samples = try microphone.read()
        take.withLock { if let samples { $0.samples += samples } else { $0.hasGap = true } }
      }
    } catch {
      take.withLock { $0.failure = error }
    }
  }
}
