/* board.h on Linux. Sound is raw 16-bit mono on standard input and output, and storage is files in
 * the current folder. */
#define _DEFAULT_SOURCE
#include "board.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void board_fail(const char *what, const char *why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(2);
}

void board_show(const char *const pieces[]) {
  char line[256] = ""; /* written at once, since two programs may share the screen */
  for (; *pieces; pieces++) strncat(line, *pieces, sizeof line - 1 - strlen(line));
  fprintf(stderr, "%s\n", line);
}

void board_start(void) {
  if (isatty(STDOUT_FILENO)) board_fail("standard output", "this is sound: pipe it to a player");
  signal(SIGPIPE, SIG_IGN);
}

void board_stop(void) { fclose(stdout); }

int board_sound(const int16_t speaker[BLOCK], int16_t microphone[BLOCK]) {
  return fwrite(speaker, sizeof *speaker, BLOCK, stdout) == BLOCK && fflush(stdout) == 0 &&
         fread(microphone, sizeof *microphone, BLOCK, stdin) == BLOCK;
}

void board_random(void *bytes, size_t count) {
  if (getentropy(bytes, count) != 0) board_fail("random bytes", strerror(errno));
}

/* Appends and syncs. Returns the offset after the new bytes, or returns -1 and sets errno. */
static off_t append(const char *name, int flags, const void *bytes, size_t count) {
  int file = open(name, O_WRONLY | O_CREAT | O_APPEND | flags, 0600);
  if (file < 0) return -1;
  int folder = open(".", O_RDONLY);
  errno = ENOSPC; /* a short write does not set errno */
  int is_safe = write(file, bytes, count) == (ssize_t)count && !fsync(file) && !fsync(folder);
  off_t end = is_safe ? lseek(file, 0, SEEK_CUR) : -1;
  close(file);
  if (folder >= 0) close(folder);
  return end;
}

/* The counter is the file's length, which no power cut can leave half written. */
uint64_t board_count(const char *name) {
  off_t end = append(name, 0, "|", 1);
  if (end < 0) board_fail(name, strerror(errno));
  return (uint64_t)end;
}

void board_create(const char *name, const void *bytes, size_t count) {
  if (append(name, O_EXCL, bytes, count) < 0) board_fail(name, strerror(errno));
}

long board_length(const char *name) {
  struct stat facts;
  return stat(name, &facts) == 0 ? (long)facts.st_size : errno == ENOENT ? 0 : -1;
}

int board_read(const char *name, long offset, void *bytes, size_t count) {
  int file = open(name, O_RDONLY);
  if (file < 0) return 0;
  int is_read = pread(file, bytes, count, offset) == (ssize_t)count;
  close(file);
  return is_read;
}

int board_append(const char *name, const char *text) {
  if (append(name, 0, text, strlen(text)) >= 0) return 1;
  SHOW(name, ": ", strerror(errno));
  return 0;
}

size_t board_load(const char *name, void *bytes, size_t least, size_t most) {
  char extra;
  int file = open(name, O_RDONLY);
  ssize_t count = file < 0 ? -1 : read(file, bytes, most);
  if (count < 0) board_fail(name, strerror(errno));
  if ((size_t)count < least || read(file, &extra, 1) != 0)
    board_fail(name, "the file has the wrong size");
  close(file);
  return (size_t)count;
}

void board_amount(const char *keys, const char *currency, ew_money *amount) {
  check("amount", ew_money_parse(keys, currency, amount));
}

uint32_t board_today(void) {
  time_t now = time(NULL);
  const struct tm *day = localtime(&now);
  return (uint32_t)((day->tm_year + 1900) * 10000 + (day->tm_mon + 1) * 100 + day->tm_mday);
}
