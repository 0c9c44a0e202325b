#include <alsa/asoundlib.h>

static inline void ignore_alsa_error(const char *file, int line, const char *function, int error,
                                     const char *format, ...) {
  (void)file, (void)line, (void)function, (void)error, (void)format;
}

/* Stops ALSA from printing errors itself. Its handler is variadic, which Swift cannot write. */
static inline void silence_alsa(void) { snd_lib_error_set_handler(ignore_alsa_error); }
