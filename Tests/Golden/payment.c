/* Makes the golden payment with no heap and no I/O, as a board could. Returns 0 if it is exact, or
 * else the line that failed. The record holds the offer, the reply and the answer's key. */
#include <string.h>

#include "ewallet.h"
#include "vectors/payment.h"

#define REQUIRE(condition) if (!(condition)) return __LINE__
#define KEY(bytes) ((const ew_key *)(bytes))
#define IS_GOLDEN(name) (length == sizeof golden_##name && !memcmp(made, golden_##name, length))

static EW_MEMORY(till_link_memory, EW_LINK_MAX_SIZE);
static EW_MEMORY(wallet_link_memory, EW_LINK_MAX_SIZE);
static EW_MEMORY(till_memory, EW_TERMINAL_MAX_SIZE);
static EW_MEMORY(wallet_memory, EW_WALLET_MAX_SIZE);
static uint8_t made[EW_RECORD_MAX_SIZE];
static int16_t sound[480];

int main(void) {
  ew_identity identity = {sizeof identity, GOLDEN_IDENTITY_APPLICATION, GOLDEN_IDENTITY_LAST_DAY,
                          {{0}}, GOLDEN_IDENTITY_MERCHANT_ID, GOLDEN_IDENTITY_TERMINAL_ID,
                          GOLDEN_IDENTITY_NAME};
  ew_credentials credentials = {sizeof credentials, sizeof golden_certificate, golden_certificate,
                                KEY(golden_terminal_secret), KEY(golden_terminal_device_secret)};
  ew_card card = {sizeof card, GOLDEN_CARD_IS_TOKEN, GOLDEN_CARD_EXPIRY_YEAR,
                  GOLDEN_CARD_EXPIRY_MONTH, GOLDEN_CARD_NUMBER, GOLDEN_CARD_SECURITY_CODE,
                  GOLDEN_CARD_HOLDER};
  ew_money amount = {GOLDEN_AMOUNT_UNITS, GOLDEN_AMOUNT_CURRENCY, GOLDEN_AMOUNT_EXPONENT};
  ew_terms terms = {sizeof terms, GOLDEN_TODAY, GOLDEN_LIFETIME, 0};
  ew_fresh till_fresh = {GOLDEN_TERMINAL_COUNTER, {0}}, wallet_fresh = {GOLDEN_WALLET_COUNTER, {0}};
  ew_event event = {.size = sizeof event};
  ew_key issuer;
  ew_link *till_link, *wallet_link;
  ew_terminal *till;
  ew_wallet *wallet;
  size_t length;

  memcpy(till_fresh.entropy, golden_terminal_entropy, sizeof till_fresh.entropy);
  memcpy(wallet_fresh.entropy, golden_wallet_entropy, sizeof wallet_fresh.entropy);
  REQUIRE(!ew_issuer_public_key(KEY(golden_issuer_secret), &issuer));
  REQUIRE(!ew_service_public_key(KEY(golden_terminal_secret), &identity.key));
  REQUIRE(!ew_certificate_issue(KEY(golden_issuer_secret), &identity, made, sizeof made, &length));
  REQUIRE(IS_GOLDEN(certificate));

  REQUIRE(!ew_link_init(till_link_memory, sizeof till_link_memory, EW_PROFILE_COUNTER, 48000, 0,
                        &till_link));
  REQUIRE(!ew_link_init(wallet_link_memory, sizeof wallet_link_memory, EW_PROFILE_COUNTER, 48000, 0,
                        &wallet_link));
  REQUIRE(!ew_terminal_init(till_memory, sizeof till_memory, till_link, &credentials, &till));
  REQUIRE(!ew_wallet_init(wallet_memory, sizeof wallet_memory, wallet_link, &issuer, 1,
                          KEY(golden_wallet_device_secret), &wallet));
  REQUIRE(!ew_terminal_charge(till, &amount, GOLDEN_SALE_ID, &terms, &till_fresh));
  for (uint32_t ms = 0; ew_wallet_poll(wallet, ms, GOLDEN_TODAY, &event) != EW_EVENT_OFFER;) {
    REQUIRE((ms += 10) < 1000 && ew_terminal_poll(till, ms, &event) >= 0);
    REQUIRE(!ew_link_pull(till_link, sound, 480, &length));
    REQUIRE(!ew_link_push(wallet_link, sound, 480));
  }
  REQUIRE(event.check_code == GOLDEN_CHECK_CODE);
  REQUIRE(!ew_wallet_approve(wallet, event.offer_id, &card, &wallet_fresh, made, sizeof made,
                             &length));
  REQUIRE(IS_GOLDEN(record));
  return 0;
}
