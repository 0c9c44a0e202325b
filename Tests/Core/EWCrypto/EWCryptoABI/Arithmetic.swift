// swift-format-ignore-file: AlwaysUseLowerCamelCase

// The arithmetic beneath the curves, whose rare carries cannot be steered to from outside.
@testable import EWCrypto

private func limbs(_ bytes: Input) -> Limbs {
  let bytes: Bytes<32> = load(bytes)
  return Limbs(littleEndian: bytes.span)
}

/// Gives a, a + b, a - b, a b, a² and 121665 a, for any 256 bits of each.
@_cdecl("ew_test_field")
public func ew_test_field(_ results: Output, _ a: Input, _ b: Input) {
  let (a, b) = (Field(limbs(a)), Field(limbs(b)))
  let all: InlineArray<6, Field> = [a, a + b, a - b, a * b, a.squared, a.times(121_665)]
  for index in all.indices { store(all[index].bytes, in: results + 32 * index) }
}

/// a b + c, modulo L.
@_cdecl("ew_test_scalar")
public func ew_test_scalar(_ result: Output, _ a: Input, _ b: Input, _ c: Input) {
  store(Scalar.multiply(limbs(a), limbs(b), adding: limbs(c)).bytes, in: result)
}

@_cdecl("ew_test_is_key")
public func ew_test_is_key(_ key: Input) -> Int32 {
  var point = EdwardsPoint()
  return point.becomeNegative(ofKey: load(key)) ? 1 : 0
}
