/// The chains of keys that two people share. Each note uses one key, which is then erased, so
/// store `state` after every `seal` and `open`, and never go back to an older one.
public final class Contact {
  private let memory: Memory

  /// Pairs with the other side's `SecretKey.pairingKey()`. `own` is new for each pairing.
  ///
  /// - Throws: `ownKey`, `pairingKey` and `key`.
  public convenience init(own: SecretKey, other: PublicKey) throws {
    var key = other.raw
    let state = try own.withPointer { own in
      try Secret(capacity: EW_CONTACT_MAX_SIZE) { ew_contact_pair(own, &key, $0, $1, $2) }
    }
    self.init(state: state)
  }

  /// A contact as it was stored. If it is damaged, each call throws `contact` or `version`.
  public init(state: Secret) { memory = state.withUnsafeBytes { Memory(copying: $0) } }

  /// The contact's current keys. Store them in a vault.
  public var state: Secret { withExtendedLifetime(memory) { Secret(memory.bytes) } }

  /// Both people compare this, to rule out a man in the middle.
  public func fingerprint() throws -> String {
    try String(capacity: EW_FINGERPRINT_MAX_SIZE) {
      ew_contact_fingerprint(memory.start, memory.count, $0, $1, $2)
    }
  }

  /// Encrypts a note. Store `state` before you send it.
  public func seal(_ note: Note) throws -> SealedNote {
    let bytes = try [UInt8](capacity: EW_NOTE_BYTES) {
      ew_note_seal(memory.start, memory.count, note.text, note.text.utf8.count, $0, $1, $2)
    }
    return SealedNote(bytes: bytes)
  }

  /// Decrypts a note. Store the text together with `state`. Returns nil, and changes nothing, if
  /// the note was opened before, was altered, or is from someone else.
  public func open(_ note: SealedNote) throws -> String? {
    do {
      return try String(capacity: EW_NOTE_TEXT_MAX_SIZE) {
        ew_note_open(memory.start, memory.count, note.bytes, note.bytes.count, $0, $1, $2)
      }
    } catch EWalletError(code: EW_ERROR_NOTE_REFUSED) {
      return nil
    }
  }
}
