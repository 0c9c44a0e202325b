// swift-format-ignore-file: AlwaysUseLowerCamelCase
// Leaks planted on purpose and compiled like the core, to show that the checks can fail.

/// The secret reaches the branch through a hash, so the check must follow it through real work.
@_cdecl("ew_test_leak_by_branch")
public func ew_test_leak_by_branch(_ digest: Output, _ secret: Input) {
  ew_test_sha256(digest, secret, 32, 0)
  if digest[0] & 1 == 1 { ew_test_sha256(digest, secret, 1, 0) }
}

@_cdecl("ew_test_leak_by_index")
public func ew_test_leak_by_index(_ entry: Output, _ secret: Input, _ table: Input) {
  entry.pointee = table[Int(secret.pointee)]
}
