// An unlocked vault. One tab has it at a time, so its rows are read once and kept in memory.

import { randomKey, Vault } from "../ewallet.js";
import { createPasskey, passkeySecret } from "./passkey.js";
import { tryPassword } from "./password.js";
import { hasCode, Problem } from "./problem.js";
import { base64, seal, unseal } from "./rows.js";
import { t } from "./texts.js";

/** @typedef {Pick<import("./database.js").Database, "get" | "rows" | "write">} Database */
/** @typedef {import("./passkey.js").Passkey & { keyBlock: Uint8Array }} StoredPasskey */
/** @typedef {{ chosen?: number, silent?: boolean, kind?: import("../ewallet.js").SaleKind }} Choices */
/** @typedef {{ secret: Uint8Array, counter: number } & Choices} Settings */
/**
 * @template T
 * @typedef {T & { id: number }} Row
 */

export const TABLES = {
  settings: 1,
  cards: 2,
  issuers: 3,
  accounts: 4,
  payments: 5,
  tokens: 6,
  revocations: 7,
};
const SETTINGS_ID = 1;
/** The fewest that the core takes. A random secret needs no stretching. */
const FEW_ROUNDS = 1000;

/** @param {StoredPasskey} passkey */
async function openWith(passkey) {
  const secret = await passkeySecret(passkey);
  try {
    return Vault.unlock(passkey.keyBlock, secret);
  } catch (error) {
    throw hasCode(error, "password") || hasCode(error, "vault")
      ? new Problem(t("passkeyUnfit"))
      : error;
  }
}

/**
 * The rows of one kind. `rows` changes only once the disk has.
 * @template {object} T
 * @typedef {object} Table
 * @property {Row<T>[]} rows Oldest first.
 * @property {(value: T & { id?: number }) => Promise<Row<T>>} save Adds it, unless it has an id.
 * @property {(...ids: number[]) => Promise<void>} remove
 */

export class Store {
  /** How many rows could not be opened. They stay on the disk as they are. */
  damaged = 0;
  #database;
  #vault;
  /** @type {StoredPasskey | undefined} */
  #passkey;
  #lastId = SETTINGS_ID;
  /** @type {Map<number, Map<number, unknown>>} */
  #opened = new Map(Object.values(TABLES).map((table) => [table, new Map()]));

  /**
   * @param {Database} database
   * @param {Vault} vault
   */
  constructor(database, vault) {
    this.#database = database;
    this.#vault = vault;
  }

  /**
   * @param {Database} database
   * @param {string} password
   */
  static async create(database, password) {
    const { vault, block } = Vault.create(password);
    const settings = seal(vault, TABLES.settings, SETTINGS_ID, { secret: randomKey(), counter: 0 });
    await database.write((header, rows) => {
      header.add(block, "keyBlock"); // Unlike put, it never replaces another.
      header.put(SETTINGS_ID, "lastId");
      rows.put(settings);
    });
    return new Store(database, vault).#load();
  }

  /**
   * @param {Database} database
   * @param {string} password
   */
  static async unlock(database, password) {
    const vault = await tryPassword(database, (block) => Vault.unlock(block, password));
    return new Store(database, vault).#load();
  }

  /** @param {Database} database @param {StoredPasskey} passkey */
  static async unlockWith(database, passkey) {
    return new Store(database, await openWith(passkey)).#load();
  }

  /** A store that is never written to disk, for a trial. */
  static async inMemory() {
    const nothing = () => Promise.resolve(undefined);
    const nowhere = { get: nothing, write: nothing, rows: () => Promise.resolve([]) };
    const store = new Store(nowhere, Vault.create(base64(randomKey()), FEW_ROUNDS).vault);
    const settings = { id: SETTINGS_ID, secret: randomKey(), counter: 0 };
    await store.table("settings").save(settings);
    return store;
  }

