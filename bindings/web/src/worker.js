// Runs the core on the live sound, away from both the page's thread and the audio thread.

/** @import * as API from "../ewallet.d.ts" */
/** @import { Job } from "./jobs.js" */
/** @import { Heard } from "./worklet.js" */
import { load } from "./core.js";
import { EWalletError } from "./errors.js";
import { JOBS } from "./jobs.js";

/**
 * @typedef {{ id: number, job: number, method: string, args: unknown[] }} Request
 * @typedef {{ error: Error, code?: API.ErrorCode }} Failure Cloning an error drops its code.
 * @typedef {{ id?: number, job?: number, result?: unknown, event?: unknown, failure?: Failure }}
 *   Reply
 */

/** A longer wait between two blocks means that the system had paused the sound. */
const PAUSE_MS = 1000;
/** Longer than any of the exchange's time limits, and far short of where its clock wraps. */
const LONGEST_PAUSE_MS = 2 * 3600 * 1000;

/** @type {Job | undefined} */
let job;
let jobNumber = 0, nowMs = 0, lastBlockTime = Infinity;

/** @param {Reply} reply */
const tell = (reply) => postMessage(reply);

/** @param {unknown} error @returns {Failure} */
function failure(error) {
  if (error instanceof EWalletError) return { error, code: error.code };
  return { error: error instanceof Error ? error : new Error(String(error)) };
}

function closeJob() {
  job?.close();
  job = undefined;
}

/**
 * Time is counted in samples, so blocks that have queued up are handled as if they had been prompt.
 * @param {Heard} heard
 * @param {number} sampleRate
 */
function answer({ samples, time }, sampleRate) {
  const waited = time - lastBlockTime;
  lastBlockTime = time;
  nowMs += waited > PAUSE_MS
    ? Math.min(waited, LONGEST_PAUSE_MS)
    : samples.length * 1000 / sampleRate;
  try {
    for (const event of job?.hear(samples, nowMs) ?? []) tell({ job: jobNumber, event });
    if (job?.speak(samples)) return samples;
  } catch (error) {
    closeJob();
    tell({ failure: failure(error) });
  }
  return null;
}

/** Polls between blocks: after a call, and while the sound is paused. */
function wake() {
  const waited = Date.now() - lastBlockTime;
  const now = nowMs + (waited > PAUSE_MS ? Math.min(waited, LONGEST_PAUSE_MS) : 0);
  try {
    for (const event of job?.wake?.(now) ?? []) tell({ job: jobNumber, event });
  } catch (error) {
    closeJob();
    tell({ failure: failure(error) });
  }
}

setInterval(wake, PAUSE_MS / 2);

/** @param {MessageEvent<Request>} message */
async function serve({ data: { job: number, method, args }, ports: [worklet] }) {
  if (method === "connect") {
    await load(/** @type {WebAssembly.Module} */ (args[0]));
    worklet.onmessage = ({ data }) => worklet.postMessage(answer(data, Number(args[1])));
  } else if (Object.hasOwn(JOBS, method)) {
    closeJob();
    jobNumber = number;
    try {
      job = Reflect.get(JOBS, method)(args[0]);
    } finally {
      wipe(args);
    }
  } else if (method === "close") {
    if (number === jobNumber) closeJob();
  } else if (job && number === jobNumber) {
    try {
      return job.call(method, args);
    } finally {
      wipe(args);
    }
  } else {
    throw new EWalletError("closed", "this job has been closed");
  }
}

/** Wipes the worker's copies of keys and records, once the core has them. @param {unknown} value */
function wipe(value) {
  // Iterating a Set also visits items added during the loop, and visits each only once.
  const found = new Set([value]);
  for (const each of found) {
    if (each instanceof Uint8Array) each.fill(0);
    else if (typeof each === "object") Object.values(each ?? {}).forEach((part) => found.add(part));
  }
}

addEventListener("message", (message) => {
  const { id } = message.data;
  serve(message).then(
    (result) => tell({ id, result }),
    (error) => tell({ id, failure: failure(error) }),
  ).then(wake);
});
