// The takings of each day, and the history as a CSV file.

import { takings } from "../ewallet.js";
import { h, saveFile } from "../shared/dom.js";
import { fromUnits, moneyText } from "../shared/format.js";
import { showHistory } from "../shared/history.js";
import { locale } from "../shared/language.js";
import { payments, statusOf } from "../shared/payments.js";
import { actions, button, heading, list, show } from "../shared/screen.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/payments.js").Payment} Payment */

/** @param {Payment} row A trial has taken nothing. */
const taken = (row) => row.hasGateway === false ? { units: 0n, tip: 0n } : takings(row);

/** Quotes a CSV cell, with an apostrophe before anything that could start a formula. */
const text = (value = "") => `"${value.replace(/^[\s=+\-@]/, "'$&").replaceAll('"', '""')}"`;

/** @type {Record<string, (row: Payment) => string | undefined>} */
const COLUMNS = {
  time: (row) => new Date(row.time).toISOString(),
  merchant: (row) => text(row.merchant),
  merchant_id: (row) => text(row.merchantId),
  sale_id: (row) => text(row.saleId),
  reference: (row) => text(row.reference),
  action: (row) => row.action ?? (row.kind === "hold" ? "hold" : "sale"),
  status: statusOf,
  is_trial: (row) => `${row.hasGateway === false}`,
  currency: (row) => row.money.currency,
  amount: (row) => row.money.amount,
  takings: (row) => fromUnits(taken(row).units, row.money).amount,
  tip: (row) => fromUnits(taken(row).tip, row.money).amount,
  card: (row) => text(row.card?.masked),
  authorization_code: (row) => text(row.authorizationCode),
  acquirer_reference: (row) => text(row.acquirerReference),
  text: (row) => text(row.text),
};

/** @param {Payment[]} rows The mark at the start tells a spreadsheet that it is UTF-8. */
function csv(rows) {
  const lines = rows.map((row) => Object.values(COLUMNS).map((cell) => cell(row)));
  return "\ufeff" + [Object.keys(COLUMNS), ...lines].map((cells) => `${cells}\r\n`).join("");
}

/** @param {Payment[]} rows One line for each day, account and currency, newest first. */
function days(rows) {
  /** @type {Map<string, { day: string, row: Payment, units: bigint, tip: bigint }>} */
  const sums = new Map();
  for (const row of rows) {
    const { units, tip } = taken(row);
    if (units === 0n) continue;
    const day = new Date(row.time).toLocaleDateString(locale(), { dateStyle: "medium" });
    const key = JSON.stringify([day, row.merchant, row.merchantId, row.money.currency]);
    const sum = sums.get(key) ?? { units: 0n, tip: 0n };
    sums.set(key, { day, row, units: sum.units + units, tip: sum.tip + tip });
  }
  return [...sums.values()].reverse().map(({ day, row, units, tip }) => {
    const [total, tips] = [units, tip].map((each) => moneyText(fromUnits(each, row.money)));
    return h(
      "div",
      { class: "item" },
      h("span", { class: "words" }, day, h("small", {}, row.merchant)),
      h("span", { class: "end" }, total, tip > 0 && h("small", {}, t("withTips", { tips }))),
    );
  });
}

/** @param {import("../shared/store.js").Store} store */
export function showTakings(store) {
  const { rows } = payments(store);
  show("takings", () => [
    heading(t("takings"), () => showHistory(store)),
    list(days(rows)) || h("p", {}, t("noTakings")),
    h("small", {}, t("takingsText")),
    actions(button("export", t("export"), () => saveFile("till.csv", csv(rows)), "primary")),
  ]);
}
