// The screens that take a password or a passkey.

import { today } from "../ewallet.js";
import { backUp, restore } from "./backup.js";
import { h, icon, saveFile } from "./dom.js";
import { canHavePasskey } from "./passkey.js";
import { Problem } from "./problem.js";
import { actions, askFirst, button, field, form, heading, show } from "./screen.js";
import { submitButton, tell } from "./screen.js";
import { Store } from "./store.js";
import { t } from "./texts.js";
import { openTrial } from "./trial.js";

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
function passwordFields(role, label, isFocused = false) {
  const attributes = {
    type: "password",
    autocomplete: "current-password",
    "data-focus": isFocused,
  };
  return [account(role), field("password", label, attributes)];
}

/** @param {Record<string, string>} values An empty password must not count as a try. */
function typedPassword({ password }) {
  if (!password) throw new Problem(t("typePassword"));
  return password;
}

/**
 * The fields that authenticate the owner. If there is a passkey, the password field appears only on
 * request, so that the browser cannot autofill it unnoticed.
 * @param {Role} role
 * @param {boolean} hasPasskey
 */
export function ownerFields(role, hasPasskey, isFocused = false) {
  const fields = passwordFields(role, t("yourPassword"), isFocused);
  if (!hasPasskey) return fields;
  const instead = button("use-password", t("usePassword"), () => {
    instead.replaceWith(...fields);
    fields[1].querySelector("input")?.focus();
  }, "quiet");
  return [instead];
}

/** @param {Store} store @param {Record<string, string>} values Of a form with `ownerFields`. */
export function verifyOwner(store, values) {
  return store.verify("password" in values ? typedPassword(values) : undefined);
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
 * @param {() => void} home Shows the first screen again, after `enter`.
 */
export async function showGate(role, database, tabLock, enter, home) {
  const again = () => showGate(role, database, tabLock, enter, home);

  /** @param {Record<string, string>} values */
  async function create(values) {
    const password = newPassword(values);
    await tabLock.take();
    if (await database.get("keyBlock")) return again(); // Another tab was first.
    await offerPasskey(await Store.create(database, password), password);
  }

  /** @param {Store} store @param {string} password */
  async function offerPasskey(store, password) {
    const isPossible = await canHavePasskey();
    await enter(store);
    if (isPossible) showPasskeyOffer(role, store, password, home);
  }

  /** @param {Record<string, string>} values */
  async function unlock(values) {
    const password = "password" in values && typedPassword(values);
    await tabLock.take();
    const passkey = await database.get("passkey");
    // Another tab may have erased either.
    if (!(password ? await database.get("keyBlock") : passkey)) return again();
    await enter(
      await (password ? Store.unlock(database, password) : Store.unlockWith(database, passkey)),
    );
  }

  function showRestore() {
    const picker = h("input", { id: "file", type: "file" });
    /** @param {Record<string, string>} values */
    async function submit(values) {
      const file = picker.files?.[0];
      if (!file) throw new Problem(t("chooseBackup"));
      const password = typedPassword(values);
      await tabLock.take();
      if (await database.get("keyBlock")) return again();
      await offerPasskey(await restore(role, database, file, password), password);
    }
    show("restore", () => [
      heading(t("restore"), showWelcome),
      h("p", { class: "muted" }, t(`${role}RestoreText`)),
      form(submit, [
        h("label", {}, t("backupFile"), picker),
        ...passwordFields(role, t("backupPassword")),
      ], submitButton(t("restore"))),
    ], "lockable");
  }

  const trial = () => role === "till" && button("try", t("tryIt"), openTrial);

  function showWelcome() {
    show("welcome", () => [
      welcome(role === "till" ? "shop" : "sound", t(`${role}Welcome`), t("welcomeText")),
      form(create, [account(role), ...newPasswordFields()], submitButton(t("setPassword"))),
      actions(trial(), button("restore", t("restore"), showRestore, "quiet")),
    ], "lockable");
  }

  function showInstall() {
    const steps = /** @type {const} */ (["installShare", "installAdd", "installOpen"]);
    show("install", () => [
      welcome("share", t("installFirst"), t("installText")),
      h("ol", { class: "panel steps" }, ...steps.map((step) => h("li", {}, t(step)))),
      actions(trial(), button("anyway", t("installNot"), showWelcome, "quiet")),
    ], "lockable");
  }

  async function erase() {
    await tabLock.take();
    await database.write((vault, rows) => [vault, rows].forEach((each) => each.clear()));
    await again();
  }

  const warning = () => ({ title: t("eraseTitle"), text: t("eraseText"), verb: t("erase") });
  if (await database.get("keyBlock")) {
    const hasPasskey = Boolean(await database.get("passkey"));
    show("locked", () => [
      welcome("lock", t(`${role}Locked`), t(hasPasskey ? "lockedPasskey" : "lockedText")),
      form(unlock, ownerFields(role, hasPasskey, true), submitButton(t("unlock"))),
      button("forgotten", t("forgotten"), () => askFirst(warning, erase, again), "quiet"),
    ], "lockable");
  } else if (Reflect.get(navigator, "standalone") === false && navigator.maxTouchPoints > 0) {
    showInstall(); // Only Apple's browsers have that property, and it is true on the home screen.
  } else {
    showWelcome();
  }
}

/**
 * @param {Role} role
 * @param {Store} store
 * @param {string} password Just typed, and right.
 * @param {() => void} done
 */
function showPasskeyOffer(role, store, password, done) {
  async function add() {
    await store.addPasskey(`eWallet ${role}`, password);
    done();
    tell(t("passkeyAdded"), "good");
  }
  show("passkey-offer", () => [
    welcome("finger", t("passkeyTitle"), t("passkeyText")),
    actions(button("add", t("addPasskey"), add, "primary"), button("skip", t("notNow"), done)),
  ], "lockable");
}

/**
 * @param {Role} role
 * @param {Store} store
 * @param {() => void} back
 */
export async function showPasskey(role, store, back) {
  if (store.hasPasskey) {
    const words = () => ({
      title: t("removePasskey"),
      text: t("removePasskeyText"),
      verb: t("remove"),
    });
    return askFirst(words, () => store.removePasskey().then(back), back);
  }
  if (!await canHavePasskey()) throw new Problem(t("noPasskeys"));
  /** @param {Record<string, string>} values */
  async function check(values) {
    await verifyOwner(store, values);
    showPasskeyOffer(role, store, values.password, back);
  }
  show("passkey", () => [
    heading(t("addPasskey"), back),
    form(check, passwordFields(role, t("yourPassword"), true), submitButton(t("goOn"))),
  ]);
}

/**
 * Asks for the password and not the passkey, because only the password can open the backup.
 * @param {Role} role
 * @param {Store} store
 * @param {() => void} back
 */
export function showBackup(role, store, back) {
  /** @param {Record<string, string>} values */
  async function save(values) {
    saveFile(`${role}-${today()}.ewallet`, await backUp(role, store, typedPassword(values)));
    back();
    tell(t("backupMade"), "good");
  }
  show("backup", () => [
    heading(t("backUp"), back),
    h("p", { class: "muted" }, t(`${role}BackupText`)),
    form(save, passwordFields(role, t("yourPassword")), submitButton(t("backUp"))),
  ]);
}

/**
 * @param {Role} role
 * @param {Store} store
 * @param {() => void} back
 */
export function showPasswordChange(role, store, back) {
  /** @param {Record<string, string>} values */
  async function change(values) {
    const { hasPasskey } = store;
    await store.changePassword(typedPassword(values), newPassword(values));
    back();
    tell(t(hasPasskey ? "passkeyGone" : "passwordChanged"), "good");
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
