/* Preloaded into ew, this puts its wall clock on a second for each byte of the file `ahead`.
 * If there is a file `unset`, the clock is in the first day of 1970. */
#define _GNU_SOURCE
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
  struct stat file;
  if (syscall(SYS_clock_gettime, clock, time) != 0) return -1;
  if (clock == CLOCK_REALTIME && stat("ahead", &file) == 0) time->tv_sec += file.st_size;
  if (clock == CLOCK_REALTIME && stat("unset", &file) == 0) time->tv_sec %= 86400;
  return 0;
}
