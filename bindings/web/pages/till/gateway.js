// Asks the owner's `authorize` about a card, and makes its answer fit to store and to play.

import { minorUnits } from "../ewallet.js";

/** @typedef {import("../ewallet.js").Outcome} Outcome */
/** @typedef {Extract<import("../ewallet.js").TerminalEvent, { type: "authorize" }>} Taken */
/**
 * @typedef {object} Answer
 * @property {"approved" | "declined" | "unknown"} status
 * @property {string} [authorization_code]
 * @property {string} [response_code]
 * @property {string} [text]
 */
/** @typedef {ReturnType<typeof request>} Request */
/** @typedef {(payment: Request, signal: AbortSignal) => Promise<Answer>} Authorize */

export const GATEWAY_SECONDS = 30;
const MAX_BYTES_ON_AIR = 84;
const MAX_BYTES_STORED = 1000;
const RESPONSE_CODES = { approved: "00", declined: "05", unknown: "68", "not-charged": "" };

/** @type {Outcome} */
const UNCLEAR = { kind: "unknown", text: "The gateway gave no clear answer" };

/** @param {Taken} taken */
function request({ offer: { saleId, identity, counter, money }, card, label }) {
  return {
    version: 1,
    sale_id: saleId,
    reference: `${identity.terminalId}-${counter}`,
    amount: money.amount,
    minor_units: Number(minorUnits(money)),
    currency: money.currency,
    merchant: identity.name,
    merchant_id: identity.merchantId,
    terminal_id: identity.terminalId,
    card_brand: label.brand,
    card_number: card.number,
    card_is_token: card.isToken ?? false,
    card_expiry_month: card.expiryMonth,
    card_expiry_year: card.expiryYear,
    card_holder: card.holder || null,
    card_security_code: card.securityCode || null,
  };
}

/**
 * @param {string} text
 * @param {number} limit In bytes of UTF-8.
 */
function shortened(text, limit) {
  /** @param {number} bytes */
  const fitting = (bytes) => new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read;
  return fitting(limit) === text.length ? text : `${text.slice(0, fitting(limit - 3))}...`;
}

/**
 * Only a known status counts, and nothing else in the answer can change it.
 * @param {Answer} answer
 * @param {Taken} taken
 * @returns {Outcome}
 */
function understood(answer, { card, label }) {
  const kinds = /** @type {const} */ (["approved", "declined", "unknown"]);
  const number = new RegExp([...card.number].join("[ -]*"), "g");
  /** @param {unknown} value It may quote the card, or hold characters that the core refuses. */
  function plain(value) {
    const text = typeof value === "string" || typeof value === "number" ? `${value}` : "";
    const spaced = text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, " ").trim();
    return shortened(spaced.replace(number, label.masked), MAX_BYTES_STORED);
  }
  const kind = kinds.find((each) => each === plain(answer.status).toLowerCase());
  if (!kind) return UNCLEAR;
  return {
    kind,
    responseCode: plain(answer.response_code),
    authorizationCode: plain(answer.authorization_code),
    text: plain(answer.text),
  };
}

/**
 * Never throws. A failure or a delay is unknown, never declined: the acquirer may have been asked.
 * @param {Authorize} authorize
 * @param {Taken} taken
 * @param {number} seconds
 * @returns {Promise<Outcome>}
 */
export async function askGateway(authorize, taken, seconds) {
  const signal = AbortSignal.timeout(Math.round(1000 * seconds));
  /** @type {Promise<never>} */
  const late = new Promise((_, reject) => signal.addEventListener("abort", reject));
  try {
    return understood(await Promise.race([late, authorize(request(taken), signal)]), taken);
  } catch {
    late.catch(() => {});
    return UNCLEAR; // The error is not logged, since it may quote the card.
  }
}

/**
 * What the wallet is told. A code that does not fit is left out, since half of one is wrong.
 * @param {Outcome} outcome
 * @returns {Required<Outcome>}
 */
export function forTheAir({ kind, responseCode = "", authorizationCode = "", text = "" }) {
  const noCode = kind === "approved" ? "-" : "";
  return {
    kind,
    responseCode: /^[ -~]{2}$/.test(responseCode) ? responseCode : RESPONSE_CODES[kind],
    authorizationCode: /^[ -~]{1,6}$/.test(authorizationCode) ? authorizationCode : noCode,
    text: shortened(text, MAX_BYTES_ON_AIR),
  };
}
