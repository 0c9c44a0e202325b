/* Counts what the library costs on QEMU's Cortex-M4, at one instruction a nanosecond. Each line
 * that it prints is a kind of cost, a scene and a number; budgets.py takes the worst of each kind.
 *
 *   costs idle | payment | PROFILE */
#include <string.h>

#include "../../bindings/c/firmware/mps2.h"
#include "../Golden/parties.h"

#define RATE 48000
#define BLOCK (RATE / 100)
#define SECOND 100 /* blocks */
#define PROFILES (EW_LINK_AUDIBLE | EW_LINK_SILENT)
#define LONGEST_FRAME (16 * RATE)
#define MIXED 4 /* payloads in a damaged frame */
#define SHORT 12 /* bytes in a follower */

static EW_MEMORY(first_memory, EW_RECEIVER_MAX_SIZE + EW_LINK_MAX_SIZE);
static EW_MEMORY(second_memory, EW_RECEIVER_MAX_SIZE + EW_LINK_MAX_SIZE);
static ew_sender *sender;
static ew_receiver *receiver;
static int16_t speaker[BLOCK], microphone[BLOCK];

/* ---- Counting and reporting ------------------------------------------------------------------ */

static struct {
  const char *name;
  uint32_t bytes, gap, followers;
  int is_damaged;
} scene;

static void print_scene(void) {
  host_print(scene.name);
  if (!scene.bytes) return;
  host_print(", ");
  host_print_number(scene.bytes);
  host_print(scene.is_damaged ? " B, damaged" : " B");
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

/* It wraps, and moves in steps of 40. */
static uint32_t instructions(void) { return ~TIMER->value * (1000000000 / TIMER_HZ); }

#define COUNT(total, work)            \
  do {                                \
    uint32_t before = instructions(); \
    work;                             \
    total += instructions() - before; \
  } while (0)

static void calibrate(void) {
  uint32_t cost = 0, turns = 500000;
  TIMER->reload = UINT32_MAX;
  TIMER->control = TIMER_RUNS;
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

static meter hearing, both_ways;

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
  REQUIRE(!ew_sender_init(first_memory, sizeof first_memory, PROFILES, RATE, &sender));
  REQUIRE(!ew_receiver_init(second_memory, sizeof second_memory, PROFILES, RATE, &receiver));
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

static void idle(const char *name, int32_t peak) {
  scene.name = name;
  begin_scene();
  while (hearing.blocks < 3 * SECOND) {
    uint32_t cost = 0;
    size_t count;
    COUNT(cost, REQUIRE(!ew_sender_pull(sender, speaker, BLOCK, &count)));
    for (int i = 0; i < BLOCK; i++) microphone[i] = (int16_t)noise(peak);
    hear(cost);
  }
  report("idle", both_ways.worst_second);
  report("block", both_ways.worst_block);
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
    if (is_slow) continue;
    stream(info.profile, 64, 0, 0);
    if (info.bytes_per_second < 300) continue; /* only the fastest come near the budgets */
    stream(info.profile, 1, 100, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 100, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 700, 0);
    stream(info.profile, EW_MAX_SHORT_PAYLOAD, 0, 3);
  }
}

/* ---- A payment ------------------------------------------------------------------------------- */

static void pay(const char *name, uint32_t silent) {
  static int16_t sounds[2][BLOCK];
  ew_link *links[2];
  uint32_t terminal = 0, wallet = 0, worst_block = 0;
  int is_sold = 0, is_paid = 0;
  scene.name = name;
  REQUIRE(!ew_link_init(first_memory, sizeof first_memory, PROFILES, RATE, 0, &links[0]));
  REQUIRE(!ew_link_init(second_memory, sizeof second_memory, PROFILES, RATE, 0, &links[1]));
  COUNT(terminal, terminal_begin(links[0], silent));
  COUNT(wallet, wallet_begin(links[1]));
  for (uint32_t now_ms = 0; !is_sold || !is_paid; now_ms += 10) {
    uint32_t costs[2] = {0, 0};
    size_t count;
    REQUIRE(now_ms < 20000);
    for (int side = 0; side < 2; side++)
      COUNT(costs[side], REQUIRE(!ew_link_pull(links[side], sounds[side], BLOCK, &count)));
    for (int i = 0; i < BLOCK; i++)
      microphone[i] = (int16_t)((sounds[0][i] + sounds[1][i]) / 2 + noise(100));
    for (int side = 0; side < 2; side++) {
      COUNT(costs[side], REQUIRE(!ew_link_push(links[side], microphone, BLOCK)));
      keep_most(&worst_block, costs[side]);
    }
    COUNT(terminal, is_sold = terminal_step(now_ms));
    COUNT(wallet, is_paid = wallet_step(now_ms));
  }
  report("terminal", terminal);
  report("wallet", wallet);
  report("block", worst_block);
}

static void payments(void) {
  size_t link, terminal;
  scene.name = "link and terminal";
  REQUIRE(!ew_link_size(PROFILES, RATE, 0, &link) && !ew_terminal_size(&terminal));
  report("state", (uint32_t)(link + terminal));
  scene.name = "self test";
  REQUIRE(!ew_self_test());
  report("stack", stack_used());
  issue_certificate();
  pay("audible payment", 0);
  pay("silent payment", 1);
  scene.name = "issuer, terminal and wallet";
}

int main(int count, char **words) {
  scene.name = "start";
  REQUIRE(count == 2);
  calibrate();
  if (!strcmp(words[1], "payment")) {
    payments();
  } else if (!strcmp(words[1], "idle")) {
    idle("faint noise", 30);
    idle("loud noise", 20000);
  } else {
    receive(words[1]);
  }
  report("stack", stack_used());
  return 0;
}
