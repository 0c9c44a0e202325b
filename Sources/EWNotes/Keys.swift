import EWBase
import EWCrypto

/// Two keys from one, by HKDF.
@inline(never)
func split(_ key: Bytes<32>, info: Region<UInt8>) -> (first: Bytes<32>, second: Bytes<32>) {
  withBuffer(Bytes<64>.self) { both in
    both.withMutableSpan { HKDF.expand(key: key.span, info: info.span, into: &$0) }
    return (Bytes(both.span), Bytes(both.span, at: 32))
  }
}

/// The symmetric ratchet for one direction. Earlier keys cannot be computed from later ones.
struct Chain {
  private(set) var key: Bytes<32>

  /// Gives the next note's key.
  mutating func step() -> Bytes<32> {
    let (next, noteKey) = split(key, info: Region(text: "eWallet notes 1 step"))
    key = next
    return noteKey
  }
}

/// The SIV construction under one note's key: the plaintext's tag is also the cipher's nonce.
struct NoteCipher {
  private let tagKey: Bytes<32>
  private let cipherKey: Bytes<32>

  init(_ noteKey: Bytes<32>) {
    (tagKey, cipherKey) = split(noteKey, info: Region(text: "eWallet notes 1 note"))
  }

  func seal(_ plaintext: Plaintext, to note: Note) {
    let tag = tag(of: plaintext)
    var writer = ByteWriter(note.tag)
    writer.add(tag.span)
    note.ciphertext.copy(from: plaintext.bytes)
    crypt(note.ciphertext, tag: note.tag)
    publish(note.bytes.span)
  }

  /// Whether the tag matches, which becomes public. If it does not, `plaintext` holds garbage.
  func open(_ note: Note, to plaintext: Plaintext) -> Bool {
    plaintext.bytes.copy(from: note.ciphertext)
    crypt(plaintext.bytes, tag: note.tag)
    let (expected, given) = (tag(of: plaintext), note.tag)
    return isEqual(expected.span, given.span)
  }

  @inline(never)
  private func tag(of plaintext: Plaintext) -> Bytes<12> {
    var mac = HMAC(key: tagKey.span)
    mac.update(plaintext.bytes.span)
    let whole = mac.finish()
    return Bytes(whole.span)
  }

  @inline(never)
  private func crypt(_ bytes: Region<UInt8>, tag: Region<UInt8>) {
    bytes.withMutableSpan { CTR.apply(to: &$0, key: cipherKey, nonce: Bytes(tag.span), counter: 0) }
  }
}
