/* eWallet: card payment, and any other data, over ordinary speakers and microphones. MIT licence.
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
 * Constants and types come first. The functions follow, under headings, in this order:
 *
 *   Messages             ew_encode(), ew_decode(), ew_sender, ew_receiver, the bulk profiles
 *   Keys and digits      ew_dialer, ew_dtmf_receiver, ew_digits_receiver
 *   Payment              ew_link, ew_till, ew_payer, ew_clerk and tokens; the lower-level
 *                        ew_terminal and ew_wallet; money, cards and certificates
 *   Your own exchange    ew_service, ew_client
 *   The rest             ew_vault, contacts and notes, ew_beacon, ew_self_test(), ew_strerror()
 *
 * These conventions hold for every function, and are not repeated below.
 *
 * Sound       Samples are signed 16-bit and mono. A rate is in samples a second, and the two ends
 *             need not use the same. Counts and capacities of sound are in samples, not bytes.
 *
 * Objects     Ask ew_x_size() how many bytes an object needs, or take EW_X_MAX_SIZE, and give
 *             that memory to ew_x_init(). It must be aligned to 8 bytes, as it is from EW_MEMORY()
 *             and malloc(), and need not be cleared. While the object is in use, do not move, copy
 *             or change it. There is nothing to free: just stop using it, after ew_x_wipe() if it
 *             has one.
 *
 * Results     A negative int32_t is an EW_ERROR_ code. Besides those that a function lists, it
 *             may return EW_ERROR_NULL or EW_ERROR_ALIGNMENT for any pointer, EW_ERROR_OBJECT
 *             for any object, EW_ERROR_STRUCT_SIZE for any struct, and EW_ERROR_ARGUMENT for a
 *             count that is too large to be an array's.
 *
 * Buffers     Each comes with its length or capacity, and may be null if that is 0. A message is
 *             never truncated to fit. The library does not use a buffer after the call returns,
 *             unless the function says so.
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
 * Terms       The acquirer is the merchant's bank. The history is your store of payments. To seal
 *             is to encrypt and authenticate. A hail is a wallet's call for the offers nearby.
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
#define EW_VERSION_MINOR 2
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
#define EW_ERROR_TOO_LONG (-13)   /* the payload is longer than the function or object takes */
#define EW_ERROR_SILENCE (-14)    /* no message: the input is silent */
#define EW_ERROR_CLIPPING (-15)   /* no message: the input is too loud, and clips */
#define EW_ERROR_DAMAGED (-16)    /* no message: a frame was heard, but could not be repaired */
#define EW_ERROR_NO_FRAME (-17)   /* no message: there is sound, but no frame in it */
#define EW_ERROR_INCOMPLETE (-18) /* no message: parts of a long message are missing */
#define EW_ERROR_SELF_TEST (-30)  /* the cryptography gave a wrong answer: do not use it */

/* Profiles. Each is one bit, so a set of them is written EW_PROFILE_TAP | EW_PROFILE_TONES. */
#define EW_PROFILE_TAP 0x001u        /* a phone held near a till; the usual choice */
#define EW_PROFILE_TONES 0x002u      /* slow, and gets through nearly anywhere */
#define EW_PROFILE_DESK 0x004u       /* fast: devices lying side by side */
#define EW_PROFILE_COUNTER 0x008u    /* as tap, but faster; needs a speaker that reaches 15 kHz */
#define EW_PROFILE_ROOM 0x010u       /* a metre or so apart */
#define EW_PROFILE_HALL 0x020u       /* across an echoing room */
#define EW_PROFILE_NOISY 0x040u      /* close by, in a din */
#define EW_PROFILE_SILENT 0x080u     /* inaudible, near a till */
#define EW_PROFILE_SILENT_FAR 0x100u /* inaudible, across a room */
#define EW_PROFILE_LANDLINE 0x200u   /* a telephone line, or any 8 kHz path */
/* The set of all ten profiles above that fit the sample rate. Later ones are not added to it. */
#define EW_EVERY_PROFILE 0u

/* Profiles for long messages between devices that lie still. Only the ew_bulk_ functions take
 * them, so a program that does not call those functions does not link their code. */
#define EW_PROFILE_BULK 0x400u       /* twice as fast as desk, and on more devices */
#define EW_PROFILE_BULK_DENSE 0x800u /* twice as fast again; needs a good speaker and little echo */

/* Options for a receiver or a link, to add to its set: EW_LINK_AUDIBLE | EW_LISTEN_ANY_CLOCK.
 * They need more than the MAX_SIZE constants, so add EW_LISTEN_EXTRA_SIZE or ask ew_x_size(). */
#define EW_LISTEN_ANY_CLOCK 0x10000u   /* also hear audible senders whose clocks are 1% off */
#define EW_LISTEN_ADD_REPEATS 0x20000u /* combine the repeats of a damaged frame */
#define EW_LISTEN_EXTRA_SIZE 20480     /* bytes that are enough for both */

#define EW_MIN_RATE 8000     /* samples a second */
#define EW_MAX_RATE 96000    /* samples a second */
#define EW_MAX_PAYLOAD 65535 /* bytes in one message */
#define EW_DEFAULT_VOLUME 70 /* percent of full scale, at the peaks */

/* A message of more bytes than this is a long message, and is sent as parts, one to a frame. */
#define EW_MAX_SHORT_PAYLOAD 255
/* The percentage of a long message's frames that may be lost. */
#define EW_DEFAULT_REDUNDANCY 10
#define EW_MAX_REDUNDANCY 50

/* Bytes that are enough for any profiles and any rate, in this version and later ones. The
 * ew_bulk_ functions need more: ask ew_bulk_sender_size() and ew_bulk_receiver_size(). */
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
#define EW_EVENT_TOO_LONG 4 /* a long message does not fit the buffer; once per transmission */

/* What was heard, and how well. For a long message, `start` and `end` span the whole transmission,
 * and the level and SNR are those of its latest frame. A long message is delivered as soon as
 * enough parts are in, so wait until `end` before you answer: spare frames may still be playing. */
typedef struct ew_reception {
  uint32_t size;          /* set this to sizeof(ew_reception) */
  uint32_t profile;       /* its EW_PROFILE_ bit */
  uint64_t start;         /* its first sample, counted from the first that the receiver was given */
  uint64_t end;           /* the sample after its last */
  const uint8_t *payload; /* a message's bytes, or null; valid until the receiver's next call */
  uint32_t length;        /* bytes in the message; 0 if that is not known */
  int32_t level_db;       /* the signal's power in its band; a full-scale sine is 0 */
  int32_t snr_db;         /* signal over noise, echo and the sender's own distortion. That
                             distortion is 9 to 24 dB below the signal. */
  uint32_t id;            /* with `length`, tells one long message from another */
  uint32_t parts;         /* how many distinct parts of a long message have been collected */
  uint32_t parts_needed;  /* how many it takes; 0 unless this is about a long message */
  int64_t rate_error_ppm; /* how much faster than nominal it came: the two clocks' difference,
                             plus a Doppler shift of 2915 for each m/s of approach */
} ew_reception;

/* The state of the receiver's input right now. */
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
#define EW_ERROR_GARBLED (-23)     /* a digit tone is unclear, or is out of sequence */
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

/* Errors of the exchange and of payment. */
#define EW_ERROR_ORDER (-31)        /* the call is not allowed in the object's current state */
#define EW_ERROR_COUNTER (-32)      /* the counter is not higher than the last one used */
#define EW_ERROR_KEY (-33)          /* a key is zero, or is not the certificate's */
#define EW_ERROR_VERSION (-34)      /* the data is in an unknown version of its format */
#define EW_ERROR_CERTIFICATE (-35)  /* the certificate is damaged or was altered */
#define EW_ERROR_UNTRUSTED (-36)    /* the certificate issuer is not a trusted one */
#define EW_ERROR_CERTIFICATE_EXPIRED (-37) /* the certificate has expired */
#define EW_ERROR_APPLICATION (-38)  /* the certificate is for another application */
#define EW_ERROR_OFFER (-39)        /* the offer is not well formed */
#define EW_ERROR_OFFER_GONE (-40)   /* that offer is no longer the current one */
#define EW_ERROR_RECORD (-41)       /* the record is damaged */
#define EW_ERROR_TEXT (-42)         /* a text is missing, or has a character that is not allowed */
#define EW_ERROR_TEXT_TOO_LONG (-43) /* a text has too many bytes */
#define EW_ERROR_DATE (-44)         /* there is no such date */
#define EW_ERROR_CURRENCY (-45)     /* no such currency, or not with that exponent */
#define EW_ERROR_AMOUNT (-46)       /* not an amount of 1 to 12 digits of the minor unit */
#define EW_ERROR_AMBIGUOUS (-47)    /* the separator could mark either decimals or thousands */
#define EW_ERROR_TOO_PRECISE (-48)  /* the amount has more decimals than its currency */
#define EW_ERROR_CARD_NUMBER (-49)  /* the card number has a mistake in it */
#define EW_ERROR_CARD_LENGTH (-50)  /* the card number has the wrong length for its brand */
#define EW_ERROR_SECURITY_CODE (-51) /* the security code has the wrong length for its brand */
#define EW_ERROR_CARD_EXPIRED (-52) /* the card has expired */
#define EW_ERROR_ALREADY_PAID (-53) /* this sale has just been approved */
#define EW_ERROR_CLOCK (-56)        /* the clock is not set: today is given as before 2000 */
#define EW_ERROR_OFFER_TOO_LONG (-57) /* the sale id and name are too long for this kind of sale */
#define EW_ERROR_LIMIT (-58)        /* the tip or the amount is outside what the sale allows */
#define EW_ERROR_OTHER_CURRENCY (-59) /* the amount has the symbol of another currency */

/* Applications. A certificate is valid for one. Number your own from EW_APPLICATION_PRIVATE up. */
#define EW_APPLICATION_PAYMENT 1u
#define EW_APPLICATION_PRIVATE 0x10000u

/* The profiles that a link can use. An exchange retries on slower profiles of the same set. */
#define EW_LINK_AUDIBLE (EW_PROFILE_COUNTER | EW_PROFILE_TAP | EW_PROFILE_NOISY | EW_PROFILE_TONES)
#define EW_LINK_SILENT (EW_PROFILE_SILENT | EW_PROFILE_SILENT_FAR)

#define EW_MAX_EXCHANGE_BYTES 65309 /* of payload in one offer, request or answer */
#define EW_MAX_ISSUERS 32           /* that a wallet or a client trusts */
#define EW_MAX_LIFETIME 3600        /* seconds for which an offer may be valid */
#define EW_APPROVAL_GUARD_MS 1000   /* refuse approval this long after the offer shown changes */

/* Bytes that are enough, in this version and later ones. */
#define EW_LINK_MAX_SIZE 47500 /* with `max_bytes` of 0 */
#define EW_TERMINAL_MAX_SIZE 4096
#define EW_WALLET_MAX_SIZE 6144
#define EW_CERTIFICATE_MAX_SIZE 256
#define EW_RECORD_MAX_SIZE 600
#define EW_MONEY_TEXT_MAX_SIZE 20

typedef struct ew_link ew_link;
typedef struct ew_terminal ew_terminal;
typedef struct ew_wallet ew_wallet;
typedef struct ew_service ew_service;
typedef struct ew_client ew_client;

/* In the exchange and in payment, a day is the number YYYYMMDD. A text is a C string in UTF-8, with
 * no control or bidirectional formatting characters. An id or a code is a text in ASCII. */

/* A public key, or a secret. Any 32 bytes from a good random source are a secret key. */
typedef struct ew_key {
  uint8_t bytes[32];
} ew_key;

/* Makes each offer or reply unique. Provide both fields: each is a safeguard if the other fails. */
typedef struct ew_fresh {
  uint64_t counter;    /* above 0 and any that this device has used; store it before the call */
  uint8_t entropy[32]; /* new random bytes */
} ew_fresh;

/* What a certificate says. */
typedef struct ew_identity {
  uint32_t size;        /* set this to sizeof(ew_identity) */
  uint32_t application; /* such as EW_APPLICATION_PAYMENT */
  uint32_t last_day;    /* the last day on which it is valid */
  ew_key key;           /* from ew_service_public_key() */
  char merchant_id[16]; /* an id of 1 to 15 characters */
  char terminal_id[12]; /* an id of 1 to 8 characters */
  char name[52];        /* 1 to 48 bytes, which the payer is shown */
} ew_identity;

/* The certificate and keys of a till, a terminal or a service. The library copies them all. */
typedef struct ew_credentials {
  uint32_t size; /* set this to sizeof(ew_credentials) */
  uint32_t certificate_length;
  const void *certificate;     /* as it was issued, or as ew_line_parse() gives it */
  const ew_key *secret_key;    /* or null if it is in a secure element: see EW_EVENT_KEY_NEEDED */
  const ew_key *device_secret; /* random, made once and stored; or null to use `secret_key` */
} ew_credentials;

/* An exact amount. ew_money_parse() fills it in. */
typedef struct ew_money {
  uint64_t units;    /* of the minor unit, such as cents: 1 to 999,999,999,999 */
  uint32_t currency; /* the ISO 4217 number, such as 978 for EUR */
  uint32_t exponent; /* the minor unit's decimal places, such as 2 */
} ew_money;

