/* Checks the golden vectors with no heap and no files, so that it runs on any processor. It asks
 * the platform for host_print alone, and returns 0 if every vector is exact.
 *
 * To add vectors, put a table in vectors/, which embed.py turns into C. Then write a function that
 * checks one row, and name the two in main. */
#include <string.h>

#include "../../build/firmware/tables.h"
#include "../Support/C/contacts.h"
#include "script.h"
#include "vectors/payment.h"

#define BLOCK 480
#define LENGTH(array) (sizeof(array) / sizeof *(array))

void host_print(const char *text);

/* Enough for a bulk profile too. */
static EW_MEMORY(sender_memory, 2 * EW_SENDER_MAX_SIZE);
static EW_MEMORY(receiver_memory, 2 * EW_RECEIVER_MAX_SIZE);
static uint8_t long_message[2048];
static ew_receiver *receiver;
static ew_reception heard = {.size = sizeof heard};
static int16_t block[BLOCK];

static const char *subject;
static uint32_t row_number, failures;

static void print(const char *before, uint32_t number, const char *after) {
  char digits[11] = "", *first = digits + 10;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  host_print(before);
  host_print(first);
  host_print(after);
}

void fail(const char *what) {
  host_print(subject);
  print(", row ", row_number, ": not true: ");
  host_print(what);
  host_print("\n");
  failures++;
}

/* ---- What the checks share ------------------------------------------------------------------- */

/* As zlib's, over little-endian samples. */
static uint32_t crc32(uint32_t crc, const int16_t *samples, size_t count) {
  static uint32_t table[256];
  for (uint32_t byte = 0; !table[255]; byte++) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1) * 0xedb88320;
    table[byte] = entry;
  }
  crc = ~crc;
  for (size_t i = 0; i < count; i++) {
    crc ^= (uint16_t)samples[i];
    crc = crc >> 8 ^ table[crc & 255];
    crc = crc >> 8 ^ table[crc & 255];
  }
  return ~crc;
}

static uint32_t profile_named(const char *name) {
  ew_profile_info info = {.size = sizeof info};
  for (uint32_t i = 0; ew_bulk_profile_at(i, &info) == EW_OK; i++)
    if (!strcmp(info.name, name)) return info.profile;
  fail("the profile exists");
  return 0;
}

/* The messages that the receiver may hear, and the times that it has heard each. */
typedef struct {
  const uint8_t *bytes;
  size_t length;
  uint32_t times;
} message;

static message *expected;
static size_t expected_count, longest_skipped;

static void listen(uint32_t profiles, uint32_t rate, message *messages, size_t count) {
  size_t size = sizeof receiver_memory;
  REQUIRE(!ew_bulk_receiver_init(receiver_memory, size, profiles, rate, &receiver));
  REQUIRE(!ew_receiver_set_buffer(receiver, long_message, sizeof long_message));
  expected = messages;
  expected_count = count;
  longest_skipped = 0;
}

static void take_events(void) {
  for (int32_t kind; (kind = ew_receiver_poll(receiver, &heard)) > 0;) {
    int is_skipped = kind == EW_EVENT_MESSAGE && heard.length <= longest_skipped;
    int is_expected = is_skipped || kind == EW_EVENT_PROGRESS;
    for (message *each = expected; each < expected + expected_count; each++) {
      if (kind != EW_EVENT_MESSAGE || heard.length != each->length) continue;
      if (memcmp(heard.payload, each->bytes, each->length)) continue;
      is_expected = 1;
      each->times++;
    }
    REQUIRE(is_expected);
  }
}

static void hear(const int16_t *samples, size_t count) {
  for (size_t used; count > 0 && !ew_receiver_push(receiver, samples, count, &used);) {
    take_events();
    samples += used;
    count -= used;
  }
  REQUIRE(count == 0);
}

static void finish_hearing(void) {
  REQUIRE(!ew_receiver_finish(receiver));
  take_events();
}

/* ---- The checks ------------------------------------------------------------------------------ */

static void check_sound(const struct golden_sounds_row *row) {
  uint32_t profile = profile_named(row->profile), rate = (uint32_t)row->rate, crc = 0;
  message sent = {row->payload.bytes, row->payload.length, 0};
  size_t total = 0, count;
  ew_sender *sender;
  /* Listening for every profile is slow, so only the short sounds that have a file get it. */
  listen(row->file.count && profile < EW_PROFILE_BULK ? EW_EVERY_PROFILE : profile, rate, &sent, 1);
  REQUIRE(!ew_bulk_sender_init(sender_memory, sizeof sender_memory, profile, rate, &sender));
  REQUIRE(!ew_sender_set_volume(sender, (uint32_t)row->volume));
  REQUIRE(!ew_sender_start(sender, profile, sent.bytes, sent.length));
  for (; !ew_sender_pull(sender, block, BLOCK, &count) && count > 0; total += count) {
    crc = crc32(crc, block, count);
    hear(block, count);
  }
  finish_hearing();
  REQUIRE(total == (size_t)row->count && crc == row->crc32);
  REQUIRE(!row->file.count || crc == crc32(0, row->file.samples, row->file.count));
  REQUIRE(sent.times == 1 && heard.profile == profile);
}

