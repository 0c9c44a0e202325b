/* The life of links and of the four sides of an exchange: size, init, handles and wiping. */
#include "../../Support/C/shop.h"

#define MAX_BYTES 16

static void link_calls_give(void *link, int32_t error) {
  int16_t sample = 0;
  size_t count;
  ew_input_status status = {.size = sizeof status};
  EQUAL(ew_link_set_volume(link, 50), error);
  EQUAL(ew_link_push(link, &sample, 1), error);
  EQUAL(ew_link_pull(link, &sample, 1, &count), error);
  EQUAL(ew_link_status(link, &status), error);
}

static void terminal_calls_give(void *terminal, int32_t error) {
  EQUAL(ew_terminal_charge(terminal, &price, "S1", &usual_terms, fresh(1)), error);
  EQUAL(ew_terminal_poll(terminal, 0, &(ew_event){.size = sizeof(ew_event)}), error);
  EQUAL(ew_terminal_decide(terminal, 0, &approval), error);
  EQUAL(ew_terminal_cancel(terminal), error);
  EQUAL(ew_terminal_agree(terminal, NULL), error);
}

static void wallet_calls_give(void *wallet, int32_t error) {
  uint8_t record[EW_RECORD_MAX_SIZE] = {0};
  size_t length;
  EQUAL(ew_wallet_poll(wallet, 0, TODAY, &(ew_event){.size = sizeof(ew_event)}), error);
  EQUAL(ew_wallet_approve(wallet, 1, &test_card, fresh(1), record, sizeof record, &length), error);
  EQUAL(ew_wallet_pay(wallet, record, sizeof record), error);
  EQUAL(ew_wallet_remember(wallet, record, sizeof record, 0), error);
  EQUAL(ew_wallet_hail(wallet, 0), error);
  EQUAL(ew_wallet_stop(wallet), error);
}

static void service_calls_give(void *service, int32_t error) {
  EQUAL(ew_service_offer(service, "a", 1, &usual_terms, fresh(1)), error);
  EQUAL(ew_service_poll(service, 0, &(ew_event){.size = sizeof(ew_event)}), error);
  EQUAL(ew_service_answer(service, 0, "a", 1), error);
  EQUAL(ew_service_cancel(service), error);
  EQUAL(ew_service_agree(service, NULL), error);
}

static void client_calls_give(void *client, int32_t error) {
  EQUAL(ew_client_poll(client, 0, TODAY, &(ew_event){.size = sizeof(ew_event)}), error);
  EQUAL(ew_client_reply(client, 1, "a", 1, fresh(1)), error);
  EQUAL(ew_client_ask(client, "a", 1), error);
  EQUAL(ew_client_hail(client, 0), error);
  EQUAL(ew_client_stop(client), error);
}

enum { TERMINAL, WALLET, SERVICE, CLIENT, KINDS };
static void (*const calls_give[KINDS])(void *, int32_t) = {terminal_calls_give, wallet_calls_give,
                                                           service_calls_give, client_calls_give};

static side make(int kind) {
  static const role roles[KINDS] = {AS_TERMINAL, AS_WALLET, AS_SERVICE, AS_CLIENT};
  return new_side(roles[kind],
                  kind < SERVICE ? PAYING : usual_settings(EW_APPLICATION_PRIVATE, MAX_BYTES));
}

static int32_t wipe(int kind, void *object) {
  switch (kind) {
    case TERMINAL: return ew_terminal_wipe(object);
    case WALLET: return ew_wallet_wipe(object);
    case SERVICE: return ew_service_wipe(object);
    default: return ew_client_wipe(object);
  }
}

