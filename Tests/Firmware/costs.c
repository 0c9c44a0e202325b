/* Counts what the library costs on QEMU's Cortex-M4, at one instruction a nanosecond. Each line
 * that it prints is a kind of cost, a scene and a number; budgets.py takes the worst of each kind.
 *
 *   costs payment | small-payment | PROFILE
 *   costs idle RATE NAME < microphone */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../../bindings/c/firmware/mps2.h"
#include "../Golden/script.h"

#define RATE 48000
#define BLOCK (RATE / 100)
#define SECOND 100 /* blocks */
#define PROFILES (EW_LINK_AUDIBLE | EW_LINK_SILENT)
#define SMALL_RATE 16000
#define SMALL_PROFILES (EW_PROFILE_TAP | EW_PROFILE_TONES)
#define LONGEST_FRAME (16 * RATE)
#define MIXED 4 /* payloads in a damaged frame */
#define SHORT 12 /* bytes in a follower */

static EW_MEMORY(sender_memory, EW_SENDER_MAX_SIZE);
static EW_MEMORY(receiver_memory, EW_RECEIVER_MAX_SIZE);
static ew_sender *sender;
static ew_receiver *receiver;
static int16_t speaker[BLOCK], microphone[BLOCK];

/* ---- Counting and reporting ------------------------------------------------------------------ */

static struct {
  const char *name;
  uint32_t bytes, gap, followers;
  int is_damaged, is_moving;
} scene;

static void print_scene(void) {
  host_print(scene.name);
  if (!scene.bytes) return;
  host_print(", ");
  host_print_number(scene.bytes);
  host_print(scene.is_damaged ? " B, damaged" : " B");
  if (scene.is_moving) host_print(", moving");
  if (scene.followers) host_print(", short ones between");
  if (!scene.gap) return;
  host_print(", gaps of ");
  host_print_number(scene.gap);
}

void fail(const char *what) {
  print_scene();
  host_print(": not true: ");
  host_print(what);
  host_print("\n");
  host_exit(1);
}

static void report(const char *kind, uint32_t number) {
  host_print(kind);
  host_print("\t");
  print_scene();
  host_print("\t");
  host_print_number(number);
  host_print("\n");
}

/* The MPS2's own timer, which counts down. SysTick has too few bits. */
typedef struct {
  uint32_t runs, value, reload;
} timer_registers;

#define TIMER ((volatile timer_registers *)0x40000000)

/* It wraps, and moves in steps of 40. */
static uint32_t instructions(void) { return ~TIMER->value * (1000000000 / CLOCK_HZ); }

#define COUNT(total, work)            \
  do {                                \
    uint32_t before = instructions(); \
    work;                             \
    total += instructions() - before; \
  } while (0)

static void calibrate(void) {
  uint32_t cost = 0, turns = 500000;
  TIMER->reload = UINT32_MAX;
  TIMER->runs = 1;
  COUNT(cost, __asm__ volatile("1: subs %0, #1; bne 1b" : "+r"(turns) : : "cc", "memory"));
  REQUIRE(cost > 999900 && cost < 1000100);
}

static void keep_most(uint32_t *most, uint32_t number) {
  if (number > *most) *most = number;
}

/* The worst block, and the worst run of blocks that lasts a second. */
typedef struct {
  uint32_t latest[SECOND], blocks, sum, worst_block, worst_second;
} meter;

static meter hearing, both_ways, till;

static void note(meter *self, uint32_t cost) {
  uint32_t *oldest = &self->latest[self->blocks++ % SECOND];
  self->sum += cost - *oldest;
  *oldest = cost;
  keep_most(&self->worst_block, cost);
  keep_most(&self->worst_second, self->sum);
}

/* ---- The modem ------------------------------------------------------------------------------- */

static uint32_t intact_frames, damaged_frames;

static int32_t noise(int32_t peak) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (int16_t)(state >> 16) * peak / 32768;
}

