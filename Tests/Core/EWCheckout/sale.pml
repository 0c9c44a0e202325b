/* One order, by the rules of Sources/EWCheckout. docs/testing.md says what is checked and assumed.
 *
 * A message is a flag that stays set once it is sent. Its hearer may act on it at any later time,
 * again and again or never, so every message can be late, doubled or lost. Each name that is tested
 * with #ifdef plants a fault, which test_model.py requires the search to find. */

#define OFFERS 2
#define REPLIES 2
#define NOBODY REPLIES

mtype = { PENDING, APPROVED, DECLINED, UNKNOWN, NOT_CHARGED };
mtype = { IDLE, OFFERING, CLOSED, RESERVING, RESCREENING, AUTHORIZING, RECORDING, ENDED, GONE };
mtype = { SEALED, RELEASED, PAYING, ASKING };

/* The air. Only its reply's keys open an answer, so it is known by that reply. */
bool hail, offer[OFFERS], reply[REPLIES];
byte replies_to[REPLIES];
mtype answer[REPLIES];

/* The link to the acquirer, by idempotency key. */
bool request[OFFERS], reversal[OFFERS], acknowledgement[OFFERS];
mtype verdict[OFFERS];

/* What outlasts a restart. The bank has NOT_CHARGED for an attempt that is reversed. */
mtype bank[OFFERS], sales[OFFERS];
bool can_resume; /* the wallet's latest payment is stored as pending, with its record */

mtype till[OFFERS] = IDLE;
byte taken[OFFERS] = NOBODY;
bool shown_approved[REPLIES], shown_unpaid[REPLIES];

#define IS_OPEN(row) (row == PENDING || row == UNKNOWN)
#define IS_IN_THE_WAY(row) (row == APPROVED || IS_OPEN(row))

/* A write that fails may have reached the disk all the same. */
inline store(row, status) {
  if
  :: row = status; is_stored = true
  :: row = status; is_stored = false
  :: is_stored = false
  fi
}

#define IS_REPLY(r) (reply[r] && replies_to[r] == n)
#define IS_UNUSED(r) (IS_REPLY(r) && taken[n] != r && till[n] != OFFERING && till[n] != GONE)

/* Each makes one offer, and may lose power at any step. The two may be tills that share a history,
 * or one till before and after a restart. */
proctype Till(byte n) {
  mtype ending;
  bool is_stored;
end:
  do
  :: atomic {
      if
      :: till[n] == IDLE && !IS_IN_THE_WAY(sales[1 - n]) -> till[n] = OFFERING
      :: till[n] == OFFERING && hail -> offer[n] = true
      :: till[n] == OFFERING -> till[n] = CLOSED
      :: till[n] == OFFERING && IS_REPLY(0) -> taken[n] = 0; till[n] = RESERVING
      :: till[n] == OFFERING && IS_REPLY(1) -> taken[n] = 1; till[n] = RESERVING
      :: IS_UNUSED(0) -> answer[0] = NOT_CHARGED
      :: IS_UNUSED(1) -> answer[1] = NOT_CHARGED
      :: till[n] == RESERVING -> ending = DECLINED; till[n] = RECORDING /* by the cashier */
      :: till[n] == RESERVING ->
         store(sales[n], PENDING);
#ifdef ASKS_UNSTORED
         is_stored = true;
#endif
         if
         :: is_stored -> till[n] = RESCREENING
         :: else -> ending = DECLINED; till[n] = RECORDING
         fi
      :: till[n] == RESCREENING -> ending = DECLINED; till[n] = RECORDING /* and nothing is sent */
#ifdef SCREENS_ONCE
      :: till[n] == RESCREENING ->
#else
      :: till[n] == RESCREENING && !IS_IN_THE_WAY(sales[1 - n]) ->
#endif
         request[n] = true; till[n] = AUTHORIZING
      :: till[n] == AUTHORIZING && verdict[n] -> ending = verdict[n]; till[n] = RECORDING
      :: till[n] == AUTHORIZING -> ending = UNKNOWN; till[n] = RECORDING
#ifdef TELLS_BEFORE_STORING
      :: till[n] == RECORDING -> answer[taken[n]] = ending
#endif
      :: till[n] == RECORDING ->
         store(sales[n], ending);
         if
         :: !is_stored && ending == APPROVED -> ending = UNKNOWN
         :: else -> answer[taken[n]] = ending; ending = 0; till[n] = ENDED
         fi
      :: till[n] != IDLE && till[n] != GONE -> till[n] = GONE; ending = 0
#ifdef FORGETS_ITS_REPLY
      :: till[n] == GONE && taken[n] != NOBODY -> answer[taken[n]] = NOT_CHARGED
#endif
      fi;
      is_stored = false
    }
  od
}

#ifdef REVERSES_A_LIVE_SALE
#define IS_ABANDONED(n) true
#else
#define IS_ABANDONED(n) (till[n] == ENDED || till[n] == GONE)
#endif

