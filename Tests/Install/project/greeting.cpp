// The installed header from C++, with the library's memory in standard containers.
#include <ewallet.h>

#include <cstdio>
#include <vector>

int main() {
  std::vector<uint64_t> memory(EW_RECEIVER_MAX_SIZE / sizeof(uint64_t));
  std::vector<int16_t> sound(48000);
  std::vector<char> text(100);
  size_t count, length;

  int32_t result = ew_encode(memory.data(), EW_RECEIVER_MAX_SIZE, EW_PROFILE_TAP, 48000, "C++", 3,
                             sound.data(), sound.size(), &count);
  if (result == EW_OK)
    result = ew_decode(memory.data(), EW_RECEIVER_MAX_SIZE, 48000, sound.data(), count, text.data(),
                       text.size() - 1, &length);
  std::puts(result == EW_OK ? text.data() : ew_strerror(result));
  return result != EW_OK || ew_version() != EW_VERSION;
}
