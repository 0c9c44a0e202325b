// swift-format-ignore-file: AlwaysUseLowerCamelCase

// The primitives as C functions, for tests and the benchmark only. primitives.h declares them.
import EWBase
import EWCrypto

public typealias Input = UnsafePointer<UInt8>
public typealias Output = UnsafeMutablePointer<UInt8>

private func buffer(_ bytes: Input, _ count: Int) -> UnsafeBufferPointer<UInt8> {
  UnsafeBufferPointer(start: bytes, count: count)
}

func load<let count: Int>(_ bytes: Input) -> Bytes<count> { Bytes<count> { bytes[$0] } }

func store<let count: Int>(_ bytes: Bytes<count>, in output: Output) {
  for index in 0..<count { output[index] = bytes[index] }
}

/// The hashes take their message in two parts, the first of `split` bytes.
@_cdecl("ew_test_sha256")
public func ew_test_sha256(_ digest: Output, _ message: Input, _ count: Int, _ split: Int) {
  let (first, second) = (buffer(message, split), buffer(message + split, count - split))
  var hash = SHA256()
  hash.update(first.span)
  hash.update(second.span)
  store(hash.finish(), in: digest)
}

@_cdecl("ew_test_sha512")
public func ew_test_sha512(_ digest: Output, _ message: Input, _ count: Int, _ split: Int) {
  let (first, second) = (buffer(message, split), buffer(message + split, count - split))
  var hash = SHA512()
  hash.update(first.span)
  hash.update(second.span)
  store(hash.finish(), in: digest)
}

@_cdecl("ew_test_hmac")
public func ew_test_hmac(
  _ tag: Output, _ key: Input, _ keyCount: Int, _ message: Input, _ count: Int
) {
  let (key, message) = (buffer(key, keyCount), buffer(message, count))
  var mac = HMAC(key: key.span)
  mac.update(message.span)
  store(mac.finish(), in: tag)
}

@_cdecl("ew_test_hkdf")
public func ew_test_hkdf(
  _ output: Output, _ count: Int, _ secret: Input, _ secretCount: Int, _ salt: Input,
  _ saltCount: Int, _ info: Input, _ infoCount: Int
) {
  let (secret, salt) = (buffer(secret, secretCount), buffer(salt, saltCount))
  let (info, output) = (
    buffer(info, infoCount), UnsafeMutableBufferPointer(start: output, count: count)
  )
  let key = HKDF.extract(salt: salt.span, secret: secret.span)
  var span = output.mutableSpan
  HKDF.expand(key: key.span, info: info.span, into: &span)
}

@_cdecl("ew_test_pbkdf2")
public func ew_test_pbkdf2(
  _ output: Output, _ count: Int, _ password: Input, _ passwordCount: Int, _ salt: Input,
  _ saltCount: Int, _ rounds: UInt32
) {
  let (password, salt) = (buffer(password, passwordCount), buffer(salt, saltCount))
  let output = UnsafeMutableBufferPointer(start: output, count: count)
  var span = output.mutableSpan
  PBKDF2.derive(password: password.span, salt: salt.span, rounds: rounds, into: &span)
}

@_cdecl("ew_test_ctr")
public func ew_test_ctr(
  _ message: Output, _ count: Int, _ key: Input, _ nonce: Input, _ counter: UInt32
) {
  let message = UnsafeMutableBufferPointer(start: message, count: count)
  var span = message.mutableSpan
  CTR.apply(to: &span, key: load(key), nonce: load(nonce), counter: counter)
}

@_cdecl("ew_test_ecb")
public func ew_test_ecb(_ output: Output, _ key: Input, _ blocks: Input) {
  store(ECB.encrypt(load(blocks), key: load(key)), in: output)
}

@_cdecl("ew_test_cmac")
public func ew_test_cmac(_ tag: Output, _ key: Input, _ message: Input, _ count: Int) {
  let message = buffer(message, count)
  store(CMAC.tag(of: message.span, key: load(key)), in: tag)
}

@_cdecl("ew_test_seal")
public func ew_test_seal(
  _ message: Output, _ count: Int, _ tag: Output, _ key: Input, _ nonce: Input, _ associated: Input,
  _ associatedCount: Int
) {
  let message = UnsafeMutableBufferPointer(start: message, count: count)
  let associated = buffer(associated, associatedCount)
  var span = message.mutableSpan
  store(GCM.seal(&span, key: load(key), nonce: load(nonce), associated: associated.span), in: tag)
}

@_cdecl("ew_test_open")
public func ew_test_open(
  _ message: Output, _ count: Int, _ tag: Input, _ tagCount: Int, _ key: Input, _ nonce: Input,
  _ associated: Input, _ associatedCount: Int
) -> Int32 {
  let message = UnsafeMutableBufferPointer(start: message, count: count)
  let (tag, associated) = (buffer(tag, tagCount), buffer(associated, associatedCount))
  var span = message.mutableSpan
  return GCM.open(
    &span, tag: tag.span, key: load(key), nonce: load(nonce), associated: associated.span) ? 1 : 0
}

@_cdecl("ew_test_x25519_public")
public func ew_test_x25519_public(_ key: Output, _ secret: Input) {
  store(X25519.publicKey(of: load(secret)), in: key)
}

@_cdecl("ew_test_x25519")
public func ew_test_x25519(_ shared: Output, _ secret: Input, _ peer: Input) -> Int32 {
  guard let result = X25519.sharedSecret(load(secret), with: load(peer)) else { return 0 }
  store(result, in: shared)
  return 1
}

@_cdecl("ew_test_ed25519_public")
public func ew_test_ed25519_public(_ key: Output, _ seed: Input) {
  store(Ed25519.publicKey(of: load(seed)), in: key)
}

@_cdecl("ew_test_sign")
public func ew_test_sign(_ signature: Output, _ seed: Input, _ message: Input, _ count: Int) {
  let message = buffer(message, count)
  store(Ed25519.sign(message.span, seed: load(seed)), in: signature)
}

@_cdecl("ew_test_verify")
public func ew_test_verify(
  _ signature: Input, _ signatureCount: Int, _ key: Input, _ message: Input, _ count: Int
) -> Int32 {
  let (signature, message) = (buffer(signature, signatureCount), buffer(message, count))
  return Ed25519.verify(signature.span, of: message.span, publicKey: load(key)) ? 1 : 0
}

@_cdecl("ew_test_is_equal")
public func ew_test_is_equal(_ a: Input, _ aCount: Int, _ b: Input, _ bCount: Int) -> Int32 {
  let (a, b) = (buffer(a, aCount), buffer(b, bCount))
  return isEqual(a.span, b.span) ? 1 : 0
}

@_cdecl("ew_test_is_zero")
public func ew_test_is_zero(_ bytes: Input, _ count: Int) -> Int32 {
  let bytes = buffer(bytes, count)
  return isZero(bytes.span) ? 1 : 0
}

@_cdecl("ew_test_publish")
public func ew_test_publish(_ bytes: Input, _ count: Int) {
  let bytes = buffer(bytes, count)
  publish(bytes.span)
}

@_cdecl("ew_test_wipe")
public func ew_test_wipe(_ bytes: Output, _ count: Int) { wipe(Region(bytes, count: count)) }

@_cdecl("ew_test_wipe_stack")
public func ew_test_wipe_stack() { wipeStack() }
