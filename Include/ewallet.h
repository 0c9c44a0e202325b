/* eWallet: data over ordinary speakers and microphones. MIT licence.
 *
 * Link with libewallet.a and nothing else. This turns five bytes into sound and back:
 *
 *   static EW_MEMORY(memory, EW_RECEIVER_MAX_SIZE);
 *   static int16_t sound[48000];
 *   static char text[100];
 *   size_t count, bytes;
 *
 *   int32_t result = ew_encode(memory, sizeof memory, EW_PROFILE_TAP, 48000, "hello", 5,
 *                              sound, sizeof sound / sizeof *sound, &count);
 *   if (result == EW_OK)
 *     result = ew_decode(memory, sizeof memory, 48000, sound, count, text, sizeof text - 1, &bytes);
 *   puts(result == EW_OK ? text : ew_strerror(result));
 *   return result != EW_OK;
 *
 * These conventions hold for every function, and are not repeated below.
 *
 * Sound       Samples are signed 16-bit and mono. A rate is in samples a second, and the two ends
 *             need not use the same. Counts and capacities of sound are in samples, not bytes.
 *
 * Objects     Ask ew_x_size() how many bytes an object needs, or take EW_X_MAX_SIZE, and give
 *             that memory to ew_x_init(). It must be aligned to 8 bytes, which EW_MEMORY() and
 *             malloc() both do, and may hold anything. While the object is in use, do not move,
 *             copy or change it. There is nothing to free: just stop using it.
 *
 * Results     A negative int32_t is an EW_ERROR_ code. Besides those that a function lists, it
 *             may return EW_ERROR_NULL or EW_ERROR_ALIGNMENT for any pointer, EW_ERROR_OBJECT
 *             for any object, EW_ERROR_STRUCT_SIZE for any struct, and EW_ERROR_ARGUMENT for a
 *             count that no real array could have.
 *
 * Buffers     Each comes with its length or capacity, and may be null if that is 0. No message
 *             is cut short to fit. Only an object's memory is used after the call returns,
 *             and the buffer of a long message, where a function says so.
 *
 * Structs     Set the `size` field to the struct's sizeof before passing it. That lets later
 *             versions add fields and still work with your program.
 *
 * Threads     The library has no state of its own, so different objects may be used at the same
 *             time. Calls on one object must not overlap: it has no lock.
 *
 * Interrupts  Functions marked "May run in an interrupt" do work in proportion to the samples
 *             that they are given, plus a bounded amount. The rule above still holds, so mask
 *             that interrupt around your other calls on the same object.
 *
 * The library never allocates, waits, calls back, reads a clock or does any I/O.
 *
 * Generated from the Swift declarations by `make header`. Do not edit. */
#ifndef EWALLET_H
#define EWALLET_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Constants and types --------------------------------------------------------------------- */

#define EW_VERSION_MAJOR 0
#define EW_VERSION_MINOR 1
#define EW_VERSION_PATCH 0
/* The three as one number, to compare with ew_version(). */
#define EW_VERSION (EW_VERSION_MAJOR * 10000 + EW_VERSION_MINOR * 100 + EW_VERSION_PATCH)

