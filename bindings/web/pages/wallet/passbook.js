// What earlier payments mean for the next one.

import { ended, payments, statusOf, storeOutcome } from "../shared/payments.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {import("../shared/payments.js").PaymentRow} PaymentRow */

/** A till takes up to 45 s to decide and repeats its answer for 30 s; a card may be slow too. */
const RESUMABLE_MS = 120_000;
/** As many as the core keeps. */
const REMEMBERED = 16;

/** @type {import("../ewallet.js").Outcome} */
export const CUT_SHORT = { kind: "unknown", text: "The wallet stopped while paying" };

/** @param {PaymentRow} row */
export function isResumable({ time }) {
  const age = Date.now() - time;
  return age >= 0 && age < RESUMABLE_MS;
}

/**
 * The latest payment, if it was left pending and its till may still answer. Any other that was
 * left pending becomes unknown.
 * @param {Store} store
 */
export async function findInterrupted(store) {
  const rows = payments(store).rows;
  for (const row of rows.filter(({ status }) => status === "pending")) {
    if (row === rows.at(-1) && isResumable(row)) return row;
    await storeOutcome(store, ended(row, CUT_SHORT));
  }
}

/** @param {Store} store */
function unknownPayments(store) {
  return payments(store).rows.filter((row) => statusOf(row) === "unknown");
}

/**
 * Keeps offers that were replied to from being shown again, and makes the core warn.
 * @param {import("../ewallet.js").LiveWallet} wallet
 * @param {Store} store
 */
export function remind(wallet, store) {
  const rows = [...unknownPayments(store), ...payments(store).rows.slice(-REMEMBERED)];
  return Promise.all(
    rows.map((row) => row.record && wallet.remember(row.record, statusOf(row) === "unknown")),
  );
}

/**
 * The latest unknown payment to a merchant. The core knows one by its issuer and id, but only for
 * the last few payments; the name covers the rest.
 * @param {Store} store
 * @param {import("../ewallet.js").Identity} merchant
 * @param {boolean} isFlagged By the core.
 */
export function unknownPaymentTo(store, { merchantId, name }, isFlagged) {
  return unknownPayments(store)
    .filter((row) => row.merchantId === merchantId && (isFlagged || row.merchant === name)).at(-1);
}
