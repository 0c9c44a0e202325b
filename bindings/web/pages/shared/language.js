// English and French: by the device's language, until the user chooses.

/** @typedef {"en" | "fr"} Language */

const STORED = "ewallet-language";
const NAMES = { en: "English", fr: "Français" };

/** @param {string | null} tag */
function known(tag) {
  const base = tag?.toLowerCase().split("-")[0];
  return base === "en" || base === "fr" ? base : undefined;
}

function chosen() {
  try {
    return known(localStorage.getItem(STORED));
  } catch {
    return undefined; // The browser blocks storage.
  }
}

/** @type {Language} */
let language = chosen() ?? navigator.languages.map(known).find(Boolean) ?? "en";
document.documentElement.lang = language;

/** For numbers and dates: the device's own variety of the language, such as fr-CA. */
export function locale() {
  return navigator.languages.find((tag) => known(tag) === language) ?? language;
}

/** @param {() => void} listener Called after each switch. */
export function onLanguageChange(listener) {
  document.addEventListener("languagechange", listener);
}

/** A button that switches to the other language. */
export function languageSwitch() {
  const button = document.createElement("button");
  const other = () => language === "en" ? "fr" : "en";
  const label = () => Object.assign(button, { lang: other(), textContent: NAMES[other()] });
  Object.assign(label(), { type: "button", id: "language", className: "quiet" });
  button.addEventListener("click", () => {
    document.documentElement.lang = language = other();
    try {
      localStorage.setItem(STORED, language);
    } catch { /* The choice then lasts as long as the page. */ }
    label();
    document.dispatchEvent(new Event("languagechange"));
  });
  return button;
}

/**
 * Gives `t`, for which `t("hello", { name })` is the text in today's language with `{name}` filled
 * in. French gets its no-break spaces here, so write plain ones.
 * @template {string} Key
 * @param {Record<Key, string[]>} texts For each key, the English and then the French.
 * @returns {(key: Key, values?: Record<string, string | number>) => string}
 */
export function translator(texts) {
  return (key, values = {}) => {
    const [english, french] = texts[key];
    const text = language === "en" ? english : french.replace(/ (?=[:;?!»])|(?<=«) /g, "\u00a0");
    return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
}

/**
 * Keeps the text of each element with `data-text="key"`, and the `aria-label` of each with
 * `data-label="key"`, in the current language.
 * @template {string} Key
 * @param {(key: Key) => string} t
 */
export function translatePage(t) {
  const apply = () => {
    for (const element of document.querySelectorAll("[data-text]")) {
      element.textContent = t(/** @type {Key} */ (element.getAttribute("data-text")));
    }
    for (const element of document.querySelectorAll("[data-label]")) {
      element.ariaLabel = t(/** @type {Key} */ (element.getAttribute("data-label")));
    }
  };
  apply();
  onLanguageChange(apply);
}