/* Results. Every error is negative, and ew_strerror() puts it in words. */
#define EW_OK 0
#define EW_ERROR_NULL (-1)        /* a pointer that is needed is null */
#define EW_ERROR_ALIGNMENT (-2)   /* a pointer is not aligned for its type, or memory to 8 bytes */
#define EW_ERROR_MEMORY (-3)      /* the memory is smaller than ew_x_size() asks for */
#define EW_ERROR_CAPACITY (-4)    /* an output buffer is too small; the size needed is reported */
#define EW_ERROR_OBJECT (-5)      /* not an object of this kind, or moved since ew_x_init() */
#define EW_ERROR_STRUCT_SIZE (-6) /* the struct's `size` field is not set */
#define EW_ERROR_ARGUMENT (-7)    /* a number is outside its stated range */
#define EW_ERROR_BUSY (-8)        /* the last message is still being sent */
#define EW_ERROR_PROFILE (-9)     /* no such profile, or not one that the object was set up for */
#define EW_ERROR_RATE (-10)       /* the sample rate is outside EW_MIN_RATE to EW_MAX_RATE */
#define EW_ERROR_BAND (-11)       /* the sample rate is too low for the profile's band */
#define EW_ERROR_EMPTY (-12)      /* the payload has no bytes */
#define EW_ERROR_TOO_LONG (-13)   /* the payload has more than EW_MAX_PAYLOAD bytes */
#define EW_ERROR_SILENCE (-14)    /* no message: the input is silent */
#define EW_ERROR_CLIPPING (-15)   /* no message: the input is too loud, and clips */
#define EW_ERROR_DAMAGED (-16)    /* no message: a frame was heard, but could not be repaired */
#define EW_ERROR_NO_FRAME (-17)   /* no message: there is sound, but no frame in it */
#define EW_ERROR_INCOMPLETE (-18) /* no message: parts of a long message are missing */

/* Profiles. Each is one bit, so a set of them is written EW_PROFILE_TAP | EW_PROFILE_TONES. */
#define EW_PROFILE_TAP 0x001u        /* a phone held near a till; the usual choice */
#define EW_PROFILE_TONES 0x002u      /* slow, and gets through nearly anywhere */
#define EW_PROFILE_DESK 0x004u       /* the fastest: devices lying side by side */
#define EW_PROFILE_COUNTER 0x008u    /* as tap, but faster; needs a speaker that reaches 15 kHz */
#define EW_PROFILE_ROOM 0x010u       /* a metre or so apart */
#define EW_PROFILE_HALL 0x020u       /* across an echoing room */
#define EW_PROFILE_NOISY 0x040u      /* close by, in a din */
#define EW_PROFILE_SILENT 0x080u     /* inaudible, near a till */
#define EW_PROFILE_SILENT_FAR 0x100u /* inaudible, across a room */
#define EW_PROFILE_LANDLINE 0x200u   /* a telephone line, or any 8 kHz path */
/* As a set: all of those ten that fit the sample rate. A later profile must be asked for by name. */
#define EW_EVERY_PROFILE 0u

#define EW_MIN_RATE 8000     /* samples a second */
#define EW_MAX_RATE 96000    /* samples a second */
#define EW_MAX_PAYLOAD 65535 /* bytes in one message */
#define EW_DEFAULT_VOLUME 70 /* percent of full scale, at the peaks */

/* A message of more bytes than this is a long message, and is sent as parts, one to a frame. */
#define EW_MAX_SHORT_PAYLOAD 255
/* The percentage of a long message's frames that may be lost. */
#define EW_DEFAULT_REDUNDANCY 10
#define EW_MAX_REDUNDANCY 50

/* Bytes that are enough for any profiles and any rate, in this version and later ones. */
#define EW_SENDER_MAX_SIZE 16384
#define EW_RECEIVER_MAX_SIZE 65536

/* Declares aligned memory for an object: static EW_MEMORY(memory, EW_RECEIVER_MAX_SIZE); */
#define EW_MEMORY(name, bytes) uint64_t name[((bytes) + 7) / 8]

typedef struct ew_sender ew_sender;
typedef struct ew_receiver ew_receiver;

/* What ew_profile_at() tells about a profile. */
typedef struct ew_profile_info {
  uint32_t size;             /* set this to sizeof(ew_profile_info) */
  uint32_t profile;          /* its EW_PROFILE_ bit */
  const char *name;          /* such as "tap"; valid for ever */
  const char *use;           /* a few words on where to use it; valid for ever */
  uint32_t low_hz;           /* the band that it occupies */
  uint32_t high_hz;
  uint32_t min_rate;         /* the lowest sample rate that covers the band */
  uint32_t bytes_per_second; /* for a 128-byte payload, preamble included */
} ew_profile_info;

