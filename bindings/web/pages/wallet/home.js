// Where a payment starts.

import { h, icon } from "../shared/dom.js";
import { showOutcome, summary, unknownReminder } from "../shared/history.js";
import { ended, storeOutcome } from "../shared/payments.js";
import { actions, button, heading, item, list, show } from "../shared/screen.js";
import { cardPicture, showCardForm, usualCard } from "./cards.js";
import { issuers, showIssuerForm } from "./issuers.js";
import { CUT_SHORT, isResumable } from "./passbook.js";
import { Payer } from "./payer.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/store.js").Store} Store */

/** @param {Store} store */
export function showHome(store) {
  const home = () => showHome(store);
  const card = usualCard(store);
  const isTrusting = issuers(store).rows.length > 0;
  const listen = () => new Payer(store, home).listen();
  show("home", () => {
    const addCard = { title: t("addCard"), detail: t("addCardText") };
    const trust = { title: t("trust"), detail: t("trustShort") };
    const steps = list([
      !card && item("add-card", { picture: "card", ...addCard }, () => showCardForm(store, home)),
      !isTrusting &&
      item("trust", { picture: "shield", ...trust }, () => showIssuerForm(store, home)),
    ]);
    return [
      heading(t(steps ? "getReady" : "ready")),
      unknownReminder(store),
      card && cardPicture(card),
      steps || actions(
        h("small", { class: "centred" }, t("readyText")),
        button("listen", [icon("sound"), t("listen")], listen, "primary"),
      ),
    ];
  });
}

/**
 * A browser plays no sound without a tap, so a payment cannot go on by itself after a reload.
 * @param {Store} store
 * @param {import("../shared/payments.js").PaymentRow} row
 */
export function showInterrupted(store, row) {
  const home = () => showHome(store);
  async function giveUp() {
    const unknown = ended(row, CUT_SHORT);
    showOutcome(unknown, await storeOutcome(store, unknown), home);
  }
  const resume = () => isResumable(row) ? new Payer(store, home).resume(row) : giveUp();
  show("interrupted", () => [
    h("div", { class: "hero" }, summary(t("cutShort"), row)),
    h("p", { class: "notice" }, t("cutShortText")),
    actions(
      button("ask-again", t("askAgain"), resume, "primary"),
      button("give-up", t("leaveUnknown"), giveUp),
    ),
  ], "lockable");
}