/* How an offer is made. */
typedef struct ew_terms {
  uint32_t size;     /* set this to sizeof(ew_terms) */
  uint32_t today;    /* for the certificate's and the card's expiry */
  uint32_t lifetime; /* seconds for which it is repeated, up to EW_MAX_LIFETIME; 0 means 90 */
  uint32_t silent;   /* 1 to keep the whole exchange above 17 kHz, else 0 */
  uint32_t on_hail;  /* 1 to offer only when hailed, else 0; 0.1 wallets never hail */
} ew_terms;

typedef struct ew_card {
  uint32_t size;         /* set this to sizeof(ew_card) */
  uint32_t is_token;     /* 1 if the number is a network token, else 0 */
  uint32_t expiry_year;  /* 2029, or 29 */
  uint32_t expiry_month; /* 1 to 12 */
  char number[32];       /* 12 to 19 digits; spaces and dashes are skipped */
  char security_code[8]; /* 3 or 4 digits, or empty */
  char holder[48];       /* up to 46 bytes, or empty */
} ew_card;

/* What may be shown and stored of a card. */
typedef struct ew_card_label {
  uint32_t size;   /* set this to sizeof(ew_card_label) */
  char brand[20];  /* such as "Visa", or "Card" for a scheme that is not known */
  char masked[20]; /* such as "411111******1111" */
} ew_card_label;

#define EW_OUTCOME_APPROVED 1u
#define EW_OUTCOME_DECLINED 2u
#define EW_OUTCOME_UNKNOWN 3u     /* money may have moved: settle it with the acquirer */
#define EW_OUTCOME_NOT_CHARGED 4u /* in a wallet: the terminal never took this card */
#define EW_OUTCOME_PENDING 5u     /* in a step: no outcome yet. If left so, it counts as unknown */
#define EW_OUTCOME_PARTIAL 6u     /* in a step: approved for less, and the rest is a new sale */

/* How a payment ended. */
typedef struct ew_outcome {
  uint32_t size;              /* set this to sizeof(ew_outcome) */
  uint32_t kind;              /* an EW_OUTCOME_ code */
  char response_code[4];      /* two characters; if left empty, "00", "05" or "68" by kind */
  char authorization_code[8]; /* 1 to 6 characters; only an approval needs one */
  char text[88];              /* the receipt or the reason, up to 84 bytes */
} ew_outcome;

/* What polling a terminal, wallet, service or client returns, besides EW_EVENT_NONE. Each poll
 * function says which it gives, and what to do. Skip kinds that you do not know. */
#define EW_EVENT_OFFER 16
#define EW_EVENT_REFUSED 17
#define EW_EVENT_EXPIRED 18
#define EW_EVENT_KEY_NEEDED 19
#define EW_EVENT_AUTHORIZE 20
#define EW_EVENT_PENDING 21
#define EW_EVENT_OUTCOME 22
#define EW_EVENT_FINISHED 23
#define EW_EVENT_REQUEST 24
#define EW_EVENT_ANSWER 25
#define EW_EVENT_NOT_USED 26
#define EW_EVENT_NO_ANSWER 27

/* An event's details. The pointers lead into the object's memory, which the next poll wipes. A
 * field that does not apply is null or 0. */
typedef struct ew_event {
  uint32_t size;  /* set this to sizeof(ew_event) */
  int32_t reason; /* why an offer was refused: an EW_ERROR_ code */
  /* The offer that the event is about. */
  uint64_t offer_id;           /* the same on both sides */
  uint64_t counter;            /* with the terminal id, the reference for an unknown payment */
  uint32_t check_code;         /* 0 to 9999: show it, to tell two tills apart */
  uint32_t unresolved;         /* 1 if another payment to this merchant is unknown: warn */
  const ew_identity *identity; /* who made the offer */
  const ew_money *amount;
  const char *sale_id;
  /* What has happened. */
  const ew_card *card;
  const ew_card_label *label;
  const ew_outcome *outcome;
  const ew_key *peer_key;
  const uint8_t *bytes; /* the payload of your application's offer, request or answer */
  size_t length;
  /* How a wallet or a client heard the offer, as in ew_reception. */
  int64_t rate_error_ppm;
  int32_t level_db;
  int32_t snr_db;
  /* With a token's `card`: ISO 8583's field 55, which must go to the acquirer with it. */
  const uint8_t *emv;
  size_t emv_length;
} ew_event;

/* A till, a payer and a clerk enforce the rules of a sale. Polling one returns a step, which tells
 * your program what to do next. Their poll functions describe each step. */
#define EW_STEP_NONE 0
#define EW_STEP_RECALL 32
#define EW_STEP_STORE 33
#define EW_STEP_CONFIRM 34
#define EW_STEP_AUTHORIZE 35
#define EW_STEP_AGREE 36
#define EW_STEP_OFFER 37
#define EW_STEP_LISTENING 38
#define EW_STEP_SENDING 39
#define EW_STEP_WAITING 40
#define EW_STEP_RESUMED 41
#define EW_STEP_ENDED 42
#define EW_STEP_QUIET 43
#define EW_STEP_FINISHED 44
#define EW_STEP_FOLLOW_UP 45
#define EW_STEP_PAUSING 46

/* The kinds of sale. A wallet of version 0.1, and an ew_wallet, refuse all but the first. */
#define EW_SALE_PLAIN 0u
#define EW_SALE_TIP 1u  /* the payer may add a tip, up to a limit */
#define EW_SALE_OPEN 2u /* the payer enters an amount, up to the sale's */
#define EW_SALE_HOLD 3u /* the amount is set aside, and a clerk completes it for that or less */

/* What an acquirer is asked to do. All but the first are follow-ups, which a clerk carries out. */
#define EW_ACTION_ATTEMPT 0u /* charge a card, or set an amount aside on it */
#define EW_ACTION_COMPLETION 1u
#define EW_ACTION_REFUND 2u
#define EW_ACTION_REVERSAL 3u /* undo an attempt that is unknown, or release a hold */

/* What your acquirer supports besides plain sales by card. Each is one bit, and off unless set. */
#define EW_TAKES_TOKENS 0x1u     /* it passes the step's `emv` on to the card's bank */
#define EW_TAKES_PARTIAL 0x2u    /* it may approve less, and the shop can ask for the rest */
#define EW_TAKES_FOLLOW_UPS 0x4u /* it takes follow-ups, and you run a clerk; holds need this */

/* Why a payment ended as it did, when the library decided and not the acquirer. Translate by the
 * code, and show the step's `text` for a code that you do not know. */
/* From a till that has received a card. */
#define EW_REASON_TRIAL 1u              /* approved, but no money moved */
#define EW_REASON_CARD_EXPIRED 2u       /* declined */
#define EW_REASON_CARD_INVALID 3u       /* declined */
#define EW_REASON_CASHIER_DECLINED 4u   /* declined */
#define EW_REASON_CASHIER_LATE 5u       /* declined: no confirmation came in time */
#define EW_REASON_TILL_UNRECORDED 6u    /* declined: the history could not be written or read */
#define EW_REASON_TILL_SLOW 7u          /* declined: too little time was left to ask the acquirer */
#define EW_REASON_NOT_SENT 8u           /* declined: the request could not be sent */
#define EW_REASON_REPEATED 9u           /* declined: another till has taken a card for this sale */
#define EW_REASON_ACQUIRER_LATE 10u     /* unknown */
#define EW_REASON_UNCLEAR 11u           /* unknown: the answer had no status; details may follow */
#define EW_REASON_TILL_STOPPED 12u      /* unknown: stopped while waiting for the acquirer */
#define EW_REASON_OTHER_AMOUNT 13u      /* unknown: approved for another amount; see the text */
/* From a payer that has sealed a card. */
#define EW_REASON_STOPPED_UNSENT 14u    /* not charged */
#define EW_REASON_OFFER_ENDED 15u       /* not charged: the offer ran out first */
#define EW_REASON_NOT_TAKEN 16u         /* not charged: the till says it did not use the card */
#define EW_REASON_WALLET_UNRECORDED 17u /* not charged: the payment could not be stored */
#define EW_REASON_STOPPED_SENDING 18u   /* unknown */
#define EW_REASON_UNHEARD 19u           /* unknown: no answer came from the till */
#define EW_REASON_UNREADABLE 20u        /* unknown: the till's answer is of a later version */
#define EW_REASON_WALLET_STOPPED 21u    /* unknown: it was left pending */
/* Before there is a card. The status is EW_OUTCOME_NOT_CHARGED, and nothing is stored. */
#define EW_REASON_CANCELLED 22u
#define EW_REASON_NOBODY_PAID 23u       /* the offer's lifetime ran out */
#define EW_REASON_ALREADY_PAID 24u      /* `past_id` paid for this sale */
#define EW_REASON_UNRESOLVED 25u        /* `past_id` may have paid: settle it first */
#define EW_REASON_HISTORY_UNREAD 26u    /* EW_STEP_RECALL failed */
#define EW_REASON_NO_TILL 27u           /* ew_link_status() may say why */
#define EW_REASON_OFFER_REFUSED 28u     /* the offer cannot be trusted: see the step's `error` */
#define EW_REASON_PAYER_DECLINED 29u
#define EW_REASON_OUT_OF_BOUNDS 30u     /* the `amount` is not within the payer's `limit` */
/* More from a till that has received a card. */
#define EW_REASON_TOKENS_OFF 31u        /* declined: the sale is without EW_TAKES_TOKENS */
#define EW_REASON_TOKEN_DATE 32u        /* declined: the two clocks are over a day apart */
#define EW_REASON_OUTCOME_UNRECORDED 33u /* unknown, until a clerk has settled it */
/* From a clerk. All but the first two refuse a follow-up, and nothing is stored or sent. */
#define EW_REASON_REVERSING 34u         /* unknown: the reversal is not yet acknowledged */
#define EW_REASON_REVERSED 35u          /* not charged */
#define EW_REASON_NO_SUCH_PAYMENT 36u
#define EW_REASON_NO_FOLLOW_UPS 37u     /* the payment was taken without EW_TAKES_FOLLOW_UPS */
#define EW_REASON_NOTHING_TAKEN 38u     /* the payment took no money, so none can be refunded */
#define EW_REASON_NO_OPEN_HOLD 39u      /* the payment is not a hold that can still be completed */
#define EW_REASON_TOO_MUCH 40u          /* the amount is more than is left of the payment */
#define EW_REASON_OTHER_CURRENCY 41u

#define EW_MAX_ACQUIRER_MS 30000 /* the cashier's time is 45 s less the sale's `acquirer_ms` */
#define EW_MAX_TEXT 1000         /* bytes of an acquirer's text that a till can keep */
#define EW_RECENT_PAYMENTS 16    /* how many a payer recalls, whatever their status */
#define EW_RESUME_SECONDS 120    /* the age up to which a payer resumes a pending payment */

/* Bytes that are enough, in this version and later ones. */
#define EW_TILL_MAX_SIZE 4096 /* with `text_bytes` of 0 */
#define EW_PAYER_MAX_SIZE 8192
#define EW_CLERK_MAX_SIZE 2048 /* with `text_bytes` of 0 */
#define EW_EMV_MAX_SIZE 255

typedef struct ew_till ew_till;
typedef struct ew_payer ew_payer;
typedef struct ew_clerk ew_clerk;

/* What a till is to sell. */
typedef struct ew_sale {
  uint32_t size;         /* set this to sizeof(ew_sale) */
  uint32_t asks_cashier; /* 1 if a person confirms each card, else 0 */
  uint32_t is_trial;     /* 1 to approve every card with no acquirer, else 0 */
  uint32_t acquirer_ms;  /* the acquirer's timeout, up to EW_MAX_ACQUIRER_MS; 0 means the most */
  ew_money amount;
  const char *id; /* names the order, which is paid at most once: 1 to 64 characters. If it has
                     more than 20, the wallet gets a hash of it. */
  uint32_t kind;  /* an EW_SALE_ code */
  uint32_t takes; /* EW_TAKES_ bits */
  const ew_money *tip_limit; /* for EW_SALE_TIP, and otherwise null */
} ew_sale;

/* What a clerk is to do about an earlier attempt. */
typedef struct ew_follow_up {
  uint32_t size;          /* set this to sizeof(ew_follow_up) */
  uint32_t action;        /* EW_ACTION_COMPLETION, REFUND, or REVERSAL to release a hold */
  uint64_t original_id;   /* your own id of that attempt */
  const ew_money *amount; /* or null for all that is left; always null for a reversal */
} ew_follow_up;

/* A payer's options for one payment. Zeros are the usual choice. */
typedef struct ew_wishes {
  uint32_t size;          /* set this to sizeof(ew_wishes) */
  uint32_t silent;        /* 1 to hail above 17 kHz, else 0 */
  uint32_t patience_ms;   /* how long to wait for an acceptable offer; 0 means 120 s */
  uint32_t is_unattended; /* 1 if no person approves, else 0. The payer then refuses a merchant to
                             whom an earlier payment is unknown. It needs a `limit`. */
  uint32_t is_exact;      /* 1 to pay the limit and no less, else 0 */
  const ew_money *limit;  /* offers for more, or in another currency, are skipped; or null */
} ew_wishes;

