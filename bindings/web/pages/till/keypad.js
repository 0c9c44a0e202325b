// Typing the amount. It stays a string of digits, so nothing is ever rounded.

import { parseMoney } from "../ewallet.js";
import { h, icon } from "../shared/dom.js";
import { moneyText } from "../shared/format.js";
import { largeAmount, unknownReminder } from "../shared/history.js";
import { locale } from "../shared/language.js";
import { explain } from "../shared/problem.js";
import { act, actions, alertSlot, button, choice, heading, item, list } from "../shared/screen.js";
import { show, tell } from "../shared/screen.js";
import { usualAccount, validGrant } from "./account.js";
import { showAccountForm, showCertifying, standing } from "./accounts.js";
import { takes } from "./gateway.js";
import { sell } from "./sale.js";
import { trialNotice } from "./selling.js";
import { t } from "./texts.js";

/** @typedef {import("../shared/store.js").Store} Store */
/** @typedef {import("./account.js").AccountRow} AccountRow */

const MAX_DIGITS = 12;
const KEYS = [..."123456789.0", "Backspace"];
/** @type {import("../ewallet.js").SaleKind[]} */
const KINDS = ["plain", "tip", "open"];
if (takes.includes("follow-ups")) KINDS.push("hold");

/** @type {(event: KeyboardEvent) => void} */
let onKey = () => {};
addEventListener("keydown", (event) => {
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (document.body.dataset.screen === "keypad" && !isShortcut) onKey(event);
});

/**
 * @param {Store} store
 * @param {AccountRow | undefined} account
 */
function showFirstSteps(store, account) {
  const back = () => showKeypad(store);
  const open = () => account ? showCertifying(store, account, back) : showAccountForm(store, back);
  show("first-steps", () => {
    const words = account
      ? { title: t("getCertificate"), detail: `${account.name} · ${standing(account)}` }
      : { title: t("addAccount"), detail: t("addAccountText") };
    return [
      heading(t("getReady")),
      list([item("step", { picture: account ? "shield" : "shop", ...words }, open)]),
      trialNotice(),
    ];
  });
}

/**
 * @param {Store} store
 * @param {AccountRow} account
 */
function showKeys(store, account) {
  const { currency } = account;
  const decimals = parseMoney("1", currency).amount.split(".")[1]?.length ?? 0;
  /** Digits, and at most one point. */
  let typed = "0";
  // A refused key blocks the keypad until it is erased. If it were only dropped, 1,000 euros would
  // become 1.00, and 1500.00 yen 150000.
  let complaint = "";
  let kind = KINDS.find((each) => each === store.settings.kind) ?? "plain";
  const display = h("output", {});
  const exact = () => {
    const [whole, fraction = ""] = typed.split(".");
    return decimals > 0 ? `${whole}.${fraction.padEnd(decimals, "0")}` : whole;
  };

  function refresh() {
    display.replaceChildren(
      largeAmount({ amount: typed.includes(".") ? exact() : typed, currency }),
    );
    const amount = moneyText({ amount: exact(), currency });
    const isZero = !/[1-9]/.test(typed);
    charge.disabled = isZero || complaint !== "";
    charge.textContent = isZero ? t("typeAmount") : t(`${kind}Charge`, { amount });
  }

  function kindPicker() {
    const picker = choice("kind", "", KINDS.map((each) => [each, t(`${each}Kind`)]), kind);
    const select = /** @type {HTMLSelectElement} */ (picker.lastElementChild);
    select.ariaLabel = t("kind");
    select.addEventListener("change", () => {
      kind = KINDS[select.selectedIndex];
      refresh();
      store.changeSettings({ kind }).catch((error) => tell(explain(error)));
    });
    return picker;
  }

  /** @param {string} next Returns why it cannot be typed, or else "". */
  function refusal(next) {
    const [whole, fraction, more] = next.split(".");
    if (more !== undefined) return t("onePoint");
    if (fraction !== undefined && (decimals === 0 || fraction.length > decimals)) {
      return t("tooPrecise", { currency, decimals });
    }
    return whole.length + decimals > MAX_DIGITS ? t("amount") : "";
  }

  /** @param {string} key */
  function press(key) {
    if (key === "Backspace") {
      if (!complaint) typed = typed.slice(0, -1) || "0";
      complaint = "";
    } else if (!complaint) {
      const next = (typed + key).replace(/^0\B/, "");
      complaint = refusal(next);
      if (!complaint) typed = next;
    }
    tell(complaint && `${complaint} ${t("eraseRefused")}`);
    refresh();
  }

  /** @param {string} key */
  function keyButton(key) {
    const point = (0.5).toLocaleString(locale())[1];
    const label = { ".": t("point"), Backspace: t("eraseDigit") }[key];
    const face = key === "Backspace" ? icon("erase") : key === "." ? point : key;
    const disabled = key === "." && decimals === 0;
    const element = h("button", { "data-key": key, "aria-label": label, disabled }, face);
    element.addEventListener("click", () => press(key));
    return element;
  }

  const leave = () => showKeypad(store);
  const offer = () => sell({ store, account, leave }, { amount: exact(), currency }, kind);
  const charge = button("charge", "", offer, "primary");
  onKey = ({ key, target }) => {
    if (key === "Enter" && !(target instanceof HTMLButtonElement) && !charge.disabled) act(offer);
    if (KEYS.includes(key) || key === ",") press(key.replace(",", "."));
  };
  show("keypad", () => {
    refresh();
    return [
      trialNotice(),
      unknownReminder(store),
      h("div", { class: "hero tall" }, h("h1", { class: "summary" }, account.name), display),
      alertSlot(),
      actions(kindPicker(), h("div", { class: "keypad" }, ...KEYS.map(keyButton)), charge),
    ];
  });
}

/** @param {Store} store */
export function showKeypad(store) {
  const account = usualAccount(store);
  if (account && validGrant(account)) showKeys(store, account);
  else showFirstSteps(store, account);
}
