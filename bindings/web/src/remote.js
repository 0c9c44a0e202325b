// The page's end of the worker.

/** @import { Failure, Reply } from "./worker.js" */
import { EWalletError } from "./errors.js";

/** @param {Failure} failure */
const rebuilt = ({ error, code }) => code ? new EWalletError(code, error.message) : error;

export class Remote {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, { resolve: (result: unknown) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #requests = 0;
  /** The latest job's number. Events of earlier ones are dropped. */
  #job = 0;
  /** @type {((event: never) => void) | undefined} */
  #onEvent;
  /** @type {EWalletError | undefined} */
  #ended;

  /** @param {(problem: EWalletError) => void} onProblem */
  constructor(onProblem) {
    this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      const { id = 0, job, result, event, failure } = data;
      const waiter = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (waiter) failure ? waiter.reject(rebuilt(failure)) : waiter.resolve(result);
      else if (failure) {
        onProblem(new EWalletError(failure.code ?? "closed", failure.error.message));
      } else if (job === this.#job) this.#onEvent?.(/** @type {never} */ (event));
    };
    this.#worker.onerror = () =>
      this.#end(new EWalletError("unsupported", "the browser could not run the audio's worker"));
  }

  /**
   * @param {number} job
   * @param {string} method
   * @param {unknown[]} args
   * @param {MessagePort[]} ports
   */
  request(job, method, args, ports = []) {
    return new Promise((resolve, reject) => {
      if (this.#ended) return method === "close" ? resolve(undefined) : reject(this.#ended);
      const id = ++this.#requests;
      this.#worker.postMessage({ id, job, method, args }, ports);
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /**
   * Starts a job in place of the last, and gives an object with its methods.
   * @template Live
   * @param {string} kind
   * @param {{ onEvent?: (event: never) => void }} options
   * @param {Record<keyof NoInfer<Live>, true>} methods
   */
  async start(kind, { onEvent, ...options }, methods) {
    const job = ++this.#job;
    this.#onEvent = onEvent;
    await this.request(job, kind, [options]);
    const entries = Object.keys(methods).map((method) => [
      method,
      (/** @type {unknown[]} */ ...args) => this.request(job, method, args),
    ]);
    return /** @type {Live} */ (Object.fromEntries(entries));
  }

  async close() {
    await this.request(this.#job, "close", []).catch(() => {});
    this.#end(new EWalletError("closed", "the audio has been closed"));
  }

  /** @param {EWalletError} reason */
  #end(reason) {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }
}