/* A stored payment, for EW_STEP_RECALL. */
typedef struct ew_past_payment {
  uint32_t size;   /* set this to sizeof(ew_past_payment) */
  uint32_t status; /* an EW_OUTCOME_ code */
  uint64_t id;     /* your own, and not 0: it comes back as a step's `past_id` */
  /* For a payer and a clerk. */
  int64_t age_seconds; /* since it was first stored */
  const char *merchant_id; /* these two only for a payer */
  const char *merchant_name;
  const void *record; /* or null */
  size_t record_length;
  const ew_money *amount;
  /* For a clerk and ew_takings(), as in the step that stored it. A till also reads `action`. */
  uint32_t action;
  uint32_t kind;
  uint32_t reason; /* ew_reason_of() its text */
  uint32_t has_follow_ups;
  uint64_t original_id;
  const char *idempotency_key;
  const ew_money *approved;
  const ew_money *tip;
} ew_past_payment;

/* What an acquirer said. Each string may be null, and may hold any bytes. */
typedef struct ew_answer {
  uint32_t size;   /* set this to sizeof(ew_answer) */
  uint32_t status; /* EW_OUTCOME_APPROVED, DECLINED or UNKNOWN; 0 if no clear answer came */
  const char *response_code;      /* up to 15 bytes are kept */
  const char *authorization_code; /* up to 63 bytes are kept */
  const char *text;               /* the receipt or the reason */
  const char *approved_amount;    /* such as "1234.50", never grouped, if it says */
  const char *acquirer_reference; /* such as ISO 8583's field 37; up to 63 bytes are kept */
} ew_answer;

/* A step's details. The pointers lead into the object's memory, and are valid until its next poll
 * or start. A field that does not apply is null or 0. */
typedef struct ew_step {
  uint32_t size;    /* set this to sizeof(ew_step) */
  uint32_t number;  /* pass it with your reply, so that a late reply is not misapplied */
  uint32_t wait_ms; /* how long a till or a clerk waits for the reply, or a clerk pauses */
  int32_t error;    /* why an offer was refused: an EW_ERROR_ code */
  uint64_t past_id; /* the earlier payment that the step is about */
  /* The sale, and the attempt to pay it. */
  const ew_money *amount; /* as offered; once there is a card, as the payer chose, with any tip */
  const char *sale_id;
  const ew_identity *identity; /* the till's */
  const char *reference;       /* the terminal id and `counter`; the same on both sides */
  const char *idempotency_key; /* 32 hexadecimal digits, new for each attempt */
  uint64_t counter;
  uint32_t check_code;       /* 0 to 9999: show it, to tell two tills apart */
  uint32_t certificate_days; /* days left in the certificate, counting today; 0 if over 15 */
  const ew_card_label *label;
  const ew_card *card;
  const ew_key *peer_key;
  const uint8_t *record;
  size_t record_length;
  /* The outcome so far. These strings are never null, are safe to show, and hold no card. */
  uint32_t status;       /* an EW_OUTCOME_ code */
  uint32_t reason;       /* an EW_REASON_ code, or 0 if the text is the acquirer's */
  uint32_t store_failed; /* 1 if the outcome could not be stored: have it written down */
  const char *response_code;
  const char *authorization_code;
  const char *text;
  const char *acquirer_reference;
  const ew_money *approved; /* with EW_OUTCOME_APPROVED or PARTIAL: the amount approved */
  /* Kinds of sale, follow-ups and tokens. */
  uint32_t kind;           /* an EW_SALE_ code */
  uint32_t action;         /* an EW_ACTION_ code */
  uint32_t has_follow_ups; /* 1 if a clerk may follow it up, else 0 */
  uint32_t allows_partial; /* 1 if the acquirer may approve less, else 0 */
  const ew_money *tip_limit;
  const ew_money *tip;  /* the part of the `amount` that the payer added */
  uint64_t original_id; /* the attempt that a follow-up is about */
  const uint8_t *emv;   /* with a token's `card`: ISO 8583's field 55 */
  size_t emv_length;
  uint64_t token_counter; /* to store in the token that is paying */
  /* After a partial approval of a plain or tipped sale, what is still owed for the goods, if any:
   * charge it as a new sale. A tip is never owed, nor the rest of an open amount or of a hold. */
  const ew_money *remainder;
} ew_step;

/* Tokens. A token pays with a cryptogram that is good for one sale. */
#define EW_ERROR_EMV (-100)             /* a data object is missing, repeated or invalid */
#define EW_ERROR_CRYPTOGRAM (-101)      /* the cryptogram is wrong */
#define EW_ERROR_OTHER_SALE (-102)      /* the cryptogram is for another sale */
#define EW_ERROR_CRYPTOGRAM_DATE (-103) /* the cryptogram's date is over three days away */
#define EW_ERROR_TOKEN_SPENT (-104)     /* the token has made its 65,535 payments */

/* How the wallet verified its owner. */
#define EW_VERIFIED_NONE 0u
#define EW_VERIFIED_PASSWORD 1u
#define EW_VERIFIED_BIOMETRIC 2u

/* A token. Store it encrypted, and keep it out of backups: a restored token would repeat counters,
 * which its bank declines. */
typedef struct ew_token {
  uint32_t size;         /* set this to sizeof(ew_token) */
  uint32_t sequence;     /* 0 to 99: tells apart the tokens that have had this number */
  uint32_t expiry_year;  /* 2029, or 29 */
  uint32_t expiry_month; /* 1 to 12 */
  uint32_t counter;      /* of its latest payment, or 0 */
  char number[32];       /* as a card's */
  ew_key key;            /* or zeros if it is in a key store: see ew_token_session_blocks() */
} ew_token;

/* What a payer says when approving an offer. Give a `card` or a `token`; the rest may be zero. */
typedef struct ew_approval {
  uint32_t size;             /* set this to sizeof(ew_approval) */
  uint32_t welcomes_partial; /* 1 if paying a part is better than a decline, else 0 */
  uint32_t verification;     /* an EW_VERIFIED_ code, which a token's cryptogram covers */
  uint32_t country;          /* the ISO 3166 number of where the wallet is, if it is known */
  const ew_money *chosen;    /* the tip, or the open amount */
  const ew_card *card;
  const uint8_t *emv; /* what a card network's SDK made for that card: see ew_payer_sale_data() */
  size_t emv_length;
  const ew_token *token;
  const ew_key *session_key; /* for a token whose key is in a key store */
} ew_approval;

/* What an acquirer asks a bank to authorise. */
typedef struct ew_claim {
  uint32_t size;           /* set this to sizeof(ew_claim) */
  uint32_t today;          /* the bank's */
  uint64_t units;          /* ISO 8583's field 4 */
  uint32_t currency;       /* field 49 */
  uint32_t is_hold;        /* 1 if the amount is only to be set aside, else 0 */
  const char *merchant_id; /* field 42 */
  const ew_key *certificate_issuer; /* the public key of whoever gave the merchant that id */
} ew_claim;

/* What a cryptogram vouches for. */
typedef struct ew_proof {
  uint32_t size;     /* set this to sizeof(ew_proof) */
  uint32_t day;
  uint64_t units;    /* with any tip */
  uint32_t currency; /* the ISO 4217 number */
  uint32_t sequence;
  uint32_t counter;
  uint32_t kind;         /* an EW_SALE_ code */
  uint32_t verification; /* an EW_VERIFIED_ code */
  uint32_t welcomes_partial;
} ew_proof;

/* Signing outside the library, and revoking terminals. */
#define EW_ERROR_REVOKED (-110)           /* the certificate has been revoked */
#define EW_ERROR_REVOCATIONS (-111)       /* the revocation list is damaged or was altered */
#define EW_ERROR_OLDER_REVOCATIONS (-112) /* the revocation list is not newer than the one held */

#define EW_MAX_REVOKED 2000 /* keys in one list */

/* A pure Ed25519 signature: sign the bytes themselves, and not a hash of them. */
typedef struct ew_signature {
  uint8_t bytes[64];
} ew_signature;

/* What a revocation list says. */
typedef struct ew_revocations {
  uint32_t size;      /* set this to sizeof(ew_revocations) */
  uint32_t number;    /* higher than that of any earlier list */
  ew_key issuer;      /* the certificate issuer's public key */
  const ew_key *keys; /* of every terminal that is revoked, as in its ew_identity */
  size_t count;
} ew_revocations;

/* Lines of text, in which people pass on public keys, certificates and tokens. No line has to be
 * kept secret: a token's line is encrypted under a password, and the others are public. */
#define EW_ERROR_LINE (-54)         /* not one of these lines, or not of the kind needed */
#define EW_ERROR_LINE_DAMAGED (-55) /* the line is damaged or cut short */

/* What a line holds. Later versions may add kinds. */
#define EW_LINE_ISSUER 1u      /* a certificate issuer's public key */
#define EW_LINE_REQUEST 2u     /* a request for a certificate: see ew_request_format() */
#define EW_LINE_CERTIFICATE 3u /* the certificate issuer's public key, and then a certificate */
#define EW_LINE_PAIRING 4u     /* a contact's public key: see ew_contact_public_key() */
#define EW_LINE_TOKEN 5u       /* a sealed token: see ew_token_format() */
#define EW_LINE_REVOCATIONS 6u /* a revocation list */

/* Bytes that are enough for any line, as text or decoded, except a revocation list. */
#define EW_LINE_MAX_SIZE 640

/* The vault. */
#define EW_ERROR_PASSWORD (-60)           /* the password is wrong */
#define EW_ERROR_PASSWORD_TOO_SHORT (-61) /* the password has fewer than 8 characters */
#define EW_ERROR_LOCKED_OUT (-62)         /* there have been too many wrong passwords */
#define EW_ERROR_VAULT (-63)              /* a key block or a sealed row is damaged */

#define EW_VAULT_ROUNDS 600000u  /* of PBKDF2, for a desktop or a phone */
#define EW_VAULT_OVERHEAD 29     /* bytes that sealing adds to a row */
#define EW_VAULT_MAX_ROW 1048576 /* bytes */

/* Bytes that are enough, in this version and later ones. */
#define EW_VAULT_MAX_SIZE 256
#define EW_VAULT_BLOCK_MAX_SIZE 128

typedef struct ew_vault ew_vault;

/* Counts wrong passwords in a row, for ew_vault_attempt(). Start with zeros. */
typedef struct ew_attempts {
  uint64_t failures;
  uint64_t last; /* the time of the last one */
} ew_attempts;

/* Sealed notes. */
#define EW_ERROR_OWN_KEY (-70)        /* the pairing key is one's own */
#define EW_ERROR_PAIRING_KEY (-71)    /* the pairing key has low order, or is not canonical */
#define EW_ERROR_CONTACT (-72)        /* the contact is damaged */
#define EW_ERROR_ALPHABET (-73)       /* a character is not in the GSM alphabet */
#define EW_ERROR_NOTE_TOO_LONG (-74)  /* the text has more than 144 septets */
#define EW_ERROR_NOTE_CUT_SHORT (-75) /* the note is cut short */
#define EW_ERROR_NOTE_EXCESS (-76)    /* the note has too many characters */
#define EW_ERROR_NOTE_CHARACTER (-77) /* a character cannot be part of a note */
#define EW_ERROR_NOTE_RANGE (-78)     /* the note's value is 2^1104 or more */
#define EW_ERROR_NOTE_REFUSED (-79)   /* no key fits: replayed, altered or someone else's */
#define EW_ERROR_NOTE_PAYLOAD (-80)   /* not the note or pairing key that is needed */

#define EW_NOTE_SEPTETS 144     /* of text; an extension character, such as the euro sign, is two */
#define EW_NOTE_BYTES 138       /* of a sealed note */
#define EW_NOTE_CHARACTERS 160  /* of a sealed note as text */
#define EW_NOTE_LOOKAHEAD 1000  /* keys of the chain that a receiver tries */
#define EW_NOTE_MAX_SKIPPED 128 /* keys kept for late notes; the oldest are dropped first */
#define EW_NOTE_MAX_INPUT 65535 /* bytes of typed or pasted text that are looked at */

/* What a payload of sound carries, for ew_note_wrap() and ew_note_unwrap(). */
#define EW_PAYLOAD_PAIRING 0x0Eu /* a public key of 32 bytes */
#define EW_PAYLOAD_NOTE 0x0Fu    /* a sealed note */

/* Bytes that are enough, in this version and later ones. */
#define EW_CONTACT_MAX_SIZE 4608
#define EW_FINGERPRINT_MAX_SIZE 80
#define EW_NOTE_TEXT_MAX_SIZE 321 /* an opened text, or a sealed note as text */
#define EW_NOTE_PAYLOAD_MAX_SIZE 140

