import EWallet
import Testing

private func blocks(of sound: [Int16], size: Int) -> [[Int16]] {
  stride(from: 0, to: sound.count, by: size).map { Array(sound[$0...].prefix(size)) }
}

@Test func aMessageComesBack() throws {
  let sound = try Modem.encode([0, 1, 255], profile: .tap)
  let payloads = try Modem.decode(sound).map(\.payload)
  #expect(payloads == [[0, 1, 255]])
}

@Test(arguments: Profile.all) func eachProfileIsHeardAsItself(_ profile: Profile) throws {
  let sound = try Modem.encode([7, 0], profile: profile, rate: profile.lowestRate)
  let message = try #require(Modem.decode(sound, rate: profile.lowestRate).first)
  #expect(message.payload == [7, 0])
  #expect(message.reception.profile == profile)
}

@Test func aSenderGivesTheSameSoundInBlocks() throws {
  let sender = try Sender([1, 2, 3], rate: 16000)
  #expect(sender.pull(0).isEmpty && sender.pull(-1).isEmpty)
  var sound: [Int16] = []
  while sender.remaining > 0 { sound += sender.pull(333) }
  #expect(try sound == Modem.encode([1, 2, 3], rate: 16000))
  #expect(sender.pull(.max).isEmpty)
}

@Test(arguments: [1, 441, 1 << 20]) func aReceiverTakesBlocksOfAnySize(_ size: Int) throws {
  let second = [Int16](repeating: 0, count: 16000)
  let sound = try second + Modem.encode([1], rate: 16000) + Modem.encode([2], rate: 16000)
  let receiver = try Receiver(rate: 16000, profiles: [.tap])
  let heard = ([[]] + blocks(of: sound, size: size)).flatMap(receiver.push) + receiver.finish()
  try #require(heard.map(\.content) == [.message([1]), .message([2])])
  #expect(abs(heard[0].time.lowerBound - 1) < 0.02)
}

@Test(arguments: [Profile.desk, .bulk]) func aLongMessageTellsItsProgress(_ profile: Profile) throws
{
  let payload = (0..<6000).map { UInt8(truncatingIfNeeded: $0 * $0 / 7) }
  let sound = try Modem.encode(payload, profile: profile)
  let receiver = try Receiver(profiles: [profile])
  let heard = receiver.push(sound) + receiver.finish()
  #expect(heard.compactMap(\.payload) == [payload])
  #expect(heard.first?.content == .incomplete && heard.first?.parts?.heard == 1)
  #expect(throws: EWalletError.incomplete) {
    try Modem.decode(Array(sound.prefix(sound.count / 2)), profiles: [profile])
  }
}

@Test func badInputIsNamed() {
  #expect(throws: EWalletError.empty) { try Modem.encode([]) }
  #expect(throws: EWalletError.tooLong) {
    try Modem.encode(repeatElement(0, count: Modem.maxPayload + 1))
  }
  #expect(throws: EWalletError.band) { try Modem.encode([1], profile: .silent, rate: 16000) }
  #expect(throws: EWalletError.silence) { try Modem.decode([]) }
  // The last would be a good value if it were cut to 32 bits.
  for number in [-1, 0, .max, 1 << 32 + 48000] {
    #expect(throws: EWalletError.rate) { try Modem.encode([1], rate: number) }
    #expect(throws: EWalletError.rate) { try Receiver(rate: number) }
    #expect(throws: EWalletError.argument) { try Modem.encode([1], volume: number) }
  }
}

@Test func tasksShareValuesAndOwnTheirObjects() async throws {
  let sound = try Modem.encode([9], rate: 16000)
  try await withThrowingTaskGroup(of: [Message].self) { group in
    for _ in 1...4 { group.addTask { try Modem.decode(sound, rate: 16000) } }
    for try await messages in group { #expect(messages.map(\.payload) == [[9]]) }
  }
}

@Test func telephoneKeysGoDownAndUp() throws {
  let receiver = try DTMFReceiver(rate: 8000)
  let events = try receiver.push(Dialer(keys: "(1) #", rate: 8000).pull(.max)) + receiver.finish()
  #expect(events.map(\.key) == ["1", "1", "#", "#"])
  #expect(events.map(\.isReleased) == [false, true, false, true])
  #expect(throws: EWalletError.notAKey) { try Dialer(keys: "1\u{0}2") }
}

@Test func digitsAreCheckedByTheirCRC() throws {
  let receiver = try DigitsReceiver()
  let sound = try Dialer(digits: "1250,42").pull(.max)
  #expect((receiver.push(sound) + receiver.finish()).map(\.digits) == ["1250,42"])
  let bare = try Dialer(digits: "1250,42", hasCRC: false).pull(.max)
  #expect((receiver.push(bare) + receiver.finish()).map(\.damage) == [.checksum])
}

@Test func aBeaconIsSightedAndItsCodeGoesStale() throws {
  // The second line of Golden/vectors/beacons.tsv.
  let (key, time) = (try SecretKey(Secret(UInt8(0)..<32)), UInt64(1_800_000_008_000))
  let address = try BeaconAddress(uuid: Array(0xA0...0xAF), major: 7, minor: 1)
  let code: [UInt8] = [0x59, 0xD9, 0xD2, 0x06, 0x61, 0x92, 0x42, 0xE0]
  #expect(try address.code(key: key, atUnixMilliseconds: time) == code)

  let sound = try Beacon(address, key: key).pull(8 * 48000, atUnixMilliseconds: time)
  let heard = try #require(Modem.decode(sound, profiles: [.silentFar]).first)
  let sighting = try #require(try BeaconSighting(heard.reception))
  #expect(sighting.address == address && sighting.code == code)
  #expect(try address.accepts(code: code, key: key, atUnixMilliseconds: time + 30_000))
  #expect(try !address.accepts(code: code, key: key, atUnixMilliseconds: time + 60_000))
  #expect(try !address.accepts(code: [], key: key, atUnixMilliseconds: time))
  #expect(try BeaconSighting(Modem.decode(Modem.encode([1]))[0].reception) == nil)
}
