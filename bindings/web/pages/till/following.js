// The screens that refund a payment, and complete or release a hold.

import { parseMoney, reasonText } from "../ewallet.js";
import { h } from "../shared/dom.js";
import { moneyText } from "../shared/format.js";
import { ownerFields, verifyOwner } from "../shared/gate.js";
import { showHistory, showOutcome, showPayment, summary } from "../shared/history.js";
import { followUps, isApproved, isOpenHold, payments } from "../shared/payments.js";
import { Problem } from "../shared/problem.js";
import { translated } from "../shared/reasons.js";
import { actions, afterAMoment, button, field, form, heading, show } from "../shared/screen.js";
import { submitButton } from "../shared/screen.js";
import { isTrial } from "../shared/trial.js";
import { carryOut } from "./clerk.js";
import { canFollowUp } from "./gateway.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {import("../shared/payments.js").PaymentRow} PaymentRow */
/** @typedef {import("../ewallet.js").FollowUp["action"]} Action */

/** @param {Store} store @param {PaymentRow} row @param {Action} action */
function showForm(store, row, action) {
  const completion = followUps(payments(store).rows, row)
    .find((each) => each.action === "completion" && isApproved(each));
  const approved = completion?.money ?? row.approved ?? row.money;
  // A refund pays money out, and a till is often left unlocked on a counter.
  const needsOwner = action === "refund" && !isTrial;

  /** @param {Record<string, string>} typed */
  async function submit(typed) {
    const amount = typed.amount?.trim();
    const money = amount ? parseMoney(amount, approved.currency) : undefined;
    if (needsOwner) await verifyOwner(store, typed);
    // As in a sale, neither the tabs nor the lock may hide the answer.
    document.body.dataset.frame = "alone";
    const { payment, reason, storeFailed } = await carryOut(store, {
      action,
      originalKey: row.idempotencyKey,
      money,
    }).finally(() => document.body.dataset.frame = "tabs");
    if (!payment) throw new Problem(translated(reasonText(reason ?? "unclear")));
    const ended = { ...payment, hasGateway: row.hasGateway };
    showOutcome(ended, !storeFailed, () => showHistory(store));
  }

  const placeholder = () => action === "refund" ? t("allThatIsLeft") : moneyText(approved);
  show(action, () => [
    heading(t(`${action}Verb`), () => showPayment(store, row)),
    h(
      "div",
      { class: "hero" },
      summary(row.reference, { ...row, money: approved }, action !== "refund"),
    ),
    h("p", { class: "muted centred" }, t(`${action}Text`)),
    actions(form(submit, [
      action !== "reversal" &&
      field("amount", t("amountName"), { inputmode: "decimal", placeholder: placeholder() }),
      ...needsOwner ? ownerFields("till", store.hasPasskey) : [],
    ], afterAMoment(submitButton(t(`${action}Verb`))))),
  ]);
}

/**
 * The follow-up buttons for a receipt. The clerk may still refuse the action.
 * @param {Store} store @param {PaymentRow} row
 */
export function followUpButtons(store, row) {
  if (row.action || !isApproved(row) || !canFollowUp(row)) return [];
  /** @type {Action[]} */
  const offered = isOpenHold(payments(store).rows, row) ? ["completion", "reversal"] : ["refund"];
  return offered.map((action) => {
    const style = action === "completion" ? "primary" : undefined;
    return button(action, t(`${action}Verb`), () => showForm(store, row, action), style);
  });
}