/* What was found in a text, or in a pasted note. */
typedef struct ew_note_report {
  uint32_t size;       /* set this to sizeof(ew_note_report) */
  uint32_t count;      /* a text's septets, or a pasted note's characters */
  uint32_t position;   /* of the first character at fault, in code points from 1; or 0 */
  uint32_t code_point; /* that character; U+FFFD for bytes that are not UTF-8 */
} ew_note_report;

/* Beacons. */
#define EW_ERROR_NOT_A_BEACON (-90) /* the message is not a beacon's */
#define EW_ERROR_BEACON_CODE (-91)  /* the code is not this beacon's, or not of this time */

#define EW_BEACON_STEP_MS 30000       /* how often the code changes */
#define EW_BEACON_DEFAULT_LEVEL (-72) /* dB at 1 m: a guess for a small speaker and a phone */

/* Bytes that are enough at any rate, in this version and later ones. */
#define EW_BEACON_MAX_SIZE 16384

/* How close a beacon is, going by its level. */
#define EW_PROXIMITY_IMMEDIATE 1u /* within about half a metre */
#define EW_PROXIMITY_NEAR 2u      /* within about a metre and a half */
#define EW_PROXIMITY_FAR 3u

typedef struct ew_beacon ew_beacon;

/* Which beacon it is, as in iBeacon. */
typedef struct ew_beacon_address {
  uint8_t uuid[16]; /* the owner; the bytes are in the order that a UUID is written */
  uint16_t major;   /* such as the room */
  uint16_t minor;   /* such as the beacon in that room */
} ew_beacon_address;

typedef struct ew_beacon_code {
  uint8_t bytes[8];
} ew_beacon_code;

/* A beacon that was heard. */
typedef struct ew_beacon_sighting {
  uint32_t size;             /* set this to sizeof(ew_beacon_sighting) */
  uint32_t proximity;        /* an EW_PROXIMITY_ code */
  int32_t level_db;          /* as in ew_reception */
  ew_beacon_address address; /* anyone can play any address, so verify the code */
  ew_beacon_code code;
} ew_beacon_sighting;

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

/* Finds the first message in a recording, on any profile of EW_EVERY_PROFILE that fits the rate.
 *
 * `memory` is only used during the call; EW_RECEIVER_MAX_SIZE bytes are enough. `*length` is set
 * to the number of bytes in the message, also when they do not fit. For further messages, and for
 * profile, position, level and SNR, use a receiver. A long message is reassembled in `payload`,
 * and the parts of one that is not delivered are zeroed again.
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

/* Sets the share of a long message's frames that may be lost, from 0 to EW_MAX_REDUNDANCY percent.
 * The sender adds spare frames, any of which can replace any lost one. The setting starts at
 * EW_DEFAULT_REDUNDANCY, and applies to later messages.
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
 * rate. Fewer profiles take less memory and less time. The set may hold EW_LISTEN_ options too.
 *
 * Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND. */
int32_t ew_receiver_size(uint32_t profiles, uint32_t rate, size_t *size);

/* Sets up a receiver in `memory`, listening for all of `profiles`, and sets `*receiver` to it.
 *
 * Errors: EW_ERROR_MEMORY, and those of ew_receiver_size(). */
int32_t ew_receiver_init(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                         ew_receiver **receiver);

/* Lends the receiver a buffer in which to reassemble long messages. It must hold the longest
 * message that you expect, and needs no alignment. Short messages never use it.
 *
 * Leave the buffer alone until you lend another or stop using the receiver. Each call drops the
 * parts heard so far, and a `capacity` of 0 takes the buffer back. Without a buffer, every long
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

/* Fills in `*status`. Use it for a level meter, or to tell the user why no message arrives. */
int32_t ew_receiver_status(ew_receiver *receiver, ew_input_status *status);

/* ---- The bulk profiles, for long messages ---------------------------------------------------- */

/* As ew_profile_at(), but the list goes on with the bulk profiles. Their `bytes_per_second` is
 * for a message of 16,384 bytes at EW_DEFAULT_REDUNDANCY. */
int32_t ew_bulk_profile_at(uint32_t index, ew_profile_info *info);

/* As ew_sender_size(), but `profiles` may also include EW_PROFILE_BULK and EW_PROFILE_BULK_DENSE.
 * EW_EVERY_PROFILE does not include them. */
int32_t ew_bulk_sender_size(uint32_t profiles, uint32_t rate, size_t *size);

/* As ew_sender_init(), with the profiles and the size of ew_bulk_sender_size(). Use the result
 * with the other ew_sender_ functions. On a bulk profile, ew_sender_pull() computes a whole symbol
 * of 93 ms in one call, so a small processor should keep it out of interrupts. */
int32_t ew_bulk_sender_init(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                            ew_sender **sender);

/* As ew_receiver_size(), but `profiles` may also include EW_PROFILE_BULK and
 * EW_PROFILE_BULK_DENSE. EW_EVERY_PROFILE does not include them. */
int32_t ew_bulk_receiver_size(uint32_t profiles, uint32_t rate, size_t *size);

/* As ew_receiver_init(), with the profiles and the size of ew_bulk_receiver_size(). Use the result
 * with the other ew_receiver_ functions. On a bulk profile, ew_receiver_push() demodulates a whole
 * symbol of 93 ms in one call, so a small processor should keep it out of interrupts. */
int32_t ew_bulk_receiver_init(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                              ew_receiver **receiver);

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

/* Begins 1 to EW_MAX_DIALED telephone keys: 0 to 9, *, #, and A to D in either case. The text is
 * UTF-8, in any script's digits. White space, dots, slashes, dashes and round or square brackets
 * are skipped. Each key is a tone and then a pause, both from 40 to 10000 ms; EW_DTMF_DEFAULT_MS
 * suits both. A comma is 2 s of silence, and counts towards the limit. The keys are copied.
 *
 * Errors: EW_ERROR_BUSY, EW_ERROR_ARGUMENT, EW_ERROR_NOT_A_KEY, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG.
 */
int32_t ew_dialer_start_dtmf(ew_dialer *dialer, const char *keys, size_t length, uint32_t tone_ms,
                             uint32_t pause_ms);

/* Begins a message of digit tones: 1 to EW_MAX_DIALED digits, in any script, and commas. White
 * space, dashes and round or square brackets are skipped. `flags` is 0 or EW_DIGITS_NO_CRC. The
 * text is copied.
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

/* ---- The link: sound for an exchange --------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a link needs. A link sends and receives the sound for
 * one till, payer, terminal, wallet, service or client at a time.
 *
 * `profiles` is EW_LINK_AUDIBLE, EW_LINK_SILENT, both, or a subset; EW_EVERY_PROFILE means all of
 * those that fit the rate. A wallet should add both EW_LISTEN_ options, so that it also hears a
 * till with an inaccurate clock and replies at that till's rate. `max_bytes` is 0 for payments, and
 * otherwise the same as the service's or client's.
 *
 * A link accepts EW_PROFILE_TAP and EW_PROFILE_TONES from 15,625 Hz, a little below their
 * `min_rate`, because many PDM microphones run at that rate. Give the true rate, and not the
 * nearest standard one.
 *
 * Errors: EW_ERROR_PROFILE, EW_ERROR_RATE, EW_ERROR_BAND, EW_ERROR_TOO_LONG. */
int32_t ew_link_size(uint32_t profiles, uint32_t rate, size_t max_bytes, size_t *size);

/* Sets up a link in `memory`, and sets `*link` to it.
 *
 * Errors: EW_ERROR_MEMORY, and those of ew_link_size(). */
int32_t ew_link_init(void *memory, size_t size, uint32_t profiles, uint32_t rate, size_t max_bytes,
                     ew_link **link);

/* As ew_link_size(), for a speaker whose rate differs from the microphone's. Samples are pushed at
 * `rate` and pulled at `speaker_rate`. The profiles must fit both. */
int32_t ew_link_size_with_speaker(uint32_t profiles, uint32_t rate, uint32_t speaker_rate,
                                  size_t max_bytes, size_t *size);

/* As ew_link_init(), with the rates of ew_link_size_with_speaker(). */
int32_t ew_link_init_with_speaker(void *memory, size_t size, uint32_t profiles, uint32_t rate,
                                  uint32_t speaker_rate, size_t max_bytes, ew_link **link);

/* As ew_sender_set_volume(). */
int32_t ew_link_set_volume(ew_link *link, uint32_t percent);

/* Gives the link a block of the microphone's samples, and always takes all of them. Keep pushing
 * while the speaker plays, although the link does not look for frames then.
 *
 * It runs no cryptography. May run in an interrupt if `max_bytes` is 0. A call on the object that
 * uses the link, such as a till, counts as a call on the link, so the two must not overlap. */
int32_t ew_link_push(ew_link *link, const int16_t *samples, size_t count);

/* Fills all `capacity` samples for the speaker, with silence when there is nothing to send.
 * `*count` is set to how many belong to a frame. Keep the output latency and the input latency
 * each under 250 ms. It runs no cryptography. May run in an interrupt. */
int32_t ew_link_pull(ew_link *link, int16_t *samples, size_t capacity, size_t *count);

/* As ew_receiver_status(). */
int32_t ew_link_status(ew_link *link, ew_input_status *status);

/* ---- Taking a payment ------------------------------------------------------------------------ */

/* Sets `*size` to the bytes of memory that a till needs, not counting its link. `text_bytes` is how
 * much of an acquirer's text to keep for the history, up to EW_MAX_TEXT. With 0, the till keeps
 * only the 84 bytes that it sends to the wallet.
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_till_size(uint32_t text_bytes, size_t *size);

/* Sets up a till in `memory`, and sets `*till` to it. The till keeps a pointer to `link`.
 *
 * Errors: those of ew_terminal_init(), and EW_ERROR_ARGUMENT. */
int32_t ew_till_init(void *memory, size_t size, ew_link *link, const ew_credentials *credentials,
                     uint32_t text_bytes, ew_till **till);

/* Begins a sale, and cancels any earlier one that has not yet received a card. To offer a sale
 * again, for example after a decline, start it with the same id and a new `fresh`.
 *
 * Errors: EW_ERROR_ORDER from the arrival of a card until EW_STEP_ENDED, EW_ERROR_COUNTER,
 * EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY, EW_ERROR_TEXT,
 * EW_ERROR_TEXT_TOO_LONG, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_OFFER_TOO_LONG,
 * EW_ERROR_ARGUMENT for a field out of range or a hold without EW_TAKES_FOLLOW_UPS, and
 * EW_ERROR_PROFILE if the link has no profile in the band that the terms ask for. */
int32_t ew_till_start(ew_till *till, const ew_sale *sale, const ew_terms *terms,
                      const ew_fresh *fresh);

/* Does the till's work, and returns its next step. Call it until EW_STEP_NONE after each block of
 * sound and after each reply, and keep calling it while a question is open. `now_ms` is any
 * monotonic clock in milliseconds, read afresh for each call; it may wrap.
 *
 * These steps are questions, which you answer with ew_till_reply() unless another call is named.
 * Any later step except EW_STEP_AGREE withdraws the open question.
 *
 *   EW_STEP_RECALL     Give ew_till_recall() every stored payment with this `sale_id`. Then reply
 *                      1, or 0 if they could not be read.
 *   EW_STEP_CONFIRM    Only if the sale has `asks_cashier`. Ask the cashier whether to charge the
 *                      card with this `label`, and reply within `wait_ms`.
 *   EW_STEP_STORE      Store the payment and its `status`, replacing any with the same
 *                      `idempotency_key`. Reply 1 once it is safe from a power cut, or else 0. A
 *                      `record` holds the card's number for a reversal: store it encrypted or not
 *                      at all, and erase it when a later EW_STEP_STORE has none.
 *   EW_STEP_AUTHORIZE  Send the `card` with any `emv`, the `amount`, its `kind`, `allows_partial`
 *                      and the `idempotency_key` to the acquirer, and call ew_till_answer() within
 *                      `wait_ms`. The next poll wipes the card. A reply of 0 declines the sale, so
 *                      give that only if nothing was sent.
 *   EW_STEP_AGREE      Only with a secure element: see ew_till_agree().
 *
 * These steps need no reply.
 *
 *   EW_STEP_OFFER     Show the `check_code`. If `certificate_days` is not 0, warn that the
 *                     certificate expires soon.
 *   EW_STEP_ENDED     Show the `status`, with the `reason` or the `text`. Each sale ends once,
 *                     unless ew_till_start() replaced it, and the next may then start. If the
 *                     status is unknown and `has_follow_ups` is 1, call ew_clerk_start().
 *   EW_STEP_QUIET     No wallet is asking for the outcome any more, so a program may exit.
 *   EW_STEP_FINISHED  Late wallets have had 30 s to ask again, and the sale's keys are wiped. */
int32_t ew_till_poll(ew_till *till, uint32_t now_ms, ew_step *step);

/* Hands over one stored payment for EW_STEP_RECALL. Only its `id`, `status` and `action` are read.
 * `step` is that step's `number`, here and in the calls below.
 *
 * Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT. */
int32_t ew_till_recall(ew_till *till, uint32_t step, const ew_past_payment *past);

/* Replies to a question: `yes` is 1 or 0.
 *
 * Errors: EW_ERROR_ORDER if that question is not open, for example because the cashier was too
 * late; EW_ERROR_ARGUMENT. */
