// Measures what `ew doctor FILE` does, with the same JSON fields. A test checks that the two agree
// to within 1 dB or 1 ppm, and margins to within 2 dB.

/** @import { Frame, Span } from "./test-sound.js" */
import { Receiver } from "../ewallet.js";
import { decibels, Spectrum } from "./spectrum.js";
import * as test from "./test-sound.js";

/** @typedef {(time: Span) => Float32Array} Channel The sound between two of the test's times. */
/** @typedef {ReturnType<typeof measure>} Report */

const EDGES = [300, 1000, 2000, 3500, 5500, 7500, 10000, 12500, 15000, 17000, 18500, 20000];
const INAUDIBLE_HZ = 17000, FAINTEST_DB = -110, GOOD_MARGIN_DB = 3;
/** Seconds by which a player or recorder that stutters may have moved a frame. */
const SLACK = 1;
export const WIDEST_MARGIN_DB = 20;

export class BadRecording extends Error {
  /** @param {"no-test-sound" | "cut-short" | "not-sound" | "long-file"} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/** @param {Float32Array[]} recording Its channels. @param {number} rate */
export function measure(recording, rate) {
  const frames = test.frames(), channels = locate(recording, rate, frames);
  const [best] = channels.map((channel) => ({ channel, ...readTone(channel, rate) }))
    .sort((one, other) => other.power - one.power);
  const bands = readBands(best.channel, rate);
  const trials = frames.filter(({ profile }) => profile.minSampleRate <= rate)
    .sort((one, other) => other.profile.bytesPerSecond - one.profile.bytesPerSecond)
    .map((frame) => judge(frame, channels, rate));
  return { bands, trials, tone: best.tone, findings: findings(bands, trials, best.tone) };
}

/** Any one frame tells where the test sound lies.
 * @param {Float32Array[]} recording @param {number} rate @param {Frame[]} frames
 * @returns {Channel[]} */
function locate(recording, rate, frames) {
  let isCut = false;
  for (const sound of recording) {
    for (const event of events(sound, rate)) {
      const frame = frames.find((frame) => test.isFrame(event, frame));
      if (!frame) continue;
      const pace = rate / (1 + event.rateErrorPpm / 1e6);
      const at = (/** @type {number} */ time) => event.start + pace * (time - frame.time[0]);
      if (at(test.QUIET[0]) >= 0 && at(test.lengthOf(frames) - test.PAUSE) <= sound.length) {
        return recording.map((channel) => ([start, end]) => channel.subarray(at(start), at(end)));
      }
      isCut = true;
    }
  }
  throw new BadRecording(isCut ? "cut-short" : "no-test-sound");
}

/** @param {Float32Array} sound @param {number} sampleRate @param {Frame} [only] */
function* events(sound, sampleRate, only) {
  const receiver = new Receiver({ sampleRate, profiles: only && [only.profile.name] });
  try {
    for (let at = 0; at < sound.length; at += sampleRate) {
      yield* receiver.push(sound.subarray(at, at + sampleRate));
    }
    yield* receiver.finish();
  } finally {
    receiver.close();
  }
}

/** @param {Channel} channel @param {number} rate */
function readTone(channel, rate) {
  const { SOFT, LOUD, TONE_HZ, STEP_DB } = test, [low, high] = [0.98 * TONE_HZ, 1.02 * TONE_HZ];
  /** @param {Span} time */
  const spectrum = (time) => new Spectrum(channel(time), rate);
  /** @param {Spectrum} spectrum */
  const level = (spectrum, harmonics = [1]) =>
    harmonics.reduce((sum, n) => sum + spectrum.between(n * low, n * high), 0);
  /** @param {number} one @param {number} other */
  const ratio = (one, other) => Math.round(decibels(one / other));

  const quiet = spectrum(test.QUIET), held = spectrum([LOUD[0] + 0.3, LOUD[1] - 0.1]);
  const power = level(held), snr = decibels(power / level(quiet));
  const hertz = new Spectrum(channel([SOFT[0], LOUD[1]]), rate, 8 * rate).peak(low, high);
  const harmonics = [2, 3, 4, 5].filter((n) => n * TONE_HZ < test.USABLE * rate);
  const overtones = level(held, harmonics), noise = level(quiet, harmonics);
  const first = level(spectrum([SOFT[0] + 0.3, SOFT[0] + 0.6]));
  const last = level(spectrum([SOFT[1] - 0.4, SOFT[1] - 0.1]));
  const tone = {
    clock_ppm: snr > 20 ? Math.round(1e6 * (hertz / TONE_HZ - 1)) : null,
    distortion_db: snr > 20 && overtones > 2 * noise ? ratio(overtones - noise, power) : null,
    drift_db: snr > STEP_DB + 15 ? ratio(last, first) : null,
    step_error_db: snr > STEP_DB + 15 ? ratio(power, last) - STEP_DB : null,
  };
  return { power, tone };
}

/** @param {Channel} channel @param {number} rate */
function readBands(channel, rate) {
  const quiet = new Spectrum(channel(test.QUIET), rate);
  const bands = EDGES.slice(1).filter((high) => high <= test.USABLE * rate).map((high, index) => {
    const low = EDGES[index], passage = channel([test.sweepTime(low), test.sweepTime(high)]);
    const heard = new Spectrum(passage, rate), noise = quiet.between(low, high);
    const power = heard.between(low, high) - noise, above = heard.between(high + 500, rate / 2);
    const noise_db = Math.round(Math.max(decibels(noise), FAINTEST_DB));
    const isHeard = power > noise && decibels(power) > FAINTEST_DB;
    const level_db = isHeard ? Math.round(decibels(power)) : null;
    const clipped = passage.filter((sample) => Math.abs(sample) >= 0.99).length / passage.length;
    const isDistorted = low >= 1000 && low < 7500 && power > 100 * noise &&
      above > 10 * quiet.between(high + 500, rate / 2) && decibels(above / power) > -15;
    const snr_db = level_db === null ? null : level_db - noise_db;
    const state = clipped >= 0.01 || isDistorted ? "clips" : (snr_db ?? 0) < 20 ? "noisy" : "good";
    return { low_hz: low, high_hz: high, level_db, noise_db, snr_db, clipped, state };
  });
  const strongest = Math.max(...bands.map(({ level_db }) => level_db ?? -Infinity));
  for (const band of bands.filter(({ state }) => state !== "clips")) {
    const { level_db, noise_db } = band;
    if (strongest >= (level_db === null ? noise_db + 20 : level_db + 35)) band.state = "dead";
  }
  return bands;
}

/** The margin is found by decoding the frame again with more and more white noise.
 * @param {Frame} frame @param {Channel[]} channels @param {number} rate */
function judge(frame, channels, rate) {
  const { profile, time: [start, end] } = frame;
  const ours = (/** @type {Parameters<typeof test.isFrame>[0]} */ event) =>
    test.isFrame(event, frame);
  const [{ margin, heard }] = channels.map((channel) => {
    const excerpt = channel([start - SLACK, end + SLACK]);
    const peak = excerpt.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1e-30);
    const sound = excerpt.map((sample) => sample / peak / 2), all = [...events(sound, rate, frame)];
    const heard = all.find(ours);
    if (!heard) return { margin: all.some(({ type }) => type === "damaged") ? -1 : -2 };
    const share = (profile.highHz - profile.lowHz) / (rate / 2);
    const variance = 10 ** ((heard.levelDb - heard.snrDb) / 10) / 2 / share;
    const pause = test.PAUSE * rate;
    const around = sound.subarray(Math.max(heard.start - pause, 0), heard.end + pause);
    let margin = 0;
    for (; margin < WIDEST_MARGIN_DB; margin++) {
      const deviation = Math.sqrt(variance * (10 ** ((margin + 1) / 10) - 1));
      let seed = 1;
      const noisy = around.map((sample) => {
        seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
        return (sample + deviation * Math.sqrt(12) * seed / 2 ** 32) / (1 + 2 * deviation);
      });
      if (![...events(noisy, rate, frame)].some(ours)) break;
    }
    return { margin, heard };
  }).sort((one, other) => other.margin - one.margin);
  const lost = margin === -1 ? "damaged" : "unheard";
  return {
    profile,
    result: margin >= GOOD_MARGIN_DB ? "good" : heard ? "marginal" : lost,
    snr_db: heard?.snrDb ?? null,
    margin_db: heard ? margin : null,
    rate_error_ppm: heard?.rateErrorPpm ?? null,
  };
}

