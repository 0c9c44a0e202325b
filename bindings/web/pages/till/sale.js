// One sale, from its first offer to its stored outcome.

import { stopwatch } from "../shared/clock.js";
import { showOutcome } from "../shared/history.js";
import { ended, newPayment, payments, storeOutcome } from "../shared/payments.js";
import { explain, hasCode } from "../shared/problem.js";
import { tell } from "../shared/screen.js";
import { randomId } from "./account.js";
import { authorize } from "./authorize.js";
import { askGateway, forTheAir, GATEWAY_SECONDS } from "./gateway.js";
import { showAuthorizing, showConfirming, showExpired, showOffering } from "./selling.js";
import { engage, release } from "./station.js";

/** @typedef {import("../ewallet.js").Offer} Offer */
/** @typedef {import("../ewallet.js").Outcome} Outcome */
/** @typedef {import("../shared/payments.js").Payment} Payment */
/** @typedef {import("./gateway.js").Taken} Taken */
/**
 * @typedef {object} Terms
 * @property {import("../shared/store.js").Store} store
 * @property {import("./account.js").AccountRow} account
 * @property {import("../ewallet.js").Money} money
 * @property {() => void} leave Goes back to the keypad.
 */

const LIFETIME_SECONDS = 90;
/** A second less than the core's, after which it would say unknown by itself. */
const DECISION_SECONDS = 44;
const CASHIER_SECONDS = DECISION_SECONDS - (authorize ? GATEWAY_SECONDS : 0);
/** The least that a gateway is given. */
const SPARE_SECONDS = 5;

/** @satisfies {Record<string, Outcome>} */
const VERDICTS = {
  trial: {
    kind: "approved",
    authorizationCode: "NOPAY",
    text: "No money moved: this till has no gateway",
  },
  refused: { kind: "declined", text: "Declined by the cashier" },
  unconfirmed: { kind: "declined", text: "The cashier did not confirm in time" },
  unrecorded: {
    kind: "declined",
    responseCode: "96",
    text: "The till could not record the payment. No money moved",
  },
  slow: {
    kind: "declined",
    responseCode: "96",
    text: "The till was too slow to ask its gateway. No money moved",
  },
};

export class Sale {
  #terms;
  /** It stays the same when the offer is played again. */
  #saleId = randomId(16);
  /** @type {import("./station.js").Station | undefined} */
  #station;
  /** @type {"offering" | "confirming" | "deciding" | "over"} */
  #stage = "over";
  #timer = 0;

  /** @param {Terms} terms */
  constructor(terms) {
    this.#terms = terms;
  }

  /** Call it in a click's handler. The counter is on the disk before anything is played. */
  async offer() {
    const { store, account, money } = this.#terms;
    this.#station = await engage(account, store.settings.secret, {
      onEvent: (event) => this.#handle(event),
      // With a card in hand the sale goes on: only the wallet will miss the answer.
      onFailure: (error) => this.#stage === "offering" && this.#abandon(explain(error)),
    });
    try {
      const counter = await store.nextCounter();
      this.#stage = "offering";
      const charge = { money, counter, saleId: this.#saleId, lifetime: LIFETIME_SECONDS };
      await this.#station.terminal.charge(charge);
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  /** @param {import("../ewallet.js").TerminalEvent} event */
  #handle(event) {
    // Once a card is here the till's own verdict stands, even if the core has said unknown.
    if (this.#stage !== "offering" || !this.#station) return;
    if (event.type === "finished" || event.offer.saleId !== this.#saleId) return;
    if (event.type === "authorize") {
      this.#take(event);
    } else if (event.type === "outcome") {
      this.#end(this.#payment(event.offer, event.label), event.offer, event.outcome);
    } else if (event.type === "offer") {
      showOffering(this.#station.sound, event.offer, LIFETIME_SECONDS, () => this.#cancel());
    } else {
      this.#close();
      showExpired(event.offer, () => this.offer(), this.#terms.leave);
    }
  }

  async #cancel() {
    try {
      await this.#station?.terminal.cancel();
      this.#abandon();
    } catch (error) {
      // A card, or the offer's end, came first. Its event is on the way.
      if (!hasCode(error, "order")) throw error;
    }
  }

  #abandon(problem = "") {
    this.#close();
    this.#terms.leave();
    tell(problem);
  }

  #close() {
    this.#stage = "over";
    release();
  }

  /**
   * @param {Offer} offer
   * @param {Payment["card"]} label
   */
  #payment(offer, label) {
    return { ...newPayment(offer, label), hasGateway: Boolean(authorize) };
  }

  /** @param {Taken} taken */
  #take(taken) {
    const waited = stopwatch();
    /** @param {Outcome} [refusal] */
    const answer = async (refusal) => {
      if (this.#stage !== "confirming") return;
      this.#stage = "deciding";
      clearTimeout(this.#timer);
      // The timer does not run while the phone sleeps.
      if (waited() >= CASHIER_SECONDS) refusal ??= VERDICTS.unconfirmed;
      const payment = this.#payment(taken.offer, taken.label);
      await (refusal
        ? this.#end(payment, taken.offer, refusal)
        : this.#charge(payment, taken, waited));
    };
    this.#stage = "confirming";
    this.#timer = setTimeout(() => answer(VERDICTS.unconfirmed), 1000 * CASHIER_SECONDS);
    const secondsLeft = () => CASHIER_SECONDS - waited();
    showConfirming(taken, secondsLeft, () => answer(), () => answer(VERDICTS.refused));
  }

  /**
   * The payment is on the disk, as pending, before the gateway hears of it.
   * @param {Payment} payment
   * @param {Taken} taken
   * @param {() => number} waited Seconds since the card came.
   */
  async #charge(payment, taken, waited) {
    const { offer } = taken;
    showAuthorizing(taken);
    const row = await payments(this.#terms.store).save(payment).catch(() => undefined);
    if (!row) return this.#end(payment, offer, VERDICTS.unrecorded);
    if (!authorize) return this.#end(row, offer, VERDICTS.trial);
    const seconds = Math.min(GATEWAY_SECONDS, DECISION_SECONDS - waited());
    if (seconds < SPARE_SECONDS) return this.#end(row, offer, VERDICTS.slow);
    return this.#end(row, offer, await askGateway(authorize, taken, seconds));
  }

  /**
   * Stores the outcome, then plays it, then shows it.
   * @param {Payment} pending
   * @param {Offer} offer
   * @param {Outcome} outcome
   */
  async #end(pending, offer, outcome) {
    const { store, leave } = this.#terms;
    this.#stage = "deciding";
    const played = forTheAir(outcome);
    // The history has room for a code or a text that the air has not.
    const authorizationCode = outcome.authorizationCode || played.authorizationCode;
    const payment = ended(pending, { ...played, authorizationCode, text: outcome.text });
    const isStored = await storeOutcome(store, payment);
    // It refuses if the core has answered by itself, or the sound has gone. The outcome stands.
    await this.#station?.terminal.decide(offer.id, played).catch(() => {});
    this.#close();
    showOutcome(payment, isStored, leave);
  }
}
