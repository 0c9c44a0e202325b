/* The life that all objects share: size, init, and the checks on a handle. */
#include "../../Support/C/check.h"

/* Sets up one kind of object, and gives its handle as a plain pointer. */
typedef int32_t init_function(void *, size_t, uint32_t, uint32_t, void **);

static int32_t init_sender(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                           void **object) {
  ew_sender *sender = *object;
  int32_t result = ew_sender_init(memory, size, profiles, rate, &sender);
  *object = sender;
  return result;
}

static int32_t init_receiver(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                             void **object) {
  ew_receiver *receiver = *object;
  int32_t result = ew_receiver_init(memory, size, profiles, rate, &receiver);
  *object = receiver;
  return result;
}

static void every_sender_call_gives(void *object, int32_t error) {
  int16_t sample;
  size_t count;
  EQUAL(ew_sender_set_volume(object, 50), error);
  EQUAL(ew_sender_start(object, EW_PROFILE_TAP, "a", 1), error);
  EQUAL(ew_sender_pull(object, &sample, 1, &count), error);
  EQUAL(ew_sender_remaining(object, &count), error);
}

static void every_receiver_call_gives(void *object, int32_t error) {
  int16_t sample = 0;
  size_t used;
  ew_reception reception = {.size = sizeof reception};
  ew_input_status status = {.size = sizeof status};
  EQUAL(ew_receiver_push(object, &sample, 1, &used), error);
  EQUAL(ew_receiver_finish(object), error);
  EQUAL(ew_receiver_poll(object, &reception), error);
  EQUAL(ew_receiver_status(object, &status), error);
}

static const struct kind {
  int32_t (*size)(uint32_t, uint32_t, size_t *);
  init_function *init;
  void (*every_call_gives)(void *, int32_t);
  size_t max_size;
} kinds[] = {
    {ew_sender_size, init_sender, every_sender_call_gives, EW_SENDER_MAX_SIZE},
    {ew_receiver_size, init_receiver, every_receiver_call_gives, EW_RECEIVER_MAX_SIZE},
}, *kind;

static void setting_gives(uint32_t profiles, uint32_t rate, int32_t result) {
  size_t size = 1;
  void *object = &size;
  EQUAL(kind->size(profiles, rate, &size), result);
  EQUAL(kind->init(guarded(kind->max_size), kind->max_size, profiles, rate, &object), result);
  EQUAL(size == 0, result != EW_OK);
  EQUAL(object == NULL, result != EW_OK);
}

static void fits_from_its_lowest_rate(const ew_profile_info *info) {
  setting_gives(info->profile, info->min_rate, EW_OK);
  setting_gives(info->profile, info->min_rate - 1,
                info->min_rate > EW_MIN_RATE ? EW_ERROR_BAND : EW_ERROR_RATE);
}

static void profiles_and_rates_are_checked(void) {
  setting_gives(NO_SUCH_PROFILE, RATE, EW_ERROR_PROFILE);
  setting_gives(NO_SUCH_PROFILE | EW_PROFILE_TAP, RATE, EW_ERROR_PROFILE);
  setting_gives(BOTH, 0, EW_ERROR_RATE);
  setting_gives(BOTH, EW_MIN_RATE - 1, EW_ERROR_RATE);
  setting_gives(BOTH, EW_MAX_RATE + 1, EW_ERROR_RATE);
  setting_gives(BOTH, UINT32_MAX, EW_ERROR_RATE);
  setting_gives(EW_EVERY_PROFILE, EW_MAX_RATE, EW_OK);
  each_profile(fits_from_its_lowest_rate);
}

static void memory_is_checked(void) {
  size_t size;
  OK(kind->size(BOTH, RATE, &size));
  char *memory = guarded(size + 8);
  void *object = NULL;
  EQUAL(kind->init(NULL, size, BOTH, RATE, &object), EW_ERROR_NULL);
  for (size_t offset = 1; offset < 8; offset++)
    EQUAL(kind->init(memory + offset, size, BOTH, RATE, &object), EW_ERROR_ALIGNMENT);
  EQUAL(kind->init(guarded(0), 0, BOTH, RATE, &object), EW_ERROR_MEMORY);
  EQUAL(kind->init(guarded(size - 1), size - 1, BOTH, RATE, &object), EW_ERROR_MEMORY);
  OK(kind->init(guarded(size), size, BOTH, RATE, &object));

  EQUAL(kind->size(BOTH, RATE, NULL), EW_ERROR_NULL);
  EQUAL(kind->size(BOTH, RATE, misaligned(memory)), EW_ERROR_ALIGNMENT);
}

static void handles_are_checked(void) {
  size_t size = kind->max_size;
  char *memory = guarded_fill(size, 0);
  void *object = NULL;
  kind->every_call_gives(NULL, EW_ERROR_NULL);
  kind->every_call_gives(memory, EW_ERROR_OBJECT);
  kind->every_call_gives(guarded_fill(size, 0xFF), EW_ERROR_OBJECT);

  OK(kind->init(memory, size, BOTH, RATE, &object));
  kind->every_call_gives(misaligned(object), EW_ERROR_ALIGNMENT);
  char *moved = memcpy(guarded(size), memory, size);
  kind->every_call_gives(moved + ((char *)object - memory), EW_ERROR_OBJECT);
  for (const struct kind *other = kinds; other < kinds + COUNT(kinds); other++)
    other->every_call_gives(object, other == kind ? EW_OK : EW_ERROR_OBJECT);
}

static void init_needs_a_place_for_the_handle(void) {
  size_t size = EW_RECEIVER_MAX_SIZE;
  void *memory = guarded(size), *odd = misaligned(guarded(16));
  EQUAL(ew_sender_init(memory, size, BOTH, RATE, NULL), EW_ERROR_NULL);
  EQUAL(ew_sender_init(memory, size, BOTH, RATE, odd), EW_ERROR_ALIGNMENT);
  EQUAL(ew_receiver_init(memory, size, BOTH, RATE, NULL), EW_ERROR_NULL);
  EQUAL(ew_receiver_init(memory, size, BOTH, RATE, odd), EW_ERROR_ALIGNMENT);
}

void test_objects(void) {
  for (kind = kinds; kind < kinds + COUNT(kinds); kind++) {
    RUN(profiles_and_rates_are_checked);
    RUN(memory_is_checked);
    RUN(handles_are_checked);
  }
  RUN(init_needs_a_place_for_the_handle);
}
