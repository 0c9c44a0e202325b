// Adapts the owner's authorize.js, which uses the gateway's JSON, for the till and the clerk.

import { currencyNumber, minorUnits } from "../ewallet.js";
import { isTrial } from "../shared/trial.js";
import * as supplied from "./authorize.js";

/** @import { Ability, Answer, Card, ClerkHost, FollowUpRequest, Payment, TillHost } from "../ewallet.js" */
/** @typedef {"authorization_code" | "response_code" | "text" | "approved_amount" | "acquirer_reference"} Detail */
/** @typedef {Pick<Answer, "status"> & Partial<Record<Detail, string>> & { version?: number }} Reply */
/** @typedef {ReturnType<typeof version1 | typeof version2>} Request */
/** @typedef {(payment: Request, signal: AbortSignal) => Promise<Reply>} Authorize */

/** @type {Partial<typeof supplied>} */
const owner = isTrial ? {} : supplied;

export const hasGateway = Boolean(owner.authorize);
// An authorize.js that was written for version 0.1 exports neither of these.
export const acquirer = owner.acquirer ?? "";
/** A trial takes everything, since it moves no money. @type {Ability[]} */
export const takes = hasGateway ? owner.takes ?? [] : ["tokens", "follow-ups"];

/** @param {Payment} payment */
function names(payment) {
  return {
    sale_id: payment.saleId,
    reference: payment.reference,
    idempotency_key: payment.idempotencyKey,
    merchant: payment.merchant,
    merchant_id: payment.merchantId,
    terminal_id: payment.terminalId,
  };
}

/** @param {Payment} payment */
function sum({ money }) {
  return { amount: money.amount, minor_units: Number(minorUnits(money)), currency: money.currency };
}

/** @param {Payment} payment @param {Card} card */
function version1(payment, card) {
  return {
    version: 1,
    ...names(payment),
    ...sum(payment),
    card_brand: payment.card?.brand,
    card_number: card.number,
    card_is_token: card.isToken ?? false,
    card_expiry_month: card.expiryMonth,
    card_expiry_year: card.expiryYear,
    card_holder: card.holder || null,
    card_security_code: card.securityCode || null,
  };
}

/** @param {Payment} attempt */
const actionOf = ({ kind }) => kind === "hold" ? "hold" : "sale";
/** @param {Uint8Array} bytes */
const hexadecimal = (bytes) => Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");

/**
 * @param {Payment & { allowsPartial?: boolean }} payment
 * @param {Card | null} card
 * @param {FollowUpRequest} [followUp]
 */
function version2(payment, card, followUp) {
  const original = followUp?.original ?? null;
  return {
    version: 2,
    action: followUp?.action ?? actionOf(payment),
    ...names(payment),
    money: { ...sum(payment), currency_number: currencyNumber(payment.money) },
    tip: !followUp && payment.tip?.amount || null,
    allows_partial: payment.allowsPartial ?? false,
    card: card && {
      brand: payment.card?.brand,
      number: card.number,
      is_token: card.isToken ?? false,
      expiry_month: card.expiryMonth,
      expiry_year: card.expiryYear,
      holder: card.holder || null,
      security_code: card.securityCode || null,
      emv: card.emv ? hexadecimal(card.emv) : null,
    },
    original: original && {
      action: actionOf(original),
      idempotency_key: original.idempotencyKey,
      acquirer_reference: original.acquirerReference || null,
      // A dash is stored for an approval that came with no code.
      authorization_code: original.authorizationCode !== "-" && original.authorizationCode || null,
    },
  };
}

/** Whatever it throws leaves the payment unknown. @param {Request} request @param {AbortSignal} signal */
async function ask(request, signal) {
  const reply = await owner.authorize?.(request, signal);
  if (!reply || (request.version === 2 && reply.version !== 2)) throw new Error("no clear answer");
  return {
    status: /** @type {Answer["status"]} */ (reply.status.trim().toLowerCase()),
    responseCode: reply.response_code,
    authorizationCode: reply.authorization_code,
    acquirerReference: reply.acquirer_reference,
    text: reply.text,
    approvedAmount: reply.approved_amount,
  };
}

/** @type {TillHost["authorize"]} */
export const authorize = hasGateway
  ? (payment, card, signal) => ask((takes.length > 0 ? version2 : version1)(payment, card), signal)
  : null;

/** @type {ClerkHost["followUp"]} */
export const followUp = (request, signal) =>
  ask(version2(request.payment, request.card, request), signal);

/**
 * Whether the payment was taken by the current acquirer, and that acquirer takes follow-ups. A
 * payment made with no gateway can be followed up too, since nothing leaves the page.
 * @param {import("../shared/payments.js").Payment} payment
 */
export function canFollowUp(payment) {
  if (payment.hasGateway === false) return Boolean(payment.idempotencyKey);
  return hasGateway && takes.includes("follow-ups") && payment.hasFollowUps === true &&
    payment.acquirer === acquirer;
}
