// Saves and restores an encrypted copy of a wallet or a till. database.js describes the format.

import { Vault } from "../ewallet.js";
import { hasCode, Problem } from "./problem.js";
import { fromJSON, seal, toJSON, unseal } from "./rows.js";
import { Store, TABLES } from "./store.js";
import { t } from "./texts.js";

/** @import { SealedRow } from "./database.js" */
/** @import { Role } from "./gate.js" */

const KIND = "ewallet-backup", VERSION = 1;
/** About the longest string that a browser can hold. */
const MAX_BYTES = 500_000_000;

/**
 * Strips a row of anything that would be unsafe to restore later.
 * @param {number} table
 * @param {{ id: number, status?: string }} row
 */
function lasting(table, row) {
  // A restored token would repeat its counter. Keep the row without its key, so that the same token
  // cannot be added again.
  if (table === TABLES.tokens) return { ...row, key: undefined };
  if (table !== TABLES.payments || !["pending", "unknown"].includes(row.status ?? "")) return row;
  // The payment may be settled after the backup, so a restored copy must not resume or reverse it.
  return { ...row, status: "unknown", record: undefined, hasFollowUps: false };
}

/**
 * @param {Role} role
 * @param {Store} store
 * @param {string} password
 */
export async function backUp(role, store, password) {
  const { vault, keyBlock, lastId } = await store.reopen(password);
  try {
    const rows = Object.entries(TABLES).flatMap(([name, table]) =>
      store.table(/** @type {keyof TABLES} */ (name)).rows
        .map((row) => seal(vault, table, row.id, lasting(table, row)))
    );
    const label = seal(vault, 0, 0, { role, lastId, count: rows.length }).sealed;
    return toJSON({ kind: KIND, version: VERSION, keyBlock, label, rows });
  } finally {
    vault.close();
  }
}

/** @param {Blob} file */
async function read(file) {
  let backup;
  try {
    if (file.size <= MAX_BYTES) backup = fromJSON(await file.text());
  } catch { /* It is refused below. */ }
  if (backup?.kind !== KIND) throw new Problem(t("notBackup"));
  if (backup.version !== VERSION) throw new Problem(t("version"));
  return backup;
}

/**
 * Checks all of the file before it writes any, and never writes over a vault.
 * @param {Role} role
 * @param {import("./store.js").Database} database
 * @param {Blob} file
 * @param {string} password
 */
export async function restore(role, database, file, password) {
  const backup = await read(file);
  /** @type {SealedRow[]} */
  let rows;
  /** @type {Vault | undefined} */
  let vault;
  let label;
  try {
    vault = Vault.unlock(backup.keyBlock, password);
    label = unseal(vault, { table: 0, id: 0, sealed: backup.label });
    rows = backup.rows.map((/** @type {SealedRow} */ { table, id, sealed }) => ({
      table,
      id,
      sealed,
    }));
    for (const row of rows) unseal(vault, row);
  } catch (error) {
    const isClear = hasCode(error, "password") || hasCode(error, "version");
    throw isClear ? error : new Problem(t("backupDamaged"));
  } finally {
    vault?.close();
  }
  if (label.role !== role) throw new Problem(t(`${role}BackupWanted`));
  if (new Set(rows.map(({ id }) => id)).size !== label.count) throw new Problem(t("backupDamaged"));
  await database.write((header, stored) => {
    header.add(backup.keyBlock, "keyBlock");
    header.put(label.lastId, "lastId");
    rows.forEach((row) => stored.put(row));
  });
  return Store.unlock(database, password);
}
