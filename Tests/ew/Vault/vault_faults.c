/* Preloaded into ew, this counts its changes to files, and at number FAULT_AT it does FAULT:
 *
 *   kill   half of a write is made, and the program dies
 *   full   that write and all later ones find the disk full
 *   stop   the program stops itself before that change and each later one, until it is continued
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_due(const char *fault) {
  static long changes;
  return strcmp(getenv("FAULT"), fault) == 0 && ++changes >= atol(getenv("FAULT_AT"));
}

static int is_file(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

static void before_change(void) {
  if (is_due("kill")) raise(SIGKILL);
  if (is_due("stop")) raise(SIGSTOP);
}

static ssize_t faulty_write(long call, int descriptor, const void *bytes, size_t count, off_t at) {
  if (is_file(descriptor)) {
    if (is_due("stop")) raise(SIGSTOP);
    if (is_due("kill")) {
      syscall(call, descriptor, bytes, count / 2, at);
      raise(SIGKILL);
    }
    if (is_due("full")) return errno = ENOSPC, -1;
  }
  return syscall(call, descriptor, bytes, count, at);
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
  return faulty_write(SYS_write, descriptor, bytes, count, 0);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t at) {
  return faulty_write(SYS_pwrite64, descriptor, bytes, count, at);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t count, off64_t at) {
  return faulty_write(SYS_pwrite64, descriptor, bytes, count, at);
}

int unlink(const char *path) {
  before_change();
  return unlinkat(AT_FDCWD, path, 0);
}

int rename(const char *from, const char *to) {
  before_change();
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int link(const char *from, const char *to) {
  before_change();
  return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}
