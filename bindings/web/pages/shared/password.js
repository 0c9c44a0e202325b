// Trying a password, under the core's lock-out.

import { Vault } from "../ewallet.js";
import { duration } from "./format.js";
import { hasCode, Problem } from "./problem.js";
import { t } from "./texts.js";

const NONE = { failures: 0, last: 0 };

/**
 * Stores the attempt before it is made, so that reloading cannot avoid the lock-out.
 * @template T
 * @param {import("./store.js").Database} database
 * @param {(keyBlock: Uint8Array) => T} attempt Throws if the password is wrong.
 */
export async function tryPassword(database, attempt) {
  /** @param {typeof NONE} attempts */
  const store = (attempts) => database.write((vault) => vault.put(attempts, "attempts"));
  const before = await database.get("attempts") ?? NONE;
  const { attempts, waitSeconds } = Vault.attempt(before);
  await store(attempts);
  if (waitSeconds > 0) throw new Problem(t("lockedOut", { wait: duration(waitSeconds) }));
  let result;
  try {
    result = attempt(await database.get("keyBlock"));
  } catch (error) {
    if (!hasCode(error, "password")) await store(before);
    throw hasCode(error, "version") ? new Problem(t("newerFormat")) : error;
  }
  await store(NONE);
  return result;
}