static void begin_scene(void) {
  REQUIRE(!ew_sender_init(sender_memory, sizeof sender_memory, PROFILES, RATE, &sender));
  REQUIRE(!ew_receiver_init(receiver_memory, sizeof receiver_memory, PROFILES, RATE, &receiver));
  memset(&hearing, 0, sizeof hearing);
  memset(&both_ways, 0, sizeof both_ways);
  intact_frames = damaged_frames = 0;
}

static void push_and_poll(void) {
  static ew_reception heard = {.size = sizeof heard};
  for (size_t at = 0, used; at < BLOCK; at += used) {
    REQUIRE(!ew_receiver_push(receiver, microphone + at, BLOCK - at, &used));
    for (int32_t kind; (kind = ew_receiver_poll(receiver, &heard)) > 0;) {
      intact_frames += kind == EW_EVENT_MESSAGE;
      /* The length shows that the header was read, and so that the payload was worked on. */
      damaged_frames += kind == EW_EVENT_DAMAGED && heard.length == scene.bytes;
    }
  }
}

static void hear(uint32_t cost_of_sending) {
  uint32_t cost = 0;
  COUNT(cost, push_and_poll());
  note(&hearing, cost);
  note(&both_ways, cost + cost_of_sending);
}

#define PI 3.14159265f
#define TAPS 16
#define PHASES 128
/* A hand that sways once a second, at up to 0.5 m/s, changes the delay by this many samples. */
#define SWAY (0.5f / 343 * RATE / (2 * PI))
#define KEPT (TAPS + 23) /* twice SWAY, rounded up */

/* In steps of 1 / PHASES of a sample, and never below 0. */
static int32_t delay_at(uint32_t block) {
  return (int32_t)(PHASES * SWAY * (1 + sinf(2 * PI * (float)block / SECOND)));
}

/* Delays the microphone's block as that hand would, by a sinc in a Hann window. */
static void sway(uint32_t block) {
  static int16_t filters[PHASES][TAPS], line[KEPT + BLOCK];
  if (block == 0) {
    memset(line, 0, sizeof line);
    for (int phase = 0; phase < PHASES; phase++) {
      for (int tap = 0; tap < TAPS; tap++) {
        float x = PI * ((float)(tap - TAPS / 2 + 1) - ((float)phase + 0.5f) / PHASES);
        filters[phase][tap] = (int16_t)(8192 * sinf(x) / x * (1 + cosf(2 * x / TAPS)));
      }
    }
  }
  memmove(line, line + BLOCK, KEPT * sizeof *line);
  memcpy(line + KEPT, microphone, sizeof microphone);
  int32_t first = delay_at(block), change = delay_at(block + 1) - first;
  for (int32_t i = 0; i < BLOCK; i++) {
    int32_t delay = first + change * i / BLOCK, sum = 0;
    for (int tap = 0; tap < TAPS; tap++)
      sum += filters[delay % PHASES][tap] * line[KEPT + i - delay / PHASES - tap];
    microphone[i] = (int16_t)(sum / 16384);
  }
}

/* Frames of one length differ only in their payloads. So the mean of several has a perfect preamble
 * and header, and then a loud payload that no number of passes can repair. */
static int16_t other_frames[LONGEST_FRAME];
static uint8_t payload[EW_MAX_SHORT_PAYLOAD];

static size_t prepare_frame(uint32_t profile) {
  size_t length = 0, count;
  for (int mixed = 0; mixed < (scene.is_damaged ? MIXED : 1); mixed++) {
    if (mixed > 0) {
      for (size_t at = 0; at < length; at += count) {
        REQUIRE(!ew_sender_pull(sender, speaker, BLOCK, &count));
        for (size_t i = 0; i < count; i++)
          other_frames[at + i] = (int16_t)(other_frames[at + i] + speaker[i] / MIXED);
      }
    }
    for (size_t i = 0; i < scene.bytes; i++) payload[i] = (uint8_t)noise(32768);
    REQUIRE(!ew_sender_start(sender, profile, payload, scene.bytes));
    REQUIRE(!ew_sender_remaining(sender, &length) && length <= LONGEST_FRAME);
    if (mixed == 0) memset(other_frames, 0, length * sizeof *other_frames);
  }
  return length;
}

