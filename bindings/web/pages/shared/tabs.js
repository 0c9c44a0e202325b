// One tab at a time may unlock a vault, so no two can pay at once or overwrite each other's rows.

import { Problem } from "./problem.js";
import { t } from "./texts.js";

/** How long another tab has to lock itself. */
const PATIENCE_MS = 4000;

export class TabLock {
  #name;
  #channel;
  #isHeld = false;

  /**
   * @param {string} name
   * @param {() => void} onWanted Called while it is held here, when another tab asks for it.
   */
  constructor(name, onWanted) {
    this.#name = name;
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = () => this.#isHeld && onWanted();
  }

  /** Holds it until the page goes. */
  async take() {
    if (this.#isHeld) return;
    this.#channel.postMessage("wanted");
    await new Promise((resolve, reject) => {
      navigator.locks.request(this.#name, { signal: AbortSignal.timeout(PATIENCE_MS) }, () => {
        resolve(undefined);
        return new Promise(() => {});
      }).catch(() => reject(new Problem(t("otherTab"))));
    });
    this.#isHeld = true;
  }
}
