#include "world.h"

struct world world;

static struct scene {
  struct world world;
  void *till, *till_link, *payer, *payer_link;
} scenes[24];
static size_t scene_count;

static void keep_scene(void) {
  side till = world.till, payer = world.payer;
  CHECK(scene_count < COUNT(scenes));
  scenes[scene_count++] = (struct scene){
      world, copy_of(till.object, till.size), copy_of(till.link, till.link_size),
      copy_of(payer.object, payer.size), copy_of(payer.link, payer.link_size)};
}

void add_scenes(unsigned traits) {
  /* The clock wraps a few seconds in. */
  world = (struct world){.traits = traits, .now = UINT32_MAX - 5000};
  settings with = usual_settings(application(), MAX_BYTES);
  with.profiles = EW_EVERY_PROFILE;
  with.credentials.device_secret = &till_secret;
  if (has(SECURE_ELEMENT)) with.credentials.secret_key = NULL;
  world.till = new_side(has(TERMINAL) ? AS_TERMINAL : AS_SERVICE, with);
  world.payer = new_side(has(WALLET) ? AS_WALLET : AS_CLIENT, with);
  hail();

  void (*const stages[])(void) = {offer, reply, agree, answer};
  keep_scene();
  for (size_t i = 0; i < COUNT(stages); i++) {
    stages[i]();
    pass();
    pass();
    keep_scene();
  }
  CHECK(latest_request()->is_answered && latest_request()->is_over == has(WALLET));
}

void play_scene(void) {
  /* The corpus chooses by this order. */
  static void (*const steps[])(void) = {pass, offer, reply,  answer, ask_again, replay,       delay,
                                        lose, agree, cancel, stop,   forge,     restart_payer};
  /* An object cannot move, so its bytes go back to where they were. */
  const struct scene *scene = &scenes[next_below(scene_count)];
  world = scene->world;
  memcpy(world.till.object, scene->till, world.till.size);
  memcpy(world.till.link, scene->till_link, world.till.link_size);
  memcpy(world.payer.object, scene->payer, world.payer.size);
  memcpy(world.payer.link, scene->payer_link, world.payer.link_size);
  for (int i = 0; i < MAX_STEPS && has_input(); i++) {
    NEXT_OF(steps)();
    settle();
  }
  pass();
}