/* What ew_receiver_poll() returns. Skip kinds that you do not know: later versions may add some. */
#define EW_EVENT_NONE 0
#define EW_EVENT_MESSAGE 1  /* a message arrived whole */
#define EW_EVENT_DAMAGED 2  /* a frame could not be repaired, or a long message failed its check */
#define EW_EVENT_PROGRESS 3 /* a part of a long message arrived, and more are needed */
#define EW_EVENT_TOO_LONG 4 /* a long message does not fit the buffer; once for each sending */

/* What was heard, and how well. For a long message, `start` and `end` span the whole sending, and
 * the level and SNR are its latest frame's. It is delivered as soon as enough parts are in, so
 * wait until `end` before you answer: spare frames may still be playing. */
typedef struct ew_reception {
  uint32_t size;          /* set this to sizeof(ew_reception) */
  uint32_t profile;       /* its EW_PROFILE_ bit */
  uint64_t start;         /* its first sample, counted from the first that the receiver was given */
  uint64_t end;           /* the sample after its last */
  const uint8_t *payload; /* a message's bytes, or null; valid until the receiver's next call */
  uint32_t length;        /* bytes in the message; 0 if that is not known */
  int32_t level_db;       /* the signal's power in its band; a full-scale sine is 0 */
  int32_t snr_db;         /* over noise, echo and the sender's own distortion (9 to 24 dB down) */
  uint32_t id;            /* with `length`, tells one long message from another */
  uint32_t parts;         /* the different parts of a long message that have been collected */
  uint32_t parts_needed;  /* how many it takes; 0 unless this is about a long message */
} ew_reception;

/* What the receiver makes of its input right now. */
typedef struct ew_input_status {
  uint32_t size;      /* set this to sizeof(ew_input_status) */
  int32_t trouble;    /* why nothing came since the last message: EW_ERROR_SILENCE,
                         EW_ERROR_CLIPPING, EW_ERROR_DAMAGED, EW_ERROR_NO_FRAME, or for a long
                         message EW_ERROR_INCOMPLETE or EW_ERROR_CAPACITY */
  int32_t level_db;   /* power over the last tenth of a second; a full-scale sine is 0 */
  uint32_t clipping;  /* 1 if that tenth of a second clipped, else 0 */
  uint32_t receiving; /* the EW_PROFILE_ bits of the frames that are now arriving */
} ew_input_status;

/* Telephone keys (DTMF) and digit tones. A dialer plays either, and each has its own receiver. */
#define EW_ERROR_NOT_A_KEY (-20)   /* a character is not a telephone key */
#define EW_ERROR_NOT_A_DIGIT (-21) /* a character is not a digit or a comma */
#define EW_ERROR_CUT_SHORT (-22)   /* digit tones lack their start or their end, or break off */
#define EW_ERROR_GARBLED (-23)     /* a digit tone is unclear, or is not the one whose turn it is */
#define EW_ERROR_CHECKSUM (-24)    /* the last field is not the CRC of the digits */

#define EW_MAX_DIALED 255        /* keys, or digits and commas, in one text */
#define EW_DTMF_DEFAULT_MS 100   /* a usual length for a key's tone, and for its pause */
#define EW_DIGITS_MIN_RATE 20000 /* samples a second */
#define EW_DIGITS_NO_CRC 0x1u    /* a flag: the last field is not a CRC */

/* Bytes that are enough at any rate, in this version and later ones. */
#define EW_DIALER_MAX_SIZE 2048
#define EW_DTMF_RECEIVER_MAX_SIZE 3072
#define EW_DIGITS_RECEIVER_MAX_SIZE 12288

typedef struct ew_dialer ew_dialer;
typedef struct ew_dtmf_receiver ew_dtmf_receiver;
typedef struct ew_digits_receiver ew_digits_receiver;

/* What ew_dtmf_receiver_poll() returns, besides EW_EVENT_NONE. */
#define EW_DTMF_PRESSED 1  /* a key went down, about 40 ms ago */
#define EW_DTMF_RELEASED 2 /* that key came up */

/* One press of a telephone key. */
typedef struct ew_dtmf_key {
  uint32_t size;  /* set this to sizeof(ew_dtmf_key) */
  uint32_t key;   /* '0' to '9', '*', '#' or 'A' to 'D' */
  uint64_t start; /* its first sample, counted from the first that the receiver was given */
  uint64_t end;   /* the sample after its last; until it is released, after the last so far */
} ew_dtmf_key;

