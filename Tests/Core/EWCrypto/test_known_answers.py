"""Published answers. `ew_self_test` holds more, and Tests/Core/EWABI runs it."""

from primitives import (
    cmac,
    ctr,
    ecb,
    ed25519_public,
    encode,
    hkdf,
    hmac,
    pbkdf2,
    seal,
    sha256,
    sha512,
    sign,
    verify,
    x25519,
    x25519_public,
)

unhex = bytes.fromhex
# Of the examples for AES-256 in SP 800-38A and SP 800-38B.
NIST_KEY = unhex("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4")
NIST_MESSAGE = unhex(
    "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51"
    "30c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710"
)


def test_sha2_fips_180_examples():
    assert sha256(b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") == unhex(
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    )
    assert sha256(b"a" * 10**6) == unhex(
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"
    )
    assert sha512(b"a" * 10**6) == unhex(
        "e718483d0ce769644e2e42c7bc15b4638e1f98b13b2044285632a803afa973eb"
        "de0ff244877ea60a4cb0432ce577c31beb009c5c2c49aa2e4eadb217ad8cc09b"
    )


def test_hmac_rfc_4231():
    assert hmac(b"\x0b" * 20, b"Hi There") == unhex(
        "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"
    )
    assert hmac(b"\xaa" * 131, b"Test Using Larger Than Block-Size Key - Hash Key First") == unhex(
        "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"
    )


def test_hkdf_rfc_5869():
    assert hkdf(b"\x0b" * 22, bytes(range(13)), bytes(range(0xF0, 0xFA)), 42) == unhex(
        "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865"
    )


def test_pbkdf2_rfc_7914():
    assert pbkdf2(b"passwd", b"salt", 1, 64) == unhex(
        "55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc"
        "49ca9cccf179b645991664b39d77ef317c71b845b1e30bd509112041d3a19783"
    )
    assert pbkdf2(b"Password", b"NaCl", 80000, 64) == unhex(
        "4ddcd8f60b98be21830cee5ef22701f9641a4418d04c0414aeff08876b34ab56"
        "a1d425a1225833549adb841b51c9b3176a272bdebba1d078478f62b397f33c8d"
    )


def test_aes_fips_197():
    block = unhex("00112233445566778899aabbccddeeff")
    assert ctr(bytes(range(32)), block[:12], int.from_bytes(block[12:]), bytes(16)) == unhex(
        "8ea2b7ca516745bfeafc49904b496089"
    )


def test_ecb_and_ctr_sp_800_38a():
    assert ecb(NIST_KEY, NIST_MESSAGE[:32]) == unhex(
        "f3eed1bdb5d2a03c064b5a7e3db181f8591ccb10d410ed26dc5ba74a31362870"
    )
    assert ctr(NIST_KEY, bytes(range(0xF0, 0xFC)), 0xFCFDFEFF, NIST_MESSAGE[:32]) == unhex(
        "601ec313775789a5b7a7f504bbf3d228f443e3ca4d62b59aca84e990cacaf5c5"
    )


def test_cmac_sp_800_38b():
    assert {count: cmac(NIST_KEY, NIST_MESSAGE[:count]).hex() for count in (0, 16, 40, 64)} == {
        0: "028962f61b7bf89efc6b551f4667d983",
        16: "28a7023f452e8f82bd4bf28d8c37c35c",
        40: "aaf3d8f1de5640c232f5b169b9c911e6",
        64: "e1992190549f6ed5696a2c056c315410",
    }


def test_gcm_specification_cases_13_and_16():
    assert seal(bytes(32), bytes(12), b"", b"") == unhex("530f8afbc74536b9a963b4f1c4cb738b")
    key = unhex("feffe9928665731c6d6a8f9467308308" * 2)
    message = unhex(
        "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
        "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39"
    )
    associated = unhex("feedfacedeadbeeffeedfacedeadbeefabaddad2")
    assert seal(key, unhex("cafebabefacedbaddecaf888"), message, associated) == unhex(
        "522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa"
        "8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662"
        "76fc6ece0f4e1768cddf8853bb2d551b"
    )


def test_x25519_rfc_7748():
    secret = unhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    assert x25519_public(secret) == unhex(
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    )
    k = u = encode(9)
    for _ in range(1000):
        k, u = x25519(k, u), k
    assert k == unhex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51")


def test_ed25519_rfc_8032():
    seed = unhex("4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb")
    key = unhex("3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c")
    signature = unhex(
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
        "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00"
    )
    assert ed25519_public(seed) == key
    assert sign(seed, b"\x72") == signature
    assert verify(key, signature, b"\x72")
