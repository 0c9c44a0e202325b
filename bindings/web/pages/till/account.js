// One business at this till: its key, and what a certificate issuer has certified of it.

import { checkCertificate, formatLine, parseMoney, randomKey } from "../ewallet.js";
import { terminalPublicKey, today } from "../ewallet.js";
import { Problem } from "../shared/problem.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {{ issuer: Uint8Array, certificate: Uint8Array, lastDay: number }} Grant */
/**
 * @typedef {object} Account
 * @property {string} name
 * @property {string} merchantId
 * @property {string} terminalId
 * @property {string} currency
 * @property {Uint8Array} secretKey
 * @property {Grant} [grant]
 */
/** @typedef {import("../shared/store.js").Row<Account>} AccountRow */

const MAX_NAME_BYTES = 48;

/**
 * @param {Store} store
 * @returns {import("../shared/store.js").Table<Account>}
 */
export function accounts(store) {
  return store.table("accounts");
}

/**
 * The one that was chosen, or else the oldest.
 * @param {Store} store
 * @returns {AccountRow | undefined}
 */
export function usualAccount(store) {
  const { rows } = accounts(store);
  return rows.find(({ id }) => id === store.settings.chosen) ?? rows[0];
}

/** @param {Account} account Its grant, if a wallet would take that today. */
export function validGrant({ grant }) {
  return grant && grant.lastDay >= today() ? grant : undefined;
}

/**
 * An id of a merchant, a terminal or a sale. No character is mistaken for another when read aloud,
 * and the first is a letter, so that no spreadsheet takes it for a number.
 * @param {number} length
 */
export function randomId(length) {
  const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  const random = [...crypto.getRandomValues(new Uint8Array(length))];
  return random.map((byte, i) => alphabet[byte % 32 | (i === 0 ? 16 : 0)]).join("");
}

/** @param {Account} account */
export function requestLine({ secretKey, name, merchantId, terminalId }) {
  const key = terminalPublicKey(secretKey);
  return formatLine({ kind: "request", request: { key, name, merchantId, terminalId } });
}

/**
 * @param {Store} store
 * @param {Record<string, string>} typed
 */
export function addAccount(store, typed) {
  const account = {
    name: typed.name.trim().normalize(),
    merchantId: typed.merchant.trim() || randomId(12),
    terminalId: typed.terminal.trim() || randomId(8),
    currency: parseMoney("1", typed.currency.trim()).currency,
    secretKey: randomKey(),
  };
  const { name, merchantId, terminalId } = account;
  if (!name || new TextEncoder().encode(name).length > MAX_NAME_BYTES) {
    throw new Problem(t("badName", { most: MAX_NAME_BYTES }));
  }
  if (!/^[ -~]{1,15}$/.test(merchantId) || !/^[ -~]{1,8}$/.test(terminalId)) {
    throw new Problem(t("badIds"));
  }
  requestLine(account); // The core has the last word on the name's characters.
  const { rows, save } = accounts(store);
  if (rows.some((row) => row.merchantId === merchantId && row.terminalId === terminalId)) {
    throw new Problem(t("sameIds"));
  }
  return save(account);
}

/**
 * Returns the account with this certificate installed. Its name and ids come from the certificate,
 * which is what payers see and may differ from the request.
 * @param {AccountRow} account
 * @param {Omit<Grant, "lastDay">} line
 */
export function certified(account, { issuer, certificate }) {
  const { key, lastDay, name, merchantId, terminalId } = checkCertificate(certificate, [issuer]);
  if (`${key}` !== `${terminalPublicKey(account.secretKey)}`) {
    throw new Problem(t("otherKey", { name }));
  }
  return { ...account, name, merchantId, terminalId, grant: { issuer, certificate, lastDay } };
}
