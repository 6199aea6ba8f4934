// What IndexedDB holds: the data folder, and copies of the screens that are true of it.
// Each change is one transaction, which is refused if another tab has made one since this tab last looked.
import { named } from "./calls.js";

/**
 * @typedef {object} Head
 * @property {string} generation Differs after each change.
 * @property {string} release The version of the site that last started.
 */
/**
 * @typedef {object} Entry A file with `content`, a file of `size` bytes in pages, or with neither a folder.
 * @property {string} path
 * @property {number} mtime
 * @property {Blob | ArrayBuffer} [content]
 * @property {number} [size]
 */
/** @typedef {{ key: [path: string, index: number], bytes: Uint8Array }} Page */
/** @typedef {{ head: Head, entries: Entry[], pages: Page[], inBlocks?: boolean }} Stored `inBlocks`: still as format 1. */
/** @typedef {{ puts: Entry[], deletes: string[], pages: Page[] }} Changes */
/** @typedef {{ path: string, release: string, html: string }} Screen */

export const PAGE = 16384;

const FORMAT = 2;
const KEY_PATHS = { head: null, entries: "path", pages: "key", screens: "path" };
const BLOCK_STORES = ["eager", "lazy"];
const BLOCKS_AT_ONCE = 256;

export class Storage {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    /** @type {Promise<IDBDatabase> | undefined} */
    this.database = undefined;
  }

  /**
   * The whole folder, unless it is still at this generation. A blob is only a handle until it is read.
   * @param {string | undefined} generation
   * @returns {Promise<Stored | undefined>}
   */
  changedSince(generation) {
    return this.transaction("readonly", async (transaction, head) => {
      if (head.generation === generation) return undefined;
      if ("entries" in head) return { head, entries: await fromBlocks(transaction, head.entries), pages: [], inBlocks: true };
      const [entries, pages] = ["entries", "pages"].map((name) => result(transaction.objectStore(name).getAll()));
      return { head, entries: await entries, pages: await pages };
    });
  }

  /**
   * Resolves once the change is on the disk, or with false if the folder is no longer at this generation.
   * @param {string | undefined} generation
   * @param {Head} next
   * @param {Changes} changes
   */
  commit(generation, next, { puts, deletes, pages }) {
    return this.transaction("readwrite", async (transaction, head) => {
      if (head.generation !== generation) return head.generation === next.generation; // the first try did go through
      /** @param {string} name */
      const store = (name) => transaction.objectStore(name);
      /** @type {(path: string, size?: number) => void} */
      const cut = (path, size = 0) => store("pages").delete(IDBKeyRange.bound([path, Math.ceil(size / PAGE)], [path, Infinity]));
      if ("entries" in head) for (const name of BLOCK_STORES) store(name).clear();
      for (const path of deletes) store("entries").delete(path);
      for (const entry of puts) store("entries").put(entry);
      for (const page of pages) store("pages").put(page);
      const touched = [...puts, ...deletes.map((path) => ({ path, size: 0 }))].filter(({ path }) => isPaged(path));
      for (const { path, size } of touched) cut(path, size);
      if (touched.length) store("screens").clear();
      store("head").put(next, "head");
      return true;
    });
  }

  /**
   * @param {string} path
   * @returns {Promise<Screen | undefined>} Only one that was drawn from the scores as they now are.
   */
  screen(path) {
    return this.transaction("readonly", (transaction) => result(transaction.objectStore("screens").get(path)));
  }

  /**
   * @param {string | undefined} generation That of the folder that it was drawn from.
   * @param {Screen} screen
   */
  keepScreen(generation, screen) {
    /** @type {(transaction: IDBTransaction, head: Head) => Promise<unknown>} */
    const put = async (transaction, head) => head.generation === generation && transaction.objectStore("screens").put(screen);
    return this.transaction("readwrite", put, "relaxed");
  }

  /**
   * @template Value
   * @param {IDBTransactionMode} mode
   * @param {(transaction: IDBTransaction, head: Head) => Promise<Value>} work
   * @param {IDBTransactionDurability} [durability]
   * @returns {Promise<Value>}
   */
  async transaction(mode, work, durability = "strict") {
    const attempt = async () => {
      const database = await (this.database ??= this.open());
      const transaction = database.transaction([...database.objectStoreNames], mode, { durability });
      const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
      let value;
      try {
        value = await work(transaction, (await result(transaction.objectStore("head").get("head"))) ?? { generation: "", release: "" });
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
      for (const [name, keyPath] of Object.entries(KEY_PATHS)) {
        if (!request.result.objectStoreNames.contains(name)) request.result.createObjectStore(name, { keyPath });
      }
    };
    const database = await result(request);
    database.onversionchange = () => this.close();
    return database;
  }

  close() {
    this.database?.then((database) => database.close(), () => {});
    this.database = undefined;
  }
}

/**
 * The files at the top of the folder, the scores among them, are small and change with each tap.
 * @param {string} path
 */
export function isPaged(path) {
  return !path.includes("/");
}

/**
 * Format 1 kept every file in blocks of a page's size. They stay until the first change, which replaces them all.
 * @param {IDBTransaction} transaction
 * @param {any} listing By path: a file's `id`, `size` and `mtime`, or null for a folder.
 * @returns {Promise<Entry[]>}
 */
async function fromBlocks(transaction, listing) {
  const entries = [];
  for (const [path, file] of Object.entries(listing)) {
    const parts = [];
    for (let first = 0; first * PAGE < file?.size; first += BLOCKS_AT_ONCE) {
      const range = IDBKeyRange.bound([file.id, first], [file.id, first + BLOCKS_AT_ONCE - 1]);
      const part = new Uint8Array(Math.min(BLOCKS_AT_ONCE * PAGE, file.size - first * PAGE));
      for (const name of BLOCK_STORES) {
        for (const { key, bytes } of await result(transaction.objectStore(name).getAll(range))) {
          const start = (key[1] - first) * PAGE;
          if (start < part.length) part.set(bytes.subarray(0, part.length - start), start);
        }
      }
      parts.push(new Blob([part])); // which the browser can put aside: with its photos the score file may outgrow memory
    }
    entries.push(file ? { path, mtime: file.mtime, content: new Blob(parts) } : { path, mtime: 0 });
  }
  return entries;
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
