// Operations on secrets that the optimiser must not simplify. They rely on volatile accesses, which
// it may not drop, merge or predict. Swift provides those as `VolatileMappedRegister`.
//
// To check a new protocol for constant time and wiping, add a case to Tests/Core/EWCrypto/Secrecy.
import EWBase
import _Volatile

/// Whether two strings of bytes are the same. Only their lengths and the answer become public.
@inline(never)
public func isEqual(_ a: Span<UInt8>, _ b: Span<UInt8>) -> Bool {
  guard a.count == b.count else { return false }
  var difference: UInt8 = 0
  for index in a.indices { difference = concealed(difference | (a[index] ^ b[index])) }
  return verdict(isZero: difference)
}

/// Whether every byte is zero. Only the answer becomes public.
@inline(never)
public func isZero(_ a: Span<UInt8>) -> Bool {
  var bits: UInt8 = 0
  for index in a.indices { bits = concealed(bits | a[index]) }
  return verdict(isZero: bits)
}

/// Declares that bytes made from secrets, such as a ciphertext, are public from here on.
///
/// It changes nothing, but tells the constant-time check to allow branches on this memory and on
/// later copies of it. To publish a variable, pass `&value`: its `span` may refer to a temporary
/// copy.
public func publish(_ bytes: Span<UInt8>) {
  bytes.withUnsafeBytes { publish(address: UInt(bitPattern: $0.baseAddress), count: $0.count) }
}

@inlinable
public func publish<let count: Int>(_ bytes: inout Bytes<count>) {
  withUnsafeMutablePointer(to: &bytes) { publish(address: UInt(bitPattern: $0), count: count) }
}

/// Every declassification goes through here. The constant-time check wraps it by its symbol name.
@usableFromInline @_silgen_name("ewcrypto_publish") @inline(never) @_optimize(none)
func publish(address: UInt, count: Int) {
  guard count > 0 else { return }
  // The volatile read stops the optimiser from removing the call or its arguments, and makes the
  // caller reload the bytes.
  let last = address &+ UInt(bitPattern: count &- 1)
  _ = VolatileMappedRegister<UInt8>(unsafeBitPattern: last).load()
}

/// The reverse of `publish`, for the self-test's keys. It hides the bytes from the optimiser, which
/// could otherwise compute the answers at compile time. The constant-time check wraps it to mark
/// them as secret.
@_silgen_name("ewcrypto_classify") @inline(never) @_optimize(none)
func classify(address: UInt, count: Int) {
  var place = address
  while place != address &+ UInt(bitPattern: count) {
    let byte = VolatileMappedRegister<UInt8>(unsafeBitPattern: place)
    byte.store(byte.load())
    place &+= 1
  }
}

private func verdict(isZero bits: UInt8) -> Bool {
  var answer = UInt8(truncatingIfNeeded: (UInt32(bits) &- 1) &>> 31)
  return withUnsafeMutablePointer(to: &answer) {
    publish(address: UInt(bitPattern: $0), count: 1)
    return VolatileMappedRegister<UInt8>(unsafeBitPattern: UInt(bitPattern: $0)).load() == 1
  }
}

/// The same byte, of which the optimiser now knows nothing.
@inline(__always)
private func concealed(_ byte: UInt8) -> UInt8 {
  var byte = byte
  return withUnsafeMutablePointer(to: &byte) {
    VolatileMappedRegister<UInt8>(unsafeBitPattern: UInt(bitPattern: $0)).load()
  }
}

/// A secret yes or no, as a mask that the optimiser cannot turn back into a branch.
struct Choice {
  private let mask: UInt32

  /// Yes if the lowest bit is set.
  @inline(__always)
  init(lowestBitOf word: UInt32) { mask = 0 &- UInt32(concealed(UInt8(word & 1))) }

  @inline(__always)
  func pick(_ yes: UInt32, else no: UInt32) -> UInt32 { no ^ (mask & (yes ^ no)) }
}

/// Fills a value with zeros, even if it is never read again.
@inlinable
public func wipe<T: BitwiseCopyable>(_ value: inout T) {
  withUnsafeMutablePointer(to: &value) { wipe(UnsafeMutableRawPointer($0), MemoryLayout<T>.size) }
}

public func wipe(_ bytes: Region<UInt8>) { wipe(UnsafeMutableRawPointer(bytes.base), bytes.count) }

@usableFromInline @inline(never) @_optimize(speed)
func wipe(_ start: UnsafeMutableRawPointer, _ count: Int) {
  var address = UInt(bitPattern: start)
  let end = address &+ UInt(bitPattern: count)
  let wordsEnd = address & 3 == 0 ? end & ~3 : address
  while address != wordsEnd {
    VolatileMappedRegister<UInt32>(unsafeBitPattern: address).store(0)
    address &+= 4
  }
  while address != end {
    VolatileMappedRegister<UInt8>(unsafeBitPattern: address).store(0)
    address &+= 1
  }
}

/// Overwrites the stack below the caller: 3.25 KB on a microcontroller, 6.5 KB on other targets,
/// and 32 KB in a build by SwiftPM.
///
/// Swift copies values freely, so wiping variables is not enough. A C function that handles secrets
/// does so in a function that is never inlined, and then calls this.
@inline(never)
public func wipeStack() {
  #if EW_SMALL
    var area = InlineArray<832, UInt32>(repeating: 0)
  #elseif hasFeature(Embedded)
    var area = InlineArray<832, UInt64>(repeating: 0)
  #else
    // On first meeting a generic type, the Swift runtime uses about 11 KB of stack on x86-64, and
    // spills registers that may hold secrets there.
    var area = InlineArray<4096, UInt64>(repeating: 0)
  #endif
  wipe(&area)
}
