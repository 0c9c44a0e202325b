/** @import * as API from "../ewallet.d.ts" */

export class EWalletError extends Error {
  /** @param {API.ErrorCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "EWalletError";
    /** @readonly */
    this.code = code;
  }
}

// WebAssembly would turn any value into some number, so each argument is checked on its way in.

/** @param {string} name @param {unknown} value */
export function uint32(name, value) {
  if (typeof value !== "number") throw new TypeError(`${name} must be a number`);
  if (value >>> 0 !== value) throw outOfRange(name, 32);
  return value;
}

/** @param {string} name @param {unknown} value */
export function uint64(name, value) {
  if (typeof value !== "number" && typeof value !== "bigint") {
    throw new TypeError(`${name} must be a number or a bigint`);
  }
  if (typeof value === "number" && !Number.isSafeInteger(value)) throw outOfRange(name, 53);
  if (value < 0 || value >= 2n ** 64n) throw outOfRange(name, 64);
  return BigInt(value);
}

/** @param {string} name @param {number} bits */
function outOfRange(name, bits) {
  return new EWalletError("argument", `${name} must be a whole number from 0 to 2^${bits} - 1`);
}

/** @param {string} name @param {unknown} value */
export function bytes(name, value) {
  if (!(value instanceof Uint8Array)) throw new TypeError(`${name} must be a Uint8Array`);
  return value;
}

/** @param {string} name @param {unknown} value */
export function key(name, value) {
  const checked = bytes(name, value);
  if (checked.length !== 32) throw new EWalletError("key", `${name} must have 32 bytes`);
  return checked;
}

/** @param {string} name @param {unknown} value */
export function string(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  if (/\p{Surrogate}/u.test(value)) throw new EWalletError("text", `${name} has half a character`);
  return value;
}

/** Maps one group of the core's codes to their names. @template {string} Name */
export class Names {
  #what;
  #codes;

  /** @param {string} what @param {Record<Name, number>} codes */
  constructor(what, codes) {
    this.#what = what;
    this.#codes = codes;
  }

  /** @param {Name} name */
  code(name) {
    if (Object.hasOwn(this.#codes, name)) return this.#codes[name];
    const known = Object.keys(this.#codes).join(", ");
    throw new EWalletError("argument", `${this.#what} must be one of: ${known}`);
  }

  /** @param {number} code */
  name(code) {
    const names = /** @type {Name[]} */ (Object.keys(this.#codes));
    return /** @type {Name} */ (names.find((name) => this.#codes[name] === code));
  }
}
