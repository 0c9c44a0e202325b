/* The test-only archive that is built from EWCryptoABI. Outputs come first. */
#ifndef PRIMITIVES_H
#define PRIMITIVES_H

#include <stddef.h>
#include <stdint.h>

void ew_test_sha256(uint8_t digest[32], const uint8_t *message, size_t count, size_t split);
void ew_test_sha512(uint8_t digest[64], const uint8_t *message, size_t count, size_t split);
void ew_test_hmac(uint8_t tag[32], const uint8_t *key, size_t key_count, const uint8_t *message,
                  size_t count);
void ew_test_hkdf(uint8_t *output, size_t count, const uint8_t *secret, size_t secret_count,
                  const uint8_t *salt, size_t salt_count, const uint8_t *info, size_t info_count);
void ew_test_pbkdf2(uint8_t *output, size_t count, const uint8_t *password, size_t password_count,
                    const uint8_t *salt, size_t salt_count, uint32_t rounds);

void ew_test_ctr(uint8_t *message, size_t count, const uint8_t key[32], const uint8_t nonce[12],
                 uint32_t counter);
void ew_test_ecb(uint8_t output[32], const uint8_t key[32], const uint8_t blocks[32]);
void ew_test_cmac(uint8_t tag[16], const uint8_t key[32], const uint8_t *message, size_t count);
void ew_test_seal(uint8_t *message, size_t count, uint8_t tag[16], const uint8_t key[32],
                  const uint8_t nonce[12], const uint8_t *associated, size_t associated_count);
int32_t ew_test_open(uint8_t *message, size_t count, const uint8_t *tag, size_t tag_count,
                     const uint8_t key[32], const uint8_t nonce[12], const uint8_t *associated,
                     size_t associated_count);

void ew_test_x25519_public(uint8_t key[32], const uint8_t secret[32]);
int32_t ew_test_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);
void ew_test_ed25519_public(uint8_t key[32], const uint8_t seed[32]);
void ew_test_sign(uint8_t signature[64], const uint8_t seed[32], const uint8_t *message,
                  size_t count);
int32_t ew_test_verify(const uint8_t *signature, size_t signature_count, const uint8_t key[32],
                       const uint8_t *message, size_t count);

int32_t ew_test_is_equal(const uint8_t *a, size_t a_count, const uint8_t *b, size_t b_count);
int32_t ew_test_is_zero(const uint8_t *bytes, size_t count);
void ew_test_publish(const uint8_t *bytes, size_t count);
void ew_test_wipe_stack(void);

/* Planted leaks, which the constant-time checks must catch. */
void ew_test_leak_by_branch(uint8_t digest[32], const uint8_t *secret);
void ew_test_leak_by_index(uint8_t *entry, const uint8_t *secret, const uint8_t table[256]);

#endif