/* Sets up a side in a way that must fail, and checks that no stale handle is left. */
static int32_t bad_init(int kind, void *memory, size_t size, ew_link *link, const ew_key *secret) {
  ew_credentials own = till_credentials(EW_APPLICATION_PAYMENT);
  void *stale = &own;
  ew_terminal *terminal = stale;
  ew_wallet *wallet = stale;
  ew_service *service = stale;
  ew_client *client = stale;
  own.secret_key = secret;
  int32_t result =
      kind == TERMINAL  ? ew_terminal_init(memory, size, link, &own, &terminal)
      : kind == WALLET  ? ew_wallet_init(memory, size, link, issuer_key(), 1, secret, &wallet)
      : kind == SERVICE ? ew_service_init(memory, size, link, MAX_BYTES, &own, &service)
                        : ew_client_init(memory, size, link, MAX_BYTES, 2, NULL, 0, secret,
                                         &client);
  CHECK(!terminal || !wallet || !service || !client);
  return result;
}

static void the_stated_sizes_are_enough(void) {
  size_t size;
  OK(ew_terminal_size(&size));
  CHECK(size <= EW_TERMINAL_MAX_SIZE);
  OK(ew_wallet_size(&size));
  CHECK(size <= EW_WALLET_MAX_SIZE);
  /* test_memory.py tries every rate. */
  OK(ew_link_size(EW_EVERY_PROFILE, EW_MAX_RATE, 0, &size));
  CHECK(size <= EW_LINK_MAX_SIZE);

  OK(ew_link_size(EW_EVERY_PROFILE, RATE, EW_MAX_EXCHANGE_BYTES, &size));
  OK(ew_service_size(EW_MAX_EXCHANGE_BYTES, &size));
  OK(ew_client_size(EW_MAX_EXCHANGE_BYTES, &size));
  EQUAL(ew_service_size(EW_MAX_EXCHANGE_BYTES + 1, &size), EW_ERROR_TOO_LONG);
  EQUAL(ew_client_size(SIZE_MAX, &size), EW_ERROR_TOO_LONG);
  EQUAL(ew_terminal_size(NULL), EW_ERROR_NULL);
  EQUAL(ew_wallet_size(NULL), EW_ERROR_NULL);
  EQUAL(ew_service_size(0, NULL), EW_ERROR_NULL);
  EQUAL(ew_client_size(0, NULL), EW_ERROR_NULL);
}

static void a_link_checks_its_arguments(void) {
  size_t size, count;
  ew_link *link;
  EQUAL(ew_link_size(EW_PROFILE_HALL, RATE, 0, &size), EW_ERROR_PROFILE);
  EQUAL(ew_link_size(EW_LINK_AUDIBLE, EW_MAX_RATE + 1, 0, &size), EW_ERROR_RATE);
  EQUAL(ew_link_size(EW_LINK_SILENT, 16000, 0, &size), EW_ERROR_BAND);
  OK(ew_link_size(EW_PROFILE_TAP | EW_PROFILE_TONES, 15625, 0, &size));
  EQUAL(ew_link_size(EW_EVERY_PROFILE, 15624, 0, &size), EW_ERROR_BAND);
  EQUAL(ew_link_size_with_speaker(EW_LINK_AUDIBLE, RATE, 16000, 0, &size), EW_ERROR_BAND);
  EQUAL(ew_link_size_with_speaker(EW_LINK_AUDIBLE, 16000, RATE, 0, &size), EW_ERROR_BAND);
  EQUAL(ew_link_size_with_speaker(0, RATE, EW_MAX_RATE + 1, 0, &size), EW_ERROR_RATE);
  EQUAL(ew_link_init_with_speaker(NULL, 0, 0, RATE, 0, 0, &link), EW_ERROR_RATE);
  EQUAL(ew_link_size(EW_LINK_AUDIBLE, RATE, EW_MAX_EXCHANGE_BYTES + 1, &size), EW_ERROR_TOO_LONG);
  EQUAL(ew_link_size(EW_LINK_AUDIBLE, RATE, 0, NULL), EW_ERROR_NULL);
  OK(ew_link_size(EW_EVERY_PROFILE, RATE, 0, &size));
  void *memory = guarded(size);
  EQUAL(ew_link_init(memory, size - 1, 0, RATE, 0, &link), EW_ERROR_MEMORY);
  EQUAL(ew_link_init(NULL, size, 0, RATE, 0, &link), EW_ERROR_NULL);
  EQUAL(ew_link_init(misaligned(memory), size, 0, RATE, 0, &link), EW_ERROR_ALIGNMENT);
  EQUAL(ew_link_init(memory, size, 0, RATE, 0, NULL), EW_ERROR_NULL);
  OK(ew_link_init(memory, size, 0, RATE, 0, &link));

  int16_t *samples = guarded(200);
  ew_input_status status = {.size = sizeof status};
  OK(ew_link_pull(link, samples, 100, &count));
  CHECK(count == 0 && is_filled(samples, 200, 0));
  OK(ew_link_push(link, samples, 100));
  OK(ew_link_push(link, NULL, 0));
  OK(ew_link_status(link, &status));
  EQUAL(status.trouble, EW_ERROR_SILENCE);
  EQUAL(ew_link_set_volume(link, 101), EW_ERROR_ARGUMENT);
  EQUAL(ew_link_push(link, NULL, 1), EW_ERROR_NULL);
  EQUAL(ew_link_push(link, misaligned(samples), 1), EW_ERROR_ALIGNMENT);
  EQUAL(ew_link_push(link, samples, SIZE_MAX), EW_ERROR_ARGUMENT);
  EQUAL(ew_link_pull(link, NULL, 1, &count), EW_ERROR_NULL);
  EQUAL(ew_link_pull(link, samples, 1, NULL), EW_ERROR_NULL);
  EQUAL(ew_link_status(link, &(ew_input_status){.size = 0}), EW_ERROR_STRUCT_SIZE);
  link_calls_give(NULL, EW_ERROR_NULL);
  link_calls_give(memcpy(guarded(size), link, size), EW_ERROR_OBJECT);
}

