// Trusting a certificate issuer, and so every till that it certifies and has not revoked.

import { checkRevocations, fingerprint } from "../ewallet.js";
import { openTab } from "../shared/app.js";
import { h } from "../shared/dom.js";
import { lineFields, lineOf, readLine } from "../shared/lines.js";
import { Problem } from "../shared/problem.js";
import { actions, afterAMoment, askFirst, button, field, form } from "../shared/screen.js";
import { heading, item, list, show, submitButton, tell } from "../shared/screen.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {{ key: Uint8Array, name: string }} Issuer The name is the payer's own word for it. */

const MAX_ISSUERS = 32;
const MAX_NAME = 60;

/**
 * @param {Store} store
 * @returns {import("../shared/store.js").Table<Issuer>}
 */
export function issuers(store) {
  return store.table("issuers");
}

/**
 * Each issuer's newest revocation list. It is kept after the issuer is removed, so that an older
 * list cannot be accepted if the issuer is trusted again.
 * @param {Store} store
 * @returns {import("../shared/store.js").Table<{ key: Uint8Array, number: number, line: string }>}
 */
function lists(store) {
  return store.table("revocations");
}

/** @param {Store} store @param {Uint8Array} key */
const listOf = (store, key) => lists(store).rows.find((row) => `${row.key}` === `${key}`);

/** @param {Store} store What a payer needs to know of whom to pay. */
export function trusted(store) {
  const keys = issuers(store).rows.map(({ key }) => key);
  return { issuers: keys, revocations: keys.flatMap((key) => listOf(store, key)?.line ?? []) };
}

/**
 * @param {Store} store
 * @param {() => void} back
 */
function showListForm(store, back) {
  /** @param {Record<string, string>} typed */
  async function add(typed) {
    const line = lineOf(typed.line, "revocations");
    const { issuer: key, number, keys } = checkRevocations(line, trusted(store).issuers);
    const held = listOf(store, key);
    checkRevocations(line, [key], held?.line);
    await lists(store).save({ key, number, line, id: held?.id });
    back();
    tell(t("listAdded", { count: keys.length }), "good");
  }
  show("add-list", () => [
    heading(t("addList"), back),
    h("p", { class: "muted" }, t("listText")),
    form(add, lineFields(t("pasteList"), "revocations"), submitButton(t("save"))),
  ]);
}

/**
 * @param {Store} store
 * @param {Uint8Array} key
 * @param {() => void} back
 */
function showFingerprint(store, key, back) {
  /** @param {Record<string, string>} typed */
  async function trust(typed) {
    const { rows, save } = issuers(store);
    const old = rows.find((row) => `${row.key}` === `${key}`);
    const name = typed.name.trim() || (old?.name ?? "");
    if ([...name].length > MAX_NAME) throw new Problem(t("nameTooLong", { most: MAX_NAME }));
    if (!old && rows.length >= MAX_ISSUERS) {
      throw new Problem(t("tooManyIssuers", { most: MAX_ISSUERS }));
    }
    await save({ key, name, id: old?.id });
    back();
  }
  show("fingerprint", () => [
    heading(t("compare"), back),
    h("code", { id: "fingerprint", class: "panel fingerprint" }, fingerprint(key)),
    h("p", {}, t("compareText")),
    form(
      trust,
      [field("name", t("issuerName"), { placeholder: t("optional") })],
      afterAMoment(submitButton(t("itMatches"))),
    ),
  ]);
}

/**
 * @param {Store} store
 * @param {() => void} back
 */
export function showIssuerForm(store, back) {
  /** @param {Record<string, string>} typed */
  function read({ line }) {
    const key = readLine(line, "issuer").issuer;
    // The core refuses an all-zero issuer key, so storing one would block every payment.
    if (key.every((byte) => byte === 0)) throw new Problem(t("key"));
    showFingerprint(store, key, back);
  }
  show("trust", () => [
    heading(t("trust"), back),
    h("p", { class: "muted" }, t("trustText")),
    form(read, lineFields(t("pasteKey"), "issuer"), submitButton(t("goOn"))),
  ]);
}

/** @param {Store} store */
export function showIssuers(store) {
  const back = () => showIssuers(store);
  /** @param {import("../shared/store.js").Row<Issuer>} issuer */
  function line({ id, key, name }) {
    const text = () => t("distrustText", { name: name || fingerprint(key) });
    const words = () => ({ title: t("distrust"), text: text(), verb: t("remove") });
    const ask = () => askFirst(words, () => issuers(store).remove(id).then(back), back);
    const held = listOf(store, key);
    const end = held && h("span", { class: "chip" }, t("listNumber", { number: held.number }));
    return item(`issuer-${id}`, { title: name || t("issuer"), detail: fingerprint(key), end }, ask);
  }
  show("issuers", () => [
    heading(t("issuers"), () => openTab("settings")),
    list(issuers(store).rows.map(line)) || h("p", { class: "muted" }, t("noIssuers")),
    actions(
      button("add", t("trust"), () => showIssuerForm(store, back), "primary"),
      issuers(store).rows.length > 0 &&
        button("add-list", t("addList"), () => showListForm(store, back)),
    ),
  ]);
}
