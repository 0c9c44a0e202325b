// Joins the core's clerk to the history. It runs for as long as the till is unlocked.

import { Clerk } from "../ewallet.js";
import { keeper, payments } from "../shared/payments.js";
import { hasCode, Problem } from "../shared/problem.js";
import { acquirer, canFollowUp, followUp } from "./gateway.js";
import { t } from "./texts.js";

/** @import { ClerkStep, FollowUp, Payment } from "../ewallet.js" */
/** @typedef {import("../shared/store.js").Store} Store */

const POLL_MS = 250;

/** @type {Clerk | undefined} */
let clerk;
/** @type {((step: ClerkStep) => void) | undefined} */
let onEnded;

const poll = () => clerk?.poll(performance.now());

/**
 * This tab holds the vault's lock, so no other till or clerk has its history.
 * @param {Store} store
 * @param {() => boolean} hasCardInHand
 * @param {(payment: Payment) => void} onChange Told of each try that nobody waits for.
 */
export function openClerk(store, hasCardInHand, onChange) {
  clerk = new Clerk({
    recall: () =>
      payments(store).rows.filter(canFollowUp).map((row) =>
        row.status === "pending" && !hasCardInHand() ? { ...row, status: "unknown" } : row
      ),
    store(payment) {
      const row = payments(store).rows.find((row) => row.idempotencyKey === payment.idempotencyKey);
      // If a person recorded the outcome during this request, only a clear answer replaces it.
      const isOvertaken = row?.settled && row.settled !== Reflect.get(payment, "settled");
      if (isOvertaken && payment.status === "unknown") throw new Problem(t("settledByHand"));
      const additions = { hasGateway: payment.hasFollowUps, acquirer, settled: undefined };
      return keeper(store, additions).store(payment);
    },
    followUp,
    show(step) {
      if (step.type !== "ended") return;
      if (onEnded) onEnded(step);
      else if (step.payment) onChange(step.payment);
      onEnded = undefined;
    },
  });
  setInterval(poll, POLL_MS);
  catchUp();
}

/** Reverses what is unknown. */
export function catchUp() {
  clerk?.start();
  poll();
}

/** @param {Store} store @param {Omit<FollowUp, "counter">} wanted @returns {Promise<ClerkStep>} */
export async function carryOut(store, wanted) {
  const counter = await store.nextCounter();
  try {
    clerk?.start({ ...wanted, counter });
  } catch (error) {
    throw hasCode(error, "order") ? new Problem(t("clerkBusy")) : error;
  }
  return new Promise((resolve) => {
    onEnded = resolve;
    poll();
  });
}
