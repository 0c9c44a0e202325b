// The screens of a payment under way.

import { minorUnits, parseMoney } from "../ewallet.js";
import { h, icon } from "../shared/dom.js";
import { fromUnits, isNumbered, moneyText, timeText } from "../shared/format.js";
import { ownerFields } from "../shared/gate.js";
import { checkCode, summary } from "../shared/history.js";
import { Problem } from "../shared/problem.js";
import { actions, afterAMoment, alertSlot, button, choice, form } from "../shared/screen.js";
import { field, show, submitButton } from "../shared/screen.js";
import { isTrial } from "../shared/trial.js";
import { cardName, usableCards, usualCard } from "./cards.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/sound.js").Sound} Sound */
/** @typedef {import("../shared/payments.js").Payment} Payment */
/** @typedef {import("../ewallet.js").Money} Money */

/**
 * @param {Sound} sound
 * @param {() => void} cancel
 */
export function showListening(sound, cancel) {
  show("listening", () => [
    h(
      "div",
      { class: "hero tall" },
      sound.meter(),
      h("h1", {}, t("listening")),
      h("p", { class: "muted" }, t("listeningText")),
    ),
    alertSlot(),
    actions(...sound.advice(), button("cancel", t("cancel"), cancel)),
  ], "alone");
}

/**
 * The tip or the open amount, as typed.
 * @param {Payment} payment
 * @param {string} [text]
 */
function chosenMoney({ kind, money }, text = "") {
  const typed = text.trim();
  if (!/^[0０٠۰]*[.,．٫]?[0０٠۰]*$/.test(typed)) return moneyLike(money, typed);
  if (kind === "open") throw new Problem(t("typeAmount"));
}

/** @param {Money} like Its decimals are all that is known of a numbered currency. @param {string} typed */
function moneyLike({ amount, currency }, typed) {
  if (!isNumbered(currency)) return parseMoney(typed, currency);
  const decimals = amount.split(".")[1]?.length ?? 0;
  const [, whole, fraction = ""] = /^(\d+)(?:[.,](\d*))?$/.exec(typed) ?? [];
  if (!whole) throw new Problem(t("amount"));
  if (fraction.length > decimals) throw new Problem(t("too-precise"));
  return fromUnits(BigInt(whole + fraction.padEnd(decimals, "0")), { amount, currency });
}

/**
 * The Pay button's label. It shows the full total, or no amount if that is not known.
 * @param {Payment} payment
 * @param {string} [typed]
 */
function payLabel(payment, typed) {
  const { kind, money } = payment;
  try {
    const chosen = chosenMoney(payment, typed);
    const units = (kind === "open" ? 0n : minorUnits(money)) + (chosen ? minorUnits(chosen) : 0n);
    const amount = moneyText(fromUnits(units, money));
    return t(kind === "hold" ? "allowAmount" : "payAmount", { amount });
  } catch {
    return t("pay");
  }
}

/**
 * Shows an offer on a new screen, so that its buttons cannot approve a different offer.
 * @param {import("../shared/store.js").Store} store
 * @param {import("../ewallet.js").PaymentStep} offer Its `past` is an unknown payment.
 * @param {object} question
 * @param {boolean} question.isChanged This offer replaced one that the payer was looking at.
 * @param {(typed: Record<string, string>, chosen?: Money) => unknown} question.approve
 * @param {() => void} question.decline
 */
export function showOffer(store, offer, question) {
  const { isChanged, approve, decline } = question;
  const { payment, tipLimit, past: unknown } = offer, { kind } = payment;

  function warning() {
    if (!unknown) return;
    const { reference } = unknown;
    const values = { amount: moneyText(unknown.money), time: timeText(unknown.time), reference };
    return h("p", { id: "warning", class: "notice error" }, t("paidAlready", values));
  }

  function acknowledgement() {
    const goOn = () => showOffer(store, offer, { ...question, isChanged: false });
    return actions(
      h("p", { class: "notice" }, t("newOfferText")),
      afterAMoment(button("go-on", t("goOn"), goOn, "primary")),
      afterAMoment(button("decline", t("decline"), decline)),
    );
  }

  function approval() {
    /** @type {[number, string][]} */
    const cards = usableCards(store).map((card) => [card.id, cardName(card)]);
    const submit = afterAMoment(submitButton(payLabel(payment)));
    const label = tipLimit ? t("tipUpTo", { amount: moneyText(tipLimit) }) : t("yourAmount");
    const attributes = { inputmode: "decimal", placeholder: tipLimit ? t("optional") : undefined };
    const chosen = field("chosen", label, attributes), input = chosen.querySelector("input");
    input?.addEventListener("input", () => submit.textContent = payLabel(payment, input.value));
    const partial = h("input", { name: "partial", type: "checkbox" });
    return actions(form(
      (typed) => approve(typed, chosenMoney(payment, typed.chosen)),
      [
        (kind === "tip" || kind === "open") && chosen,
        choice("card", t("card"), cards, usualCard(store)?.id),
        h("label", { class: "check" }, partial, t("welcomePartial")),
        ...isTrial ? [] : ownerFields("wallet", store.hasPasskey),
      ],
      submit,
      button("decline", t("decline"), decline),
    ));
  }

  const usual = isTrial ? "trial" : "certified";
  const caption = () => t(isChanged ? "newOffer" : unknown ? "askedAgain" : usual);
  show(isChanged ? "new-offer" : "offer", () => [
    h(
      "div",
      { class: "hero panel" },
      h("div", { class: "badge small" }, icon("shield")),
      summary(caption(), payment, kind === "hold" || kind === "open"),
      kind === "hold" && h("small", {}, t("holdText")),
      checkCode(offer.checkCode),
    ),
    warning(),
    isChanged ? acknowledgement() : approval(),
  ], "alone");
}

/**
 * @param {Sound} sound
 * @param {Payment} payment
 * @param {"sending" | "waiting"} stage
 * @param {() => unknown} stop
 */
export function showSending(sound, payment, stage, stop) {
  show(stage, () => [
    h(
      "div",
      { class: "hero tall" },
      sound.meter(),
      summary(t(stage), payment, payment.kind === "hold"),
      h("p", { class: "muted" }, t("keepNear")),
    ),
    actions(...sound.advice(), afterAMoment(button("stop", t("stopWaiting"), stop))),
  ], "alone");
}