int32_t ew_till_reply(ew_till *till, uint32_t step, uint32_t yes);

/* Answers EW_STEP_AUTHORIZE with the acquirer's response, unedited. The till shortens its strings,
 * removes control characters, and masks the card's number and security code. An approval for less
 * than was asked ends as EW_OUTCOME_PARTIAL if the step had `allows_partial`. An approval for any
 * other amount ends as unknown, with EW_REASON_OTHER_AMOUNT.
 *
 * Errors: EW_ERROR_ORDER if the question is not open. The sale has then ended as unknown. */
int32_t ew_till_answer(ew_till *till, uint32_t step, const ew_answer *answer);

/* Answers EW_STEP_AGREE with the secure element's X25519 of its secret key and the step's
 * `peer_key`, or with null if that failed. Until then the till reads no other wallet's reply.
 *
 * Errors: EW_ERROR_ORDER if no key agreement is needed now. */
int32_t ew_till_agree(ew_till *till, const ew_key *shared_secret);

/* Ends the sale as soon as possible. An offer is cancelled, and a card that has not yet gone to
 * the acquirer is declined. If the till is waiting for the acquirer, the sale ends as unknown. An
 * outcome that is already known does not change. Keep polling until EW_STEP_ENDED. */
int32_t ew_till_stop(ew_till *till);

/* Overwrites all of the till's memory, which is then no longer an object. */
int32_t ew_till_wipe(ew_till *till);

/* ---- Making a payment ------------------------------------------------------------------------ */

/* Sets `*size` to the bytes of memory that a payer needs, not counting its link. */
int32_t ew_payer_size(size_t *size);

/* Sets up a payer in `memory`, and sets `*payer` to it. The arguments and errors are those of
 * ew_wallet_init(). Only one payer at a time may use a history. */
int32_t ew_payer_init(void *memory, size_t size, ew_link *link, const ew_key *issuers,
                      size_t issuer_count, const ew_key *device_secret, ew_payer **payer);

/* Makes the payer refuse the tills on a revocation list, with EW_ERROR_REVOKED. Give it the newest
 * list of each certificate issuer before ew_payer_start(). The list is not copied: keep it in
 * place until a newer one has replaced it, or the payer is wiped.
 *
 * Errors: those of ew_revocations_check(). */
int32_t ew_payer_revoke(ew_payer *payer, const void *list, size_t length);

/* Begins one payment, by hailing the tills nearby. If a restart interrupted the last payment, the
 * payer first resumes that one instead: see EW_RESUME_SECONDS.
 *
 * Errors: EW_ERROR_ORDER until the last payment has ended, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY, and
 * EW_ERROR_ARGUMENT for a field out of range, or for `is_unattended` or `is_exact` without a
 * `limit`. */
int32_t ew_payer_start(ew_payer *payer, const ew_wishes *wishes);

/* Does the payer's work, and returns its next step. Call it as you would ew_till_poll().
 *
 * These steps are questions, which you answer with ew_payer_reply() unless another call is named.
 * Any later step withdraws the open question.
 *
 *   EW_STEP_RECALL   Give ew_payer_recall() the latest EW_RECENT_PAYMENTS stored payments and all
 *                    older ones that are pending or unknown, newest first. Then reply 1, or 0 if
 *                    they could not be read.
 *   EW_STEP_CONFIRM  The user may now approve the offer: call ew_payer_approve(), or reply 0 to
 *                    decline it and hail again. For any offer but the first, this step comes
 *                    EW_APPROVAL_GUARD_MS late, so that the user sees the change before approving.
 *   EW_STEP_STORE    Store the payment with its `status` and its `record`, replacing any with the
 *                    same `idempotency_key`. If there is a `past_id`, update that payment and keep
 *                    its stored label. The record holds a key, so encrypt it. If there is a
 *                    `token_counter`, also store that as the token's `counter`. Reply 1 once all
 *                    is safe from a power cut, or else 0. After a 0, never recall the record: the
 *                    payer reports that nothing was charged, but would resume the payment.
 *
 * These steps need no reply.
 *
 *   EW_STEP_LISTENING  Take any offer off the screen. A `reason` says why one was skipped.
 *   EW_STEP_OFFER      Show the `identity`'s name, the `amount`, its `kind` and the `check_code`,
 *                      in place of any earlier offer, and authenticate the user afresh. A
 *                      `past_id` names an unknown payment to this merchant: warn that the user may
 *                      pay twice. You may decline at once, since EW_STEP_CONFIRM will have the
 *                      same `number`.
 *   EW_STEP_SENDING    The card is being played. With a `past_id`, that payment is being resumed.
 *   EW_STEP_WAITING    The till has the card, and is asking its acquirer.
 *   EW_STEP_RESUMED    A resumed payment has ended with this `status`. Its amount is outside the
 *                      `limit`, so it is not the payment that you started, and the payer goes on
 *                      to listen for offers.
 *   EW_STEP_ENDED      Show the `status`, with the `reason` or the `text`. It comes once for each
 *                      start.
 *
 * Errors: EW_ERROR_DATE and EW_ERROR_CLOCK. Once a card is sealed or the payer is stopped, `today`
 * is ignored. */
int32_t ew_payer_poll(ew_payer *payer, uint32_t now_ms, uint32_t today, ew_step *step);

/* Hands over one stored payment for EW_STEP_RECALL, whose `number` is `step`.
 *
 * Returns EW_OUTCOME_UNKNOWN if the payment was left pending and is too old to resume. Then change
 * its stored status to unknown, with the text of EW_REASON_WALLET_STOPPED. Otherwise returns
 * EW_OK.
 *
 * Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT. */
int32_t ew_payer_recall(ew_payer *payer, uint32_t step, const ew_past_payment *past);

/* Replies to a question: `yes` is 1 or 0.
 *
 * Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT. */
int32_t ew_payer_reply(ew_payer *payer, uint32_t step, uint32_t yes);

/* Seals a card or a token for the offer that the user saw. `step` is the `number` of that offer's
 * step.
 *
 * Errors: EW_ERROR_OFFER_GONE, EW_ERROR_ORDER before EW_STEP_CONFIRM, EW_ERROR_OFFER,
 * EW_ERROR_COUNTER, EW_ERROR_LIMIT, EW_ERROR_CURRENCY, EW_ERROR_KEY, EW_ERROR_TOKEN_SPENT,
 * EW_ERROR_EMV, EW_ERROR_OTHER_SALE, and those of ew_card_check(). After any of them nothing has
 * been sealed. */
int32_t ew_payer_approve(ew_payer *payer, uint32_t step, const ew_approval *approval,
                         const ew_fresh *fresh);

/* Writes the input for a card network's SDK, which makes its own cryptogram: the EMV data objects
 * 9F02, 9F03, 5F2A, 9C and 9F37, in BER-TLV. `chosen` is as in ew_approval. `*length` is set to
 * their bytes, also when they do not fit.
 *
 * Pass the SDK's objects to ew_payer_approve() as `emv`. They must include 9A, 9F26 and 9F36, and
 * may include only 82, 84, 95, 5F34, 9F10, 9F1A, 9F27, 9F34 and the five above.
 *
 * Errors: EW_ERROR_OFFER_GONE, EW_ERROR_ORDER before EW_STEP_CONFIRM, EW_ERROR_LIMIT,
 * EW_ERROR_CURRENCY, EW_ERROR_CAPACITY. */
int32_t ew_payer_sale_data(ew_payer *payer, uint32_t step, const ew_money *chosen, void *emv,
                           size_t capacity, size_t *length);

/* Stops listening, or gives up on the payment. The payment ends as not charged if the card has not
 * yet been played, and otherwise as unknown. Keep polling until EW_STEP_ENDED, which comes without
 * any more sound. */
int32_t ew_payer_stop(ew_payer *payer);

/* Overwrites all of the payer's memory, which is then no longer an object. */
int32_t ew_payer_wipe(ew_payer *payer);

/* ---- Reversals, completions, refunds and takings --------------------------------------------- */

/* Sets `*size` to the bytes of memory that a clerk needs. `text_bytes` is as for ew_till_size().
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_clerk_size(uint32_t text_bytes, size_t *size);

/* Sets up a clerk in `memory`, and sets `*clerk` to it. It works on a till's history and needs no
 * sound. Only one clerk at a time may use a history, but a till may run beside it.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_ARGUMENT. */
int32_t ew_clerk_init(void *memory, size_t size, uint32_t text_bytes, ew_clerk **clerk);

/* Begins to settle everything that is open: the clerk reverses unknown attempts, and repeats
 * completions and refunds that have had no clear answer. Call it after a restart, and whenever a
 * sale ends unknown.
 *
 * To request a completion, a refund or the release of a hold, pass a `follow_up`, and a `fresh`
 * from which its idempotency key is made. The clerk carries that out first. Otherwise pass null
 * for both. `acquirer_ms` is as in ew_sale.
 *
 * Errors: EW_ERROR_ORDER for a follow-up, unless the clerk is new, pausing or finished;
 * EW_ERROR_ARGUMENT, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY. */
int32_t ew_clerk_start(ew_clerk *clerk, const ew_follow_up *follow_up, const ew_fresh *fresh,
                       uint32_t acquirer_ms);

/* Does the clerk's work, and returns its next step. Call it until EW_STEP_NONE after each reply,
 * and a few times a second while it waits. `now_ms` is as for ew_till_poll().
 *
 * These steps are questions, which you answer with ew_clerk_reply() unless another call is named.
 * Any later step withdraws the open question.
 *
 *   EW_STEP_RECALL     Give ew_clerk_recall() the payment `original_id` and its follow-ups. If
 *                      `original_id` is 0, give it every payment and follow-up that is pending or
 *                      unknown. Then reply 1, or 0 if they could not be read.
 *   EW_STEP_STORE      Store the follow-up and its `status`, replacing any with the same
 *                      `idempotency_key`. A completion or a refund is a row of its own. A reversal
 *                      has its attempt's key, and changes only that row's `status`, `text` and
 *                      `record`. Reply 1 once it is safe from a power cut, or else 0.
 *   EW_STEP_FOLLOW_UP  Send the `action`, the `amount` and the `idempotency_key` to the acquirer
 *                      that took the payment `original_id`, and never to another. A reversal has a
 *                      `card` with no security code, if you kept its `record`. Call
 *                      ew_clerk_answer() within `wait_ms`. Reply 0 only if nothing was sent.
 *
 * These steps need no reply.
 *
 *   EW_STEP_ENDED     One try has ended with this `status`. If you passed a follow-up to
 *                     ew_clerk_start(), the first such step is about it.
 *   EW_STEP_PAUSING   Some payments are still open, and will be tried again after `wait_ms`. It is
 *                     safe to stop here or at any other step: the next start continues from the
 *                     history.
 *   EW_STEP_FINISHED  Nothing is open. */
int32_t ew_clerk_poll(ew_clerk *clerk, uint32_t now_ms, ew_step *step);

/* Hands over one stored payment or follow-up for EW_STEP_RECALL, whose `number` is `step`.
 *
 * The clerk leaves a pending payment alone for its first ten minutes, because a till may still be
 * working on it. If you know that the till has stopped, as after a restart, give its status as
 * unknown.
 *
 * Errors: EW_ERROR_ORDER if that question is not open, EW_ERROR_ARGUMENT, EW_ERROR_AMOUNT,
 * EW_ERROR_CURRENCY, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_clerk_recall(ew_clerk *clerk, uint32_t step, const ew_past_payment *past);

/* Replies to a question, as ew_till_reply() does. */
int32_t ew_clerk_reply(ew_clerk *clerk, uint32_t step, uint32_t yes);

/* Answers EW_STEP_FOLLOW_UP with the acquirer's response, as ew_till_answer() does. Report a
 * reversal as approved only if the acquirer has undone the attempt, or will decline it should it
 * still arrive. */
int32_t ew_clerk_answer(ew_clerk *clerk, uint32_t step, const ew_answer *answer);

/* Overwrites all of the clerk's memory, which is then no longer an object. */
int32_t ew_clerk_wipe(ew_clerk *clerk);

/* Sets `*units` to what a stored payment or follow-up adds to the takings, in its minor unit, and
 * `*tip` to the part of that which is a tip. A refund is negative. A hold counts as 0, and its
 * completion counts in full. A partial approval pays for the goods before the tip.
 *
 * Errors: those of ew_clerk_recall(). */
int32_t ew_takings(const ew_past_payment *past, int64_t *units, int64_t *tip);

/* ---- Issuing tokens, and verifying their cryptograms ----------------------------------------- */

/* Derives the token's `key` from a bank's master key, and sets its `counter` to 0. Fill in its
 * number, expiry and `sequence` first. Tokens with the same number need different sequence
 * numbers, or they get the same key.
 *
 * Errors: EW_ERROR_KEY, EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH, EW_ERROR_DATE,
 * EW_ERROR_ARGUMENT. */
int32_t ew_token_issue(const ew_key *master_key, ew_token *token);

