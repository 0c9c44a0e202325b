/* What the golden vectors' runner needs of Linux. */
#include <stdio.h>

void host_print(const char *text) { fputs(text, stderr); }
