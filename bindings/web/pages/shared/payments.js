// A payment, as the wallet or the till remembers it.

/**
 * @typedef {object} Payment
 * @property {number} time Milliseconds since 1970.
 * @property {"pending" | import("../ewallet.js").Outcome["kind"]} status It is stored as pending
 *   before the step that cannot be undone.
 * @property {import("../ewallet.js").Money} money
 * @property {string} saleId
 * @property {string} merchant
 * @property {string} merchantId
 * @property {string} reference The terminal id and the offer's counter.
 * @property {import("../ewallet.js").CardLabel | null} card
 * @property {string} [responseCode]
 * @property {string} [authorizationCode]
 * @property {string} [text] The receipt, or the reason.
 * @property {Uint8Array} [record] A wallet's: to ask the till again, and then to know its offer.
 * @property {boolean} [hasGateway] A till's. Without one no money moves, whatever the status.
 * @property {number} [settled] When a person set the status by hand.
 */

/** @typedef {import("./store.js").Row<Payment>} PaymentRow */

/**
 * @param {import("./store.js").Store} store
 * @returns {import("./store.js").Table<Payment>}
 */
export function payments(store) {
  return store.table("payments");
}

/**
 * @param {import("../ewallet.js").Offer} offer
 * @param {Payment["card"]} card
 * @returns {Payment}
 */
export function newPayment({ money, saleId, identity, counter }, card) {
  const { name: merchant, merchantId, terminalId } = identity;
  const reference = `${terminalId}-${counter}`;
  const time = Date.now();
  return { time, status: "pending", money, saleId, merchant, merchantId, reference, card };
}

/**
 * One that was left pending, by a reload or a full disk, is unknown too.
 * @param {Payment} payment
 */
export function statusOf({ status }) {
  return status === "pending" ? "unknown" : status;
}

/**
 * @template {Payment} P
 * @param {P} payment
 * @param {import("../ewallet.js").Outcome} outcome
 * @returns {P}
 */
export function ended(payment, { kind, ...words }) {
  // Playing the record of a payment that was not charged would charge it after all.
  const record = kind === "not-charged" ? undefined : payment.record;
  return { ...payment, ...words, status: kind, record };
}

/**
 * Stores an outcome. If that fails the user must still learn it, so this does not throw.
 * @param {import("./store.js").Store} store
 * @param {Payment} payment
 * @returns {Promise<boolean>} Whether it was stored.
 */
export function storeOutcome(store, payment) {
  return payments(store).save(payment).then(() => true, () => false);
}
