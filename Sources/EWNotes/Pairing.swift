import EWBase
import EWCrypto

/// What two sides agree on once they have swapped public keys.
public struct Pairing {
  /// Sorted, so that both sides have them in the same order.
  let publicKeys: (low: Bytes<32>, high: Bytes<32>)
  let sending: Chain
  let receiving: Chain

  public static func publicKey(of secret: Bytes<32>) -> Bytes<32> {
    var key = X25519.publicKey(of: secret)
    publish(&key)
    return key
  }

  @inline(never)
  public init(secret: Bytes<32>, peer: Bytes<32>) throws(Failure) {
    let own = Self.publicKey(of: secret)
    guard let shared = X25519.sharedSecret(secret, with: peer),
      let withOwn = X25519.sharedSecret(secret, with: own)
    else { throw .pairingKey }
    // Comparing the secrets also finds our key with its spare bit set or a low-order point added.
    guard !isEqual(shared.span, withOwn.span) else { throw .ownKey }
    guard peer.isCanonical else { throw .pairingKey }

    let isLow = own.precedes(peer)
    let (low, high) = isLow ? (own, peer) : (peer, own)
    let (first, second) = Self.chainKeys(shared, low, high)
    publicKeys = (low, high)
    sending = Chain(key: isLow ? first : second)
    receiving = Chain(key: isLow ? second : first)
  }

  @inline(never)
  private static func chainKeys(_ shared: Bytes<32>, _ low: Bytes<32>, _ high: Bytes<32>)
    -> (Bytes<32>, Bytes<32>)
  {
    let (salt, label) = (Region(text: "eWallet notes 1"), Region(text: "eWallet notes 1 chains"))
    let root = HKDF.extract(salt: salt.span, secret: shared.span)
    return withBuffer(Bytes<96>.self) { buffer in
      var info = ByteWriter(buffer)
      info.add(label.span)
      info.add(low.span)
      info.add(high.span)
      return split(root, info: info.written)
    }
  }
}

extension Bytes<32> {
  fileprivate func precedes(_ other: Self) -> Bool {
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
