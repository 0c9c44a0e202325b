// The screens that take a password.

import { h, icon } from "./dom.js";
import { Problem } from "./problem.js";
import { askFirst, button, field, form, heading, show, submitButton, tell } from "./screen.js";
import { Store } from "./store.js";
import { t } from "./texts.js";

/** @typedef {"wallet" | "till"} Role */

/**
 * The hidden user name lets a password manager tell the wallet's password from the till's.
 * @param {Role} role
 */
function account(role) {
  return h("input", { autocomplete: "username", value: `eWallet ${role}`, hidden: true });
}

/**
 * @param {Role} role
 * @param {string} label
 */
export function passwordFields(role, label, isFocused = false) {
  const attributes = {
    type: "password",
    autocomplete: "current-password",
    "data-focus": isFocused,
  };
  return [account(role), field("password", label, attributes)];
}

/** @param {Record<string, string>} values An empty one is a slip, and must not count as a try. */
export function typedPassword({ password }) {
  if (!password) throw new Problem(t("typePassword"));
  return password;
}

function newPasswordFields() {
  const attributes = { type: "password", autocomplete: "new-password" };
  return [field("fresh", t("newPassword"), attributes), field("again", t("again"), attributes)];
}

/** @param {Record<string, string>} values */
function newPassword({ fresh, again }) {
  if (fresh.normalize() !== again.normalize()) throw new Problem(t("passwordsDiffer"));
  return fresh;
}

/**
 * @param {import("./dom.js").Icon} picture
 * @param {string} title
 * @param {string} text
 */
export function welcome(picture, title, text) {
  const badge = h("div", { class: "badge" }, icon(picture));
  return h("div", { class: "hero" }, badge, h("h1", {}, title), h("p", { class: "muted" }, text));
}

/**
 * Sets the first password, or asks for it.
 * @param {Role} role
 * @param {import("./database.js").Database} database
 * @param {import("./tabs.js").TabLock} tabLock
 * @param {(store: Store) => unknown} enter
 */
export async function showGate(role, database, tabLock, enter) {
  const again = () => showGate(role, database, tabLock, enter);

  /** @param {Record<string, string>} values */
  async function create(values) {
    const password = newPassword(values);
    await tabLock.take();
    if (await database.get("keyBlock")) return again(); // Another tab was first.
    await enter(await Store.create(database, password));
  }

  /** @param {Record<string, string>} values */
  async function unlock(values) {
    const password = typedPassword(values);
    await tabLock.take();
    if (!await database.get("keyBlock")) return again(); // Another tab erased it.
    await enter(await Store.unlock(database, password));
  }

  async function erase() {
    await tabLock.take();
    await database.write((vault, rows) => [vault, rows].forEach((each) => each.clear()));
    await again();
  }

  const warning = () => ({ title: t("eraseTitle"), text: t("eraseText"), verb: t("erase") });
  if (await database.get("keyBlock")) {
    show("locked", () => [
      welcome("lock", t(`${role}Locked`), t("lockedText")),
      form(unlock, passwordFields(role, t("yourPassword"), true), submitButton(t("unlock"))),
      button("forgotten", t("forgotten"), () => askFirst(warning, erase, again), "quiet"),
    ], "lockable");
  } else {
    show("welcome", () => [
      welcome(role === "till" ? "shop" : "sound", t(`${role}Welcome`), t("welcomeText")),
      form(create, [account(role), ...newPasswordFields()], submitButton(t("setPassword"))),
    ], "lockable");
  }
}

/**
 * @param {Role} role
 * @param {Store} store
 * @param {() => void} back
 */
export function showPasswordChange(role, store, back) {
  /** @param {Record<string, string>} values */
  async function change(values) {
    await store.changePassword(typedPassword(values), newPassword(values));
    back();
    tell(t("passwordChanged"), "good");
  }
  show("password", () => [
    heading(t("changePassword"), back),
    form(
      change,
      [...passwordFields(role, t("oldPassword")), ...newPasswordFields()],
      submitButton(t("changePassword")),
    ),
  ]);
}
