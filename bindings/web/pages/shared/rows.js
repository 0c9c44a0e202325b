// Values as JSON, and as sealed rows. database.js describes the format.

/** @import { Vault } from "../ewallet.js" */
/** @import { SealedRow } from "./database.js" */

/** Rows are padded to a multiple of this, to hide the length of a name or an amount. */
const PADDING = 256;

/** @param {Uint8Array} bytes */
export const base64 = (bytes) => btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join(""));
/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));

/** @param {object} value */
export const toJSON = (value) =>
  JSON.stringify(value, (_, each) => each instanceof Uint8Array ? { base64: base64(each) } : each);
/** @param {string} text */
export const fromJSON = (text) =>
  JSON.parse(text, (_, each) => each?.base64 ? fromBase64(each.base64) : each);

/**
 * @param {Vault} vault
 * @param {number} table
 * @param {number} id
 * @param {object} value
 */
export function seal(vault, table, id, value) {
  const bytes = new TextEncoder().encode(toJSON({ ...value, id: undefined }));
  const padded = new Uint8Array(Math.ceil(bytes.length / PADDING) * PADDING).fill(0x20);
  padded.set(bytes);
  return { table, id, sealed: vault.seal(table, id, padded) };
}

/** @param {Vault} vault @param {SealedRow} row */
export function unseal(vault, { table, id, sealed }) {
  return { ...fromJSON(new TextDecoder().decode(vault.open(table, id, sealed))), id };
}