static void init_checks_memory_link_and_secret(void) {
  for (int kind = 0; kind < KINDS; kind++) {
    side good = make(kind);
    void *memory = guarded(good.size);
    EQUAL(bad_init(kind, memory, good.size - 1, good.link, &till_secret), EW_ERROR_MEMORY);
    EQUAL(bad_init(kind, NULL, good.size, good.link, &till_secret), EW_ERROR_NULL);
    EQUAL(bad_init(kind, misaligned(memory), good.size, good.link, &till_secret),
          EW_ERROR_ALIGNMENT);
    EQUAL(bad_init(kind, memory, good.size, NULL, &till_secret), EW_ERROR_NULL);
    EQUAL(bad_init(kind, memory, good.size, good.object, &till_secret), EW_ERROR_OBJECT);
    EQUAL(bad_init(kind, memory, good.size, good.link, NULL), EW_ERROR_NULL);
    EQUAL(bad_init(kind, memory, good.size, good.link, &no_key), EW_ERROR_KEY);
    calls_give[kind](memory, EW_ERROR_OBJECT);
  }
}

#define CREDENTIALS_GIVE(change, error)                                       \
  do {                                                                        \
    ew_credentials given = till_credentials(EW_APPLICATION_PAYMENT);          \
    change;                                                                   \
    EQUAL(ew_terminal_init(memory, size, link, &given, &terminal), error);    \
  } while (0)

