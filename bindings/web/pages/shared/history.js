// The list of payments, and the receipt of one.

import { openTab } from "./app.js";
import { h, icon } from "./dom.js";
import { cardText, moneyText, timeText } from "./format.js";
import { followUps, isApproved, isOpenHold, payments, statusOf } from "./payments.js";
import { translated } from "./reasons.js";
import { actions, afterAMoment, askFirst, button, choice, details, form } from "./screen.js";
import { heading, item, list, show, submitButton, tell } from "./screen.js";
import { t } from "./texts.js";

/** @typedef {import("./store.js").Store} Store */
/** @typedef {import("./payments.js").Payment} Payment */
/** @typedef {import("./payments.js").PaymentRow} PaymentRow */
/** @typedef {import("./dom.js").Child} Child */

/**
 * What the till adds to the history: buttons above the list, and under a receipt.
 * @type {{ list(store: Store): Child, receipt(store: Store, row: PaymentRow): Child[] }}
 */
export const extras = { list: () => null, receipt: () => [] };

/** The latest receipt, and how to show it again once its payment has changed. */
let latest = { key: "", showAgain: (/** @type {PaymentRow} */ _row) => {} };

const PAGE = 50;
const ICONS = /** @type {const} */ ({
  approved: "tick",
  partial: "tick",
  declined: "cross",
  "not-charged": "cross",
  unknown: "question",
});

/** @param {import("../ewallet.js").Money} money Long ones get smaller type, and never wrap. */
export function largeAmount(money) {
  const text = moneyText(money);
  const element = h("span", { id: "amount", class: "amount" }, text);
  element.style.setProperty("--characters", `${text.length}`);
  return element;
}

/**
 * The heading of a payment's screen. All of it is read aloud when the screen appears.
 * @param {string} caption
 * @param {Pick<Payment, "merchant" | "money">} payment
 * @param {boolean} isLimit The amount is only the most that may be taken.
 */
export function summary(caption, { merchant, money }, isLimit = false) {
  const name = h("bdi", { id: "merchant" }, merchant);
  const upTo = isLimit && h("span", { id: "up-to" }, t("upTo"));
  return h("h1", { class: "summary" }, h("small", {}, caption), name, upTo, largeAmount(money));
}

/** @param {Payment} payment Its status in a word or two. @param {PaymentRow[]} rows */
function standing(payment, rows) {
  const { action, kind } = payment, status = statusOf(payment);
  if (kind === "hold" && followUps(rows, payment).some(isApproved)) return t("holdClosed");
  if (isApproved(payment)) return t(action ? `${action}Done` : kind === "hold" ? "held" : status);
  return t(status);
}

/** @param {Payment} payment What was approved, or else what was asked. */
const shownMoney = ({ status, approved, money }) => status === "partial" && approved || money;

/** @param {Payment} payment */
function advice({ hasGateway, hasFollowUps, action }) {
  if (hasGateway === undefined) return t("unknownInWallet");
  return t(action ? "unknownFollowUp" : hasFollowUps ? "unknownReversing" : "unknownAtTill");
}

/** @param {string} code */
export function checkCode(code) {
  return h("p", { class: "chip" }, t("checkCode"), " ", h("b", { id: "check-code" }, code));
}

/** @param {Payment} payment @param {PaymentRow[]} rows The history, for its follow-ups. */
function receipt(payment, rows = []) {
  const { card, hasGateway, settled, action, tip } = payment;
  const status = statusOf(payment);
  const badge = h("div", { class: `badge ${status}` }, icon(ICONS[status]));
  const isHeld = payment.kind === "hold" && isApproved(payment);
  const title = summary(
    standing(payment, rows),
    { ...payment, money: shownMoney(payment) },
    isHeld,
  );
  return [
    h("div", { class: "hero", "data-status": status }, badge, title),
    hasGateway === false
      ? h("p", { id: "no-money", class: "notice" }, t("noMoneyMoved"))
      : status === "unknown" && h("p", { id: "advice", class: "notice" }, advice(payment)),
    details({
      action: [t("action"), action && !isApproved(payment) ? t(action) : ""],
      asked: [t("asked"), status === "partial" ? moneyText(payment.money) : ""],
      tip: [t(status === "partial" ? "tipAsked" : "tipIncluded"), tip ? moneyText(tip) : ""],
      text: [
        t("message"),
        hasGateway === false && status === "approved" ? "" : translated(payment.text),
      ],
      time: [t("time"), timeText(payment.time)],
      card: [t("card"), card ? cardText(card) : ""],
      authorization: [t("authorization"), payment.authorizationCode],
      sale: [t("sale"), payment.saleId],
      reference: [t("reference"), payment.reference],
      "acquirer-reference": [t("acquirerReference"), payment.acquirerReference],
      settled: [t("settledByHand"), settled ? timeText(settled) : ""],
    }),
  ];
}

/**
 * The end of a payment. A late tap on "Stop waiting" must not dismiss an approval unread.
 * @param {Payment} payment
 * @param {boolean} isStored
 * @param {() => void} done
 * @param {() => Child} [more] Another way on.
 */
export function showOutcome(payment, isStored, done, more) {
  latest = { key: payment.idempotencyKey, showAgain: (row) => showOutcome(row, true, done) };
  show("outcome", () => {
    const first = more?.();
    const dismiss = afterAMoment(button("done", t("done"), done, first ? undefined : "primary"));
    return [...receipt(payment), actions(first, dismiss)];
  }, "lockable");
  if (!isStored) tell(t("notStored"));
}

