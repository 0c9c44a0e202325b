#include <spawn.h>

/* The C library has this from glibc 2.34, but Swift's Glibc module leaves it out. */
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int first);
