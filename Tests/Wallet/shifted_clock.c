/* Preloaded into ew, this puts its wall clock on a second for each byte of the file `ahead`. */
#define _GNU_SOURCE
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
  struct stat file;
  if (syscall(SYS_clock_gettime, clock, time) != 0) return -1;
  if (clock == CLOCK_REALTIME && stat("ahead", &file) == 0) time->tv_sec += file.st_size;
  return 0;
}