/* Encrypts a token under a one-time password, and writes it as a line of text as ew_line_format()
 * does. The password, `rounds` and `entropy` are as for ew_vault_create(). Anyone who gets the
 * line can guess passwords offline, so use a long random one, and send it by another channel.
 *
 * Errors: those of ew_vault_create() and of ew_token_issue(). */
int32_t ew_token_format(const ew_token *token, const void *password, size_t password_length,
                        uint32_t rounds, const ew_key *entropy, char *text, size_t capacity,
                        size_t *size);

/* Reads a line from ew_token_format(), as ew_line_parse() does, and fills in `*token`. A wallet
 * must refuse a token whose number and sequence it already holds, or the counter would start
 * again.
 *
 * Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_VAULT,
 * EW_ERROR_PASSWORD, EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_token_parse(const char *text, size_t text_length, const void *password,
                       size_t password_length, ew_token *token);

/* Writes the input from which a key store, if it holds the token's key, derives a session key.
 * Have the store encrypt `*blocks` with AES-256 in ECB mode and no padding. The result is the
 * `session_key` for the token's next payment.
 *
 * Errors: EW_ERROR_TOKEN_SPENT, and those of ew_token_issue(). */
int32_t ew_token_session_blocks(const ew_token *token, ew_key *blocks);

/* Verifies the cryptogram in a field 55, for a token's `number`, and fills in `*proof`.
 *
 * With a null `claim` it checks the MAC alone, which is not enough to move money. With a claim,
 * the amount, currency, merchant, kind and date must also agree. Before it authorises, the bank
 * must still check that the proof's `sequence` is that of a live token, and that it has never seen
 * the proof's `counter` for that token.
 *
 * Errors: EW_ERROR_EMV, EW_ERROR_CRYPTOGRAM, EW_ERROR_VERSION, EW_ERROR_OTHER_SALE,
 * EW_ERROR_CRYPTOGRAM_DATE, EW_ERROR_CARD_NUMBER, EW_ERROR_KEY, EW_ERROR_DATE, EW_ERROR_CLOCK,
 * EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT. */
int32_t ew_token_verify(const ew_key *master_key, const char *number, const void *emv,
                        size_t emv_length, const ew_claim *claim, ew_proof *proof);

/* ---- Reasons, and wiping --------------------------------------------------------------------- */

/* An EW_REASON_ code in English words, as a string that is valid for ever. It is empty for a code
 * that is not known, and never null. */
const char *ew_reason_text(uint32_t reason);

/* Returns the EW_REASON_ code for a payment's stored `text`, so that you can translate it, or 0 if
 * the text is an acquirer's own. The text may have a colon and details after the reason's
 * sentence. */
uint32_t ew_reason_of(const char *text);

/* Overwrites memory with zeros, in a way that the compiler cannot optimise out. Use it on your own
 * copies of a card or a key. */
int32_t ew_wipe(void *memory, size_t size);

/* ---- Under the till: one offer and its answer, with the rules of a sale left to you ---------- */

/* Sets `*size` to the bytes of memory that a terminal needs, not counting its link. */
int32_t ew_terminal_size(size_t *size);

/* Sets up a terminal in `memory`, and sets `*terminal` to it. The terminal keeps a pointer to
 * `link`.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_KEY, EW_ERROR_CERTIFICATE, EW_ERROR_VERSION,
 * EW_ERROR_APPLICATION. */
int32_t ew_terminal_init(void *memory, size_t size, ew_link *link,
                         const ew_credentials *credentials, ew_terminal **terminal);

/* Sets whether the terminal accepts tokens: `yes` is 1 or 0. If it does, you must send the event's
 * `emv` to your acquirer with the card. By default it declines a token with code 14.
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_terminal_take_tokens(ew_terminal *terminal, uint32_t yes);

/* Begins to ask for an amount, in place of any earlier offer. The offer is played whenever a
 * wallet hails, and also about every 4 s unless the terms say `on_hail`.
 *
 * `sale_id` is an id of 1 to 20 characters. Keep it the same when you offer a sale again, but first
 * settle any attempt that ended unknown. Do not use it as an idempotency key, or a second card
 * would get the first card's decline. Make that key from the certificate issuer, the merchant id,
 * the terminal id and the event's `counter`.
 *
 * Errors: EW_ERROR_ORDER between EW_EVENT_AUTHORIZE and EW_EVENT_OUTCOME, EW_ERROR_ALREADY_PAID,
 * EW_ERROR_COUNTER, EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_AMOUNT, EW_ERROR_CURRENCY,
 * EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_ARGUMENT for
 * terms out of range, and EW_ERROR_PROFILE if the link has no profile in the band that the terms
 * ask for. */
int32_t ew_terminal_charge(ew_terminal *terminal, const ew_money *amount, const char *sale_id,
                           const ew_terms *terms, const ew_fresh *fresh);

/* Does the terminal's work, and returns its next event. Call it after each block of sound, until
 * EW_EVENT_NONE. `now_ms` is any monotonic clock in milliseconds; it may wrap.
 *
 *   EW_EVENT_OFFER       The offer has begun. Show its `check_code`.
 *   EW_EVENT_AUTHORIZE   Only this event has the `card`. Record the sale as pending, ask your
 *                        acquirer, and call ew_terminal_decide() within 45 s. Keep polling.
 *   EW_EVENT_OUTCOME     Record this `outcome`. It is your decision, unless the terminal declined
 *                        an invalid card or the 45 s ran out. The next sale may begin.
 *   EW_EVENT_EXPIRED     Nobody paid in time.
 *   EW_EVENT_KEY_NEEDED  Only with a secure element: see ew_terminal_agree().
 *   EW_EVENT_FINISHED    Late wallets have had 30 s to ask again, and the sale's keys are wiped. */
int32_t ew_terminal_poll(ew_terminal *terminal, uint32_t now_ms, ew_event *event);

/* Gives the acquirer's answer: approved, declined or unknown. It cannot be changed afterwards.
 * `offer_id` comes from EW_EVENT_AUTHORIZE, so that a late answer cannot apply to the next sale.
 *
 * Errors: EW_ERROR_ORDER if that event is not waiting for an answer, for example after its 45 s;
 * EW_ERROR_ARGUMENT, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_terminal_decide(ew_terminal *terminal, uint64_t offer_id, const ew_outcome *outcome);

/* Withdraws the offer. EW_OK means that no card will be taken for it.
 *
 * Errors: EW_ERROR_ORDER if there is no offer, or a card has been taken. */
int32_t ew_terminal_cancel(ew_terminal *terminal);

/* Answers EW_EVENT_KEY_NEEDED with the secure element's X25519 of its secret key and the event's
 * `peer_key`, or with null if that failed. Until then the terminal reads no other wallet's reply.
 *
 * Errors: EW_ERROR_ORDER if no key agreement is needed now. */
int32_t ew_terminal_agree(ew_terminal *terminal, const ew_key *shared_secret);

/* Overwrites all of the terminal's memory, which is then no longer an object. */
int32_t ew_terminal_wipe(ew_terminal *terminal);

/* ---- Under the payer: one reply and its outcome, with the rules left to you ------------------ */

/* Sets `*size` to the bytes of memory that a wallet needs, not counting its link. */
int32_t ew_wallet_size(size_t *size);

/* Sets up a wallet in `memory`, listening for offers, and sets `*wallet` to it. The wallet keeps a
 * pointer to `link`.
 *
 * `issuers` are the public keys of the certificate issuers to trust, up to EW_MAX_ISSUERS.
 * `device_secret` is a random key that you make once and store. Both are copied.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_KEY, EW_ERROR_ARGUMENT above EW_MAX_ISSUERS. */
int32_t ew_wallet_init(void *memory, size_t size, ew_link *link, const ew_key *issuers,
                       size_t issuer_count, const ew_key *device_secret, ew_wallet **wallet);

/* Gives the wallet a revocation list, as ew_payer_revoke() does. */
int32_t ew_wallet_revoke(ew_wallet *wallet, const void *list, size_t length);

/* Asks the tills nearby for their offers, so that the user need not wait for one. Call it when the
 * user asks to pay, and again after declining an offer. If `silent` is 1, it stays above 17 kHz.
 *
 * A hail is a short sound that does not identify the wallet. It is played a few times, and then
 * every 20 s for five minutes, until an offer comes or you call ew_wallet_stop().
 *
 * Errors: EW_ERROR_ORDER during a payment, EW_ERROR_ARGUMENT, and EW_ERROR_PROFILE if the link has
 * no profile in the band that `silent` asks for. */
int32_t ew_wallet_hail(ew_wallet *wallet, uint32_t silent);

/* Does the wallet's work, and returns its next event. Call it after each block of sound, until
 * EW_EVENT_NONE, also while the user decides. `now_ms` is as for ew_terminal_poll().
 *
 *   EW_EVENT_OFFER    Show the `identity`'s name, the `amount` and the `check_code`, in place of
 *                     any earlier offer, and warn if `unresolved` is 1. Then approve, or stop. A
 *                     clearly louder till replaces the offer, so after a change refuse approval
 *                     for EW_APPROVAL_GUARD_MS.
 *   EW_EVENT_REFUSED  An offer cannot be trusted, for this `reason`. The event has no other
 *                     details, and any offer that is being shown is still valid.
 *   EW_EVENT_EXPIRED  The offer ran out before it was approved.
 *   EW_EVENT_PENDING  The terminal has the card, and is asking its acquirer.
 *   EW_EVENT_OUTCOME  Record this `outcome`, then show it. One comes for each approval.
 *
 * Errors: EW_ERROR_DATE, EW_ERROR_CLOCK. */
int32_t ew_wallet_poll(ew_wallet *wallet, uint32_t now_ms, uint32_t today, ew_event *event);

/* Seals a card for the offer that the user saw, named by its event's `offer_id`. Nothing is played
 * yet: store the record as a pending payment, and then give it to ew_wallet_pay().
 *
 * The record holds no readable card, but it holds the key to the terminal's answer, so store it
 * encrypted. `capacity` must be at least EW_RECORD_MAX_SIZE. `*length` is set to the record's
 * bytes, or to EW_RECORD_MAX_SIZE if the capacity is too small.
 *
 * Errors: EW_ERROR_OFFER_GONE, EW_ERROR_OFFER, EW_ERROR_CAPACITY, EW_ERROR_COUNTER, and those of
 * ew_card_check(). After any of them nothing has been sealed. */
int32_t ew_wallet_approve(ew_wallet *wallet, uint64_t offer_id, const ew_card *card,
                          const ew_fresh *fresh, void *record, size_t capacity, size_t *length);

/* As ew_wallet_approve(), but pays with a token and increments its `counter`. Store the token with
 * the record before you call ew_wallet_pay().
 *
 * Errors: those of ew_wallet_approve(), EW_ERROR_KEY, EW_ERROR_TOKEN_SPENT. */
int32_t ew_wallet_approve_token(ew_wallet *wallet, uint64_t offer_id, ew_token *token,
                                const ew_fresh *fresh, void *record, size_t capacity,
                                size_t *length);

/* Plays the sealed card of a record until the outcome is known, for at most 75 s.
 *
 * After a restart, call it with any record that is still pending. The wallet sends the same bytes
 * again, so it cannot pay twice. It does pay if the terminal is still waiting, so never pass a
 * record that has ended with any outcome other than unknown.
 *
 * Errors: EW_ERROR_RECORD, EW_ERROR_VERSION, EW_ERROR_ORDER during another payment, and
 * EW_ERROR_OFFER_GONE if this is the payment that most recently ended as not charged. */
int32_t ew_wallet_pay(ew_wallet *wallet, const void *record, size_t length);

/* Declines the offer, which is then not shown again, or gives up on the payment. The payment ends
 * as not charged if the card has not yet been played, and otherwise as unknown. The wallet stops
 * hailing, and keeps listening for other offers. */
int32_t ew_wallet_stop(ew_wallet *wallet);

/* Tells the wallet of an earlier payment, so that it does not show that offer again. If
 * `unresolved` is 1, the wallet also flags that merchant's offers as `unresolved`, until you pass
 * the record again with 0.
 *
 * After set-up, pass the unknown payments and then the latest ones, each oldest first. The wallet
 * remembers 16 of each.
 *
 * Errors: EW_ERROR_RECORD, EW_ERROR_VERSION. */
int32_t ew_wallet_remember(ew_wallet *wallet, const void *record, size_t length,
                           uint32_t unresolved);

/* Overwrites all of the wallet's memory, which is then no longer an object. */
int32_t ew_wallet_wipe(ew_wallet *wallet);

/* ---- Money and cards ------------------------------------------------------------------------- */

/* Reads an amount as people type it, such as "12.5", "12,50 €" or "1,234.50", in any script's
 * digits. The currency is three ISO 4217 letters, in either case. Nothing is ever rounded.
 *
 * Errors: EW_ERROR_CURRENCY, EW_ERROR_AMOUNT, EW_ERROR_TOO_PRECISE, EW_ERROR_OTHER_CURRENCY,
 * EW_ERROR_TEXT_TOO_LONG from 256 bytes, and EW_ERROR_AMBIGUOUS for "1,234" or "1500,000" in EUR.
 */
