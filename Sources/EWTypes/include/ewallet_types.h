/* The constants and structs of the C interface. Swift imports this file, and the header generator
 * copies what stands between the two markers into ewallet.h. */
#ifndef EWALLET_TYPES_H
#define EWALLET_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* BEGIN PUBLIC */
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
/* END PUBLIC */

#endif
