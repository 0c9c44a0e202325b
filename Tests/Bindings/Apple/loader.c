/* Runs a Mach-O program that needs no library, on Linux. Each segment goes to the address that it
 * was linked for, so no pointer has to be moved. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define LC_SEGMENT_64 0x19u
#define LC_MAIN 0x80000028u

/* A segment's load command. LC_MAIN has the offset of the entry in place of the name. */
struct command {
  uint32_t kind, size;
  uint64_t name[2], address, length, offset, stored;
  int32_t most_access, access;
};

static void print(const char *text) { fputs(text, stderr); }

int main(int count, char **arguments) {
  int file = count == 2 ? open(arguments[1], O_RDONLY) : -1;
  uint32_t header[8];
  if (read(file, header, sizeof header) != sizeof header) err(2, "no program");
  uint64_t start = 0;
  struct command command;
  off_t at = sizeof header;
  for (uint32_t left = header[4]; left--; at += command.size) {
    if (pread(file, &command, sizeof command, at) != sizeof command) err(2, "a command");
    if (command.kind == LC_MAIN) start += command.name[0];
    if (command.kind != LC_SEGMENT_64 || !command.access) continue;
    void *place = (void *)command.address;
    int writable = PROT_READ | PROT_WRITE;
    if (mmap(place, command.length, writable, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != place ||
        pread(file, place, command.stored, (off_t)command.offset) != (ssize_t)command.stored ||
        mprotect(place, command.length, command.access))
      err(2, "a segment");
    if (command.stored && !command.offset) start += command.address;
  }
  return ((int (*)(void (*)(const char *)))start)(print);
}
