import EWBase
import EWCrypto

/// What two sides agree on once they have swapped public keys.
public enum Pairing {
  public static func publicKey(of secret: Bytes<32>) -> Bytes<32> {
    var key = X25519.publicKey(of: secret)
    publish(&key)
    return key
  }

  @inline(never)
  static func root(secret: Bytes<32>, own: Bytes<32>, peer: Bytes<32>) throws(Failure) -> Bytes<32>
  {
    guard let shared = X25519.sharedSecret(secret, with: peer),
      let withOwn = X25519.sharedSecret(secret, with: own)
    else { throw .pairingKey }
    // Comparing the shared secrets also catches our own key in disguise: with its unused top bit
    // set, or with a low-order point added.
    guard !isEqual(shared.span, withOwn.span) else { throw .ownKey }
    guard peer.isCanonical else { throw .pairingKey }
    let salt = Region(text: "eWallet notes 1")
    return HKDF.extract(salt: salt.span, secret: shared.span)
  }

  /// `publicKeys` has the lower key first. The first result is the sending chain of that key's
  /// owner.
  @inline(never)
  static func chainKeys(_ root: Bytes<32>, publicKeys: Region<UInt8>) -> (Bytes<32>, Bytes<32>) {
    withBuffer(Bytes<96>.self) { buffer in
      let label = Region(text: "eWallet notes 1 chains")
      var info = ByteWriter(buffer)
      info.add(label.span)
      info.add(publicKeys.span)
      return split(root, info: info.written)
    }
  }
}

extension Bytes<32> {
  func precedes(_ other: Self) -> Bool {
    for i in indices where self[i] != other[i] { return self[i] < other[i] }
    return false
  }

  /// Whether it is below 2^255 - 19.
  fileprivate var isCanonical: Bool {
    if self[31] != 0x7F { return self[31] < 0x7F }
    for i in 1..<31 where self[i] != 0xFF { return true }
    return self[0] < 0xED
  }
}