int32_t ew_money_parse(const char *amount, const char *currency, ew_money *money);

/* Writes an amount as a string such as "12.50 EUR". `*size` is set to its bytes with the final 0,
 * also when they do not fit; EW_MONEY_TEXT_MAX_SIZE are enough.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_CURRENCY, EW_ERROR_AMOUNT. */
int32_t ew_money_format(const ew_money *money, char *text, size_t capacity, size_t *size);

/* Reads a card's number and security code as people type or paste them, in any script's digits,
 * into the card's `number` and `security_code` as ASCII digits. The code may be empty.
 *
 * Errors: EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH beyond 19 digits, EW_ERROR_SECURITY_CODE,
 * EW_ERROR_TEXT_TOO_LONG from 256 bytes. The card is then as it was. */
int32_t ew_card_parse_digits(const char *number, const char *security_code, ew_card *card);

/* Reads an expiry as people type it, such as "04/29", "4/2029", "0429" or "2029-04", into the
 * card's `expiry_year` and `expiry_month`.
 *
 * Errors: EW_ERROR_DATE, EW_ERROR_TEXT_TOO_LONG from 256 bytes. */
int32_t ew_card_parse_expiry(const char *text, ew_card *card);

/* Checks a card's digits, length for its brand, security code and expiry, and fills in `*label`.
 * The label is also filled in for EW_ERROR_CARD_EXPIRED. A card is valid through the last day of
 * its month.
 *
 * Errors: EW_ERROR_CARD_NUMBER, EW_ERROR_CARD_LENGTH, EW_ERROR_SECURITY_CODE,
 * EW_ERROR_CARD_EXPIRED, EW_ERROR_DATE, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT.
 */
int32_t ew_card_check(const ew_card *card, uint32_t today, ew_card_label *label);

/* ---- Keys and certificates ------------------------------------------------------------------- */

/* Sets `*public_key` to the Ed25519 key by which wallets and clients trust a certificate issuer.
 *
 * Errors: EW_ERROR_KEY for a secret of zeros. */
int32_t ew_issuer_public_key(const ew_key *secret_key, ew_key *public_key);

/* Sets `*public_key` to the X25519 key that a certificate issuer certifies for a terminal or a
 * service. The secret need never leave that device.
 *
 * Errors: EW_ERROR_KEY for a secret of zeros. */
int32_t ew_service_public_key(const ew_key *secret_key, ew_key *public_key);

/* Signs an identity with a certificate issuer's secret key. `*length` is set to the bytes in the
 * certificate, also when they do not fit; EW_CERTIFICATE_MAX_SIZE are enough.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_DATE, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_certificate_issue(const ew_key *issuer_secret, const ew_identity *identity,
                             void *certificate, size_t capacity, size_t *length);

/* Writes the bytes that a certificate issuer must sign to certify an identity. Use it when the
 * issuer's secret key is elsewhere, such as in a hardware security module. `issuer` is its public
 * key. `*length` is set to the number of bytes, also when they do not fit; EW_CERTIFICATE_MAX_SIZE
 * are enough.
 *
 * Errors: those of ew_certificate_issue(). */
int32_t ew_certificate_prepare(const ew_key *issuer, const ew_identity *identity, void *to_sign,
                               size_t capacity, size_t *length);

/* Makes the certificate from the identity that you gave to ew_certificate_prepare() and the
 * signature of the bytes that it wrote. The result is the same as ew_certificate_issue()'s.
 *
 * Errors: those of ew_certificate_issue(), and EW_ERROR_CERTIFICATE if the signature is wrong. */
int32_t ew_certificate_finish(const ew_key *issuer, const ew_identity *identity,
                              const ew_signature *signature, void *certificate, size_t capacity,
                              size_t *length);

/* Checks a certificate as a wallet would, against `issuer_count` trusted public keys, and fills in
 * `*identity`. The identity is also filled in for EW_ERROR_CERTIFICATE_EXPIRED.
 *
 * You may pass the bytes from ew_line_parse(), which begin with the certificate issuer's key. That
 * key is trusted only if it is also among `issuers`.
 *
 * Errors: EW_ERROR_VERSION, EW_ERROR_CERTIFICATE, EW_ERROR_UNTRUSTED,
 * EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_DATE, EW_ERROR_CLOCK, EW_ERROR_ARGUMENT above
 * EW_MAX_ISSUERS. */
int32_t ew_certificate_check(const void *certificate, size_t length, const ew_key *issuers,
                             size_t issuer_count, uint32_t today, ew_identity *identity);

/* ---- Revoking terminals ---------------------------------------------------------------------- */

/* Writes the bytes that a certificate issuer must sign to revoke terminals. To make the list,
 * append their signature, from ew_issuer_sign() or from your own signer. `*length` is set to the
 * number of bytes, also when they do not fit.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_ARGUMENT above EW_MAX_REVOKED. */
int32_t ew_revocations_prepare(const ew_revocations *revocations, void *to_sign, size_t capacity,
                               size_t *length);

/* Signs the bytes from ew_revocations_prepare() or ew_certificate_prepare() with a certificate
 * issuer's secret key.
 *
 * Errors: EW_ERROR_KEY. */
int32_t ew_issuer_sign(const ew_key *issuer_secret, const void *to_sign, size_t length,
                       ew_signature *signature);

/* Checks a revocation list against `issuer_count` trusted public keys, and fills in `*revocations`,
 * whose `keys` then point into the list.
 *
 * A wallet must never go back to an older list. So first call this with a null `held` to learn the
 * `issuer`. If you have a stored list from that issuer, call again with it as `held` before you
 * replace it.
 *
 * Errors: EW_ERROR_REVOCATIONS, EW_ERROR_VERSION, EW_ERROR_UNTRUSTED, EW_ERROR_OLDER_REVOCATIONS,
 * and EW_ERROR_ARGUMENT above EW_MAX_ISSUERS or if `held` is another certificate issuer's. */
int32_t ew_revocations_check(const void *list, size_t length, const void *held, size_t held_length,
                             const ew_key *issuers, size_t issuer_count,
                             ew_revocations *revocations);

/* ---- Keys, requests and certificates as lines of text ---------------------------------------- */

/* Writes bytes as a string such as "ewallet-issuer-1:3d40...", with no line end. `kind` is an
 * EW_LINE_ code. `*size` is set to the string's bytes with the final 0, also when they do not fit.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the kind, EW_ERROR_EMPTY, EW_ERROR_TOO_LONG. */
int32_t ew_line_format(uint32_t kind, const void *bytes, size_t length, char *text, size_t capacity,
                       size_t *size);

/* Reads a line as people paste or save it: in either case, wrapped, with a byte-order mark or in
 * UTF-16. `*kind` is set to its EW_LINE_ code, also when the rest cannot be read, and `*length` to
 * the number of its bytes, also when they do not fit. Check that both are what you expect.
 *
 * Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_CAPACITY. */
int32_t ew_line_parse(const char *text, size_t text_length, uint32_t *kind, void *bytes,
                      size_t capacity, size_t *length);

/* Writes the line that asks a certificate issuer to certify an identity's key, name and ids, as
 * ew_line_format() would. Its `application` and `last_day` are not read: the issuer chooses them.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_KEY, EW_ERROR_TEXT, EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_request_format(const ew_identity *identity, char *text, size_t capacity, size_t *size);

/* Reads a line from ew_request_format(), as ew_line_parse() does, and fills in `*identity`. Its
 * `application` is EW_APPLICATION_PAYMENT. Its `last_day` is 0, so set that before
 * ew_certificate_issue(). A request is not signed, so confirm who sent it.
 *
 * Errors: EW_ERROR_LINE, EW_ERROR_LINE_DAMAGED, EW_ERROR_VERSION, EW_ERROR_KEY, EW_ERROR_TEXT,
 * EW_ERROR_TEXT_TOO_LONG. */
int32_t ew_request_parse(const char *text, size_t text_length, ew_identity *identity);

/* ---- Offering an application of your own ----------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a service needs, not counting its link. A service is
 * the certified side of an application of your own, as a terminal is in a payment. `max_bytes` is
 * the most that an offer, a request or an answer carries, up to EW_MAX_EXCHANGE_BYTES. Give the
 * same value to the service, the client and both links.
 *
 * Errors: EW_ERROR_TOO_LONG. */
int32_t ew_service_size(size_t max_bytes, size_t *size);

/* Sets up a service in `memory`, for its certificate's application, and sets `*service` to it. The
 * service keeps a pointer to `link`.
 *
 * Errors: EW_ERROR_CAPACITY if the link's `max_bytes` is less, and those of ew_service_size() and
 * ew_terminal_init(). */
int32_t ew_service_init(void *memory, size_t size, ew_link *link, size_t max_bytes,
                        const ew_credentials *credentials, ew_service **service);

/* Begins to offer, and drops any earlier offer or client. The payload may be empty. It is not
 * encrypted, and a client knows that it is authentic only once an answer has come.
 *
 * Errors: EW_ERROR_ORDER while a request waits for its answer, EW_ERROR_TOO_LONG,
 * EW_ERROR_COUNTER, EW_ERROR_CERTIFICATE_EXPIRED, EW_ERROR_DATE, EW_ERROR_ARGUMENT,
 * EW_ERROR_PROFILE. */
int32_t ew_service_offer(ew_service *service, const void *payload, size_t length,
                         const ew_terms *terms, const ew_fresh *fresh);

/* As ew_terminal_poll(), with EW_EVENT_OFFER, EW_EVENT_EXPIRED, EW_EVENT_KEY_NEEDED, and:
 *
 *   EW_EVENT_REQUEST   Only this event has the request's `bytes`. Call ew_service_answer() within
 *                      45 s. All requests for one offer are from the same anonymous client.
 *   EW_EVENT_FINISHED  No request has come for 30 s, and the keys are wiped. */
int32_t ew_service_poll(ew_service *service, uint32_t now_ms, ew_event *event);

/* Seals the one answer to the request whose event had this `offer_id`. It may be empty.
 *
 * Errors: EW_ERROR_ORDER unless that request is waiting for it, EW_ERROR_TOO_LONG. */
int32_t ew_service_answer(ew_service *service, uint64_t offer_id, const void *payload,
                          size_t length);

/* As ew_terminal_cancel(). */
int32_t ew_service_cancel(ew_service *service);

/* As ew_terminal_agree(). */
int32_t ew_service_agree(ew_service *service, const ew_key *shared_secret);

/* Overwrites all of the service's memory, which is then no longer an object. */
int32_t ew_service_wipe(ew_service *service);

/* ---- Using an application of your own -------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a client needs, not counting its link. A client replies
 * to a service, as a wallet does to a terminal. `max_bytes` is as for ew_service_size().
 *
 * Errors: EW_ERROR_TOO_LONG. */
int32_t ew_client_size(size_t max_bytes, size_t *size);

/* Sets up a client in `memory`, listening for offers of one application, and sets `*client` to it.
 * The rest is as for ew_wallet_init().
 *
 * Errors: EW_ERROR_CAPACITY if the link's `max_bytes` is less, and those of ew_client_size() and
 * ew_wallet_init(). */
int32_t ew_client_init(void *memory, size_t size, ew_link *link, size_t max_bytes,
                       uint32_t application, const ew_key *issuers, size_t issuer_count,
                       const ew_key *device_secret, ew_client **client);

/* As ew_wallet_hail(). Services of every application answer it. */
int32_t ew_client_hail(ew_client *client, uint32_t silent);

/* As ew_wallet_poll(), with EW_EVENT_REFUSED, EW_EVENT_PENDING, and:
 *
 *   EW_EVENT_OFFER      A service with this `identity` offers these `bytes`. Reply, or stop.
 *   EW_EVENT_EXPIRED    The offer ran out before any reply was played.
 *   EW_EVENT_ANSWER     Here are the answer's `bytes`. Ask again within 30 s, or stop.
 *   EW_EVENT_NOT_USED   The service did not act on the reply, and never will.
 *   EW_EVENT_NO_ANSWER  The request was played and nothing came back. It may have been acted on. */
int32_t ew_client_poll(ew_client *client, uint32_t now_ms, uint32_t today, ew_event *event);

/* Seals the first request to the offer named by an event's `offer_id`, and plays it until it is
 * answered. Only the certified service can read it. It may be empty.
 *
 * Errors: EW_ERROR_OFFER_GONE, EW_ERROR_OFFER, EW_ERROR_TOO_LONG, EW_ERROR_COUNTER. */
int32_t ew_client_reply(ew_client *client, uint64_t offer_id, const void *payload, size_t length,
                        const ew_fresh *fresh);

/* Seals a further request to the same service, and plays it until it is answered.
 *
 * Errors: EW_ERROR_ORDER unless the last one was answered within 30 s, EW_ERROR_TOO_LONG. */
int32_t ew_client_ask(ew_client *client, const void *payload, size_t length);

/* Leaves the offer or the service, wipes its keys, and listens for other offers. A request that is
 * not yet answered may still be acted on. */
int32_t ew_client_stop(ew_client *client);

/* Overwrites all of the client's memory, which is then no longer an object. */
int32_t ew_client_wipe(ew_client *client);