static void init_checks_credentials_and_capacity(void) {
  size_t size = 16384;
  void *memory = guarded(size);
  ew_link *link = make(TERMINAL).link;
  ew_terminal *terminal;
  CREDENTIALS_GIVE(given.secret_key = &payer_secret, EW_ERROR_KEY);
  CREDENTIALS_GIVE(given.device_secret = &no_key, EW_ERROR_KEY);
  CREDENTIALS_GIVE(given.certificate_length--, EW_ERROR_CERTIFICATE);
  CREDENTIALS_GIVE(given.certificate_length = UINT32_MAX, EW_ERROR_CERTIFICATE);
  CREDENTIALS_GIVE(given.certificate = guarded_fill(given.certificate_length, 9), EW_ERROR_VERSION);
  CREDENTIALS_GIVE(given.certificate = NULL, EW_ERROR_NULL);
  CREDENTIALS_GIVE(given = till_credentials(EW_APPLICATION_PRIVATE), EW_ERROR_APPLICATION);
  CREDENTIALS_GIVE(given.size--, EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_terminal_init(memory, size, link, NULL, &terminal), EW_ERROR_NULL);

  ew_credentials good = till_credentials(EW_APPLICATION_PAYMENT);
  const ew_key *many = guarded_fill(EW_MAX_ISSUERS * sizeof(ew_key), 1), *secret = &payer_secret;
  ew_wallet *wallet;
  ew_service *service;
  ew_client *client;
  EQUAL(ew_terminal_init(memory, size, link, &good, NULL), EW_ERROR_NULL);
  OK(ew_wallet_init(memory, size, link, many, EW_MAX_ISSUERS, secret, &wallet));
  EQUAL(ew_wallet_init(memory, size, link, many, EW_MAX_ISSUERS + 1, secret, &wallet),
        EW_ERROR_ARGUMENT);
  EQUAL(ew_wallet_init(memory, size, link, NULL, 1, secret, &wallet), EW_ERROR_NULL);
  EQUAL(ew_service_init(memory, size, link, 300, &good, &service), EW_ERROR_CAPACITY);
  EQUAL(ew_client_init(memory, size, link, 300, 2, many, 1, secret, &client), EW_ERROR_CAPACITY);
}

static void only_a_live_object_with_a_live_link_is_taken(void) {
  for (int kind = 0; kind < KINDS; kind++) {
    side good = make(kind);
    calls_give[kind](NULL, EW_ERROR_NULL);
    calls_give[kind](misaligned(good.object), EW_ERROR_ALIGNMENT);
    calls_give[kind](memcpy(guarded(good.size), good.object, good.size), EW_ERROR_OBJECT);
    calls_give[kind](good.link, EW_ERROR_OBJECT);
    link_calls_give(good.object, EW_ERROR_OBJECT);
    EQUAL(wipe(kind, NULL), EW_ERROR_NULL);
    for (int other = (kind + 1) % KINDS; other != kind; other = (other + 1) % KINDS) {
      calls_give[other](good.object, EW_ERROR_OBJECT);
      EQUAL(wipe(other, good.object), EW_ERROR_OBJECT);
    }
    EQUAL(poll_side(&good, 0), EW_EVENT_NONE);
    good.event.size = offsetof(ew_event, rate_error_ppm) - 1;
    EQUAL(poll_side(&good, 0), EW_ERROR_STRUCT_SIZE);

    memset(good.link, 0, 8);
    calls_give[kind](good.object, EW_ERROR_OBJECT);
    OK(wipe(kind, good.object));
    CHECK(is_filled(good.object, good.size, 0));
    calls_give[kind](good.object, EW_ERROR_OBJECT);
    EQUAL(wipe(kind, good.object), EW_ERROR_OBJECT);
  }
}

static void a_link_that_is_set_up_again_must_still_be_large_enough(void) {
  side client = new_side(AS_CLIENT, usual_settings(EW_APPLICATION_PRIVATE, 300));
  size_t size;
  OK(ew_link_size(EW_PROFILE_COUNTER, RATE, 0, &size));
  OK(ew_link_init(client.link, size, EW_PROFILE_COUNTER, RATE, 0, &client.link));
  client_calls_give(client.object, EW_ERROR_CAPACITY);
}

void test_parties(void) {
  RUN(the_stated_sizes_are_enough);
  RUN(a_link_checks_its_arguments);
  RUN(init_checks_memory_link_and_secret);
  RUN(init_checks_credentials_and_capacity);
  RUN(only_a_live_object_with_a_live_link_is_taken);
  RUN(a_link_that_is_set_up_again_must_still_be_large_enough);
}
