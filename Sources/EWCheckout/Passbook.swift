import EWBase
import EWCrypto
import EWExchange
import EWPayment

/// A payment in a wallet's history.
public struct Entry {
  public let payment: PastPayment
  /// Seconds since it was stored. It is negative if the clock has been set back.
  public let age: Int64
  public let merchantID: Region<UInt8>
  public let merchantName: Region<UInt8>
  /// Empty if it is no longer kept.
  public let record: Region<UInt8>
  /// The amount with any tip. If it is nil, the offer's amount applies.
  public var total: Money?

  public init(
    _ payment: PastPayment, age: Int64, merchantID: Region<UInt8>, merchantName: Region<UInt8>,
    record: Region<UInt8>
  ) {
    (self.payment, self.age, self.record) = (payment, age, record)
    (self.merchantID, self.merchantName) = (merchantID, merchantName)
  }

  /// Whether this payment went to that merchant. Two issuers may give out the same merchant id, so
  /// the issuer or the name must match too. The name covers a merchant who has changed issuer, and
  /// a payment whose record is gone.
  @inline(never)
  func isTo(_ merchant: Certificate) -> Bool {
    let identity = merchant.identity
    guard identity.merchantID.withBytes({ isEqual($0.span, merchantID.span) }) else { return false }
    return identity.name.withBytes { isEqual($0.span, merchantName.span) }
      || (try? Offer(Record(record).offer))?.certificate.issuerID == merchant.issuerID
  }
}

/// What a wallet's earlier payments mean for the next one. They are given newest first.
public struct Passbook {
  /// Seconds for which a pending payment can be resumed. A till takes up to 45 s to decide and
  /// repeats its answer for 30 s. The rest allows for a reply that was slow to get through.
  public static var resumable: Int64 { 120 }
  /// The number of recent payments to review, which is how many offers a wallet remembers.
  public static var recent: Int { 16 }
  /// The longest record that a payment has in this version or a later one.
  private static var recordBytes: Int { 600 }

  private let buffer: Region<UInt8>
  /// The record of the current payment.
  public private(set) var record = Region<UInt8>.empty
  /// The payment to resume, or the unknown one to the offer's merchant. It is 0 if there is none.
  public private(set) var pastID: UInt64 = 0
  /// What the payment to resume was for, if the history says.
  private(set) var total: Money?
  private var count = 0

  init(in arena: inout Arena) { buffer = arena.take(Self.recordBytes) }

  mutating func clear() {
    wipe(buffer)
    (record, pastID, total, count) = (.empty, 0, nil, 0)
  }

  mutating func keep(_ sealed: Record) {
    clear()
    record = buffer.prefix(sealed.write(to: buffer))
  }

  /// Reviews one earlier payment when the payer starts. Returns true if it was left pending and
  /// cannot be resumed.
  ///
  /// Only the latest payment is resumed, and only while its till may still answer. Sending any
  /// other could pay for something that the payer gave up on long ago.
  @inline(never)
  mutating func review(_ entry: Entry, for wallet: inout Wallet) -> Bool {
    count += 1
    // An unreadable record is no error. The wallet just cannot recognise that offer again.
    let isSound =
      count <= Self.recent && entry.record.count <= buffer.count
      && (try? wallet.remember(Record(entry.record), isUnresolved: false)) != nil
    guard entry.payment.kind == nil else { return false }
    guard count == 1, isSound, entry.age >= 0, entry.age < Self.resumable else { return true }
    buffer.copy(from: entry.record)
    (record, pastID) = (buffer.prefix(entry.record.count), entry.payment.id)
    total = entry.total
    return false
  }

  /// For an offer: finds the latest payment to its merchant that may have been charged.
  mutating func compare(_ entry: Entry, with merchant: Certificate) {
    if pastID == 0, entry.payment.isOpen, entry.isTo(merchant) { pastID = entry.payment.id }
  }

  /// Erases the record. If a payment ended as not charged, replaying its record could still charge
  /// it.
  mutating func dropRecord() {
    wipe(buffer)
    record = .empty
  }
}