/* ---- Keeping secrets under a password -------------------------------------------------------- */

/* Sets `*size` to the bytes of memory that a vault needs. A vault encrypts and authenticates rows
 * of data under a random key. The key block holds that key, encrypted under a password. Storing
 * the key block and the rows is up to you. */
int32_t ew_vault_size(size_t *size);

/* Sets up a locked vault in `memory`, and sets `*vault` to it.
 *
 * Errors: EW_ERROR_MEMORY. */
int32_t ew_vault_init(void *memory, size_t size, ew_vault **vault);

/* Makes a new key from `entropy`, unlocks the vault with it, and writes the key block to store.
 * `*length` is set to the block's bytes, also when they do not fit.
 *
 * A password is UTF-8 of at least 8 characters and at most 1024 bytes. Normalise it to NFC first,
 * so that an accent is the same however it is typed. `rounds` is the iteration count of
 * PBKDF2-HMAC-SHA256, from 1,000 to 20,000,000. Use EW_VAULT_ROUNDS if the device is fast enough.
 *
 * Errors: EW_ERROR_PASSWORD_TOO_SHORT, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_ARGUMENT,
 * EW_ERROR_CAPACITY, and EW_ERROR_KEY for entropy of zeros. */
int32_t ew_vault_create(ew_vault *vault, const void *password, size_t password_length,
                        uint32_t rounds, const ew_key *entropy, void *block, size_t capacity,
                        size_t *length);

/* Unlocks the vault with a stored key block and its password. An error leaves the vault as it was.
 *
 * Errors: EW_ERROR_PASSWORD, EW_ERROR_TEXT_TOO_LONG, EW_ERROR_VAULT for a damaged block, and
 * EW_ERROR_VERSION for a newer one. The last two are found before the password is tried. */
int32_t ew_vault_unlock(ew_vault *vault, const void *block, size_t length, const void *password,
                        size_t password_length);

/* Writes a new key block for the same key, under another password or more rounds. Store it in
 * place of the old one; the rows stay as they are. The two blocks may be the same memory.
 *
 * Errors: those of ew_vault_unlock() and ew_vault_create(). */
int32_t ew_vault_change_password(const void *block, size_t length, const void *old_password,
                                 size_t old_length, const void *new_password, size_t new_length,
                                 uint32_t rounds, const ew_key *entropy, void *new_block,
                                 size_t capacity, size_t *new_block_length);

/* Limits the rate of password guesses. Call it before each try, which it counts as wrong in
 * advance. Store `*attempts` durably, then try the password, and store zeros if it was right.
 *
 * After three wrong passwords in a row there is a wait of 30 s, which doubles with each further
 * one up to a day. `now` is in seconds, on a clock that keeps running while the device is off.
 *
 * Errors: EW_ERROR_LOCKED_OUT, with `*wait_seconds` set to the time left. Store `*attempts` then
 * too. */
int32_t ew_vault_attempt(ew_attempts *attempts, uint64_t now, uint32_t *wait_seconds);

/* Encrypts a row, and binds it to a `table` and an `id`, which are numbers of your own. Never
 * reuse a deleted row's id. `*sealed_length` is set to the row's length plus EW_VAULT_OVERHEAD,
 * also when that does not fit. The row's length is not hidden, so pad it if that matters.
 *
 * Errors: EW_ERROR_ORDER while the vault is locked, EW_ERROR_CAPACITY, and EW_ERROR_TOO_LONG above
 * EW_VAULT_MAX_ROW. */
int32_t ew_vault_seal(ew_vault *vault, uint32_t table, uint64_t id, const ew_key *entropy,
                      const void *row, size_t length, void *sealed, size_t capacity,
                      size_t *sealed_length);

/* Opens a sealed row. `*length` is set to its bytes, also when they do not fit.
 *
 * Errors: EW_ERROR_VAULT if it was altered, or is of another vault, table or id; EW_ERROR_VERSION,
 * EW_ERROR_ORDER while the vault is locked, EW_ERROR_CAPACITY. */
int32_t ew_vault_open(ew_vault *vault, uint32_t table, uint64_t id, const void *sealed,
                      size_t sealed_length, void *row, size_t capacity, size_t *length);

/* Locks the vault by overwriting its memory, which is then no longer an object. */
int32_t ew_vault_wipe(ew_vault *vault);

/* ---- Pairing with a contact ------------------------------------------------------------------ */

/* Sets `*public_key` to the key that the other side needs in order to pair. Use new random bytes as
 * `secret_key` for each pairing. Hand the public key over as an EW_LINE_PAIRING line, or by sound
 * with ew_note_wrap().
 *
 * Errors: EW_ERROR_KEY for a secret key of zeros. */
int32_t ew_contact_public_key(const ew_key *secret_key, ew_key *public_key);

/* Writes a new contact. It holds secret keys, so keep it sealed in a vault, and erase `secret_key`.
 * `*length` is set to its bytes, also when they do not fit.
 *
 * Errors: EW_ERROR_OWN_KEY, EW_ERROR_PAIRING_KEY, EW_ERROR_KEY, EW_ERROR_CAPACITY. */
int32_t ew_contact_pair(const ew_key *secret_key, const ew_key *peer_key, void *contact,
                        size_t capacity, size_t *length);

/* Writes the string that the two people compare to rule out a man in the middle. `*size` is set to
 * its bytes with the final 0, also when they do not fit.
 *
 * Errors: EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY. */
int32_t ew_contact_fingerprint(const void *contact, size_t length, char *text, size_t capacity,
                               size_t *size);

/* ---- Sealed notes ---------------------------------------------------------------------------- */

/* Counts the septets (7-bit GSM characters) of a UTF-8 text, and says whether ew_note_seal() would
 * take it. The report is also filled in for EW_ERROR_ALPHABET and EW_ERROR_NOTE_TOO_LONG, and then
 * names the character at fault.
 *
 * Errors: EW_ERROR_ALPHABET, EW_ERROR_NOTE_TOO_LONG, and EW_ERROR_TEXT_TOO_LONG above
 * EW_NOTE_MAX_INPUT. */
int32_t ew_note_count(const char *text, size_t text_length, ew_note_report *report);

/* Encrypts a text with the contact's next key, and erases that key from `contact`. Store the
 * changed contact before you show the note. An error leaves the contact as it was. `*length` is
 * set to EW_NOTE_BYTES.
 *
 * Errors: those of ew_note_count(), EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY. */
int32_t ew_note_seal(void *contact, size_t contact_length, const char *text, size_t text_length,
                     void *note, size_t capacity, size_t *length);

/* Decrypts a note of EW_NOTE_BYTES to a string, and erases its key from `contact`. Store the
 * changed contact and the text together. An error leaves the contact as it was, so you can try
 * each contact in turn to find the sender. `*size` is set to the string's bytes with the final 0,
 * also when they do not fit.
 *
 * Errors: EW_ERROR_NOTE_REFUSED, EW_ERROR_CONTACT, EW_ERROR_VERSION, EW_ERROR_CAPACITY,
 * EW_ERROR_ARGUMENT for the length, and EW_ERROR_ALPHABET if the note is authentic but its content
 * is not valid text. */
int32_t ew_note_open(void *contact, size_t contact_length, const void *note, size_t length,
                     char *text, size_t capacity, size_t *size);

/* Writes a note of EW_NOTE_BYTES as a string of EW_NOTE_CHARACTERS, in UTF-8. `*size` is set to
 * its bytes with the final 0, also when they do not fit.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the length. */
int32_t ew_note_format(const void *note, size_t length, char *text, size_t capacity, size_t *size);

/* Reads such a string as people paste it, with line breaks, spaces, a byte-order mark or
 * decomposed accents, and writes EW_NOTE_BYTES. The report counts characters and names a bad one.
 *
 * Errors: EW_ERROR_NOTE_CHARACTER, EW_ERROR_NOTE_CUT_SHORT, EW_ERROR_NOTE_EXCESS,
 * EW_ERROR_NOTE_RANGE, EW_ERROR_CAPACITY, and EW_ERROR_TEXT_TOO_LONG above EW_NOTE_MAX_INPUT. */
int32_t ew_note_parse(const char *text, size_t text_length, void *note, size_t capacity,
                      ew_note_report *report);

/* Writes the payload that carries a pairing key or a note by sound. `kind` is an EW_PAYLOAD_ code.
 * `*payload_length` is set to its bytes, also when they do not fit.
 *
 * Errors: EW_ERROR_CAPACITY, EW_ERROR_ARGUMENT for the kind or a length that is not the kind's. */
int32_t ew_note_wrap(uint32_t kind, const void *content, size_t length, void *payload,
                     size_t capacity, size_t *payload_length);

/* Takes the pairing key or the note out of a payload that was heard. `*length` is set to its
 * bytes, also when they do not fit.
 *
 * Errors: EW_ERROR_NOTE_PAYLOAD if it is not of this `kind`, EW_ERROR_VERSION, EW_ERROR_CAPACITY,
 * EW_ERROR_ARGUMENT for the kind. */
int32_t ew_note_unwrap(uint32_t kind, const void *payload, size_t payload_length, void *content,
                       size_t capacity, size_t *length);

/* ---- Playing a beacon ------------------------------------------------------------------------ */

/* Sets `*size` to the bytes of memory that a beacon needs at a sample rate. A beacon repeats an
 * address and a code that changes every 30 s, on EW_PROFILE_SILENT_FAR.
 *
 * Errors: EW_ERROR_RATE, EW_ERROR_BAND. */
int32_t ew_beacon_size(uint32_t rate, size_t *size);

/* Sets up a beacon in `memory`, and sets `*beacon` to it. The address and the key are copied. Give
 * each beacon a random key of its own. If two beacons share a room, give one an odd `minor` and
 * the other an even one, so that they take turns.
 *
 * Errors: EW_ERROR_MEMORY, EW_ERROR_KEY for a key of zeros, and those of ew_beacon_size(). */
int32_t ew_beacon_init(void *memory, size_t size, const ew_beacon_address *address,
                       const ew_key *key, uint32_t rate, ew_beacon **beacon);

/* Sets the peak level of later frames, as ew_sender_set_volume() does.
 *
 * Errors: EW_ERROR_ARGUMENT. */
int32_t ew_beacon_set_volume(ew_beacon *beacon, uint32_t percent);

/* Schedules the next frame. `unix_ms` is the time at which the next sample that you pull will be
 * played, in milliseconds since 1970 in UTC. It may jump either way.
 *
 * Call this at least once for each second of sound, or the beacon falls silent. If your clock has
 * only whole seconds, call this just as it ticks and at no other time, or frames are lost. Keep it
 * out of interrupts. */
int32_t ew_beacon_poll(ew_beacon *beacon, uint64_t unix_ms);

/* Fills all `capacity` samples with the frames and the silence between them. Play them all.
 * `*count` is set to how many belong to frames, anywhere in the block. To stop without a click,
 * wait for a count of 0. May run in an interrupt. */
int32_t ew_beacon_pull(ew_beacon *beacon, int16_t *samples, size_t capacity, size_t *count);

/* Overwrites the beacon's memory, which is then no longer an object. */
int32_t ew_beacon_wipe(ew_beacon *beacon);

/* ---- Hearing a beacon, and verifying its code ------------------------------------------------ */

/* Reads a beacon's frame. To listen, set up a receiver for EW_PROFILE_SILENT_FAR, and give this
 * the reception of each EW_EVENT_MESSAGE. It needs no key, and verifies nothing.
 *
 * `level_at_one_metre` is the `level_db` that this microphone gives 1 m from the beacon, from
 * -120 to 0. Measure it, or else take EW_BEACON_DEFAULT_LEVEL. Only the proximity depends on it.
 *
 * Errors: EW_ERROR_NOT_A_BEACON for any other message, EW_ERROR_VERSION, EW_ERROR_ARGUMENT. */
int32_t ew_beacon_read(const ew_reception *reception, int32_t level_at_one_metre,
                       ew_beacon_sighting *sighting);

/* Checks that a code is this beacon's, for the 30 s step that `unix_ms` falls in, the one before or
 * the one after. A valid code shows only that somebody heard the beacon recently: a code can be
 * passed on, and used twice.
 *
 * Errors: EW_ERROR_BEACON_CODE, and EW_ERROR_KEY for a key of zeros. */
int32_t ew_beacon_verify(const ew_beacon_address *address, const ew_beacon_code *code,
                         const ew_key *key, uint64_t unix_ms);

/* Sets `*code` to the one that a beacon plays at `unix_ms`.
 *
 * Errors: EW_ERROR_KEY for a key of zeros. */
int32_t ew_beacon_code_at(const ew_beacon_address *address, const ew_key *key, uint64_t unix_ms,
                          ew_beacon_code *code);

/* ---- Checking the cryptography --------------------------------------------------------------- */

/* Checks every cryptographic primitive against a known answer, to catch a faulty build or damaged
 * flash. Call it once at power-on, and take no payment if it fails. It takes some 15 million
 * instructions on a Cortex-M4, and links all of the cryptography into the program.
 *
 * Errors: EW_ERROR_SELF_TEST. */
int32_t ew_self_test(void);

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