/* Sends rounds of frames for over a second, and hears them at the same time. A round is one frame
 * of `bytes` and then its followers, which are intact. `gap` samples follow each frame. */
static void stream(uint32_t profile, uint32_t bytes, uint32_t gap, uint32_t followers) {
  scene.bytes = bytes, scene.gap = gap, scene.followers = followers;
  begin_scene();
  size_t rounds = 5 * RATE / 4 / prepare_frame(profile) + 1, frames = rounds * (1 + followers);
  size_t started = 0, place = 0, length = 0, end = 0;
  int is_follower = 0;
  begin_scene();
  while (started < frames || place < end + RATE / 2) {
    uint32_t cost = 0;
    for (size_t at = 0, count; at < BLOCK; at += count, place += count) {
      if (place == end && started < frames) {
        is_follower = started++ % (1 + followers) != 0;
        size_t size = is_follower ? SHORT : bytes;
        COUNT(cost, REQUIRE(!ew_sender_start(sender, profile, payload, size)));
        REQUIRE(!ew_sender_remaining(sender, &length));
        place = 0, end = length + gap;
      }
      COUNT(cost, REQUIRE(!ew_sender_pull(sender, speaker, BLOCK - at, &count)));
      if (!count) count = place < end && end - place < BLOCK - at ? end - place : BLOCK - at;
      for (size_t i = 0; i < count; i++) {
        int32_t others = place < length && !is_follower ? other_frames[place + i] : 0;
        microphone[at + i] = (int16_t)(speaker[i] / MIXED + others + noise(100));
      }
    }
    if (scene.is_moving) sway(hearing.blocks);
    hear(cost);
  }
  REQUIRE(damaged_frames == (scene.is_damaged ? rounds : 0));
  REQUIRE(intact_frames == frames - damaged_frames);
  report(scene.is_damaged ? "repairing" : "receiving", hearing.worst_second);
  report("duplex", both_ways.worst_second);
  report("block", both_ways.worst_block);
}

static void receive(const char *name) {
  static ew_profile_info info = {.size = sizeof info};
  scene.name = name;
  for (uint32_t i = 0; !info.name || strcmp(info.name, name); i++)
    REQUIRE(!ew_profile_at(i, &info));
  /* A slow profile's frames are seconds long, and a damaged one costs all that a whole one does. */
  int is_slow = info.bytes_per_second < 50;
  for (scene.is_damaged = 0; scene.is_damaged < 2; scene.is_damaged++) {
    stream(info.profile, 1, 0, 0);
    if (!is_slow || scene.is_damaged) stream(info.profile, EW_MAX_SHORT_PAYLOAD, 0, 0);
    scene.is_moving = 1;
    stream(info.profile, is_slow ? 1 : EW_MAX_SHORT_PAYLOAD, 0, 0);
    scene.is_moving = 0;
    if (is_slow) continue;
    stream(info.profile, 64, 0, 0);
    if (info.bytes_per_second < 300) continue; /* only the fastest come near the budgets */
    stream(info.profile, 1, 100, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 100, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 700, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 0, 3);
  }
}

/* ---- A terminal ------------------------------------------------------------------------------ */

/* A link at SMALL_RATE is the small terminal's. */
static uint32_t profiles_at(uint32_t rate) {
  return rate == SMALL_RATE ? SMALL_PROFILES : PROFILES;
}

/* A link hears all of standard input. The small terminal, which has no sale, is also polled. */
static void idle(uint32_t rate, const char *name) {
  size_t block = rate / SECOND;
  int input = host_open(HOST_CONSOLE, HOST_READ);
  scene.name = name;
  begin_links(profiles_at(rate), rate);
  till_begin();
  for (; host_read(input, microphone, 2 * block) == 2 * block; room.now += BLOCK_MS) {
    uint32_t cost = 0;
    COUNT(cost, play_block(&room.till); hear_block(&room.till, microphone));
    REQUIRE(room.till.played == 0);
    if (rate == SMALL_RATE) COUNT(cost, till_step());
    note(&till, cost);
  }
  REQUIRE(till.blocks > SECOND);
  const char *kind = rate == RATE ? "idle" : rate == SMALL_RATE ? "small idle" : "idle 44.1";
  report(kind, till.worst_second);
  report("block", till.worst_block);
}

