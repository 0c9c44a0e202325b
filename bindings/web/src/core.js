// The one instance of the core.

/** @import * as API from "../ewallet.d.ts" */
/** @import { Exports } from "./abi.js" */
import { ERRORS, EW } from "./abi.js";
import { EWalletError } from "./errors.js";

/** @type {{ module: WebAssembly.Module, exports: Exports, random: Crypto } | undefined} */
let loaded;
/** @type {Promise<void> | undefined} */
let loading;

/** @type {typeof API.load} */
export function load(wasm) {
  return loading ??= instantiate(wasm).catch((error) => {
    loading = undefined;
    throw error;
  });
}

/** @param {BufferSource | WebAssembly.Module} [wasm] */
async function instantiate(wasm) {
  wasm ??= await read(new URL("../ewallet.wasm", import.meta.url));
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module)).exports);
  if (exports.ew_version() !== EW.VERSION) {
    throw new EWalletError("version", "ewallet.wasm is of another version than this module");
  }
  if (exports.ew_self_test() !== EW.OK) {
    throw new EWalletError("self-test", "the cryptography gave a wrong answer");
  }
  // Node 18 has no global `crypto`.
  const random = globalThis.crypto ?? (await fromNode("crypto")).webcrypto;
  loaded = { module, exports, random };
}

/** @param {URL} url @returns {Promise<BufferSource>} */
async function read(url) {
  if (url.protocol === "file:") return (await fromNode("fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** Imports one of node's own modules, in a way that bundlers leave alone. @param {string} name */
function fromNode(name) {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ "node:" + name);
}

function instance() {
  if (!loaded) throw new EWalletError("order", "await load() before any other call");
  return loaded;
}

export const core = () => instance().exports;
export const compiledCore = () => instance().module;
/** @param {Uint8Array<ArrayBuffer>} array */
export const fillRandom = (array) => instance().random.getRandomValues(array);

/** @type {typeof API.version} */
export function version() {
  return `${EW.VERSION_MAJOR}.${EW.VERSION_MINOR}.${EW.VERSION_PATCH}`;
}

/** The core's memory. Do not keep it: growth replaces it. */
export const heap = () => new Uint8Array(core().memory.buffer);

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {number} address Of a text that ends in a 0. */
export function textAt(address) {
  const memory = heap();
  return decoder.decode(memory.subarray(address, memory.indexOf(0, address)));
}

/** @param {number} result @returns {API.CoreErrorCode} */
export function errorCode(result) {
  return /** @type {Record<number, API.CoreErrorCode>} */ (ERRORS)[result];
}

/** Throws a result that is an error, and passes on any other. @param {number} result */
export function check(result) {
  if (result < 0) throw new EWalletError(errorCode(result), textAt(core().ew_strerror(result)));
  return result;
}
