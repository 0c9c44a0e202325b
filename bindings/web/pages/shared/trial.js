// A trial runs the same page on a separate store in memory. It never opens the real store, so it
// cannot reach the payer's cards or the till's gateway.

import { base64, fromBase64 } from "./rows.js";

const MARK = "#trial";

export const isTrial = location.hash.startsWith(MARK);

/** The page is loaded afresh whenever this part of its address changes. */
export const openTrial = () => location.hash = MARK;
export const endTrial = () => location.hash = "";

/**
 * The link to a trial wallet that trusts this issuer. The key is deliberately not in the format of
 * an issuer's line, so that nobody can paste it into a real wallet.
 * @param {Uint8Array} issuer
 */
export function trialLink(issuer) {
  const key = base64(issuer).replaceAll("+", "-").replaceAll("/", "_").replace("=", "");
  return new URL(`../wallet/${MARK}-${key}`, import.meta.url).href;
}

/** The certificate issuer in this page's address, unless that is damaged. */
export function linkedIssuer() {
  const key = location.hash.slice(MARK.length + 1);
  if (/^[\w-]{43}$/.test(key)) return fromBase64(key.replaceAll("-", "+").replaceAll("_", "/"));
}