/** @param {ReturnType<typeof readBands>} bands @param {ReturnType<typeof judge>[]} trials
 * @param {ReturnType<typeof readTone>["tone"]} tone */
function findings(bands, trials, { drift_db, step_error_db }) {
  const those = (/** @type {string} */ wanted) => bands.filter(({ state }) => state === wanted);
  const dead = those("dead"), inaudible = bands.filter(({ low_hz }) => low_hz >= INAUDIBLE_HZ);
  const quietest = Math.min(...bands.map((band) => dead.includes(band) ? 0 : band.noise_db));
  const clips = those("clips").length > 1;
  const found = {
    "noise-suppression": inaudible.length > 0 &&
      inaudible.every((band) => dead.includes(band) && band.noise_db <= quietest - 15),
    "clipping": clips,
    "gain-control": !clips && [drift_db, step_error_db].some((db) => Math.abs(db ?? 0) >= 3),
    "noise": trials.some(({ profile, result }) =>
      result !== "good" &&
      those("noisy").some((band) => band.low_hz <= profile.highHz && band.high_hz >= profile.lowHz)
    ),
    "no-ultrasound": dead[0]?.low_hz >= INAUDIBLE_HZ,
    "dead-band": dead[0]?.low_hz < INAUDIBLE_HZ,
  };
  return /** @type {(keyof typeof found)[]} */ (Object.keys(found)).filter((code) => found[code]);
}
