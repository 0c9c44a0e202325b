/* With copy.c and strings.c, all that the golden vectors' runner needs of Apple's system. */
#include <string.h>

int main(void);

void bzero(void *to, size_t count) { memset(to, 0, count); }
void __bzero(void *to, size_t count) { memset(to, 0, count); }

static void (*loaders_print)(const char *text);

void host_print(const char *text) { loaders_print(text); }

/* loader.c calls this. */
int start(void (*print)(const char *text)) {
  loaders_print = print;
  return main();
}
