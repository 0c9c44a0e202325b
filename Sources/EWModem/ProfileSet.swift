import EWBase

/// A set of profiles, one bit each. It is not a `Sequence`, because that protocol can make an
/// array, which needs a heap.
public struct ProfileSet: Sendable {
  public private(set) var bits: UInt32 = 0

  public init() {}

  public init(_ profile: Profile) { bits = 1 &<< UInt32(profile.rawValue) }

  /// The set as the C interface gives it, where 0 stands for every profile that fits the rate.
  public init(bits: UInt32, at rate: SampleRate) throws(Failure) {
    let fitting = Self.all.filter { rate.covers($0) }
    guard bits & ~Self.all.bits == 0 else { throw .profile }
    guard bits & ~fitting.bits == 0, fitting.bits != 0 else { throw .band }
    self.bits = bits == 0 ? fitting.bits : bits
  }

  public static var all: ProfileSet {
    var set = ProfileSet()
    set.bits = (1 << UInt32(Profile.count)) - 1
    return set
  }

  public var count: Int { bits.nonzeroBitCount }

  public var first: Profile? { Profile(rawValue: UInt8(bits.trailingZeroBitCount)) }

  public func contains(_ profile: Profile) -> Bool { bits & ProfileSet(profile).bits != 0 }

  public mutating func insert(_ profile: Profile) { bits |= ProfileSet(profile).bits }

  mutating func subtract(_ other: ProfileSet) { bits &= ~other.bits }

  /// The set must not be empty.
  @inline(never)
  mutating func removeFirst() -> Profile {
    defer { bits &= bits &- 1 }
    return first ?? .tap
  }

  public func visit(_ body: (Profile) -> Void) {
    var rest = self
    while rest.bits != 0 { body(rest.removeFirst()) }
  }

  public func filter(_ isIncluded: (Profile) -> Bool) -> ProfileSet {
    var set = ProfileSet()
    visit { if isIncluded($0) { set.insert($0) } }
    return set
  }

  /// The largest value of `need` over the set's profiles.
  func most(_ need: (Profile) -> Int) -> Int {
    var most = 0
    visit { most = max(most, need($0)) }
    return most
  }

  @inline(never)
  func members(of family: Family) -> ProfileSet { filter { $0.family == family } }
}
