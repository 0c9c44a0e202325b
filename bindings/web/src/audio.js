// The speaker and the microphone:  microphone -> worklet <-> worker,  worklet -> speaker.
// The page's own thread carries calls and events, and never sound.

/** @import * as API from "../ewallet.d.ts" */
import { EW } from "./abi.js";
import { livePayer, liveTill } from "./checkout.js";
import { compiledCore, load } from "./core.js";
import { EWalletError } from "./errors.js";
import { openMicrophone, processingIn } from "./microphone.js";
import { Remote } from "./remote.js";
import { LONGEST_DELAY, profileBit, profileNames, profiles } from "./sound.js";

/** In seconds: a block, and the device's buffer. A smaller buffer breaks up on a busy phone. */
const BLOCK = 0.01, BUFFER = 0.02;
/** In seconds: the least and the most that the worker is given to answer a block. */
const MIN_SLACK = 0.04, MAX_SLACK = 0.12;
/** The samples that a worklet is given at a time. */
const QUANTUM = 128;
/** A browser reports no error for a blocked context, so wait this long for it to start. */
const START_MS = 3000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** At the device's own rate if the core takes that. Otherwise the browser converts. */
function openContext() {
  const context = new AudioContext({ latencyHint: BUFFER });
  if (context.sampleRate >= EW.MIN_RATE && context.sampleRate <= EW.MAX_RATE) return context;
  context.close();
  return new AudioContext({ latencyHint: BUFFER, sampleRate: 48000 });
}

/**
 * The seconds that the worker may take: the link's limit minus the device's latency.
 * @param {AudioContext} context
 */
function slack({ baseLatency, outputLatency }) {
  const left = LONGEST_DELAY - 2 * BLOCK - baseLatency - (outputLatency || 0);
  return Math.max(MIN_SLACK, Math.min(left, MAX_SLACK));
}

/**
 * Gives the node through which the worker hears and speaks. Its second output is what is heard.
 * @param {AudioContext} context
 * @param {Remote} remote
 */
async function openPipe(context, remote) {
  await load();
  await context.audioWorklet.addModule(new URL("./worklet.js", import.meta.url));
  const { port1, port2 } = new MessageChannel();
  await remote.request(0, "connect", [compiledCore(), context.sampleRate], [port1]);
  await resume(context);
  const blockLength = QUANTUM * Math.ceil(BLOCK * context.sampleRate / QUANTUM);
  const delay = () => Math.floor(slack(context) * context.sampleRate / blockLength);
  const pipe = new AudioWorkletNode(context, "ewallet", {
    channelCount: 2,
    channelCountMode: "clamped-max",
    channelInterpretation: "discrete",
    numberOfOutputs: 2,
    outputChannelCount: [context.destination.maxChannelCount === 1 ? 1 : 2, 1],
    processorOptions: { blockLength, delay: delay() },
  });
  pipe.port.postMessage(delay(), [port2]);
  // The speaker's latency is 0 at first, and changes with the device.
  const timer = setInterval(() => {
    if (context.state === "closed") clearInterval(timer);
    else pipe.port.postMessage(delay());
  }, 250);
  pipe.connect(context.destination);
  return pipe;
}

/** @param {AudioContext} context */
async function resume(context) {
  await Promise.race([context.resume(), sleep(START_MS)]);
  if (context.state !== "running") throw interrupted();
}

const interrupted = () => new EWalletError("interrupted", "the system has paused the sound");

