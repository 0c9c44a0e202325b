import EWBase
import EWExchange
import EWTestSupport
import Testing

@Suite struct CertificateTests {
  private let stored: [UInt8]

  init() throws { stored = [UInt8](written: try Fixture.certificate().write) }

  private func verify(_ bytes: [UInt8], issuers: [UInt8] = Fixture.issuers) -> Failure? {
    failure {
      try bytes.withRegion { bytes in
        try issuers.withRegion { try Certificate(bytes).verify(issuers: $0) }
      }
    }
  }

  private func seen(of certificate: Certificate) throws -> [Seen] {
    let bench = try Bench(certificate)
    try bench.service.offer()
    try bench.run(for: 5000)
    return bench.client.seen
  }

  @Test func noByteMayBeAlteredAddedOrCut() {
    #expect(verify(stored) == nil)
    for index in stored.indices {
      #expect(verify(stored.flipping(index, by: 1 << UInt8(index % 8))) != nil, "byte \(index)")
      #expect(verify(Array(stored[..<index])) == .certificate, "cut to \(index)")
    }
    #expect(verify(stored + [0]) == .certificate)
    #expect(verify(stored.flipping(0, by: 3)) == .version)
  }

  @Test func theIssuerMayBeAnywhereInTheList() {
    let stranger = [UInt8](key(9))
    #expect(verify(stored, issuers: stranger + Fixture.issuers + stranger) == nil)
    #expect(verify(stored, issuers: stranger) == .untrusted)
    #expect(verify(stored, issuers: []) == .untrusted)
  }

  @Test func aBadOneIsRefusedOnceAndItsOfferNeverShown() throws {
    #expect(try seen(of: Fixture.certificate(lastDay: 2027_03_15)) == [.offer])
    #expect(
      try seen(of: Fixture.certificate(lastDay: 2027_03_14)) == [.refused(.certificateExpired)])
    #expect(try seen(of: Fixture.certificate(issuerSeed: key(9))) == [.refused(.untrusted)])
    #expect(try seen(of: Fixture.certificate(application: 2)) == [.refused(.application)])
  }

  @Test(arguments: [0, 65])
  func anOfferOrCertificateOfALaterVersionIsRefused(index: Int) throws {
    let offer = try Bench.offering().service.frames(.offer)[0]
    let bench = try Bench()
    bench.client.channel.inbox = [Frame(offer.bytes.flipping(index, by: 0x30), on: .tap)]
    try bench.run(for: 100)
    #expect(bench.client.seen == [.refused(.version)])
  }

  @Test func aServiceRefusesAnotherTillsOrAnExpiredOne() throws {
    #expect(failure { try ServiceSide(Fixture.certificate(till: 1)) } == .key)
    let service = try ServiceSide(Fixture.certificate(lastDay: 2019_12_31))
    #expect(failure { try service.offer() } == .certificateExpired)
  }
}
