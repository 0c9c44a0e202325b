// The background colour. It is no secret, and shows on the lock screen, so it is not in the vault.

import { h } from "./dom.js";
import { t } from "./texts.js";

const COLOURS = /** @type {const} */ (["blue", "green", "sand", "rose", "violet", "grey"]);

/** @param {string} role */
const key = (role) => `ewallet-${role}-colour`;

/** @param {string} role */
export function applyColour(role) {
  const root = document.documentElement;
  const usual = role === "till" ? "green" : "blue";
  root.dataset.colour = COLOURS.find((name) => name === localStorage.getItem(key(role))) ?? usual;
  document.querySelector("meta[name=theme-color]")
    ?.setAttribute("content", getComputedStyle(root).backgroundColor);
}

/** @param {string} role */
export function colourPicker(role) {
  const swatches = COLOURS.map((name) => {
    const swatch = h("input", {
      type: "radio",
      name: "colour",
      value: name,
      "data-colour": name,
      "aria-label": t(name),
      checked: name === document.documentElement.dataset.colour,
    });
    swatch.addEventListener("change", () => {
      localStorage.setItem(key(role), name);
      applyColour(role);
    });
    return swatch;
  });
  return h("fieldset", { class: "swatches" }, h("legend", {}, t("colour")), ...swatches);
}
