import { h } from "../shared/dom.js";

const COLUMNS = 480, COLUMN_MS = 10, ROWS = 256;
const HIGHEST_HZ = 22000, LABELS_KHZ = [2, 5, 10, 15, 20];

/** From black through violet and orange to pale yellow, for a level from 0 to 255. */
const PALETTE = Array.from({ length: 256 }, (_, level) => {
  const blue = level < 80 ? 1.6 * level : Math.max(208 - level, 4 * (level - 210));
  return [1.5 * level, 2 * (level - 128), blue, 255];
});

/** The last few seconds of sound. Time runs to the right. */
export class Spectrogram {
  #pen;

  /** @param {HTMLElement} frame It holds a canvas. */
  constructor(frame) {
    const canvas = /** @type {HTMLCanvasElement} */ (frame.querySelector("canvas"));
    Object.assign(canvas, { width: COLUMNS, height: ROWS });
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const kilohertz of LABELS_KHZ) {
      const label = frame.appendChild(h("span", {}, `${kilohertz} kHz`));
      label.style.bottom = `${100 * 1000 * kilohertz / HIGHEST_HZ}%`;
    }
  }

  /** Draws until the analyser's audio is closed. @param {AnalyserNode} analyser */
  follow(analyser) {
    const range = { minDecibels: -110, maxDecibels: -25 };
    Object.assign(analyser, { fftSize: 1024, smoothingTimeConstant: 0, ...range });
    const levels = new Uint8Array(analyser.frequencyBinCount);
    const binsPerRow = HIGHEST_HZ / ROWS * analyser.fftSize / analyser.context.sampleRate;
    let drawn = Math.floor(performance.now() / COLUMN_MS);
    const draw = () => {
      if (analyser.context.state === "closed") return;
      requestAnimationFrame(draw);
      const now = Math.floor(performance.now() / COLUMN_MS);
      const width = Math.min(now - drawn, COLUMNS);
      if (width === 0) return;
      drawn = now;
      analyser.getByteFrequencyData(levels);
      const strip = new ImageData(width, ROWS);
      for (let row = 0; row < ROWS; row++) {
        const first = Math.floor(row * binsPerRow), last = Math.ceil((row + 1) * binsPerRow);
        const colour = PALETTE[Math.max(0, ...levels.subarray(first, last))];
        for (let x = 0; x < width; x++) strip.data.set(colour, 4 * ((ROWS - 1 - row) * width + x));
      }
      this.#pen.drawImage(this.#pen.canvas, -width, 0);
      this.#pen.putImageData(strip, COLUMNS - width, 0);
    };
    draw();
  }
}
