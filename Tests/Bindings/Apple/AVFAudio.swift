// A stand-in for what LiveSound.swift uses of Apple's framework, with the names that Apple documents.
// Its time is simulated: a block is played whenever a tenth of a second is waiting.

import Foundation

/// The hardware, for a test to set and to read.
public enum Device {
  nonisolated(unsafe) public static var rate = 48000.0
  nonisolated(unsafe) public static var output = AVAudioSession.Port.headphones
  nonisolated(unsafe) public static var isActive = false
  nonisolated(unsafe) public static weak var engine: AVAudioEngine?
  /// Takes what the loudspeaker plays, and gives what the microphone hears meanwhile.
  nonisolated(unsafe) public static var air: ([Float]) -> [Float] = { $0 }
}

public typealias AVAudioFrameCount = UInt32
// swift-format-ignore: AlwaysUseLowerCamelCase
public let AVAudioSessionInterruptionTypeKey = "type"

extension Notification.Name {
  // swift-format-ignore: AlwaysUseLowerCamelCase
  public static let AVAudioEngineConfigurationChange = Self("configuration")
}

public final class AVAudioSession {
  public enum Category { case playAndRecord }
  public enum Mode { case measurement }
  public enum Option { case defaultToSpeaker, notifyOthersOnDeactivation }
  public enum PortOverride { case speaker }
  public enum Port { case builtInSpeaker, headphones }
  public enum InterruptionType: UInt { case ended, began }
  public struct Output { public let portType: Port }
  public struct Route { public let outputs: [Output] }

  public static let routeChangeNotification = Notification.Name("route")
  public static let interruptionNotification = Notification.Name("interruption")
  public static let mediaServicesWereResetNotification = Notification.Name("reset")

  public static func sharedInstance() -> AVAudioSession { AVAudioSession() }
  public var currentRoute: Route { Route(outputs: [Output(portType: Device.output)]) }
  public func setCategory(_: Category, mode: Mode, options: Option) throws {}
  public func setPreferredSampleRate(_: Double) throws {}
  public func setActive(_ active: Bool, options: Option? = nil) throws { Device.isActive = active }
  public func overrideOutputAudioPort(_: PortOverride) throws { Device.output = .builtInSpeaker }
}

public final class AVAudioFormat {
  public let sampleRate: Double
  public let channelCount: UInt32

  public init?(standardFormatWithSampleRate rate: Double, channels: UInt32) {
    (sampleRate, channelCount) = (rate, channels)
  }
}

public final class AVAudioPCMBuffer {
  public let frameCapacity: AVAudioFrameCount
  public var frameLength: AVAudioFrameCount = 0
  public let stride = 1
  public let floatChannelData: [UnsafeMutablePointer<Float>]?
  var samples: UnsafeMutableBufferPointer<Float> {
    .init(start: floatChannelData?[0], count: Int(frameLength))
  }

  public init?(pcmFormat: AVAudioFormat, frameCapacity: AVAudioFrameCount) {
    self.frameCapacity = frameCapacity
    floatChannelData = [.allocate(capacity: Int(frameCapacity))]
  }

  deinit { floatChannelData?[0].deallocate() }
}

public final class AVAudioInputNode {
  private var tap: (size: Int, block: (AVAudioPCMBuffer, Int) -> Void)?
  private var heard: [Float] = []

  public func inputFormat(forBus: Int) -> AVAudioFormat {
    AVAudioFormat(standardFormatWithSampleRate: Device.rate, channels: Device.rate > 0 ? 1 : 0)!
  }

  public func installTap(
    onBus: Int, bufferSize: AVAudioFrameCount, format: AVAudioFormat?,
    block: @escaping (AVAudioPCMBuffer, Int) -> Void
  ) {
    precondition(tap == nil && format?.sampleRate == Device.rate)
    tap = (Int(bufferSize), block)
  }

  public func removeTap(onBus: Int) { tap = nil }

  func hear(_ samples: [Float]) {
    heard += samples
    guard let tap, heard.count >= tap.size else { return }
    let buffer = AVAudioPCMBuffer(
      pcmFormat: inputFormat(forBus: 0), frameCapacity: AVAudioFrameCount(heard.count))!
    buffer.frameLength = buffer.frameCapacity
    _ = buffer.samples.initialize(from: heard)
    heard = []
    tap.block(buffer, 0)
  }
}

public final class AVAudioPlayerNode {
  public enum Callback: Sendable { case dataRendered }
  private var waiting: [(samples: [Float], done: @Sendable (Callback) -> Void)] = []

  public init() {}
  public func play() { precondition(Device.engine?.isRunning == true) }

  public func stop() {
    for block in waiting { block.done(.dataRendered) }
    waiting = []
  }

  public func scheduleBuffer(
    _ buffer: AVAudioPCMBuffer, completionCallbackType: Callback,
    completionHandler: @escaping @Sendable (Callback) -> Void
  ) {
    waiting.append((Array(buffer.samples), completionHandler))
    let seconds = Double(waiting.map(\.samples.count).reduce(0, +)) / Device.rate
    guard seconds > 0.099, let engine = Device.engine, engine.isRunning else { return }
    let block = waiting.removeFirst()
    let played = Device.output == .builtInSpeaker ? block.samples : block.samples.map { _ in 0 }
    engine.inputNode.hear(Device.air(played))
    // A little later, so that the caller's actor is free for other work, as it is in real time.
    DispatchQueue.global().asyncAfter(deadline: .now() + 0.001) { block.done(.dataRendered) }
  }
}

public final class AVAudioEngine: NSObject {
  public let inputNode = AVAudioInputNode()
  public let mainMixerNode = NSObject()
  public private(set) var isRunning = false

  public func attach(_: AVAudioPlayerNode) { Device.engine = self }
  public func connect(_: AVAudioPlayerNode, to: NSObject, format: AVAudioFormat?) {}
  public func start() throws { isRunning = Device.isActive }
  public func stop() { isRunning = false }
}
