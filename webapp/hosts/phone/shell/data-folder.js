// Makes each stretch of Python a transaction on the data folder: all that it wrote is stored, or none of it.
// Python cannot wait for IndexedDB in mid-call. So if it needs a block that is not loaded, or another tab has got in
// first, what it did is thrown away and it is run again.
import { BLOCK, BlockFiles, blocksIn } from "./block-files.js";
import { EMPTY } from "./block-store.js";
import { named } from "./calls.js";

/** @import { Block, BlockStore, Changes, Head, Key, Shelf } from "./block-store.js" */

export const AGAIN = Symbol("run it again");

const SQLITE_PAGE = 4096;
const FIRST_READ_AHEAD = 64;
const LAZY_BLOCKS_KEPT = 384;

export class DataFolder {
  /**
   * @param {any} FS
   * @param {string} path
   * @param {BlockStore} store
   * @param {string} release
   * @param {() => Promise<unknown>} giveUpReserve Frees room, since a full browser refuses even a change that deletes.
   */
  constructor(FS, path, store, release, giveUpReserve) {
    this.giveUpReserve = giveUpReserve;
    this.store = store;
    this.release = release;
    this.files = new BlockFiles(FS, path, (key) => this.loaded(key));
    /** @type {Head | undefined} */
    this.head = undefined;
    /** @type {Record<Shelf, Map<string, Uint8Array>>} */
    this.blocks = { eager: new Map(), lazy: new Map() };
    /** @type {Key | undefined} */
    this.missed = undefined;
    /** @type {Promise<unknown>} */
    this.turn = Promise.resolve();
  }

  /**
   * What `work` returns, once its changes are stored; or AGAIN, having changed nothing.
   * @template Value
   * @param {() => Value} work
   * @param {{ tries: number, mayDrop?: boolean }} how `mayDrop`: the result stands even if nothing can be stored.
   * @returns {Promise<Value | typeof AGAIN>}
   */
  transact(work, how) {
    const outcome = this.turn.then(() => this.attempt(work, how));
    this.turn = outcome.catch(() => {});
    return outcome;
  }

  /** Lets go of the photos read longest ago. Only while nothing is under way, or it might never finish. */
  trim() {
    for (const name of [...this.blocks.lazy.keys()].slice(0, -LAZY_BLOCKS_KEPT)) this.blocks.lazy.delete(name);
  }

  /** @type {DataFolder["transact"]} */
  async attempt(work, { tries, mayDrop }) {
    const head = await this.catchUp();
    this.missed = undefined;
    let value;
    try {
      value = work();
      if (!this.missed && (await this.commit(head))) return value;
    } catch (/** @type {any} */ error) {
      if (!this.missed) {
        this.files.reset(head.entries);
        if (mayDrop && value) return value;
        throw error;
      }
    }
    this.files.reset(head.entries);
    if (this.missed) await this.loadAround(head, this.missed, FIRST_READ_AHEAD * 4 ** tries);
    return AGAIN;
  }

  async catchUp() {
    const changed = await this.store.changedSince(this.head?.generation);
    if (changed) {
      // A tab left open on an older version must not touch what a newer one may have migrated.
      const outdated = this.head?.release === this.release && ![this.release, EMPTY.release].includes(changed.head.release);
      if (outdated) throw named("Replaced");
      this.head = changed.head;
      this.blocks = { eager: new Map(changed.blocks.map(({ key, bytes }) => [`${key}`, bytes])), lazy: new Map() };
      this.files.reset(changed.head.entries);
    }
    return /** @type {Head} */ (this.head);
  }

  /** @param {Key} key */
  loaded(key) {
    if (this.missed) return undefined; // this attempt is lost, so the sooner it ends the better
    const block = this.blocks.eager.get(`${key}`) ?? this.blocks.lazy.get(`${key}`);
    if (!block) this.missed = key;
    return block;
  }

  /**
   * @param {Head} head
   * @param {Key} missed
   * @param {number} reach
   */
  async loadAround(head, missed, reach) {
    const files = Object.values(head.entries).filter((file) => file !== null);
    const keys = files
      .sort((one, other) => one.id - other.id)
      .flatMap(({ id, size }) => Array.from({ length: blocksIn(size) }, (_, index) => /** @type {Key} */ ([id, index])));
    const place = keys.findIndex(([id, index]) => id === missed[0] && index === missed[1]);
    const near = keys.slice(Math.max(place - reach / 4, 0), place + reach);
    const found = await this.store.lazyBlocks(head.generation, near[0], near[near.length - 1]);
    if (!found) return;
    // A block that the browser has lost reads as zeros, and the app then says that its file is damaged.
    this.blocks.lazy.set(`${missed}`, new Uint8Array(BLOCK));
    for (const { key, bytes } of found) this.blocks.lazy.set(`${key}`, bytes);
  }

  /**
   * Stores what has been written, unless another tab has stored something first.
   * @param {Head} head
   */
  async commit(head) {
    const next = { ...head, release: this.release, entries: /** @type {Head["entries"]} */ ({}) };
    /** @type {Changes} */
    const changes = { cuts: [], puts: [] };
    const before = new Map(Object.values(head.entries).flatMap((file) => (file ? [[file.id, blocksIn(file.size)]] : [])));
    for (const [path, file] of this.files.walk()) {
      next.entries[path] = file && { id: (file.fileId ||= ++next.lastId), size: file.usedBytes, mtime: file.mtime };
      if (!file) continue;
      if (file.kept < (before.get(file.fileId) ?? 0)) changes.cuts.push([file.fileId, file.kept]);
      before.delete(file.fileId);
      for (let index = file.kept; index < blocksIn(file.usedBytes); index++) this.files.writable(file, index);
      for (const [index, bytes] of file.written) {
        changes.puts.push({ key: [file.fileId, index], bytes, shelf: shelfFor(path, file.usedBytes, bytes) });
      }
      file.kept = blocksIn(file.usedBytes);
      file.written.clear();
    }
    for (const id of before.keys()) changes.cuts.push([id, 0]);
    if (!changes.puts.length && contents(next) === contents(head)) return true;

    next.generation = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const store = () => this.store.commit(head.generation, next, changes);
    const stored = await store().catch((error) => {
      if (error.name !== "StorageFull" || (size(next) >= size(head) && next.release === head.release)) throw error;
      return this.giveUpReserve().then(store);
    });
    if (!stored) return false;
    this.head = next;
    for (const { key, bytes, shelf } of changes.puts) {
      for (const blocks of Object.values(this.blocks)) blocks.delete(`${key}`);
      this.blocks[shelf].set(`${key}`, bytes);
    }
    return true;
  }
}

/** @param {Head} head */
function size(head) {
  return Object.values(head.entries).reduce((sum, file) => sum + (file?.size ?? 0), 0);
}

/**
 * All of a head but its times, since merely touching a file is not worth a write.
 * @param {Head} head
 */
function contents(head) {
  return JSON.stringify(head, (name, value) => (name === "mtime" ? undefined : value));
}

/**
 * Small files are eager, and so is the score file apart from its photos. Those fill SQLite's overflow pages,
 * the only kind that begins with a zero.
 * @param {string} path
 * @param {number} fileSize
 * @param {Uint8Array} bytes
 * @returns {Shelf}
 */
function shelfFor(path, fileSize, bytes) {
  if (fileSize <= SQLITE_PAGE) return "eager";
  if (path.includes("/")) return "lazy";
  for (let page = 0; page < BLOCK; page += SQLITE_PAGE) if (bytes[page]) return "eager";
  return "lazy";
}