active proctype Clerk() {
  mtype stage = IDLE;
  bool is_stored;
  byte n;
end:
  do
  :: atomic {
      if
      :: stage == IDLE ->
         select (n : 0 .. 1);
         if
         :: sales[n] == UNKNOWN || sales[n] == PENDING && IS_ABANDONED(n) -> stage = RESERVING
         :: else -> n = 0
         fi
      :: stage == RESERVING ->
         store(sales[n], UNKNOWN);
         if
         :: is_stored -> reversal[n] = true; stage = ASKING
         :: else
         fi
#ifdef NEEDS_NO_ACKNOWLEDGEMENT
      :: stage == ASKING ->
#else
      :: stage == ASKING && acknowledgement[n] ->
#endif
         store(sales[n], NOT_CHARGED); stage = IDLE; n = 0
      :: stage != IDLE -> stage = IDLE; n = 0 /* it gives up for this round, or restarts */
      fi;
      is_stored = false
    }
  od
}

/* It knows attempts by their keys alone, so it would let an order be paid twice. */
proctype Acquirer(byte n) {
end:
  do
  :: atomic { request[n] && !bank[n] -> bank[n] = APPROVED; verdict[n] = APPROVED }
  :: atomic { request[n] && !bank[n] -> bank[n] = DECLINED; verdict[n] = DECLINED }
  :: atomic { reversal[n] -> bank[n] = NOT_CHARGED; acknowledgement[n] = true }
#ifdef FORGETS_AN_EARLY_REVERSAL
  :: atomic { reversal[n] && !bank[n] -> acknowledgement[n] = true }
#endif
  od
}

/* Its payer may approve any offer, even one that has been replied to, and heeds no warning. */
active proctype Wallet() {
  mtype stage = IDLE, ending;
  bool is_stored, is_unsent;
  byte r = NOBODY;
end:
  do
  :: atomic {
      if
      :: stage == IDLE -> hail = true
      :: stage == IDLE && can_resume -> reply[r] = true; stage = PAYING
      :: stage == IDLE && r != REPLIES - 1 && (offer[0] || offer[1]) ->
         r = (r == NOBODY -> 0 : r + 1);
         if
         :: offer[0] -> replies_to[r] = 0
         :: offer[1] -> replies_to[r] = 1
         fi;
         can_resume = false; stage = SEALED
      :: stage == SEALED ->
         store(can_resume, true);
#ifndef RECALLS_AN_UNSTORED_RECORD
         can_resume = is_stored;
#endif
         if
         :: is_stored -> stage = RELEASED
         :: else -> ending = NOT_CHARGED; stage = RECORDING
         fi
      :: stage == RELEASED -> reply[r] = true; stage = PAYING
      :: stage == RELEASED -> ending = NOT_CHARGED; is_unsent = true; stage = RECORDING /* stopped */
      :: stage == RELEASED && till[replies_to[r]] != OFFERING -> /* the offer's lifetime is over */
         ending = NOT_CHARGED; stage = RECORDING
      :: stage == PAYING && answer[r] -> ending = answer[r]; stage = RECORDING
#ifdef TAKES_SILENCE_FOR_NO
      :: stage == PAYING -> ending = NOT_CHARGED; stage = RECORDING
#endif
      :: stage == PAYING -> ending = UNKNOWN; stage = RECORDING
      :: stage == RECORDING ->
         store(can_resume, false);
         ending = (is_unsent && !is_stored -> UNKNOWN : ending);
         shown_approved[r] = shown_approved[r] || ending == APPROVED;
         shown_unpaid[r] = shown_unpaid[r] || ending == DECLINED || ending == NOT_CHARGED;
         stage = IDLE; ending = 0; is_unsent = false
      :: stage != IDLE -> stage = IDLE; ending = 0; is_unsent = false /* it restarts */
      fi;
      is_stored = false
    }
  od
}

/* These hold in every state, so what was shown must also stay true. */
#define IS_CHARGED(n) (bank[n] == APPROVED)
#define HAS_PAID(r) (taken[replies_to[r]] == r && IS_CHARGED(replies_to[r]))
#define TRUE_APPROVAL(i) \
  ((!shown_approved[i] || HAS_PAID(i)) && (sales[i] != APPROVED || IS_CHARGED(i)))
#define TRUE_REFUSAL(i) \
  (!(shown_unpaid[i] && HAS_PAID(i)) && (IS_IN_THE_WAY(sales[i]) || !IS_CHARGED(i)))

init {
  atomic { run Till(0); run Till(1); run Acquirer(0); run Acquirer(1) }
  bool at_most_one_charge, no_false_approved, no_false_not_charged;
end:
  if
  :: atomic { IS_CHARGED(0) && IS_CHARGED(1) -> assert(at_most_one_charge) }
  :: atomic { !(TRUE_APPROVAL(0) && TRUE_APPROVAL(1)) -> assert(no_false_approved) }
  :: atomic { !(TRUE_REFUSAL(0) && TRUE_REFUSAL(1)) -> assert(no_false_not_charged) }
  fi
}
