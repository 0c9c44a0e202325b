// What the worker can be asked to run on the sound.

/** @import * as API from "../ewallet.d.ts" */
import { EW } from "./abi.js";
import { check } from "./core.js";
import { EWalletError } from "./errors.js";
import { Receiver, Sender } from "./modem.js";
import { Link, Terminal, Wallet } from "./payment.js";
import { LONGEST_DELAY } from "./sound.js";

/**
 * @typedef {object} Job
 * @property {(block: Float32Array, nowMs: number) => unknown[]} hear Gives the events.
 * @property {(block: Float32Array) => number} speak
 * @property {(method: string, args: unknown[]) => unknown} call
 * @property {() => void} close
 */

/** @param {object} target @param {string} method @param {unknown[]} args */
const invoke = (target, method, args) => Reflect.apply(Reflect.get(target, method), target, args);

/**
 * @param {API.ModemOptions} options
 * @param {(link: Link) => Terminal | Wallet} makeParty
 * @returns {Job}
 */
function exchange(options, makeParty) {
  const link = new Link(options);
  try {
    const party = makeParty(link);
    return {
      hear(block, nowMs) {
        link.push(block);
        return party.poll(nowMs);
      },
      speak: (block) => link.pull(block),
      call: (method, args) => invoke(method === "status" ? link : party, method, args),
      close: () => link.close(),
    };
  } catch (error) {
    link.close();
    throw error;
  }
}

/** @param {API.ModemOptions & { sampleRate: number }} options @returns {Job} */
function modem(options) {
  const receiver = new Receiver(options), sender = new Sender({ sampleRate: options.sampleRate });
  /** @type {{ left: number, resolve: () => void, reject: (error: Error) => void } | undefined} */
  let sending;
  const methods = {
    status: () => receiver.status(),
    /** @type {API.LiveModem["send"]} */
    send(payload, sendOptions) {
      if (sending) check(EW.ERROR_BUSY);
      sender.start(payload, sendOptions);
      const left = sender.remaining() + LONGEST_DELAY * options.sampleRate;
      return new Promise((resolve, reject) => sending = { left, resolve, reject });
    },
  };
  return {
    hear: (block) => receiver.push(block),
    speak(block) {
      if (sending && (sending.left -= block.length) <= 0) {
        sending.resolve();
        sending = undefined;
      }
      return sender.pull(block);
    },
    call: (method, args) => invoke(methods, method, args),
    close() {
      sending?.reject(new EWalletError("closed", "the sending was stopped"));
      sender.close();
      receiver.close();
    },
  };
}

export const JOBS = {
  /** @param {API.ModemOptions & API.WalletOptions} options */
  wallet: (options) => exchange(options, (link) => new Wallet(link, options)),
  /** @param {API.ModemOptions & API.TerminalOptions} options */
  terminal: (options) => exchange(options, (link) => new Terminal(link, options)),
  modem,
};
