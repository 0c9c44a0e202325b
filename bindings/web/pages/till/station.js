// The till's sound and terminal. They outlast a sale, to answer a wallet that missed its outcome.

import { Problem } from "../shared/problem.js";
import { Sound } from "../shared/sound.js";
import { validGrant } from "./account.js";
import { t } from "./texts.js";

/**
 * @typedef {object} Listener
 * @property {(event: import("../ewallet.js").TerminalEvent) => void} onEvent
 * @property {(error: unknown) => void} onFailure The sound has stopped for good.
 */
/**
 * @typedef {object} Station
 * @property {Sound} sound
 * @property {import("../ewallet.js").LiveTerminal} terminal
 * @property {import("./account.js").AccountRow} account
 * @property {Listener} listener
 */

/** As long as the core goes on answering. */
const LINGER_MS = 30_000;

/** @type {Station | undefined} */
let station;
let closing = 0;

function close() {
  station?.sound.close();
  station = undefined;
}

/** Turns the microphone off after a while, unless another sale begins. */
export function release() {
  clearTimeout(closing);
  closing = setTimeout(close, LINGER_MS);
}

/**
 * Call it in a click's handler, before any `await` there.
 * @param {Station["account"]} account
 * @param {Uint8Array} deviceSecret
 * @param {Listener} listener Takes the place of the last sale's.
 */
export async function engage(account, deviceSecret, listener) {
  const certificate = validGrant(account)?.certificate;
  if (!certificate) throw new Problem(t("certificate-expired"));
  clearTimeout(closing);
  if (station?.account === account) return Object.assign(station, { listener });
  close();
  const sound = await Sound.open((error) => {
    if (station?.sound !== sound) return;
    station.listener.onFailure(error);
    close();
  });
  try {
    const terminal = await sound.audio.terminal({
      certificate,
      secretKey: account.secretKey,
      deviceSecret,
      onEvent: (event) => station?.sound === sound && station.listener.onEvent(event),
    });
    return station = { sound, terminal, account, listener };
  } catch (error) {
    await sound.close();
    throw error;
  }
}
