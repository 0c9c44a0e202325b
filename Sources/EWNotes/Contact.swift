import EWBase
import EWCrypto

/// One side's state for a pairing, kept in the caller's bytes. A call that fails leaves it
/// unchanged.
///
/// It has a version byte, a byte for the number of skipped keys, and then 32-byte keys: the low and
/// high public keys, the sending and receiving chain keys, and the skipped keys from oldest to
/// newest. Unused places are zeros, so that an encrypted contact's length reveals nothing.
public struct Contact {
  public static var bytes: Int { headerBytes + 32 * (Place.skipped + maxSkipped) }
  /// With a final 0.
  public static var fingerprintBytes: Int { 80 }

  private static var version: UInt8 { 1 }
  private static var headerBytes: Int { 2 }
  private static var lookahead: Int { 1000 }
  private static var maxSkipped: Int { 128 }

  private enum Place {
    static var low: Int { 0 }
    static var high: Int { 1 }
    static var sending: Int { 2 }
    static var receiving: Int { 3 }
    static var skipped: Int { 4 }
  }

  /// Where a note's key was found.
  public enum Match {
    case skipped(Int)
    case ahead(Int)
  }

  private let state: Region<UInt8>

  public init(_ state: Region<UInt8>) throws(Failure) {
    guard state.count > 0, state[0] > 0 else { throw .contact }
    guard state[0] == Self.version else { throw .version }
    guard state.count == Self.bytes, Int(state[1]) <= Self.maxSkipped else { throw .contact }
    self.state = state
  }

  /// `state` has `bytes` bytes.
  @inline(never)
  public init(secret: Bytes<32>, peer: Bytes<32>, in state: Region<UInt8>) throws(Failure) {
    let own = Pairing.publicKey(of: secret)
    let root = try Pairing.root(secret: secret, own: own, peer: peer)
    let isLow = own.precedes(peer)
    self.state = state
    state.fill(with: 0)
    state[0] = Self.version
    self[isLow ? Place.low : Place.high] = own
    self[isLow ? Place.high : Place.low] = peer
    let (first, second) = Pairing.chainKeys(root, publicKeys: keys(from: Place.low).prefix(64))
    self[isLow ? Place.sending : Place.receiving] = first
    self[isLow ? Place.receiving : Place.sending] = second
  }

  public func writeFingerprint(to text: Region<UInt8>) {
    let label = Region(text: "eWallet notes 1 fingerprint")
    let digits = Region(text: "0123456789abcdef")
    var writer = ByteWriter(text)
    for place in Place.low..<Place.high + 1 {
      var hash = SHA256()
      let key = self[place]
      hash.update(label.span)
      hash.update(key.span)
      let digest = hash.finish()
      for i in 0..<32 {
        let digit = digest[i / 2] &>> (i % 2 == 0 ? 4 : 0) & 15
        writer.add(UInt32(digits[Int(digit)]), width: 1)
        if i % 4 == 3 { writer.add(UInt32(UInt8(ascii: " ")), width: 1) }
      }
    }
    text[Self.fingerprintBytes - 1] = 0
  }

  @inline(never)
  public func seal(_ plaintext: Plaintext, to note: Note) {
    var chain = Chain(key: self[Place.sending])
    NoteCipher(chain.step()).seal(plaintext, to: note)
    self[Place.sending] = chain.key
  }

  /// Decrypts a note without changing the state. Call `spend` with the match once the text is sure
  /// to be delivered.
  @inline(never)
  public func open(_ note: Note, to plaintext: Plaintext) throws(Failure) -> Match {
    var chain = Chain(key: self[Place.receiving])
    for trial in 0..<skipped + Self.lookahead {
      let key = trial < skipped ? self[Place.skipped + trial] : chain.step()
      if NoteCipher(key).open(note, to: plaintext) {
        return trial < skipped ? .skipped(trial) : .ahead(trial - skipped)
      }
    }
    throw .noteRefused
  }

  /// Erases the key that opened a note, and keeps those that were passed over to reach it.
  @inline(never)
  public func spend(_ match: Match) {
    switch match {
    case .skipped(let index): dropSkipped(at: index)
    case .ahead(let passed):
      var chain = Chain(key: self[Place.receiving])
      for step in 0..<passed {
        let key = chain.step()
        guard passed - step <= Self.maxSkipped else { continue }
        if skipped == Self.maxSkipped { dropSkipped(at: 0) }
        self[Place.skipped + skipped] = key
        state[1] += 1
      }
      _ = chain.step()
      self[Place.receiving] = chain.key
    }
  }

  private var skipped: Int { Int(state[1]) }

  private func dropSkipped(at index: Int) {
    let rest = keys(from: Place.skipped + index)
    rest.copy(from: rest.dropFirst(32))
    wipe(rest.dropFirst(rest.count - 32))
    state[1] -= 1
  }

  private func keys(from place: Int) -> Region<UInt8> {
    state.dropFirst(Self.headerBytes + 32 * place)
  }

  private subscript(place: Int) -> Bytes<32> {
    get {
      var reader = ByteReader(keys(from: place))
      return reader.array()
    }
    nonmutating set {
      var writer = ByteWriter(keys(from: place))
      writer.add(newValue.span)
    }
  }
}