/** @type {typeof API.openAudio} */
export async function openAudio({ microphone = true, onProblem } = {}) {
  if (globalThis.isSecureContext === false) {
    throw new EWalletError("insecure-context", "sound needs a page that is served over HTTPS");
  }
  if (!globalThis.AudioWorkletNode || (microphone && !navigator.mediaDevices)) {
    throw new EWalletError("unsupported", "live sound needs a browser with AudioWorklet");
  }
  let isOpen = false;
  /** @param {EWalletError} problem */
  const report = (problem) => isOpen && onProblem?.(problem);
  // Only during the user's gesture may a context start, so this comes before any `await`.
  const context = openContext();
  context.resume().catch(() => {});
  const remote = new Remote(report);
  /** @type {MediaStream | undefined} */
  let stream;

  async function close() {
    isOpen = false;
    stream?.getTracks().forEach((track) => track.stop());
    await Promise.all([remote.close(), context.close().catch(() => {})]);
  }

  try {
    if (microphone) stream = await openMicrophone();
    const pipe = await openPipe(context, remote), analyser = context.createAnalyser();
    const source = stream && context.createMediaStreamSource(stream);
    source?.connect(pipe);
    pipe.connect(analyser, 1);

    const track = stream?.getAudioTracks()[0], settings = track?.getSettings() ?? {};
    track?.addEventListener("mute", () => report(interrupted()));
    track?.addEventListener("ended", () => {
      report(new EWalletError("no-microphone", "the microphone has gone"));
    });
    context.onstatechange = () => context.state === "running" || report(interrupted());
    const { sampleRate } = context,
      narrowest = Math.min(sampleRate, settings.sampleRate || Infinity);
    isOpen = true;
    return {
      ...jobs(remote, context, narrowest),
      sampleRate,
      processing: processingIn(settings),
      analyser,
      resume: async () => {
        if (!isOpen) throw new EWalletError("closed", "the audio has been closed");
        await resume(context);
      },
      close,
    };
  } catch (error) {
    await close();
    throw error instanceof EWalletError ? error : new EWalletError("unsupported", String(error));
  }
}

/**
 * @param {Remote} remote
 * @param {AudioContext} context
 * @param {number} narrowest The lower of the speaker's and the microphone's own rates.
 * @returns {Pick<API.Audio, "profiles" | "wallet" | "terminal" | "payer" | "till" | "modem">}
 */
function jobs(remote, context, narrowest) {
  const carried = profiles().filter((each) => each.minSampleRate <= narrowest).map(({ name }) =>
    name
  );
  const linkProfiles = profileNames(EW.LINK_AUDIBLE | EW.LINK_SILENT);

  /** @param {API.ProfileName[] | undefined} wanted @param {API.ProfileName[]} usual */
  function setting(wanted, usual = carried) {
    const profiles = wanted ?? usual.filter((name) => carried.includes(name));
    profiles.forEach(profileBit); // A name that is wrong is not the device's fault.
    if ((!wanted && !profiles.length) || !profiles.every((name) => carried.includes(name))) {
      throw new EWalletError("rate-too-low", `the device's ${narrowest} Hz is too low for that`);
    }
    return { sampleRate: context.sampleRate, profiles };
  }

  return {
    profiles: [...carried],
    wallet: async (options) =>
      await remote.start("wallet", { ...options, ...setting(options.profiles, linkProfiles) }, {
        hail: true,
        approve: true,
        approveToken: true,
        pay: true,
        stop: true,
        remember: true,
        status: true,
        close: true,
      }),
    terminal: async (options) =>
      await remote.start("terminal", { ...options, ...setting(options.profiles, linkProfiles) }, {
        charge: true,
        decide: true,
        cancel: true,
        status: true,
        close: true,
      }),
    payer: async (options, host) =>
      await livePayer(remote, { ...options, ...setting(options.profiles, linkProfiles) }, host),
    till: async (options, host) =>
      await liveTill(remote, { ...options, ...setting(options.profiles, linkProfiles) }, host),
    async modem(options = {}) {
      /** @type {API.LiveModem} */
      const modem = await remote.start("modem", { ...options, ...setting(options.profiles) }, {
        send: true,
        status: true,
        close: true,
      });
      return {
        ...modem,
        async send(payload, options) {
          setting([options?.profile ?? "tap"]);
          await modem.send(payload, options);
          await sleep(1000 * (context.outputLatency || 0));
        },
      };
    },
  };
}
