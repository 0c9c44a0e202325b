import EWallet
import Glibc
import Testing

/// What is at an address of this process, even if that has been freed.
private func peek(at address: Int, count: Int) -> [UInt8] {
  let file = open("/proc/self/mem", O_RDONLY)
  defer { close(file) }
  var bytes = [UInt8](repeating: 0, count: count)
  pread(file, &bytes, count, address)
  return bytes
}

@Test func aSecretIsWipedWithItsLastCopy() {
  var copies = [Secret](repeating: Secret(repeatElement(0xA5, count: 900)), count: 2)
  // An allocator writes to the start of a block that is freed.
  let middle = copies[0].withUnsafeBytes { Int(bitPattern: $0.baseAddress) } + 400
  let pattern = [UInt8](repeating: 0xA5, count: 16)
  copies.removeLast()
  #expect(peek(at: middle, count: 16) == pattern)
  copies.removeLast()
  #expect(peek(at: middle, count: 16) != pattern)
}

@Test func printingShowsNoSecret() throws {
  let card = try Card(number: "4111 1111 1111 1111", expiryYear: 39, expiryMonth: 4)
  var text = "\(card) \(String(reflecting: card))"
  dump(card, to: &text)
  #expect(text.hasPrefix("Visa 411111******1111"))
  #expect(!text.contains("1111 1111") && !text.contains("11111111"))
}

@Test func secretsAreComparedWhole() {
  #expect(Secret([1, 2]) == Secret([1, 2]))
  #expect(Secret([1, 2]) != Secret([1, 3]) && Secret([1, 2]) != Secret([1]))
  #expect(throws: EWalletError.key) { try SecretKey(Secret([1, 2])) }
}

@Test func aVaultOpensOnlyItsOwnRowsWithItsPassword() throws {
  let (old, new, row) = (
    Secret("correct horse".utf8), Secret("battery staple".utf8), Secret([1, 0])
  )
  let made = try Vault(newWith: old, rounds: 1000)
  let sealed = try made.seal(row, table: 2, id: 5)
  let block = try Vault.changePassword(of: made.keyBlock, from: old, to: new, rounds: 1000)
  let vault = try Vault(keyBlock: block, password: new)

  #expect(try vault.open(sealed, table: 2, id: 5) == row)
  #expect(try vault.tag("a") == made.tag("a") && vault.tag("a") != vault.tag("b"))
  #expect(throws: EWalletError.vault) { try vault.open(sealed, table: 2, id: 6) }
  #expect(throws: EWalletError.vault) { try vault.open([], table: 2, id: 5) }
  #expect(throws: EWalletError.vault) { try Vault(keyBlock: [], password: new) }
  #expect(throws: EWalletError.password) { try Vault(keyBlock: block, password: old) }
  #expect(throws: EWalletError.passwordTooShort) { try Vault(newWith: Secret([])) }
}

@Test func theFourthWrongPasswordWaits() {
  var attempts = Attempts()
  let waits = [100, 100, 100, 110, 130].map { attempts.count(now: $0) }
  #expect(waits == [nil, nil, nil, 20, nil])
}

@Test func aNoteOpensOnceByTextOrBySound() throws {
  let (one, other) = (SecretKey.random(), SecretKey.random())
  let heardKey = try #require(PublicKey(pairingPayload: other.pairingKey().pairingPayload()))
  let sender = try Contact(own: one, other: heardKey)
  let receiver = try Contact(own: other, other: one.pairingKey())
  #expect(try sender.fingerprint() == receiver.fingerprint())

  let note = try sender.seal(Note("5 € at noon"))
  #expect(try SealedNote(payload: note.payload()) == note)
  #expect(try receiver.open(SealedNote(pasted: note.text() + "\n")) == "5 € at noon")
  #expect(try Contact(state: receiver.state).open(note) == nil)
  #expect(throws: EWalletError.noteCutShort) { try SealedNote(pasted: "") }
  #expect(throws: EWalletError.contact) { try Contact(state: Secret([])).seal(Note("a")) }
  #expect(throws: EWalletError.ownKey) { try Contact(own: one, other: one.pairingKey()) }
}

@Test func aCharacterThatDoesNotFitIsNamedSafely() {
  let error = #expect(throws: EWalletError.self) { try Note("a\u{1B}") }
  #expect(error == .alphabet)
  #expect(error?.description == #"character 2, '\x1b' (U+001B), is not in the SMS alphabet"#)
}
