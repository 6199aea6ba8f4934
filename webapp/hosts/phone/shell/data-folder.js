// The app's data folder, in Emscripten's MEMFS, and what has changed in it since it was stored.
// The files at its top are in memory, and stored by the page. The others (photos, backups, decks) are blobs.
import { BlobReader } from "./blobs.js";
import { named } from "./calls.js";
import { isPaged, PAGE } from "./storage.js";

/** @import { Changes, Entry, Storage, Stored } from "./storage.js" */

const FOLDER_MODE = 0o40777;
const FILE_MODE = 0o100666;
const ENOLINK = 47; // not EIO, which SQLite takes for a damaged disk

export class DataFolder {
  /**
   * @param {any} FS Emscripten's.
   * @param {string} path Where the folder appears.
   * @param {Storage} storage
   * @param {string} release
   * @param {() => Promise<unknown>} giveUpReserve Frees room, since a full browser refuses even a change that deletes.
   */
  constructor(FS, path, storage, release, giveUpReserve) {
    this.FS = FS;
    this.path = path;
    this.storage = storage;
    this.release = release;
    this.giveUpReserve = giveUpReserve;
    /** @type {string | undefined} The one that is in memory. None after a change that was not stored. */
    this.generation = undefined;
    this.storedBy = "";
    /** @type {Map<string, Blob | Uint8Array | null>} What is stored at each path. A folder is null. */
    this.saved = new Map();
    this.reader = new BlobReader();
    this.unreadable = false;
    /** @type {any} */
    this.root = undefined;
    FS.mkdir(path);
  }

  /**
   * Forgets whatever has been written, and shows these files.
   * @param {Stored} stored
   */
  load({ head, entries, pages, inBlocks }) {
    // A tab left open on an older version must not touch what a newer one may have upgraded.
    if (this.storedBy === this.release && ![this.release, ""].includes(head.release)) throw named("Replaced");
    const { FS } = this;
    if (this.root) FS.unmount(this.path);
    this.root = FS.mount({ mount: () => this.node(null, "/", FOLDER_MODE) }, {}, this.path);
    Object.assign(this, { generation: head.generation, storedBy: head.release, saved: new Map(), unreadable: false });
    for (const { path, mtime, content, size } of entries) {
      const node = FS.mknod(`${this.path}/${path}`, content || size !== undefined ? FILE_MODE : FOLDER_MODE, 0);
      if (content) shelve(node, content instanceof Blob ? content : new Blob([content]));
      else if (size !== undefined) {
        Object.assign(node, { contents: new Uint8Array(size), usedBytes: size });
        for (const { key, bytes } of pages) if (key[0] === path) node.contents.set(bytes, key[1] * PAGE);
      }
      node.mtime = mtime;
      if (!inBlocks) this.saved.set(path, node.blob ?? (size === undefined ? null : node.contents.slice()));
    }
  }

  /** Stores all that has been written, or none of it; and then the folder must be loaded again. */
  async save() {
    const { generation } = this;
    this.generation = undefined;
    const { changes, now } = this.changes();
    if (this.unreadable) throw named("StorageFailed", "the scores could not be read");
    if (!changes.puts.length && !changes.deletes.length && this.storedBy === this.release) {
      this.generation = generation;
      return;
    }
    const next = { generation: crypto.getRandomValues(new Uint32Array(2)).join("-"), release: this.release };
    const commit = () => this.storage.commit(generation, next, changes);
    const blobs = changes.puts.filter(({ content }) => content);
    const stored = await commit().catch(async (error) => {
      if (error.name === "StorageFull") {
        // Scores, deletions and an upgrade are worth the reserve. One more photo is not.
        if (blobs.length && !changes.deletes.length && this.storedBy === this.release) throw error;
        await this.giveUpReserve();
      } else if (error.name === "StorageFailed" && blobs.length) {
        // Safari's private windows store no blobs.
        for (const entry of blobs) entry.content = await new Response(entry.content).arrayBuffer();
      } else throw error;
      return commit();
    });
    if (!stored) throw named("StorageOvertaken", "another tab changed the scores");
    Object.assign(this, { generation: next.generation, storedBy: this.release, saved: now });
  }

