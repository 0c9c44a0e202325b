// IndexedDB, as promises.
//
// The stored format is version 2. The databases are `ewallet-wallet` and `ewallet-till`, and a
// database's version is the format's. A newer one is refused and left unchanged. Version 1 lacks
// only the passkey, tables 6 and 7 and some optional fields, so it opens with no row changed. The
// language and the colour are in localStorage. docs/vault.md describes key blocks and sealed rows.
//
// The object store `vault` has these keys:
//
//   keyBlock  The core's key block, with 600,000 rounds.
//   passkey   { id, salt, keyBlock }. This block holds the same key, with 1,000 rounds. Its
//             password is the PRF's output for `salt`, in hexadecimal.
//   lastId    The highest row id so far. All tables share the ids, and none is reused.
//   attempts  { failures, last }: wrong passwords in a row, and the last one's time in seconds.
//
// The object store `rows` maps [table, id] to { table, id, sealed }. A row's plaintext is a JSON
// object, padded with spaces to a multiple of 256 bytes. Bytes are written as { "base64": "..." },
// and times as milliseconds since 1970. A row that does not open is reported, and left unchanged.
// These are the tables, with optional fields in brackets:
//
//   1 settings     Row 1 only: secret, counter, [chosen: the id of the card or account in use],
//                  [silent: for the wallet's hail], [kind: of the till's sales]
//   2 cards        number, expiryYear, expiryMonth, securityCode, holder
//   3 issuers      key, name
//   4 accounts     name, merchantId, terminalId, currency, secretKey,
//                  [grant: { issuer, certificate, lastDay }]
//   5 payments     time, status, money, saleId, merchant, merchantId, reference, card (masked),
//                  [terminalId, idempotencyKey, responseCode, authorizationCode, text, record,
//                  hasGateway, settled, kind, tip, approved, acquirerReference, hasFollowUps,
//                  acquirer, action, originalKey]. A till's record holds the card's number and
//                  expiry, and is kept only while a reversal may need them.
//   6 tokens       number, expiryYear, expiryMonth, sequence, counter, [key: until it is removed]
//   7 revocations  key (the certificate issuer's), number, line
//
// A backup is the JSON { kind: "ewallet-backup", version: 1, keyBlock, label, rows }. Its label is
// { role, lastId, count }, sealed as row 0 of table 0. Its tokens have no key.

import { Problem } from "./problem.js";
import { t } from "./texts.js";

/** The database's own version, so the browser refuses a newer one before anything is touched. */
const FORMAT = 2;
const STORES = ["vault", "rows"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @typedef {{ table: number, id: number, sealed: Uint8Array }} SealedRow */

export class Database {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  /**
   * @param {string} name
   * @param {() => void} onUpgrade Called when a newer page needs the database.
   */
  static async open(name, onUpgrade) {
    try {
      const request = indexedDB.open(name, FORMAT);
      request.onupgradeneeded = ({ oldVersion }) => {
        if (oldVersion > 0) return; // Version 2 only adds tables and fields.
        request.result.createObjectStore("vault");
        request.result.createObjectStore("rows", { keyPath: ["table", "id"] });
      };
      const database = await result(request);
      database.onversionchange = () => {
        database.close();
        onUpgrade();
      };
      return new Database(database);
    } catch (error) {
      const isNewer = error instanceof DOMException && error.name === "VersionError";
      throw new Problem(t(isNewer ? "newerFormat" : "noStorage"));
    }
  }

  /** @param {"keyBlock" | "passkey" | "lastId" | "attempts"} key */
  get(key) {
    return result(this.#database.transaction("vault").objectStore("vault").get(key));
  }

  /** @returns {Promise<SealedRow[]>} Oldest first. */
  rows() {
    return result(this.#database.transaction("rows").objectStore("rows").getAll());
  }

  /**
   * Makes all of the changes or none, and settles once they are on the disk.
   * @param {(vault: IDBObjectStore, rows: IDBObjectStore) => void} change
   * @returns {Promise<void>}
   */
  write(change) {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(STORES, "readwrite", { durability: "strict" });
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      try {
        change(transaction.objectStore("vault"), transaction.objectStore("rows"));
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }
}
