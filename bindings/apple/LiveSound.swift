import AVFAudio
import Foundation

/// The built-in loudspeaker and microphone, with as little processing as the system allows.
///
/// Get the permission to record first. On iOS it sets the app's audio session, and silences other
/// apps until a run ends. It uses measurement mode, which has the least processing but plays more
/// quietly, and returns to the loudspeaker after each change of route. It records the first
/// channel. Only on macOS does it limit playback to one speaker.
public final class LiveSound {
  /// Why there is no more sound. To go on, make a new `LiveSound`, whose rate may differ.
  public enum Failure: Error {
    /// There is no microphone.
    case noMicrophone
    /// The system has taken the sound away, as it does for a call or an alarm.
    case interrupted
    /// Another microphone has taken over, at another rate.
    case rateChanged
  }

  private enum Event: Sendable {
    case heard([Int16])
    case played, reconfigured, rerouted, interrupted
  }

  /// Blocks of 20 ms that wait for the speaker. A link allows 250 ms.
  private static let blocksAhead = 5

  /// The microphone's own sample rate. Make the link, sender or receiver with it.
  public let rate: Int
  private let engine: AVAudioEngine
  private let player = AVAudioPlayerNode()
  private let mono: AVAudioFormat

  /// - Throws: `Failure.noMicrophone`, and the audio session's errors.
  public init() throws {
    try Self.takeSession()
    engine = AVAudioEngine()
    let input = engine.inputNode.inputFormat(forBus: 0)
    guard input.sampleRate > 0, input.channelCount > 0,
      let mono = AVAudioFormat(standardFormatWithSampleRate: input.sampleRate, channels: 1)
    else {
      Self.leaveSession()
      throw Failure.noMicrophone
    }
    self.mono = mono
    rate = Int(input.sampleRate)
    engine.attach(player)
    engine.connect(player, to: engine.mainMixerNode, format: mono)
    #if os(macOS)
      // Two speakers would cancel each other at some frequencies.
      player.pan = -1
    #endif
  }

  /// Plays and listens until `hear` returns false and what is waiting has been played.
  ///
  /// Both functions run on the caller's actor. If that is busy for 80 ms, the sound has a gap, so
  /// prefer one of your own to the main actor. Only one run may be under way.
  ///
  /// - Parameters:
  ///   - isolation: Leave it out.
  ///   - play: Gives up to that many samples, as `Link.pull` and `Sender.pull` do.
  ///   - hear: Takes about a tenth of a second from the microphone, and says whether to go on.
  /// - Throws: `Failure`, `CancellationError`, the engine's errors and those of `hear`.
  public func run(
    isolation: isolated (any Actor)? = #isolation,
    play: (Int) -> [Int16], hear: ([Int16]) throws -> Bool
  ) async throws {
    try Self.takeSession()
    defer { Self.leaveSession() }
    var blocksLeft: Int?
    restart: while true {
      try Task.checkCancellation()
      // A stream for each start, since a player that stops reports all its blocks as played.
      let (events, sink) = AsyncStream.makeStream(of: Event.self)
      let observers = observe(sink)
      defer {
        for observer in observers { NotificationCenter.default.removeObserver(observer) }
        player.stop()
        engine.stop()
        engine.inputNode.removeTap(onBus: 0)
      }
      try start(sink)
      for _ in 0..<Self.blocksAhead { schedule([], sink) }
      for await event in events {
        switch event {
        case .heard(let samples):
          if blocksLeft == nil, try !hear(samples) { blocksLeft = Self.blocksAhead }
        case .played:
          if blocksLeft == 0 { return }
          schedule(blocksLeft == nil ? play(rate / 50) : [], sink)
          blocksLeft? -= 1
        case .reconfigured: continue restart
        case .rerouted: try Self.useLoudspeaker()
        case .interrupted: throw Failure.interrupted
        }
      }
    }
  }

  private static func takeSession() throws {
    #if !os(macOS)
      let session = AVAudioSession.sharedInstance()
      try session.setCategory(.playAndRecord, mode: .measurement, options: .defaultToSpeaker)
      try session.setPreferredSampleRate(48000)
      try session.setActive(true)
    #endif
    try useLoudspeaker()
  }

  private static func leaveSession() {
    #if !os(macOS)
      try? AVAudioSession.sharedInstance().setActive(false, options: .notifyOthersOnDeactivation)
    #endif
  }

  /// Selects the loudspeaker even if a headset is plugged in. Each change of route undoes this.
  private static func useLoudspeaker() throws {
    #if !os(macOS)
      let session = AVAudioSession.sharedInstance()
      if session.currentRoute.outputs.first?.portType != .builtInSpeaker {
        try session.overrideOutputAudioPort(.speaker)
      }
    #endif
  }

  private func observe(_ sink: AsyncStream<Event>.Continuation) -> [any NSObjectProtocol] {
    func on(_ name: Notification.Name, of object: AnyObject? = nil, _ event: Event)
      -> any NSObjectProtocol
    {
      NotificationCenter.default.addObserver(forName: name, object: object, queue: nil) { note in
        #if !os(macOS)
          // Ignore the notice that an earlier interruption has ended.
          let type = note.userInfo?[AVAudioSessionInterruptionTypeKey] as? UInt
          if type == AVAudioSession.InterruptionType.ended.rawValue { return }
        #endif
        sink.yield(event)
      }
    }
    var observers = [on(.AVAudioEngineConfigurationChange, of: engine, .reconfigured)]
    #if !os(macOS)
      observers.append(on(AVAudioSession.routeChangeNotification, .rerouted))
      observers.append(on(AVAudioSession.interruptionNotification, .interrupted))
      observers.append(on(AVAudioSession.mediaServicesWereResetNotification, .interrupted))
    #endif
    return observers
  }

  private func start(_ sink: AsyncStream<Event>.Continuation) throws {
    try Self.useLoudspeaker()
    // A tap at any other rate would raise an exception that Swift cannot catch.
    let input = engine.inputNode.inputFormat(forBus: 0)
    guard input.channelCount > 0 else { throw Failure.noMicrophone }
    guard Int(input.sampleRate) == rate else { throw Failure.rateChanged }
    // A tenth of a second is the least that a tap gives.
    engine.inputNode.installTap(onBus: 0, bufferSize: AVAudioFrameCount(rate / 10), format: input) {
      @Sendable buffer, _ in
      guard let first = buffer.floatChannelData?[0] else { return }
      let samples = (0..<Int(buffer.frameLength)).map {
        Int16(Float.minimum(.maximum(32768 * first[$0 * buffer.stride], -32768), 32767))
      }
      sink.yield(.heard(samples))
    }
    try engine.start()
    player.play()
  }

  /// Fills the rest of the block with silence.
  private func schedule(_ samples: [Int16], _ sink: AsyncStream<Event>.Continuation) {
    let count = rate / 50
    guard let buffer = AVAudioPCMBuffer(pcmFormat: mono, frameCapacity: AVAudioFrameCount(count)),
      let channel = buffer.floatChannelData?[0]
    else { preconditionFailure("a buffer in the standard format holds floats") }
    buffer.frameLength = buffer.frameCapacity
    for index in 0..<count {
      channel[index] = index < samples.count ? Float(samples[index]) / 32768 : 0
    }
    player.scheduleBuffer(buffer, completionCallbackType: .dataRendered) { @Sendable _ in
      sink.yield(.played)
    }
  }
}