/* One message of digit tones. */
typedef struct ew_digits_message {
  uint32_t size;    /* set this to sizeof(ew_digits_message) */
  int32_t trouble;  /* EW_OK, or why it is damaged: EW_ERROR_CUT_SHORT, EW_ERROR_GARBLED,
                       EW_ERROR_CHECKSUM or EW_ERROR_TOO_LONG */
  uint64_t start;   /* its first sample, counted from the first that the receiver was given */
  uint64_t end;     /* the sample after its last, or where the damage was noticed */
  const char *text; /* digits and commas, without the CRC or a closing zero; null if damaged.
                       Valid until the receiver's next call. */
  size_t length;    /* characters in the text */
} ew_digits_message;

/* ---- A whole message in one call ------------------------------------------------------------- */

/* Turns a payload of 1 to EW_MAX_PAYLOAD bytes into sound, at EW_DEFAULT_VOLUME and
 * EW_DEFAULT_REDUNDANCY.
 *
 * `memory` is only used during the call; EW_SENDER_MAX_SIZE bytes are enough. `*count` is set to
 * the number of samples in the sound, also when they do not fit: pass a `capacity` of 0 to ask.
 *
 * Errors: EW_ERROR_CAPACITY, and those of ew_sender_init() and ew_sender_start(). */
int32_t ew_encode(void *memory, size_t size, uint32_t profile, uint32_t rate, const void *payload,
                  size_t length, int16_t *samples, size_t capacity, size_t *count);

/* Finds the first message in a recording, on any profile that fits the rate.
 *
 * `memory` is only used during the call; EW_RECEIVER_MAX_SIZE bytes are enough. `*length` is set
 * to the number of bytes in the message, also when they do not fit. For further messages, and
 * for profile, position, level and SNR, use a receiver. A long message is put together in
 * `payload`; whatever is not delivered is set to zero again.
 *
 * Errors: EW_ERROR_SILENCE, EW_ERROR_CLIPPING, EW_ERROR_DAMAGED, EW_ERROR_INCOMPLETE or
 * EW_ERROR_NO_FRAME when there is no message, EW_ERROR_CAPACITY, and those of ew_receiver_init().
 */
int32_t ew_decode(void *memory, size_t size, uint32_t rate, const int16_t *samples, size_t count,
                  void *payload, size_t capacity, size_t *length);

/* ---- Sending, block by block ----------------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a sender needs for a set of profiles at a sample rate.
 *
 * Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND. */
int32_t ew_sender_size(uint32_t profiles, uint32_t rate, size_t *size);

/* Sets up a sender in `memory`, able to send on any of `profiles`, and sets `*sender` to it.
 * Calling it again on the same memory drops whatever was being sent.
 *
 * Errors: EW_ERROR_MEMORY, and those of ew_sender_size(). */
int32_t ew_sender_init(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                       ew_sender **sender);

/* Sets the peak level of later messages, from 1 to 100 percent of full scale. It starts at
 * EW_DEFAULT_VOLUME.
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_sender_set_volume(ew_sender *sender, uint32_t percent);

/* Sets how many of a later long message's frames may be lost, whichever they are: from 0 to
 * EW_MAX_REDUNDANCY percent. Spare frames are sent to make up for them. It starts at
 * EW_DEFAULT_REDUNDANCY.
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_sender_set_redundancy(ew_sender *sender, uint32_t percent);

/* Begins a message of 1 to EW_MAX_PAYLOAD bytes on one profile.
 *
 * Up to EW_MAX_SHORT_PAYLOAD bytes are copied, and sent as one frame. More make a long message,
 * whose payload is borrowed: keep it unchanged until it has been pulled to its end.
 *
 * Errors: EW_ERROR_BUSY until the last message has been pulled to its end, EW_ERROR_PROFILE,
 * EW_ERROR_BAND, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG. */
