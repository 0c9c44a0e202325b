// Adding cards, and choosing and removing cards and tokens.

import { checkCard, labelCard, parseCardDigits, parseExpiry, today } from "../ewallet.js";
import { h, icon } from "../shared/dom.js";
import { cardText } from "../shared/format.js";
import { hasCode, Problem } from "../shared/problem.js";
import { actions, askFirst, button, field, form, heading, item } from "../shared/screen.js";
import { list, show, submitButton } from "../shared/screen.js";
import { t } from "./texts.js";
import { showTokenForm, tokens } from "./tokens.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {import("../ewallet.js").Card} Card */
/** @typedef {import("../shared/store.js").Row<Card | import("../ewallet.js").Token>} CardRow */

/**
 * @param {Store} store
 * @returns {import("../shared/store.js").Table<Card>}
 */
export function cards(store) {
  return store.table("cards");
}

/** @param {Card} card */
function isExpired({ expiryYear, expiryMonth }) {
  return 100 * expiryYear + expiryMonth < Math.floor(today() / 100);
}

/** @param {Store} store @returns {CardRow[]} Tokens too, oldest first. */
function allCards(store) {
  const live = tokens(store).rows.filter(({ key }) => key);
  return [...cards(store).rows, ...live].sort((a, b) => a.id - b.id);
}

/** @param {CardRow} card */
export function cardName(card) {
  const name = cardText(labelCard(card));
  return "sequence" in card ? t("tokenName", { name }) : name;
}

/** @param {Store} store */
export function usableCards(store) {
  return allCards(store).filter((card) => !isExpired(card));
}

/**
 * The one that was chosen, or else the oldest that has not expired.
 * @param {Store} store
 * @returns {CardRow | undefined}
 */
export function usualCard(store) {
  const usable = usableCards(store);
  return usable.find(({ id }) => id === store.settings.chosen) ?? usable[0];
}

/** @param {Card} card */
function expiryText(card) {
  const date = `${card.expiryMonth}`.padStart(2, "0") + "/" + `${card.expiryYear}`.slice(-2);
  return t(isExpired(card) ? "expiredOn" : "expiresOn", { date });
}

/** @param {CardRow} card */
export function cardPicture(card) {
  const holder = "sequence" in card ? t("token") : card.holder;
  const { brand, masked } = labelCard(card);
  return h(
    "div",
    { class: "plastic" },
    h("p", {}, h("b", {}, brand), icon("sound")),
    h("p", { class: "digits" }, `•••• ${masked.slice(-4)}`),
    h("p", {}, h("bdi", {}, holder), h("span", {}, expiryText(card))),
  );
}

/**
 * Adding a number again renews that card. Empty fields keep their old values, except that the
 * security code is dropped if the expiry has changed.
 * @param {Store} store
 * @param {Record<string, string>} typed
 */
async function add(store, typed) {
  const { number, securityCode } = parseCardDigits(typed.number, typed.code);
  if (!number) throw new Problem(t("card-length"));
  const expiry = parseExpiry(typed.expiry);
  const old = cards(store).rows.find((card) => card.number === number);
  const isSame = old?.expiryYear === expiry.expiryYear && old.expiryMonth === expiry.expiryMonth;
  const card = {
    number,
    ...expiry,
    securityCode: securityCode || (isSame ? old.securityCode : ""),
    holder: typed.holder.trim().normalize() || (old?.holder ?? ""),
  };
  try {
    checkCard(card);
  } catch (error) {
    throw hasCode(error, "text-too-long") ? new Problem(t("holderTooLong")) : error;
  }
  await cards(store).save({ ...card, id: old?.id });
}

/**
 * @param {Store} store
 * @param {() => void} back
 */
export function showCardForm(store, back) {
  show("add-card", () => [
    heading(t("addCard"), back),
    form((typed) => add(store, typed).then(back), [
      field("number", t("cardNumber"), { inputmode: "numeric" }),
      h(
        "div",
        { class: "row" },
        field("expiry", t("expiry"), { inputmode: "numeric", placeholder: t("expiryHint") }),
        field("code", t("securityCode"), { inputmode: "numeric", placeholder: t("optional") }),
      ),
      field("holder", t("holder"), { placeholder: t("optional") }),
    ], submitButton(t("addCard"))),
    h("small", { class: "centred" }, t("testCard")),
  ]);
}

/**
 * @param {Store} store
 * @param {CardRow} card
 */
function showCard(store, card) {
  const back = () => showCards(store);
  const choose = () => store.changeSettings({ chosen: card.id }).then(back);
  const remove = () =>
    ("sequence" in card
      ? tokens(store).save({ ...card, key: undefined })
      : cards(store).remove(card.id)).then(back);
  const words = () => ({
    title: t("removeCard"),
    text: t("sequence" in card ? "removeTokenText" : "removeText", { name: cardName(card) }),
    verb: t("remove"),
  });
  const canChoose = !isExpired(card) && card !== usualCard(store);
  show("card", () => [
    heading(t("card"), back),
    cardPicture(card),
    actions(
      canChoose && button("choose", t("chooseCard"), choose, "primary"),
      button("remove", t("remove"), () => askFirst(words, remove, back), "danger"),
    ),
  ]);
}

/** @param {Store} store */
export function showCards(store) {
  /** @param {CardRow} card */
  function line(card) {
    const end = card === usualCard(store) && h("span", { class: "chip" }, t("inUse"));
    const parts = { title: cardName(card), detail: expiryText(card), end };
    return item(`card-${card.id}`, { picture: "card", ...parts }, () => showCard(store, card));
  }
  show("cards", () => [
    heading(t("cards")),
    list(allCards(store).map(line)) || h("p", { class: "muted" }, t("noCards")),
    actions(
      button("add", t("addCard"), () => showCardForm(store, () => showCards(store)), "primary"),
      button("add-token", t("addToken"), () => showTokenForm(store, () => showCards(store))),
    ),
  ]);
}
