/* Linked only to be weighed: every function of the modem, and the start-up code. */
#include "ewallet.h"

typedef void (*function)(void);

static const volatile function functions[] = {
    (function)ew_encode,
    (function)ew_decode,
    (function)ew_sender_size,
    (function)ew_sender_init,
    (function)ew_sender_set_volume,
    (function)ew_sender_set_redundancy,
    (function)ew_sender_start,
    (function)ew_sender_pull,
    (function)ew_sender_remaining,
    (function)ew_receiver_size,
    (function)ew_receiver_init,
    (function)ew_receiver_set_buffer,
    (function)ew_receiver_push,
    (function)ew_receiver_finish,
    (function)ew_receiver_poll,
    (function)ew_receiver_status,
};

int main(int count, char **words) { return !words || !functions[count]; }
