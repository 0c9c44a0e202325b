import EWBase

public struct ProfileSet: Sendable, Sequence, IteratorProtocol {
  public private(set) var bits: UInt32

  public init() { bits = 0 }

  public init(_ profile: Profile) { bits = 1 << UInt32(profile.rawValue) }

  /// Every profile whose band the rate covers.
  public init(fitting rate: SampleRate) throws(Failure) {
    self.init()
    for profile in Self.all where rate.covers(profile) { insert(profile) }
    guard bits != 0 else { throw .band }
  }

  /// The set as the C interface gives it, where 0 stands for all that fit.
  public init(bits: UInt32, at rate: SampleRate) throws(Failure) {
    try self.init(fitting: rate)
    guard bits & ~Self.all.bits == 0 else { throw .profile }
    guard bits & ~self.bits == 0 else { throw .band }
    if bits != 0 { self.bits = bits }
  }

  public static var all: ProfileSet {
    var set = ProfileSet()
    set.bits = (1 << UInt32(Profile.count)) - 1
    return set
  }

  public mutating func insert(_ profile: Profile) { bits |= ProfileSet(profile).bits }

  mutating func remove(_ profile: Profile) { bits &= ~ProfileSet(profile).bits }

  public func has(_ profile: Profile) -> Bool { bits & ProfileSet(profile).bits != 0 }

  public mutating func next() -> Profile? {
    defer { bits &= bits &- 1 }
    return Profile(rawValue: UInt8(bits.trailingZeroBitCount))
  }

  /// The first profile of each family.
  var onePerFamily: ProfileSet {
    var firsts = ProfileSet()
    for profile in self where !firsts.contains(where: { $0.row.family == profile.row.family }) {
      firsts.insert(profile)
    }
    return firsts
  }

  var count: Int { bits.nonzeroBitCount }

  /// The most that any profile of the set needs of something.
  func most(_ need: (Profile) -> Int) -> Int { reduce(0) { Swift.max($0, need($1)) } }
}
