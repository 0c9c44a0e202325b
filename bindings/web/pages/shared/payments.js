// The payments of the wallet or the till, as they are stored.

/**
 * @typedef {object} Additions
 * @property {boolean} [hasGateway] A till's. Without one no money moves, whatever the status.
 * @property {string} [acquirer] A till's: the name that authorize.js gave its acquirer then.
 * @property {number} [settled] When a person set the status by hand.
 */
/** @typedef {import("../ewallet.js").Payment & Additions} Payment */
/** @typedef {import("./store.js").Row<Payment>} PaymentRow */
/** @typedef {import("./store.js").Store} Store */

/** @param {Store} store @returns {import("./store.js").Table<Payment>} */
export function payments(store) {
  return store.table("payments");
}

/**
 * The `recall` and `store` callbacks of a till or a payer. A row from version 0.1 has no
 * idempotency key, and is matched by its id.
 * @param {Store} store
 * @param {Additions} [additions]
 * @returns {Omit<import("../ewallet.js").Host, "show">}
 */
export function keeper(store, additions) {
  const table = payments(store);
  return {
    recall: () => table.rows,
    store(payment) {
      const id = table.rows.find((row) => row.idempotencyKey === payment.idempotencyKey)?.id;
      return table.save({ id, ...payment, ...additions });
    },
  };
}

/** @param {Payment} payment One that was left pending, by a reload or a full disk, is unknown. */
export function statusOf({ status }) {
  return status === "pending" ? "unknown" : status;
}

/** @param {PaymentRow[]} rows @param {Payment} payment Its completion and its refunds. */
export function followUps(rows, { idempotencyKey }) {
  return idempotencyKey ? rows.filter((row) => row.originalKey === idempotencyKey) : [];
}

/** @param {Payment} payment */
export const isApproved = ({ status }) => status === "approved" || status === "partial";

/** @param {PaymentRow[]} rows @param {Payment} payment A till's, which it has yet to complete. */
export function isOpenHold(rows, payment) {
  return payment.hasGateway !== undefined && payment.kind === "hold" && isApproved(payment) &&
    !followUps(rows, payment).some(isApproved);
}
