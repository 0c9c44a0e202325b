import EWBase
import EWCrypto

/// A time, as the number of its 30 s step and the milliseconds into that step.
public struct Moment {
  static var stepMilliseconds: Int { 30_000 }

  /// Below 2^50.
  public let step: UInt64
  let milliseconds: Int

  public init(unixMilliseconds time: UInt64) {
    let length = UInt32(Self.stepMilliseconds).wide
    (step, milliseconds) = (time / length, Int((time % length).low))
  }
}

/// Makes and verifies the codes of one address.
public struct Signer: BitwiseCopyable {
  private static var label: StaticString { "eWallet beacon 1" }

  let address: Address
  private let key: Bytes<32>

  public init(_ address: Address, key: Bytes<32>) { (self.address, self.key) = (address, key) }

  public func code(of step: UInt64) -> Code {
    var code = secretCode(of: step)
    publish(&code)
    return code
  }

  /// Accepts the code of this step or an adjacent one. It runs in constant time, and reveals
  /// nothing about the correct codes.
  public func verify(_ code: Code, at moment: Moment) throws(Failure) {
    var (step, fits) = (moment.step == 0 ? 0 : moment.step - 1, false)
    while step <= moment.step + 1 {
      let right = secretCode(of: step)
      fits = isEqual(right.span, code.span) || fits
      step += 1
    }
    guard fits else { throw .beaconCode }
  }

  @inline(never)
  private func secretCode(of step: UInt64) -> Code {
    withBuffer(Bytes<44>.self) { buffer in
      var message = ByteWriter(buffer)
      message.add(Region(text: Self.label).span)
      address.write(to: &message)
      message.add(wide: step, width: 8)
      var hmac = HMAC(key: key.span)
      hmac.update(buffer.span)
      let tag = hmac.finish()
      return Code(tag.span)
    }
  }
}