int32_t ew_sender_start(ew_sender *sender, uint32_t profile, const void *payload, size_t length);

/* Fills all `capacity` samples: first with the message's next ones, then with silence. `*count`
 * is set to how many belong to the message, so it is 0 once the message is over. The sound is
 * the same whatever the sizes of the blocks. May run in an interrupt. */
int32_t ew_sender_pull(ew_sender *sender, int16_t *samples, size_t capacity, size_t *count);

/* Sets `*count` to the number of the message's samples that are still to be pulled. */
int32_t ew_sender_remaining(ew_sender *sender, size_t *count);

/* ---- Receiving, block by block --------------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a receiver needs for a set of profiles at a sample
 * rate. Fewer profiles take less memory and less time.
 *
 * Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND. */
int32_t ew_receiver_size(uint32_t profiles, uint32_t rate, size_t *size);

/* Sets up a receiver in `memory`, listening for all of `profiles`, and sets `*receiver` to it.
 *
 * Errors: EW_ERROR_MEMORY, and those of ew_receiver_size(). */
int32_t ew_receiver_init(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                         ew_receiver **receiver);

/* Lends the receiver a buffer in which to put long messages together. It need be no larger than
 * the longest that you expect, and needs no alignment. Short messages never use it.
 *
 * Leave the buffer alone until you lend another or stop using the receiver. Each call drops the
 * parts heard so far, and a `capacity` of 0 takes the buffer back. Without one, every long
 * message gives EW_EVENT_TOO_LONG. */
int32_t ew_receiver_set_buffer(ew_receiver *receiver, void *buffer, size_t capacity);

/* Gives the receiver a block of any size, and sets `*used` to how many samples it took.
 *
 * It stops early as soon as a frame has ended, so that no event is ever lost: poll until
 * EW_EVENT_NONE, then push the rest. The events are the same whatever the sizes of the blocks.
 * May run in an interrupt. */
int32_t ew_receiver_push(ew_receiver *receiver, const int16_t *samples, size_t count, size_t *used);

/* Says that the recording is over. Polling then gives the events for frames at its very end,
 * which would otherwise wait for a few more samples. After EW_EVENT_NONE the receiver takes
 * samples again, and positions go on counting. */
int32_t ew_receiver_finish(ew_receiver *receiver);

/* Takes the next event. Returns its EW_EVENT_ kind, or an error. Unless that is EW_EVENT_NONE or
 * an error, it fills in `*reception`.
 *
 * Keep it out of interrupts. The call that completes a long message also repairs and checks it,
 * which takes time in proportion to its length times the number of parts that were lost. */
int32_t ew_receiver_poll(ew_receiver *receiver, ew_reception *reception);

/* Fills in `*status`: for a level meter, and to tell a person why nothing arrives. */
int32_t ew_receiver_status(ew_receiver *receiver, ew_input_status *status);

/* ---- Playing telephone keys and digit tones -------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a dialer needs at a sample rate.
 *
 * Errors: EW_ERROR_RATE. */
int32_t ew_dialer_size(uint32_t rate, size_t *size);

/* Sets up a dialer in `memory` and sets `*dialer` to it. Calling it again on the same memory
 * drops whatever was being played.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_RATE. */
int32_t ew_dialer_init(void *memory, size_t size, uint32_t rate, ew_dialer **dialer);

/* As ew_sender_set_volume(). */
int32_t ew_dialer_set_volume(ew_dialer *dialer, uint32_t percent);

/* Begins 1 to EW_MAX_DIALED telephone keys: 0 to 9, *, #, and A to D in either case. White space,
 * dashes and round or square brackets are skipped. Each key is a tone and then a pause, both
 * from 40 to 10000 ms; EW_DTMF_DEFAULT_MS suits both. The keys are copied.
 *
 * Errors: EW_ERROR_BUSY, EW_ERROR_ARGUMENT, EW_ERROR_NOT_A_KEY, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
 */
int32_t ew_dialer_start_dtmf(ew_dialer *dialer, const char *keys, size_t length, uint32_t tone_ms,
                             uint32_t pause_ms);