  changes() {
    /** @type {Changes} */
    const changes = { puts: [], deletes: [], pages: [] };
    /** @type {DataFolder["saved"]} */
    const now = new Map();
    for (const [path, node] of walk(this.root)) {
      const [before, entry] = [this.saved.get(path), { path, mtime: node.mtime }];
      if (this.FS.isDir(node.mode)) {
        now.set(path, null);
        if (before !== null) changes.puts.push(entry);
      } else if (isPaged(path)) {
        const bytes = this.inMemory(node);
        const old = before instanceof Uint8Array ? before : undefined;
        const pages = changedPages(old ?? new Uint8Array(), bytes);
        const changed = pages.length || old?.length !== bytes.length;
        now.set(path, changed || !old ? bytes.slice() : old);
        if (changed) changes.puts.push({ ...entry, size: bytes.length });
        for (const index of pages) changes.pages.push({ key: [path, index], bytes: bytes.slice(index * PAGE, (index + 1) * PAGE) });
      } else {
        // Safari's stored blobs die with their records, so one that has moved is copied.
        if (!node.blob || (node.blob !== before && [...this.saved.values()].includes(node.blob))) this.putAside(node);
        now.set(path, node.blob);
        if (node.blob !== before) changes.puts.push({ ...entry, content: node.blob });
      }
    }
    changes.deletes = [...this.saved.keys()].filter((path) => !now.has(path));
    return { changes, now };
  }

  /**
   * One of MEMFS's, but able to keep its contents in a blob.
   * @param {any} parent
   * @param {string} name
   * @param {number} mode
   */
  node(parent, name, mode) {
    const node = this.FS.filesystems.MEMFS.createNode(parent, name, mode, 0);
    const { node_ops: usual, stream_ops: streams } = node;
    if (this.FS.isDir(mode)) {
      node.node_ops = { ...usual, mknod: this.node.bind(this), symlink: undefined };
      return node;
    }
    /** @type {Record<string, (...args: any[]) => unknown>} */
    const own = {
      setattr: (_node, attributes) => {
        if (attributes.size !== undefined) this.inMemory(node);
        return usual.setattr(node, attributes);
      },
      write: (...args) => {
        this.inMemory(node);
        return streams.write(...args);
      },
      read: (stream, buffer, offset, length, position) => {
        if (!node.blob) return streams.read(stream, buffer, offset, length, position);
        const bytes = this.read(node, position, length);
        buffer.set(bytes, offset);
        return bytes.length;
      },
      // An upgrade writes every photo before anything is stored.
      close: () => !node.blob && node.parent !== this.root && this.putAside(node),
    };
    node.node_ops = { ...usual, setattr: own.setattr };
    node.stream_ops = { llseek: streams.llseek, read: own.read, write: own.write, close: own.close };
    return node;
  }

  /**
   * @param {any} node
   * @returns {Uint8Array<ArrayBuffer>}
   */
  inMemory(node) {
    if (node.blob) Object.assign(node, { contents: this.read(node, 0, node.usedBytes).slice(), blob: undefined });
    return new Uint8Array(node.contents.buffer, node.contents.byteOffset, node.usedBytes); // MEMFS's may be signed
  }

  /** @param {any} node */
  putAside(node) {
    shelve(node, new Blob([this.inMemory(node)]));
  }

  /**
   * @param {{ blob: Blob, parent: unknown }} node
   * @param {number} position
   * @param {number} length
   */
  read({ blob, parent }, position, length) {
    try {
      return this.reader.read(blob, position, length);
    } catch {
      this.unreadable ||= parent === this.root; // an upgrade must not go on without what it missed
      throw new this.FS.ErrnoError(ENOLINK);
    }
  }
}

/**
 * @param {any} node
 * @param {Blob} blob
 */
function shelve(node, blob) {
  Object.assign(node, { blob, usedBytes: blob.size, contents: new Uint8Array() });
}

/**
 * @param {any} folder
 * @returns {Generator<[path: string, node: any]>}
 */
function* walk(folder, prefix = "") {
  for (const [name, node] of Object.entries(folder.contents)) {
    yield [prefix + name, node];
    if (!("usedBytes" in node)) yield* walk(node, `${prefix}${name}/`);
  }
}

/**
 * @param {Uint8Array} old
 * @param {Uint8Array} bytes
 */
function changedPages(old, bytes) {
  const changed = [];
  for (let start = 0; start < bytes.length; start += PAGE) {
    const [before, after] = [old, bytes].map((each) => each.subarray(start, start + PAGE));
    if (indexedDB.cmp(before, after)) changed.push(start / PAGE); // the browser's one native comparison of bytes
  }
  return changed;
}
