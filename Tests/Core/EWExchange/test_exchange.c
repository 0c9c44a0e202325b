/* A service and a client, with an application's own bytes. */
#include "../../Support/C/shop.h"

static shop room;
static side *const service = &room.till, *const client = &room.payer;

static void offer(uint32_t wanted_application, size_t max_bytes) {
  settings with = usual_settings(EW_APPLICATION_PRIVATE, max_bytes);
  with.application = wanted_application;
  room = new_shop(AS_SERVICE, AS_CLIENT, with);
  OK(ew_service_offer(service->object, payload_of(max_bytes), max_bytes, &usual_terms, fresh(1)));
  EQUAL(next_event(&room, service), EW_EVENT_OFFER);
}

static void gets(side *who, int32_t kind, size_t length) {
  EQUAL(next_event(&room, who), kind);
  EQUAL(who->event.length, length);
  CHECK(length == 0 || memcmp(who->event.bytes, payload_of(length), length) == 0);
}

static void converse(size_t most) {
  const uint8_t *full = payload_of(most), *over = payload_of(most + 1);
  offer(EW_APPLICATION_PRIVATE, most);
  EQUAL(ew_service_offer(service->object, over, most + 1, &usual_terms, fresh(2)),
        EW_ERROR_TOO_LONG);
  EQUAL(ew_service_offer(service->object, NULL, 1, &usual_terms, fresh(2)), EW_ERROR_NULL);
  EQUAL(ew_service_offer(service->object, NULL, 0, &usual_terms, fresh(1)), EW_ERROR_COUNTER);
  EQUAL(ew_service_answer(service->object, service->event.offer_id, NULL, 0), EW_ERROR_ORDER);
  EQUAL(ew_service_agree(service->object, NULL), EW_ERROR_ORDER);
  gets(client, EW_EVENT_OFFER, most);

  uint64_t id = client->event.offer_id;
  EQUAL(ew_client_ask(client->object, NULL, 0), EW_ERROR_ORDER);
  EQUAL(ew_client_reply(client->object, id + 1, full, most, fresh(1)), EW_ERROR_OFFER_GONE);
  EQUAL(ew_client_reply(client->object, id, over, most + 1, fresh(1)), EW_ERROR_TOO_LONG);
  EQUAL(ew_client_reply(client->object, id, full, most, fresh(0)), EW_ERROR_COUNTER);
  EQUAL(ew_client_reply(client->object, id, NULL, 1, fresh(1)), EW_ERROR_NULL);
  OK(ew_client_reply(client->object, id, full, most, fresh(1)));
  gets(service, EW_EVENT_REQUEST, most);

  EQUAL(ew_service_offer(service->object, NULL, 0, &usual_terms, fresh(2)), EW_ERROR_ORDER);
  EQUAL(ew_service_cancel(service->object), EW_ERROR_ORDER);
  EQUAL(ew_service_answer(service->object, service->event.offer_id, over, most + 1),
        EW_ERROR_TOO_LONG);
  EQUAL(ew_service_answer(service->object, service->event.offer_id + 1, "", 0), EW_ERROR_ORDER);
  OK(ew_service_answer(service->object, service->event.offer_id, NULL, 0));
  gets(client, EW_EVENT_ANSWER, 0);

  EQUAL(ew_client_ask(client->object, over, most + 1), EW_ERROR_TOO_LONG);
  OK(ew_client_ask(client->object, NULL, 0));
  gets(service, EW_EVENT_REQUEST, 0);
  OK(ew_service_answer(service->object, service->event.offer_id, full, most));
  gets(client, EW_EVENT_ANSWER, most);
  OK(ew_client_stop(client->object));
  EQUAL(ew_client_ask(client->object, NULL, 0), EW_ERROR_ORDER);
}

static void empty_messages_go_both_ways(void) { converse(0); }
static void short_messages_go_both_ways(void) { converse(20); }
static void long_messages_go_both_ways(void) { converse(300); }

static void reply(void) {
  gets(client, EW_EVENT_OFFER, 20);
  OK(ew_client_reply(client->object, client->event.offer_id, payload_of(19), 19, fresh(1)));
}

static void a_request_is_wiped_and_may_go_unanswered(void) {
  offer(EW_APPLICATION_PRIVATE, 20);
  reply();
  gets(service, EW_EVENT_REQUEST, 19);
  CHECK(holds(service, payload_of(19), 19));
  EQUAL(next_event(&room, client), EW_EVENT_PENDING);
  CHECK(!holds(service, payload_of(19), 19));
  EQUAL(event_after(&room, client, 75000), EW_EVENT_NO_ANSWER);
}

static void a_reply_to_a_cancelled_offer_is_not_used(void) {
  offer(EW_APPLICATION_PRIVATE, 20);
  reply();
  OK(ew_service_cancel(service->object));
  EQUAL(next_event(&room, client), EW_EVENT_NOT_USED);
  EQUAL(event_after(&room, service, 30000), EW_EVENT_FINISHED);
}

static void a_cancelled_long_offer_is_not_played_behind_the_next(void) {
  offer(EW_APPLICATION_PRIVATE, 4000);
  int16_t block[480];
  for (size_t count = 0; count == 0;) {
    EQUAL(event_after(&room, service, 10), EW_EVENT_NONE);
    OK(ew_link_pull(service->link, block, 480, &count));
  }
  OK(ew_service_cancel(service->object));
  OK(ew_service_offer(service->object, payload_of(20), 20, &usual_terms, fresh(2)));
  EQUAL(next_event(&room, service), EW_EVENT_OFFER);
  reply();
  gets(service, EW_EVENT_REQUEST, 19);
  CHECK(room.now < 2000);
}

static void another_application_is_refused(void) {
  offer(EW_APPLICATION_PRIVATE + 1, 20);
  gets(client, EW_EVENT_REFUSED, 0);
  EQUAL(client->event.reason, EW_ERROR_APPLICATION);
}

static void a_wallet_refuses_an_offer_that_is_no_sale(void) {
  room = new_shop(AS_SERVICE, AS_WALLET, usual_settings(EW_APPLICATION_PAYMENT, 3));
  OK(ew_service_offer(service->object, "abc", 3, &usual_terms, fresh(1)));
  EQUAL(next_event(&room, service), EW_EVENT_OFFER);
  gets(client, EW_EVENT_REFUSED, 0);
  EQUAL(client->event.reason, EW_ERROR_OFFER);
}

void test_exchange(void) {
  RUN(empty_messages_go_both_ways);
  RUN(short_messages_go_both_ways);
  RUN(long_messages_go_both_ways);
  RUN(a_request_is_wiped_and_may_go_unanswered);
  RUN(a_reply_to_a_cancelled_offer_is_not_used);
  RUN(a_cancelled_long_offer_is_not_played_behind_the_next);
  RUN(another_application_is_refused);
  RUN(a_wallet_refuses_an_offer_that_is_no_sale);
}
