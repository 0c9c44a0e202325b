// On the audio thread. Each block from the microphone goes to the worker, which answers it with one
// block for the speaker, or with null for silence. That answer is played `delay` blocks later.

/**
 * @typedef {{ samples: Float32Array, time: number }} Heard `time` is by the wall clock, in ms.
 * @typedef {{ blockLength: number, delay: number }} Timing
 */

/**
 * The DOM's types lack a worklet's globals.
 * @type {{ AudioWorkletProcessor: new () => { port: MessagePort }, registerProcessor: Function }}
 */
const { AudioWorkletProcessor, registerProcessor } = Object(globalThis);

/** After a long run of exact zeros, Chromium shuts the speaker down and is slow to restart it. */
const ALMOST_ZERO = 1e-12;
/** The decay per quantum of a channel's power: an average over 200 quanta, or half a second. */
const MEMORY = 0.995;

class Pipe extends AudioWorkletProcessor {
  /** @type {MessagePort | undefined} */
  #worker;
  /** @type {(Float32Array | null)[]} */
  #answers;
  /** @type {Float32Array | null | undefined} */
  #playing;
  #heard;
  #filled = 0;
  /** In blocks. It grows when an answer is late, and shrinks back to what the page wants. */
  #delay;
  #wantedDelay;
  /** The recent power of each of the microphone's channels, and the one that is listened to. */
  #powers = [0, 0];
  #channel = 0;

  /** @param {{ processorOptions: Timing }} options A block is a whole number of render quanta. */
  constructor({ processorOptions: { blockLength, delay } }) {
    super();
    this.#heard = new Float32Array(blockLength);
    this.#answers = Array(delay).fill(null);
    this.#delay = this.#wantedDelay = delay;
    this.port.onmessage = ({ data, ports: [worker] }) => {
      this.#wantedDelay = data;
      if (!worker) return;
      this.#worker = worker;
      worker.onmessage = ({ data }) => this.#answers.push(data);
    };
  }

  /**
   * Picks one channel, because mixing two could cancel the signal. It switches only when the other
   * is 10 dB louder.
   * @param {Float32Array[]} channels
   */
  #choose(channels) {
    if (channels.length < 2) return channels[0];
    for (let c = 0; c < 2; c++) {
      let power = MEMORY * this.#powers[c];
      for (const sample of channels[c]) power += sample * sample;
      this.#powers[c] = power;
    }
    const other = 1 - this.#channel;
    if (this.#powers[other] > 10 * this.#powers[this.#channel]) this.#channel = other;
    return channels[this.#channel];
  }

  /**
   * Only the first speaker of a pair plays, since the two would cancel at some pitches.
   * @param {Float32Array[][]} inputs @param {Float32Array[][]} outputs
   */
  process([channels], [[speaker], [monitor]]) {
    if (!this.#worker) return true;
    const microphone = this.#choose(channels);
    if (microphone) monitor.set(microphone);
    const start = this.#filled, end = start + speaker.length;
    if (microphone) this.#heard.set(microphone, start);
    else this.#heard.fill(0, start, end);
    if (this.#playing) speaker.set(this.#playing.subarray(start, end));
    else speaker.fill(ALMOST_ZERO);
    this.#filled = end % this.#heard.length;
    if (this.#filled === 0) {
      this.#worker.postMessage({ samples: this.#heard, time: Date.now() });
      // Only silence is skipped to catch up, so that a late frame stays whole.
      while (this.#delay > this.#wantedDelay && this.#answers[0] === null) {
        this.#answers.shift();
        this.#delay--;
      }
      this.#playing = this.#answers.shift();
      if (this.#playing === undefined) this.#delay++;
    }
    return true;
  }
}

registerProcessor("ewallet", Pipe);

export {};
