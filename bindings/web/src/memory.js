// Allocates the core's memory, and copies values in and out of it. Freed memory is zeroed, so no
// secret outlives its call or its object.

/** @import { Structs } from "./abi.js" */
import { STRUCTS } from "./abi.js";
import { check, core, fillRandom, heap, textAt } from "./core.js";
import { bytes, EWalletError, key, string, uint32, uint64 } from "./errors.js";

const PAGE = 65536;
const encoder = new TextEncoder();

/** In the order of their addresses. @type {{ start: number, end: number }[]} */
const blocks = [];

/** Takes the first gap that is large enough. @param {number} size */
function allocate(size) {
  const { memory, __heap_base } = core();
  size = Math.ceil((size || 1) / 8) * 8;
  let start = __heap_base.value, index = 0;
  while (index < blocks.length && blocks[index].start < start + size) start = blocks[index++].end;
  const lacking = start + size - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE));
  const block = { start, end: start + size };
  blocks.splice(index, 0, block);
  return block;
}

/** Memory that is wiped and given back all together. Each method returns an address. */
export class Scope {
  /** @type {typeof blocks} */
  #blocks = [];

  /** @param {number} size */
  space(size) {
    const block = allocate(size);
    this.#blocks.push(block);
    return block.start;
  }

  /** Room for a size, a count or a pointer: see `wordAt`. */
  word() {
    return this.space(4);
  }

  /** @param {Uint8Array} data @returns {[address: number, length: number]} */
  #copy(data) {
    const address = this.space(data.length + 1); // and a 0, which ends a text
    heap().set(data, address);
    return [address, data.length];
  }

  /**
   * Copies bytes in, and returns their address and length.
   * @param {string} name @param {Uint8Array} data
   */
  bytes(name, data) {
    return this.#copy(bytes(name, data));
  }

  /**
   * Copies text in as UTF-8, and returns its address and length.
   * @param {string} name @param {string} text
   */
  utf8(name, text) {
    const encoded = encoder.encode(string(name, text));
    const copy = this.#copy(encoded);
    encoded.fill(0);
    return copy;
  }

  /** @param {string} name @param {string} text */
  text(name, text) {
    if (string(name, text).includes("\0")) throw new EWalletError("text", `${name} has a NUL`);
    return this.utf8(name, text)[0];
  }

  /** @param {string} name @param {Uint8Array} value */
  key(name, value) {
    return this.#copy(key(name, value))[0];
  }

  /** @param {string} name @param {Uint8Array[]} values @returns {[at: number, count: number]} */
  keys(name, values) {
    if (!Array.isArray(values)) throw new TypeError(`${name} must be an array`);
    const address = this.space(32 * values.length);
    values.forEach((value, i) => heap().set(key(`${name}[${i}]`, value), address + 32 * i));
    return [address, values.length];
  }

  /** A random key. */
  entropy() {
    const random = fillRandom(new Uint8Array(32));
    const [address] = this.#copy(random);
    random.fill(0);
    return address;
  }

  /**
   * Allocates a struct, sets its `size`, and zeroes the fields that are not given. Pass a nested
   * struct by its address, and it is copied in.
   * @template {keyof Structs} Name
   * @param {Name} name
   * @param {Partial<Structs[Name]>} values
   */
  struct(name, values = {}) {
    const { size, fields } = STRUCTS[name];
    const address = this.space(size);
    for (const [field, value] of Object.entries({ size, ...values })) {
      if (!fields[field]) continue;
      const [kind, offset, length] = fields[field], at = address + offset;
      if (kind === "uint64") view().setBigUint64(at, uint64(field, value), true);
      else if (kind === "int64") view().setBigInt64(at, BigInt(value), true);
      else if (kind === "struct") heap().copyWithin(at, Number(value), Number(value) + length);
      else if (kind === "key") heap().set(key(field, value), at);
      else if (kind !== "text") view().setUint32(at, uint32(field, value), true);
      else {
        const text = this.text(field, string(field, value));
        const used = heap().indexOf(0, text) - text;
        if (used >= length) throw new EWalletError("text-too-long", `${field} is too long`);
        heap().copyWithin(at, text, text + used);
      }
    }
    return address;
  }

  /**
   * Gives a function of the core a buffer, and returns the bytes that it wrote there.
   * @param {number} capacity
   * @param {(buffer: number, capacity: number, length: number) => number} write
   */
  output(capacity, write) {
    const buffer = this.space(capacity), length = this.word();
    check(write(buffer, capacity, length));
    return bytesAt(buffer, wordAt(length));
  }

  /**
   * As `output`, for a text.
   * @param {number} capacity
   * @param {(buffer: number, capacity: number, size: number) => number} write
   */
  outputText(capacity, write) {
    const buffer = this.space(capacity);
    check(write(buffer, capacity, this.word()));
    return textAt(buffer);
  }

  release() {
    for (const block of this.#blocks.splice(0)) {
      heap().fill(0, block.start, block.end);
      blocks.splice(blocks.indexOf(block), 1);
    }
  }
}

/** Lends memory for the length of one call. @template T @param {(scope: Scope) => T} body */
export function scoped(body) {
  const scope = new Scope();
  try {
    return body(scope);
  } finally {
    scope.release();
  }
}

const view = () => new DataView(core().memory.buffer);

/** @param {number} address */
export const wordAt = (address) => view().getUint32(address, true);
/** @param {number} address */
export const int64At = (address) => view().getBigInt64(address, true);
/** @param {number} address @param {number} length */
export const bytesAt = (address, length) => heap().slice(address, address + length);

/** @template {keyof Structs} Name @param {Name} name @param {number} address */
export function structAt(name, address) {
  const readers = {
    uint32: wordAt,
    int32: (/** @type {number} */ at) => view().getInt32(at, true),
    uint64: (/** @type {number} */ at) => view().getBigUint64(at, true),
    int64: int64At,
    key: bytesAt,
    text: textAt,
    struct: (/** @type {number} */ at) => at,
  };
  const values = Object.entries(STRUCTS[name].fields)
    .map(([field, [kind, offset, length]]) => [field, readers[kind](address + offset, length)]);
  return /** @type {Structs[Name]} */ (Object.fromEntries(values));
}

/** For an object that is dropped without being closed. */
const forgotten = new FinalizationRegistry((/** @type {Scope} */ scope) => scope.release());

/** One of the core's objects, and the memory that it lives in. */
export class Handle {
  /** Lasts as long as the object. */
  memory = new Scope();
  #address = 0;

  /**
   * @param {(size: number) => number} measure Its ew_x_size.
   * @param {(memory: number, size: number, handle: number, scope: Scope) => number} init
   */
  constructor(measure, init) {
    try {
      scoped((scope) => {
        const out = scope.word();
        check(measure(out));
        const size = wordAt(out);
        check(init(this.memory.space(size), size, out, scope));
        this.#address = wordAt(out);
      });
    } catch (error) {
      this.close();
      throw error;
    }
    forgotten.register(this, this.memory);
  }

  get address() {
    if (!this.#address) throw new EWalletError("object", "it has been closed");
    return this.#address;
  }

  close() {
    this.#address = 0;
    this.memory.release();
  }
}