  async #load() {
    this.#passkey = await this.#database.get("passkey");
    this.#lastId = await this.#database.get("lastId") ?? SETTINGS_ID;
    for (const row of await this.#database.rows()) {
      this.#lastId = Math.max(this.#lastId, row.id);
      try {
        this.#opened.get(row.table)?.set(row.id, unseal(this.#vault, row));
      } catch (error) {
        if (hasCode(error, "version")) this.#refuse(t("newerFormat"));
        this.damaged += 1;
      }
    }
    if (!this.settings) this.#refuse(t("vault"));
    return this;
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.close();
    throw new Problem(reason);
  }

  /**
   * @template {object} T
   * @param {keyof typeof TABLES} name
   * @returns {Table<T>}
   */
  table(name) {
    const table = TABLES[name];
    const opened = /** @type {Map<number, Row<T>>} */ (this.#opened.get(table));
    return {
      get rows() {
        return [...opened.values()];
      },
      save: async (value) => {
        const row = { ...value, id: value.id ?? ++this.#lastId };
        const sealed = seal(this.#vault, table, row.id, row);
        await this.#database.write((header, rows) => {
          header.put(this.#lastId, "lastId");
          rows.put(sealed);
        });
        opened.set(row.id, row);
        return row;
      },
      remove: async (...ids) => {
        await this.#database.write((_, rows) => ids.forEach((id) => rows.delete([table, id])));
        ids.forEach((id) => opened.delete(id));
      },
    };
  }

  get settings() {
    return /** @type {Row<Settings>} */ (this.table("settings").rows[0]);
  }

  /**
   * Updates memory before the disk, so that two concurrent changes cannot lower the counter.
   * @param {Partial<Settings>} change
   */
  async changeSettings(change) {
    await this.table("settings").save(Object.assign(this.settings, change));
  }

  /** A counter that has never been used, and is on the disk already. */
  async nextCounter() {
    const counter = Math.max(this.settings.counter + 1, Date.now());
    await this.changeSettings({ counter });
    return counter;
  }

  /**
   * Authenticates the owner or throws, and returns the method that was used.
   * @param {string} [password] Without one, the passkey is asked.
   * @returns {Promise<import("../ewallet.js").Verification>}
   */
  async verify(password) {
    if (password !== undefined) {
      await tryPassword(this.#database, (block) => Vault.unlock(block, password).close());
      return "password";
    }
    if (!this.#passkey) throw new Problem(t("typePassword"));
    (await openWith(this.#passkey)).close();
    return "biometric";
  }

  get hasPasskey() {
    return Boolean(this.#passkey);
  }

  /** Seals the same key a second time. @param {string} name @param {string} password */
  async addPasskey(name, password) {
    const { passkey, secret } = await createPasskey(name);
    const block = await this.#database.get("keyBlock");
    const keyBlock = Vault.changePassword(block, password, secret, FEW_ROUNDS);
    await this.#database.write((header) => header.put({ ...passkey, keyBlock }, "passkey"));
    this.#passkey = { ...passkey, keyBlock };
  }

  async removePasskey() {
    await this.#database.write((header) => header.delete("passkey"));
    this.#passkey = undefined;
  }

  /**
   * The passkey goes too, since whoever knew the old password could have added it.
   * @param {string} old
   * @param {string} password
   */
  async changePassword(old, password) {
    const block = await tryPassword(this.#database, (b) => Vault.changePassword(b, old, password));
    await this.#database.write((header) => {
      header.put(block, "keyBlock");
      header.delete("passkey");
    });
    this.#passkey = undefined;
  }

  /** What a backup is made from. The caller closes the vault. @param {string} password */
  async reopen(password) {
    return await tryPassword(this.#database, (keyBlock) => {
      return { keyBlock, lastId: this.#lastId, vault: Vault.unlock(keyBlock, password) };
    });
  }

  close() {
    this.#vault.close();
    this.#opened.forEach((rows) => rows.clear());
  }
}
