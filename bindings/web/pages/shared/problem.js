import { EWalletError } from "../ewallet.js";
import { errorText, t } from "./texts.js";

/** A refusal whose message is already in the user's language. */
export class Problem extends Error {}

/**
 * Whether the core or the audio refused for this reason.
 * @param {unknown} error
 * @param {import("../ewallet.js").ErrorCode} code
 */
export function hasCode(error, code) {
  return error instanceof EWalletError && error.code === code;
}

/**
 * What happened and what to try, in the user's language.
 * @param {unknown} error
 */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  if (error instanceof EWalletError) return errorText(error.code);
  if (error instanceof DOMException && error.name === "QuotaExceededError") return t("storageFull");
  console.error(error);
  return t("fault", { cause: error instanceof Error ? error.name : "?" });
}
