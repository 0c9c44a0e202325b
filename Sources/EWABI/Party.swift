import EWBase
import EWCrypto
import EWExchange
import EWLink
import EWPayment
import EWTypes

/// One side of an exchange.
protocol Side: ~Copyable {
  /// Storage for the C structs that its events or steps point to.
  associatedtype Kept = Details
  static var tag: UInt { get }
  /// Turns on long messages in the link if this side needs them. A program whose sides do not, such
  /// as a terminal, then leaves out that code.
  static func equip(_ link: inout Link)
}

extension Side where Self: ~Copyable {
  static func equip(_ link: inout Link) {}
}

extension Terminal: Side { static var tag: UInt { 0x4557_5445 } }
extension Wallet: Side { static var tag: UInt { 0x4557_5741 } }
extension Link: Resident { static var tag: UInt { 0x4557_4C4B } }

extension Service: Side {
  static var tag: UInt { 0x4557_5345 }
  static func equip(_ link: inout Link) { link.addLongMessages() }
}

extension Client: Side {
  static var tag: UInt { 0x4557_434C }
  static func equip(_ link: inout Link) { link.addLongMessages() }
}

/// A side, with its link and the structs that its events point to.
struct Party<Role: Side & ~Copyable>: Resident, ~Copyable {
  static var tag: UInt { Role.tag }

  var role: Role
  private let details: Region<Role.Kept>
  private var link: OpaquePointer?
  private var capacity = 0
  private var size = 0

  private init(_ make: (inout Arena) -> Role, in arena: inout Arena) {
    role = make(&arena)
    details = arena.take(1)
  }

  @inline(never)
  static func size(_ make: (inout Arena) -> Role) -> Int {
    Object<Party>.size { Party(make, in: &$0) }
  }

  /// The body of `ew_x_init`. `adopt` gives the side its secrets.
  static func initialize(
    _ memory: UnsafeMutableRawPointer?, _ size: Int, link: OpaquePointer?, _ capacity: Capacity,
    into handle: UnsafeMutablePointer<OpaquePointer?>?, make: (inout Arena) -> Role,
    adopt: (inout Role) throws(Failure) -> Void
  ) throws(Failure) {
    let handle = try output(handle, clearedTo: nil)
    try equipped(link, capacity: capacity.message)
    let object = try create(in: memory, size, make)
    object.state.pointee.link = link
    object.state.pointee.capacity = capacity.message
    object.state.pointee.size = Self.size(make)
    do { try adopt(&object.state.pointee.role) } catch {
      try wipe(object.handle)
      throw error
    }
    handle.pointee = object.handle
  }

  /// A new side is built on the stack. Keeping this out of line frees that space before the
  /// cryptography needs it.
  @inline(never)
  private static func create(
    in memory: UnsafeMutableRawPointer?, _ size: Int, _ make: (inout Arena) -> Role
  ) throws(Failure) -> Object<Party> {
    try Object<Party>.create(in: memory, size) { Party(make, in: &$0) }
  }

  /// The body of `ew_x_wipe`.
  static func wipe(_ handle: OpaquePointer?) throws(Failure) {
    let size = try Object<Party>(handle).state.pointee.size
    EWCrypto.wipe(try bytes(UnsafeRawPointer(handle), size))
  }

  /// Runs `body` on a side and its link. The link is checked on every call, because the caller may
  /// have initialised it again.
  static func with<Result>(
    _ handle: OpaquePointer?, _ body: (inout Role, inout Link) throws(Failure) -> Result
  ) throws(Failure) -> Result {
    let party = try Object<Party>(handle).state
    let link = try equipped(party.pointee.link, capacity: party.pointee.capacity)
    return try body(&party.pointee.role, &link.pointee)
  }

  @discardableResult
  private static func equipped(_ handle: OpaquePointer?, capacity: Int) throws(Failure)
    -> UnsafeMutablePointer<Link>
  {
    let link = try Object<Link>(handle).state
    guard link.pointee.capacity >= capacity else { throw .capacity }
    Role.equip(&link.pointee)
    return link
  }

  static func details(_ handle: OpaquePointer?) throws(Failure) -> Region<Role.Kept> {
    try Object<Party>(handle).state.pointee.details
  }
}

extension Party where Role: ~Copyable, Role.Kept == Details {
  /// Wipes the last event's details, and returns an empty report for the next event.
  static func report(_ handle: OpaquePointer?, to event: UnsafeMutablePointer<ew_event>?)
    throws(Failure) -> Report
  {
    let (event, details) = (try GrownStruct(event), try details(handle))
    event.pointee = ew_event()
    EWCrypto.wipe(&details[0])
    return Report(event: event, details: details.base)
  }
}

/// Runs the body of a C function that touches secrets, and then clears the stack that it used.
@inline(__always)
func secretly(_ body: () throws(Failure) -> Void) -> Int32 {
  secretValue { () throws(Failure) in
    try body()
    return EW_OK
  }
}

/// The same, for one that returns a number of its own.
@inline(__always)
func secretValue(_ body: () throws(Failure) -> Int32) -> Int32 {
  defer { wipeStack() }
  return outOfLine(body)
}

/// Keeps the body's variables out of the caller's frame, which `wipeStack` cannot reach.
@inline(never)
func outOfLine(_ body: () throws(Failure) -> Int32) -> Int32 { value(body) }
