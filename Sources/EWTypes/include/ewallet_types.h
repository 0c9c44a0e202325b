/* The constants and structs of the C interface. Swift imports this file, and the header generator
 * copies what stands between the two markers into ewallet.h. */
#ifndef EWALLET_TYPES_H
#define EWALLET_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* BEGIN PUBLIC */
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
/* END PUBLIC */

#endif
