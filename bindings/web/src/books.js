// Maps a host's stored payments, which have idempotency keys, to the core's numeric ids.

/** @import * as API from "../ewallet.d.ts" */
/** @import { Engine, Host } from "./dispatcher.js" */
/** @import { CoreStep } from "./steps.js" */
import { EW } from "./abi.js";
import { pastOf, reasonText } from "./steps.js";

/** @param {API.Payment} payment */
const isOpen = ({ status }) => status === "pending" || status === "unknown";

/** The mapping for a till or a payer. */
export class SaleBooks {
  /** The latest history, newest first. The core knows a payment by its place here, from 1. */
  #recalled = /** @type {API.Payment[]} */ ([]);
  /** The current payment, once stored. Later steps keep its time and the host's own fields. */
  #stored = /** @type {API.Payment | null} */ (null);

  /** @param {"till" | "payer"} role */
  constructor(role) {
    this.isTill = role === "till";
  }

  /** @param {CoreStep} step */
  describe({ type, pastId, attempt, standing }) {
    const past = this.#recalled[pastId - 1] ?? null;
    // In these two steps, the past payment is the one that is being resumed.
    const isInHand = type === "store" || type === "sending";
    const earlier = isInHand && past || this.#stored;
    const payment = (earlier ?? attempt) &&
      { time: Date.now(), card: null, ...earlier, ...attempt, ...standing };
    if (isInHand) this.#stored = /** @type {API.Payment} */ (payment);
    if (type === "ended" || type === "resumed") this.#stored = null;
    return { payment, past };
  }

  /** @param {API.Payment[]} history @param {CoreStep} step @param {Engine} engine @param {Host} host */
  async recall(history, { saleId, details: { number } }, engine, host) {
    this.#recalled = history.reverse().filter((each, i) =>
      this.isTill ? each.saleId === saleId : i < EW.RECENT_PAYMENTS || isOpen(each)
    );
    await Promise.all(this.#recalled.map(async (payment, i) => {
      if (await engine.recall(number, pastOf(payment, i + 1)) !== EW.OUTCOME_UNKNOWN) return;
      try {
        await host.store({ ...payment, status: "unknown", text: reasonText("wallet-stopped") });
      } catch { /* It stays pending, which counts as unknown too. */ }
    }));
  }
}

export class ClerkBooks {
  isTill = false;
  /** The core's clerk remembers ids between recalls, so each key must keep the same id. */
  #ids = /** @type {Map<string | undefined, number>} */ (new Map());
  #rows = /** @type {Map<number, API.Payment>} */ (new Map());

  /** @param {string | undefined} key */
  idOf(key) {
    const id = this.#ids.get(key) ?? this.#ids.size + 1;
    this.#ids.set(key, id);
    return id;
  }

  /** @param {CoreStep} step */
  describe({ type, pastId, originalId, action, job, standing }) {
    const original = this.#rows.get(originalId) ?? null;
    if (!job) return { action, original, payment: null, past: this.#rows.get(pastId) ?? null };
    const id = this.idOf(job.idempotencyKey), { status, text, record } = standing;
    const { saleId, merchant, merchantId, terminalId, reference, card } = original ?? {};
    const earlier = this.#rows.get(id) ?? {
      ...{ time: Date.now(), saleId, merchant, merchantId, terminalId, reference, card },
      ...{ action, originalKey: original?.idempotencyKey, ...job },
    };
    const changes = action === "reversal" ? { status, text, record } : standing;
    const payment = /** @type {API.Payment} */ ({ ...earlier, ...changes });
    if (type === "store") this.#rows.set(id, payment);
    return { action, original, payment, past: null };
  }

  /** @param {API.Payment[]} history @param {CoreStep} step @param {Engine} engine */
  recall(history, { originalId, details: { number } }, engine) {
    const keyed = history.filter((payment) => payment.idempotencyKey);
    this.#rows = new Map(keyed.map((payment) => [this.idOf(payment.idempotencyKey), payment]));
    for (const [id, payment] of this.#rows) {
      const itsOriginal = payment.originalKey ? this.idOf(payment.originalKey) : 0;
      const isAsked = originalId ? [id, itsOriginal].includes(originalId) : isOpen(payment);
      if (isAsked) engine.recall(number, pastOf(payment, id, itsOriginal));
    }
  }
}
