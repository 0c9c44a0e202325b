import EWBase
import EWModem
import EWTypes

/// State that lives in a block of the caller's memory.
protocol Resident: ~Copyable {
  /// Tells this kind of object from the others. Each is four ASCII letters that begin with "EW".
  static var tag: UInt { get }
}

/// A sender or a receiver: set up from profiles and a rate.
protocol ModemEnd: Resident, ~Copyable {
  init(
    _ profiles: ProfileSet, _ rate: SampleRate, longest: Int, options: ListeningOptions,
    in arena: inout Arena)
}

extension Sender: ModemEnd {
  static var tag: UInt { 0x4557_5458 }

  /// A sender ignores the options, so that one set can serve both ends.
  init(
    _ profiles: ProfileSet, _ rate: SampleRate, longest: Int, options: ListeningOptions,
    in arena: inout Arena
  ) {
    self.init(profiles, rate, longest: longest, in: &arena)
    addLongMessages()
  }
}

extension Receiver: ModemEnd {
  static var tag: UInt { 0x4557_5258 }

  init(
    _ profiles: ProfileSet, _ rate: SampleRate, longest: Int, options: ListeningOptions,
    in arena: inout Arena
  ) {
    self.init(profiles, rate, longest: longest, options: options, lentBytes: 0, in: &arena)
    addLongMessages()
  }
}

/// What a C handle points to: a check word (the seal), the state, and then the state's buffers.
///
/// The seal is the tag XOR the block's address. So it detects both the wrong kind of object and an
/// object that was moved, whose inner pointers would be stale.
struct Object<State: Resident & ~Copyable> {
  let state: UnsafeMutablePointer<State>
  let handle: OpaquePointer

  init(_ handle: OpaquePointer?) throws(Failure) {
    let block = try Self.block(UnsafeMutableRawPointer(handle))
    guard block.load(as: UInt.self) == Self.seal(block) else { throw .object }
    state = (block + Arena.alignment).assumingMemoryBound(to: State.self)
    self.handle = OpaquePointer(block)
  }

  static func size(_ make: (inout Arena) -> State) -> Int {
    Arena.measure { carve(&$0, make) }
  }

  static func create(
    in memory: UnsafeMutableRawPointer?, _ size: Int, _ make: (inout Arena) -> State
  ) throws(Failure) -> Object {
    let (block, needed) = (try block(memory), Self.size(make))
    guard UInt(bitPattern: size) >= UInt(needed) else { throw .memory }
    block.initializeMemory(as: UInt8.self, repeating: 0, count: needed)
    var arena = Arena(block)
    carve(&arena, make)
    block.storeBytes(of: seal(block), as: UInt.self)
    return try Object(OpaquePointer(block))
  }

  private static func carve(_ arena: inout Arena, _ make: (inout Arena) -> State) {
    let _: Region<UInt> = arena.take(1)
    _ = arena.take(1) { _, arena in make(&arena) }
  }

  private static func block(_ memory: UnsafeMutableRawPointer?) throws(Failure)
    -> UnsafeMutableRawPointer
  {
    guard let memory else { throw .null }
    guard Int(bitPattern: memory) & (Arena.alignment - 1) == 0 else { throw .alignment }
    return memory
  }

  private static func seal(_ block: UnsafeMutableRawPointer) -> UInt {
    State.tag ^ UInt(bitPattern: block)
  }
}

private struct ModemSettings {
  let profiles: ProfileSet
  let rate: SampleRate
  let options: ListeningOptions

  init(_ bits: UInt32, _ hertz: UInt32) throws(Failure) {
    rate = try SampleRate(hertz)
    profiles = try ProfileSet(bits: bits & ~ListeningOptions.mask, at: rate)
    options = ListeningOptions(bits: bits)
  }
}

extension Object where State: ModemEnd & ~Copyable {
  static func create(
    in memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32
  ) throws(Failure) -> Object {
    let settings = try ModemSettings(profiles, rate)
    return try create(in: memory, size) { make(settings, &$0) }
  }

  @inline(never)
  private static func make(_ settings: ModemSettings, _ arena: inout Arena) -> State {
    State(
      settings.profiles, settings.rate, longest: Sender.maxPayload, options: settings.options,
      in: &arena)
  }

  /// The body of `ew_x_size`.
  static func measure(_ profiles: UInt32, _ rate: UInt32, into size: UnsafeMutablePointer<Int>?)
    -> Int32
  {
    result { () throws(Failure) in
      let size = try output(size, clearedTo: 0)
      let settings = try ModemSettings(profiles, rate)
      size.pointee = Self.size { make(settings, &$0) }
    }
  }

  /// The body of `ew_x_init`.
  static func initialize(
    _ memory: UnsafeMutableRawPointer?, _ size: Int, _ profiles: UInt32, _ rate: UInt32,
    into handle: UnsafeMutablePointer<OpaquePointer?>?
  ) -> Int32 {
    result { () throws(Failure) in
      let handle = try output(handle, clearedTo: nil)
      handle.pointee = try create(in: memory, size, profiles, rate).handle
    }
  }
}