/* Begins a message of digit tones: 1 to EW_MAX_DIALED digits and commas. White space, dashes and
 * round or square brackets are skipped. `flags` is 0 or EW_DIGITS_NO_CRC. The text is copied.
 *
 * Errors: EW_ERROR_BUSY, EW_ERROR_ARGUMENT, EW_ERROR_BAND below EW_DIGITS_MIN_RATE,
 * EW_ERROR_NOT_A_DIGIT, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG. */
int32_t ew_dialer_start_digits(ew_dialer *dialer, const char *text, size_t length, uint32_t flags);

/* As ew_sender_pull(). May run in an interrupt. */
int32_t ew_dialer_pull(ew_dialer *dialer, int16_t *samples, size_t capacity, size_t *count);

/* Sets `*count` to the number of samples that are still to be pulled. */
int32_t ew_dialer_remaining(ew_dialer *dialer, size_t *count);

/* ---- Receiving telephone keys ---------------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a DTMF receiver needs at a sample rate.
 *
 * Errors: EW_ERROR_RATE. */
int32_t ew_dtmf_receiver_size(uint32_t rate, size_t *size);

/* Sets up a DTMF receiver in `memory` and sets `*receiver` to it.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_RATE. */
int32_t ew_dtmf_receiver_init(void *memory, size_t size, uint32_t rate,
                              ew_dtmf_receiver **receiver);

/* As ew_receiver_push(). May run in an interrupt. */
int32_t ew_dtmf_receiver_push(ew_dtmf_receiver *receiver, const int16_t *samples, size_t count,
                              size_t *used);

/* As ew_receiver_finish(). A key that is still down is released. */
int32_t ew_dtmf_receiver_finish(ew_dtmf_receiver *receiver);

/* Takes the next event. Returns EW_EVENT_NONE, an error, or else EW_DTMF_PRESSED or
 * EW_DTMF_RELEASED and fills in `*key`. Each press is released before the next. */
int32_t ew_dtmf_receiver_poll(ew_dtmf_receiver *receiver, ew_dtmf_key *key);

/* ---- Receiving digit tones ------------------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a receiver of digit tones needs at a sample rate.
 * `flags` is 0 or EW_DIGITS_NO_CRC.
 *
 * Errors: EW_ERROR_ARGUMENT, EW_ERROR_RATE, EW_ERROR_BAND below EW_DIGITS_MIN_RATE. */
int32_t ew_digits_receiver_size(uint32_t flags, uint32_t rate, size_t *size);

/* Sets up a receiver of digit tones in `memory` and sets `*receiver` to it.
 *
 * Errors: EW_ERROR_MEMORY, and those of ew_digits_receiver_size(). */
int32_t ew_digits_receiver_init(void *memory, size_t size, uint32_t flags, uint32_t rate,
                                ew_digits_receiver **receiver);

/* As ew_receiver_push(). May run in an interrupt. */
int32_t ew_digits_receiver_push(ew_digits_receiver *receiver, const int16_t *samples, size_t count,
                                size_t *used);

/* As ew_receiver_finish(). A message that has not ended is reported as damaged. */
int32_t ew_digits_receiver_finish(ew_digits_receiver *receiver);

/* Takes the next event. Returns EW_EVENT_NONE, an error, or else EW_EVENT_MESSAGE or
 * EW_EVENT_DAMAGED and fills in `*message`. */
int32_t ew_digits_receiver_poll(ew_digits_receiver *receiver, ew_digits_message *message);

/* ---- Profiles, errors and version ------------------------------------------------------------ */

/* The version of the library that is linked, in the form of EW_VERSION. */
uint32_t ew_version(void);

/* A result in English words, as a string that is valid for ever. Never null. */
const char *ew_strerror(int32_t result);

/* Describes the profile at `index`. Count up from 0 to list them all.
 *
 * Errors: EW_ERROR_PROFILE once `index` is past the last profile. */
int32_t ew_profile_at(uint32_t index, ew_profile_info *info);

#ifdef __cplusplus
}
#endif

#endif /* EWALLET_H */
