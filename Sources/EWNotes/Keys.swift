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

/// The keys of one direction. No step can be undone.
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

  @inline(never)
  func seal(_ plaintext: Plaintext) -> Note {
    let tag = tag(of: plaintext.bytes)
    var note = Note()
    note.bytes.store(tag.span, at: 0)
    let hidden = crypt(plaintext.bytes, tag: tag)
    note.bytes.store(hidden.span, at: tag.count)
    publish(&note.bytes)
    return note
  }

  /// Whether the key fits is a public verdict.
  @inline(never)
  func open(_ note: Note) -> Plaintext? {
    let given = Bytes<12>(note.bytes.span)
    var plaintext = Plaintext()
    plaintext.bytes = crypt(Bytes(note.bytes.span, at: given.count), tag: given)
    let expected = tag(of: plaintext.bytes)
    return isEqual(expected.span, given.span) ? plaintext : nil
  }

  @inline(never)
  private func tag(of plaintext: Bytes<126>) -> Bytes<12> {
    var mac = HMAC(key: tagKey.span)
    mac.update(plaintext.span)
    let whole = mac.finish()
    return Bytes(whole.span)
  }

  private func crypt(_ input: Bytes<126>, tag: Bytes<12>) -> Bytes<126> {
    var output = input
    var span = output.mutableSpan
    CTR.apply(to: &span, key: cipherKey, nonce: tag, counter: 0)
    return output
  }
}