static void check_recording(const struct golden_recordings_row *row) {
  message sent = {row->payload.bytes, row->payload.length, 0};
  listen(profile_named(row->profile), (uint32_t)row->rate, &sent, 1);
  hear(row->file.samples, row->file.count);
  finish_hearing();
  REQUIRE(sent.times == 1);
  REQUIRE(heard.start == (uint64_t)row->start && heard.end == (uint64_t)row->end);
  REQUIRE(heard.level_db == row->level_db && heard.snr_db == row->snr_db);
}

static int is_string(const char *string, const uint8_t *bytes, size_t length) {
  return !memcmp(string, bytes, length) && string[length] == 0;
}

static void check_note(const struct golden_notes_row *row) {
  static contact sender, reader;
  static char text[EW_NOTE_TEXT_MAX_SIZE];
  static sealed_note note, parsed;
  static ew_note_report report = {.size = sizeof report};
  size_t size;
  REQUIRE(!pair_with((const ew_key *)row->sender.bytes, (const ew_key *)row->receiver.bytes,
                     &sender, &reader));
  REQUIRE(!ew_contact_fingerprint(reader.state, reader.length, text, sizeof text, &size));
  REQUIRE(!strcmp(text, row->fingerprint));
  for (int32_t i = 0; i <= row->lost; i++)
    REQUIRE(!seal_bytes(&sender, row->text.bytes, row->text.length, note));
  REQUIRE(!memcmp(note, row->note.bytes, sizeof note));
  REQUIRE(!ew_note_format(note, sizeof note, text, sizeof text, &size));
  REQUIRE(is_string(text, row->characters.bytes, row->characters.length));
  REQUIRE(!ew_note_parse(text, size - 1, parsed, sizeof parsed, &report));
  REQUIRE(!open_note(&reader, parsed, text) && is_string(text, row->text.bytes, row->text.length));
}

static void check_beacon(const struct golden_beacons_row *row) {
  const ew_key *key = (const ew_key *)row->key.bytes;
  ew_beacon_address address = {{0}, (uint16_t)row->major, (uint16_t)row->minor};
  ew_beacon_sighting seen = {.size = sizeof seen};
  ew_beacon_code code;
  ew_beacon *beacon;
  uint32_t rate = (uint32_t)row->rate, crc = 0;
  memcpy(address.uuid, row->uuid.bytes, sizeof address.uuid);
  REQUIRE(!ew_beacon_code_at(&address, key, row->unix_ms, &code));
  REQUIRE(!memcmp(&code, row->code.bytes, sizeof code));

  ew_reception frame = {.size = sizeof frame, .payload = row->payload.bytes};
  frame.length = (uint32_t)row->payload.length;
  REQUIRE(!ew_beacon_read(&frame, EW_BEACON_DEFAULT_LEVEL, &seen));
  REQUIRE(!memcmp(&seen.address, &address, sizeof address));
  REQUIRE(!ew_beacon_verify(&address, &seen.code, key, row->unix_ms));

  REQUIRE(!ew_beacon_init(sender_memory, sizeof sender_memory, &address, key, rate, &beacon));
  for (uint32_t ms = 0; ms < 6000; ms += 10) {
    size_t count;
    REQUIRE(!ew_beacon_poll(beacon, row->unix_ms + ms));
    REQUIRE(!ew_beacon_pull(beacon, block, rate / 100, &count));
    crc = crc32(crc, block, rate / 100);
  }
  REQUIRE(crc == row->crc32);
}

static uint32_t overheard_crc;

static void overhear(shop *where) {
  size_t length = where->till.settings.rate / 100;
  hear(where->mix, length);
  overheard_crc = crc32(overheard_crc, where->mix, length);
}

/* Until both sides are done. A bystander hears them, and returns the checksum of their sound. */
static uint32_t converse(int (*till)(void), int (*wallet)(void)) {
  int sides_done = 0;
  room.air = overhear;
  overheard_crc = 0;
  while (sides_done < 2 && room.now < 10000) {
    pass_block(&room);
    sides_done = till();
    sides_done += wallet();
  }
  finish_hearing();
  REQUIRE(sides_done == 2);
  for (size_t i = 0; i < expected_count; i++) REQUIRE(expected[i].times > 0);
  return overheard_crc;
}

/* The checksum of the sound is printed, to compare processors by. */
static void check_payment(void) {
#define GOLDEN(name) {golden_##name, sizeof golden_##name, 0}
  message said[] = {GOLDEN(offer), GOLDEN(heard), GOLDEN(reply), GOLDEN(pending), GOLDEN(answer)};
  subject = "payment";
  row_number = 1;
  REQUIRE(!ew_self_test());
  issue_certificate();
  listen(EW_LINK_AUDIBLE, 48000, said, LENGTH(said));
  begin_links(EW_EVERY_PROFILE, 48000);
  payment_begin();
  uint32_t crc = converse(terminal_step, wallet_step);
  print("payment: its sound has the checksum ", crc, "\n");
}

