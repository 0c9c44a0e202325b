// Calls the host's callback for each step of a till, a payer or a clerk, and returns the reply.

/** @import * as API from "../ewallet.d.ts" */
/** @import { PayerEngine, TillEngine } from "./engines.js" */
/** @import { CoreStep } from "./steps.js" */
/** @import { ClerkBooks, SaleBooks } from "./books.js" */
import { EWalletError } from "./errors.js";
import { plainAnswer } from "./steps.js";

/**
 * An engine, here or in the worker.
 * @typedef {Pick<PayerEngine, "recall" | "reply"> & Partial<Pick<TillEngine, "answer">>} Replies
 * @typedef {Replies | API.Live<Replies>} Engine
 * @typedef {Pick<API.Host, "recall" | "store"> & { show(step: never): void }} Keeper
 * @typedef {Keeper & Partial<Omit<API.TillHost & API.PayerHost & API.ClerkHost, keyof Keeper>>} Host
 */

/** @param {unknown} error A reply is refused if its question, or the whole engine, has gone. */
export function ignoreLate(error) {
  if (!(error instanceof EWalletError && ["order", "object", "closed"].includes(error.code))) {
    throw error;
  }
}

/** @param {object} host @param {string[]} names */
export function needs(host, ...names) {
  const lacking = names.find((name) => typeof Object(host)[name] !== "function");
  if (lacking) throw new TypeError(`the host's ${lacking} must be a function`);
}

export class Dispatcher {
  /** The token that a payer has sealed. @type {API.Token | undefined} */
  token;
  #host;
  #books;
  /** @type {unknown} */
  #cause;
  #question = new AbortController();

  /** @param {Host} host @param {SaleBooks | ClerkBooks} books */
  constructor(host, books) {
    needs(host, "recall", "store", "show");
    this.#host = host;
    this.#books = books;
  }

  /** @param {CoreStep} given @param {Engine} engine */
  async take(given, engine) {
    this.#question.abort();
    const { signal } = this.#question = new AbortController();
    const { type, details, card } = given, host = this.#host;
    const about = this.#books.describe(given), cause = this.#cause;
    const step = /** @type {API.PaymentStep} */ ({ type, ...details, ...about, cause });
    const { number, payment } = step;
    if (type === "ended" || type === "resumed") this.#cause = this.token = undefined;

    if (type === "recall") {
      await this.#reply(number, engine, async () => {
        const history = [...await host.recall(this.#books.isTill ? given.saleId : null)];
        if (!signal.aborted) await this.#books.recall(history, given, engine, host);
      });
    } else if (type === "store") {
      await this.#reply(number, engine, async () => {
        const { token } = this, counter = given.tokenCounter;
        if (counter && !(token && host.storeToken)) return false;
        if (counter && token) await host.storeToken?.({ ...token, counter });
        await host.store(payment);
      });
    } else if (type === "confirm" && this.#books.isTill) {
      await this.#reply(number, engine, async () => await host.confirm?.(step, signal) === true);
    } else if (type === "authorize" && card) {
      const request = { ...payment, allowsPartial: given.allowsPartial };
      await this.#answer(number, engine, () => host.authorize?.(request, card, signal));
    } else if (type === "follow-up") {
      const request = /** @type {API.FollowUpRequest} */ ({ ...about, card });
      await this.#answer(number, engine, () => host.followUp?.(request, signal));
    } else {
      host.show(/** @type {never} */ (step));
    }
  }

  /**
   * Replies yes, unless the work throws or gives false.
   * @param {number} number @param {Engine} engine @param {() => unknown} work
   */
  async #reply(number, engine, work) {
    let yes = false;
    try {
      yes = await work() !== false;
    } catch (error) {
      this.#cause = error;
    }
    try {
      await engine.reply(number, yes);
    } catch (error) {
      ignoreLate(error);
    }
  }

  /**
   * @param {number} number @param {Engine} engine
   * @param {() => API.Answer | Promise<API.Answer> | undefined} ask
   */
  async #answer(number, engine, ask) {
    let answer = plainAnswer(null);
    try {
      answer = plainAnswer(await ask());
    } catch { /* The error is not kept, since it may quote the card. */ }
    try {
      await engine.answer?.(number, answer);
    } catch (error) {
      ignoreLate(error);
    }
  }
}