/** A button that opens the history, if any payment's outcome is unknown. @param {Store} store */
export function unknownReminder(store) {
  const count = payments(store).rows.filter((row) => statusOf(row) === "unknown").length;
  const text = t(count === 1 ? "oneUnknown" : "manyUnknown", { count });
  return count > 0 && button("reminder", text, () => openTab("history"), "notice");
}

/**
 * @param {Store} store
 * @param {PaymentRow} row
 */
function showSettling(store, row) {
  const kinds = /** @type {const} */ (["approved", "declined", "not-charged"]);
  /** @param {Record<string, string>} values */
  async function settle(values) {
    const status = kinds.find((each) => each === values.kind);
    if (!status) return tell(t("chooseOutcome"));
    // Drop a wallet's record if the payment was not charged, since resuming it would charge the
    // card. Always drop a till's record: it holds the card's number, which only a reversal needs.
    const record = status === "not-charged" || row.hasGateway ? undefined : row.record;
    showPayment(store, await payments(store).save({ ...row, status, record, settled: Date.now() }));
  }
  show("settle", () => {
    /** @type {[string, string][]} */
    const options = kinds.map((kind) => [kind, t(kind)]);
    return [
      heading(t("settle"), () => showPayment(store, row)),
      h("p", {}, t("settleText", { reference: row.reference })),
      form(settle, [choice("kind", t("outcome"), [["", ""], ...options])], submitButton(t("save"))),
    ];
  });
}

/** @param {PaymentRow[]} rows @param {PaymentRow} row */
const isOpen = (rows, row) => statusOf(row) === "unknown" || isOpenHold(rows, row);

/**
 * @param {Store} store
 * @param {PaymentRow} row
 * @param {PaymentRow[]} rows
 */
function line(store, row, rows) {
  const word = row.hasGateway === false && isApproved(row) ? t("trial") : standing(row, rows);
  const money = shownMoney(row), sign = row.action === "refund" ? "-" : "";
  const end = h(
    "span",
    { class: "end" },
    moneyText({ ...money, amount: sign + money.amount }),
    h("small", { class: statusOf(row) }, word),
  );
  const parts = {
    title: row.action ? t(row.action) : row.merchant,
    detail: timeText(row.time),
    end,
  };
  return item(`payment-${row.id}`, parts, () => showPayment(store, row));
}

/**
 * @param {Store} store
 * @param {PaymentRow} row
 */
export function showPayment(store, row) {
  latest = { key: row.idempotencyKey, showAgain: (row) => showPayment(store, row) };
  const isUnknown = statusOf(row) === "unknown";
  const { rows } = payments(store), family = [row, ...followUps(rows, row)];
  const words = () => ({
    title: t("deletePayment"),
    text: t(family.some((each) => isOpen(rows, each)) ? "deleteUnknownText" : "deleteText"),
    verb: t("delete"),
  });
  const back = () => showHistory(store);
  const remove = () => payments(store).remove(...family.map(({ id }) => id)).then(back);
  const ask = () => askFirst(words, remove, () => showPayment(store, row));
  show("payment", () => [
    ...receipt(row, rows),
    list(family.slice(1).map((each) => line(store, each, rows))),
    actions(
      ...extras.receipt(store, row),
      isUnknown && button("settle", t("settle"), () => showSettling(store, row), "primary"),
      h(
        "div",
        { class: "row" },
        button("back", t("back"), back),
        // Without its row, a refund could be made again.
        !row.action && button("delete", t("delete"), ask, "danger"),
      ),
    ),
  ]);
}

/**
 * @param {Store} store
 * @param {number} count How many of the latest to show. Open ones always show.
 */
export function showHistory(store, count = PAGE) {
  const rows = payments(store).rows.reverse();
  const open = new Set(rows.filter((row) => isOpen(rows, row)));
  const shown = rows.filter((row, i) => i < count || open.has(row));
  const familyOf = (/** @type {PaymentRow} */ row) =>
    row.originalKey ?? row.idempotencyKey ?? row.id;
  const kept = new Set([...open].map(familyOf));
  const known = rows.filter((row) => !kept.has(familyOf(row))).map((row) => row.id);
  const back = () => showHistory(store);
  const words = () => ({ title: t("clearHistory"), text: t("clearText"), verb: t("delete") });
  const clear = () => askFirst(words, () => payments(store).remove(...known).then(back), back);
  const more = () => {
    showHistory(store, count + PAGE);
    document.getElementById(`payment-${rows[count].id}`)?.focus();
  };

  show("history", () => [
    heading(t("history")),
    rows.length > 0 && extras.list(store),
    list(shown.map((row) => line(store, row, rows))) || h("p", { class: "muted" }, t("noPayments")),
    shown.length < rows.length && button("more", t("showMore"), more),
    known.length > 0 && button("clear", t("clearHistory"), clear, "quiet danger"),
  ]);
}

/**
 * Brings the screen up to date with a payment that is no longer unknown, and disturbs no other.
 * @param {Store} store
 * @param {Payment} payment
 */
export function redrawHistory(store, { idempotencyKey }) {
  const row = payments(store).rows.find((each) => each.idempotencyKey === idempotencyKey);
  if (!row || statusOf(row) === "unknown") return;
  const { screen = "" } = document.body.dataset;
  if (screen === "history") showHistory(store);
  if (["outcome", "payment"].includes(screen) && latest.key === idempotencyKey) {
    latest.showAgain(row);
  }
  document.getElementById("reminder")?.replaceWith(unknownReminder(store) || "");
}
