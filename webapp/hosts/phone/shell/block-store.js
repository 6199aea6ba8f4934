// The data folder as IndexedDB holds it: a listing, and the files' contents in blocks.
// Each change is one transaction, which is refused if another tab has made one since this tab last looked.
import { named } from "./calls.js";

/** @typedef {{ id: number, size: number, mtime: number }} StoredFile */
/**
 * @typedef {object} Head
 * @property {string} generation Differs after each change.
 * @property {string} release The version of the site that last started.
 * @property {number} lastId
 * @property {Record<string, StoredFile | null>} entries By path, parents first. A folder is null.
 */
/** @typedef {[id: number, index: number]} Key */
/** @typedef {{ key: Key, bytes: Uint8Array }} Block */
/** @typedef {"eager" | "lazy"} Shelf Blocks that are loaded at the start, and those that wait until they are read. */
/** @typedef {{ cuts: Key[], puts: (Block & { shelf: Shelf })[] }} Changes A cut drops a file's blocks from there on. */

const FORMAT = 1;
const STORES = ["head", "eager", "lazy"];

/** @type {Head} */
export const EMPTY = { generation: "", release: "", lastId: 0, entries: {} };

export class BlockStore {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    /** @type {IDBDatabase | undefined} */
    this.database = undefined;
  }

  /**
   * The head and the eager blocks, unless the folder is still at this generation.
   * @param {string | undefined} generation
   * @returns {Promise<{ head: Head, blocks: Block[] } | undefined>}
   */
  changedSince(generation) {
    return this.transaction("readonly", async (transaction, head) =>
      head.generation === generation ? undefined : { head, blocks: await result(transaction.objectStore("eager").getAll()) },
    );
  }

  /**
   * @param {string} generation
   * @param {Key} first
   * @param {Key} last
   * @returns {Promise<Block[] | undefined>} Nothing if the folder has changed.
   */
  lazyBlocks(generation, first, last) {
    return this.transaction("readonly", async (transaction, head) =>
      head.generation === generation ? result(transaction.objectStore("lazy").getAll(IDBKeyRange.bound(first, last))) : undefined,
    );
  }

  /**
   * Resolves once the change is on the disk, or with false if the folder is no longer at this generation.
   * @param {string} generation
   * @param {Head} next
   * @param {Changes} changes
   */
  commit(generation, next, { cuts, puts }) {
    return this.transaction("readwrite", async (transaction, head) => {
      if (head.generation !== generation) return false;
      const shelves = { eager: transaction.objectStore("eager"), lazy: transaction.objectStore("lazy") };
      for (const key of cuts) {
        for (const shelf of Object.values(shelves)) shelf.delete(IDBKeyRange.bound(key, [key[0], Infinity]));
      }
      for (const { key, bytes, shelf } of puts) {
        shelves[shelf === "eager" ? "lazy" : "eager"].delete(key);
        shelves[shelf].put({ key, bytes });
      }
      transaction.objectStore("head").put(next, "head");
      return true;
    });
  }

  /**
   * @template Value
   * @param {IDBTransactionMode} mode
   * @param {(transaction: IDBTransaction, head: Head) => Promise<Value>} work
   * @returns {Promise<Value>}
   */
  async transaction(mode, work) {
    const attempt = async () => {
      this.database ??= await this.open();
      const transaction = this.database.transaction(STORES, mode, { durability: "strict" });
      const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
      let value;
      try {
        value = await work(transaction, (await result(transaction.objectStore("head").get("head"))) ?? EMPTY);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      if (mode === "readwrite" && (await ended).type === "abort") throw transaction.error ?? named("AbortError");
      return value;
    };
    // Phones close the connections of a page in the background. The generation makes a second try safe.
    return attempt()
      .catch(() => {
        this.close();
        return attempt();
      })
      .catch((error) => {
        const known = { QuotaExceededError: "StorageFull", VersionError: "Replaced" }[String(error.name)];
        throw named(known ?? "StorageFailed", `${error.name}: ${error.message}`);
      });
  }

  async open() {
    const request = indexedDB.open(this.name, FORMAT);
    request.onupgradeneeded = () => {
      for (const name of STORES) request.result.createObjectStore(name, name === "head" ? {} : { keyPath: "key" });
    };
    const database = await result(request);
    database.onversionchange = () => this.close();
    return database;
  }

  close() {
    this.database?.close();
    this.database = undefined;
  }
}

/**
 * @template Value
 * @param {IDBRequest<Value>} request
 * @returns {Promise<Value>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