typedef enum { AUDIBLE, SILENT, FAINT } path;
#define FAINTER 16 /* times */
#define DIN 1300   /* the peak of the noise */

static const ew_key master_key = {{1}};
static const order with_tip = {EW_SALE_TIP, 500, 150, &master_key, ""};

/* A token pays, and each side hears both speakers. On the FAINT path, the terminal hears the wallet
 * so far below the noise that the payment has to step down to `tones`. */
static void pay(const char *name, uint32_t rate, path way) {
  static side *const sides[] = {&room.till, &room.payer};
  uint32_t terminal = 0, wallet = 0, worst_block = 0, spoken = 0, longest_spoken = 0;
  scene.name = name;
  memset(&till, 0, sizeof till);
  begin_links(profiles_at(rate), rate);
  COUNT(terminal, till_begin());
  COUNT(wallet, payer_begin(way == SILENT));
  for (int is_sold = 0, is_paid = 0; !is_sold || !is_paid; room.now += BLOCK_MS) {
    uint32_t costs[2] = {0, 0}, before_calls = terminal;
    REQUIRE(room.now < (way == FAINT ? 90000 : 20000));
    if (room.now == 0) COUNT(terminal, till_charge(&with_tip, way == SILENT));
    for (int who = 0; who < 2; who++) COUNT(costs[who], play_block(sides[who]));
    for (int who = 0; who < 2; who++) {
      int is_faint = way == FAINT && who == 0;
      for (size_t i = 0; i < rate / SECOND; i++) {
        int32_t reply = room.payer.speaker[i];
        reply = is_faint ? reply / FAINTER + noise(DIN) : reply / 2;
        microphone[i] = (int16_t)(room.till.speaker[i] / 2 + reply + noise(100));
      }
      COUNT(costs[who], hear_block(sides[who], microphone));
      keep_most(&worst_block, costs[who]);
    }
    COUNT(terminal, is_sold = till_step());
    COUNT(wallet, is_paid = payer_step());
    note(&till, costs[0] + terminal - before_calls);
    spoken = room.till.played ? spoken + 1 : 0;
    keep_most(&longest_spoken, spoken);
  }
  /* On any faster profile, the terminal's longest message lasts under two seconds. */
  REQUIRE((longest_spoken > 2 * SECOND) == (way == FAINT));
  report(rate == RATE ? "payment" : "small payment", till.worst_second);
  report("block", worst_block);
  if (way == FAINT) return; /* its many idle polls and repeats are no cryptography */
  report("terminal", terminal);
  report("wallet", wallet);
}

static void payments(void) {
  size_t link, terminal;
  scene.name = "link and till";
  REQUIRE(!ew_link_size(PROFILES, RATE, 0, &link) && !ew_till_size(0, &terminal));
  report("state", (uint32_t)(link + terminal));
  scene.name = "self test";
  REQUIRE(!ew_self_test());
  report("stack", stack_used());
  issue_certificate();
  pay("audible payment", RATE, AUDIBLE);
  pay("silent payment", RATE, SILENT);
  scene.name = "issuer, terminal and wallet";
}

static void small_payments(void) {
  size_t link;
  scene.name = "tap and tones at 16 kHz";
  REQUIRE(!ew_link_size(SMALL_PROFILES, SMALL_RATE, 0, &link));
  report("small link", (uint32_t)link);
  issue_certificate();
  pay("payment on tap", SMALL_RATE, AUDIBLE);
  pay("payment that steps down to tones", SMALL_RATE, FAINT);
}

int main(int count, char **words) {
  scene.name = "start";
  REQUIRE(count >= 2);
  calibrate();
  if (!strcmp(words[1], "payment")) {
    payments();
  } else if (!strcmp(words[1], "small-payment")) {
    small_payments();
  } else if (!strcmp(words[1], "idle")) {
    REQUIRE(count == 4);
    idle((uint32_t)atoi(words[2]), words[3]);
  } else {
    receive(words[1]);
  }
  report("stack", stack_used());
  return 0;
}
