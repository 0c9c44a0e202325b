// The screens of a sale under way.

import { stopwatch } from "../shared/clock.js";
import { h, icon } from "../shared/dom.js";
import { cardText, duration, moneyText } from "../shared/format.js";
import { checkCode, summary } from "../shared/history.js";
import { actions, afterAMoment, button, show } from "../shared/screen.js";
import { authorize } from "./authorize.js";
import { t } from "./texts.js";

/** @typedef {import("../ewallet.js").Offer} Offer */
/** @typedef {import("./gateway.js").Taken} Taken */

export function trialNotice() {
  return !authorize && h("p", { id: "trial", class: "notice" }, t("trialText"));
}

/**
 * @param {Node} badge
 * @param {string} caption
 * @param {Offer} offer
 * @param {...Node} more
 */
function hero(badge, caption, { identity, money }, ...more) {
  const words = summary(caption, { merchant: identity.name, money });
  return h("div", { class: "hero tall" }, badge, words, ...more);
}

/** @param {() => number} secondsLeft */
function countdown(secondsLeft) {
  const text = () => t("timeLeft", { time: duration(Math.max(secondsLeft(), 0)) });
  const element = h("small", { role: "timer", class: "centred" }, text());
  const timer = setInterval(() => {
    if (element.isConnected) element.textContent = text();
    else clearInterval(timer);
  }, 500);
  return element;
}

/**
 * @param {import("../shared/sound.js").Sound} sound
 * @param {Offer} offer
 * @param {number} seconds
 * @param {() => unknown} cancel
 */
export function showOffering(sound, offer, seconds, cancel) {
  const waited = stopwatch();
  show("offering", () => [
    trialNotice(),
    hero(
      sound.meter(),
      t("offering"),
      offer,
      checkCode(offer.checkCode),
      countdown(() => seconds - waited()),
    ),
    actions(...sound.advice(), afterAMoment(button("cancel", t("cancel"), cancel))),
  ], "alone");
}

/**
 * @param {Offer} offer
 * @param {() => unknown} again
 * @param {() => void} leave
 */
export function showExpired(offer, again, leave) {
  show("expired", () => [
    hero(h("div", { class: "badge not-charged" }, icon("clock")), t("nobodyPaid"), offer),
    actions(
      button("again", t("playAgain"), again, "primary"),
      button("cancel", t("cancel"), leave),
    ),
  ], "lockable");
}

/**
 * @param {string} caption
 * @param {Taken} taken
 */
function cardHero(caption, { offer, label }) {
  const card = h("p", { id: "card", class: "chip large" }, cardText(label));
  return hero(h("div", { class: "badge" }, icon("card")), caption, offer, card);
}

/**
 * @param {Taken} taken
 * @param {() => number} secondsLeft
 * @param {() => unknown} confirm
 * @param {() => unknown} decline
 */
export function showConfirming(taken, secondsLeft, confirm, decline) {
  show("confirming", () => {
    const label = t("confirmAmount", { amount: moneyText(taken.offer.money) });
    return [
      trialNotice(),
      cardHero(t("cardArrived"), taken),
      actions(
        countdown(secondsLeft),
        button("confirm", label, confirm, "primary"),
        button("decline", t("decline"), decline),
      ),
    ];
  }, "alone");
}

/** @param {Taken} taken */
export function showAuthorizing(taken) {
  show("authorizing", () => [cardHero(t("authorizing"), taken)], "alone");
}