static void check_sale(const struct golden_sales_row *row) {
#define CELL(name) {row->name.bytes, row->name.length, 0}
  message said[] = {CELL(offer), CELL(reply), CELL(answer)};
  const ew_key *master = row->master_key.length ? (const ew_key *)row->master_key.bytes : NULL;
  order ordered = {(uint32_t)row->kind, (uint32_t)row->tip_limit, (uint32_t)row->chosen, master,
                   row->part};
  ew_proof proof = {.size = sizeof proof};
  listen(EW_PROFILE_COUNTER, 32000, said, LENGTH(said));
  longest_skipped = sizeof golden_pending;
  begin_links(EW_PROFILE_COUNTER, 32000);
  till_begin();
  till_charge(&ordered, 0);
  payer_begin(0);
  converse(till_step, payer_step);
  REQUIRE(till_emv_length == row->emv.length && !memcmp(till_emv, row->emv.bytes, till_emv_length));
  if (!master) return;
  REQUIRE(!ew_token_verify(master, GOLDEN_TOKEN_NUMBER, till_emv, till_emv_length, NULL, &proof));
  REQUIRE(proof.kind == ordered.kind && proof.counter == 0x1234 && proof.day == GOLDEN_TODAY);
}

static void check_revocations(const struct golden_revocations_row *row) {
  static uint8_t made[256];
  const ew_key *secret = (const ew_key *)golden_issuer_secret;
  ew_revocations read = {.size = sizeof read};
  ew_key issuer;
  size_t length = 0;
  REQUIRE(!ew_issuer_public_key(secret, &issuer));
  REQUIRE(!ew_revocations_check(row->list.bytes, row->list.length, NULL, 0, &issuer, 1, &read));
  REQUIRE(read.number == (uint32_t)row->number && read.count * sizeof issuer == row->keys.length);
  read.keys = (const ew_key *)row->keys.bytes;
  REQUIRE(!ew_revocations_prepare(&read, made, sizeof made - sizeof(ew_signature), &length));
  REQUIRE(!ew_issuer_sign(secret, made, length, (ew_signature *)(made + length)));
  REQUIRE(!memcmp(made, row->list.bytes, row->list.length));
}

/* One frame in more and more noise, until it is lost. Near that point any difference in the
 * decoder's arithmetic changes its number of passes, and so the moment of the event. The checksum
 * of those moments is printed, to compare processors by. */
static void check_hard_frames(void) {
  enum { RATE = 32000, TICK = 32, BYTES = 64 };
  uint32_t random = 1, crc = 0, intact = 0, damaged = 0;
  ew_sender *sender;
  subject = "hard frames";
  row_number = 1;
  REQUIRE(!ew_sender_init(sender_memory, sizeof sender_memory, EW_PROFILE_COUNTER, RATE, &sender));
  for (int32_t peak = 2500; peak < 3500; peak += 25) {
    int32_t kind = EW_EVENT_NONE;
    int16_t ticks = 0;
    listen(EW_PROFILE_COUNTER, RATE, NULL, 0);
    REQUIRE(!ew_sender_start(sender, EW_PROFILE_COUNTER, golden_certificate, BYTES));
    for (size_t count = 1; (count || kind == EW_EVENT_NONE) && ticks < RATE / 2 / TICK;) {
      size_t used;
      REQUIRE(!ew_sender_pull(sender, block, TICK, &count));
      for (size_t i = 0; i < TICK; i++) {
        random = random * 1664525 + 1013904223;
        int32_t noise = (int16_t)(random >> 16) * peak / 32768;
        block[i] = (int16_t)(noise + (i < count ? block[i] / 4 : 0));
      }
      if (kind != EW_EVENT_NONE) continue;
      REQUIRE(!ew_receiver_push(receiver, block, TICK, &used));
      kind = ew_receiver_poll(receiver, &heard);
      ticks++;
    }
    intact += kind == EW_EVENT_MESSAGE;
    damaged += kind == EW_EVENT_DAMAGED;
    crc = crc32(crc, (int16_t[]){ticks, (int16_t)kind}, 2);
  }
  REQUIRE(intact >= 4 && damaged >= 4);
  print("hard frames: their events have the checksum ", crc, "\n");
}

/* The rows are read through a volatile pointer, so that a test can damage them in the program. */
#define CHECK_ROWS(table, check)                                               \
  do {                                                                         \
    const struct golden_##table##_row *volatile rows = golden_##table;         \
    subject = #table;                                                          \
    for (row_number = 1; row_number <= LENGTH(golden_##table); row_number++)   \
      check(&rows[row_number - 1]);                                            \
    print(#table ": ", row_number - 1, " rows\n");                             \
  } while (0)

int main(void) {
  check_payment();
  check_hard_frames();
  CHECK_ROWS(sales, check_sale);
  CHECK_ROWS(revocations, check_revocations);
  CHECK_ROWS(beacons, check_beacon);
  CHECK_ROWS(notes, check_note);
  CHECK_ROWS(recordings, check_recording);
  CHECK_ROWS(sounds, check_sound);
  print("", failures, " failures\n");
  return failures > 0;
}
