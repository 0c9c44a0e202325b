// On the audio thread. Each block from the microphone goes to the worker, which answers it with one
// block for the speaker, or with null for silence. That answer is played `delay` blocks later.

/**
 * @typedef {{ samples: Float32Array, time: number }} Heard `time` is by the wall clock, in ms.
 * @typedef {{ blockLength: number, delay: number }} Timing
 */

const { AudioWorkletProcessor, registerProcessor } =
  /** @type {{ AudioWorkletProcessor: new () => { port: MessagePort }, registerProcessor: Function }} */
  (/** @type {unknown} */ (globalThis));

class Pipe extends AudioWorkletProcessor {
  /** @type {MessagePort | undefined} */
  #worker;
  /** @type {(Float32Array | null)[]} */
  #answers;
  /** @type {Float32Array | null | undefined} */
  #playing;
  #heard;
  #filled = 0;
  /** The blocks by which the speaker is behind, because answers came late. */
  #lag = 0;

  /** @param {{ processorOptions: Timing }} options A block is a whole number of render quanta. */
  constructor({ processorOptions: { blockLength, delay } }) {
    super();
    this.#heard = new Float32Array(blockLength);
    this.#answers = Array(delay).fill(null);
    this.port.onmessage = ({ ports: [worker] }) => {
      this.#worker = worker;
      worker.onmessage = ({ data }) => this.#answers.push(data);
    };
  }

  /** @param {Float32Array[][]} inputs @param {Float32Array[][]} outputs */
  process([[microphone]], [[speaker]]) {
    if (!this.#worker) return true;
    const start = this.#filled, end = start + speaker.length;
    if (microphone) this.#heard.set(microphone, start);
    else this.#heard.fill(0, start, end);
    if (this.#playing) speaker.set(this.#playing.subarray(start, end));
    else speaker.fill(0);
    this.#filled = end % this.#heard.length;
    if (this.#filled === 0) {
      this.#worker.postMessage({ samples: this.#heard, time: Date.now() });
      // Only silence is skipped to catch up, so that a late frame stays whole.
      for (; this.#lag > 0 && this.#answers[0] === null; this.#lag--) this.#answers.shift();
      this.#playing = this.#answers.shift();
      if (this.#playing === undefined) this.#lag++;
    }
    return true;
  }
}

registerProcessor("ewallet", Pipe);

export {};
