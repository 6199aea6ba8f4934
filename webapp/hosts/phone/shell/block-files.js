// A file system for Pyodide whose files are blocks, so that what has changed is known, and the rest need not be loaded.
// Folders are those of Emscripten's MEMFS.

/** @import { Key, StoredFile } from "./block-store.js" */
/**
 * @typedef {object} OpenFile
 * @property {number} fileId Zero until it is stored.
 * @property {number} kept How many of its stored blocks still belong to it.
 * @property {Map<number, Uint8Array>} written Blocks that differ from what is stored.
 * @property {number} usedBytes
 * @property {number} mtime
 */

export const BLOCK = 16384;
const FOLDER_MODE = 0o40777;
const FILE_MODE = 0o100666;
const ENOLINK = 47; // not EIO, which SQLite takes for a damaged disk

/** @param {number} bytes */
export function blocksIn(bytes) {
  return Math.ceil(bytes / BLOCK);
}

export class BlockFiles {
  /**
   * @param {any} FS Emscripten's.
   * @param {string} path Where the folder appears.
   * @param {(key: Key) => Uint8Array | undefined} stored A stored block, if it is loaded. If not, the call fails.
   */
  constructor(FS, path, stored) {
    this.FS = FS;
    this.path = path;
    this.stored = stored;
    /** @type {any} */
    this.root = undefined;
    FS.mkdir(path);
  }

  /**
   * Forgets whatever has been written, and shows these entries.
   * @param {Record<string, StoredFile | null>} entries
   */
  reset(entries) {
    const { FS } = this;
    if (this.root) FS.unmount(this.path);
    this.root = FS.mount({ mount: () => this.node(null, "/", FOLDER_MODE) }, {}, this.path);
    for (const [path, file] of Object.entries(entries)) {
      const node = FS.mknod(`${this.path}/${path}`, file ? FILE_MODE : FOLDER_MODE, 0);
      if (file) Object.assign(node, { fileId: file.id, usedBytes: file.size, kept: blocksIn(file.size), mtime: file.mtime });
    }
  }

  /**
   * Everything in the folder, parents first. A folder is null.
   * @returns {Generator<[path: string, file: OpenFile | null]>}
   */
  *walk(folder = this.root, prefix = "") {
    for (const [name, node] of Object.entries(folder.contents)) {
      yield [prefix + name, node.written ? node : null];
      if (!node.written) yield* this.walk(node, `${prefix}${name}/`);
    }
  }

  /**
   * @param {any} parent
   * @param {string} name
   * @param {number} mode
   */
  node(parent, name, mode) {
    const node = this.FS.filesystems.MEMFS.createNode(parent, name, mode, 0);
    const usual = node.node_ops;
    if (this.FS.isDir(mode)) {
      node.node_ops = { ...usual, mknod: this.node.bind(this), symlink: undefined };
      return node;
    }
    Object.assign(node, { fileId: 0, kept: 0, written: new Map() });
    node.node_ops = {
      ...usual,
      setattr: (/** @type {any} */ _node, /** @type {any} */ { size, ...others }) => {
        if (size !== undefined) this.resize(node, size);
        usual.setattr(node, others);
      },
    };
    node.stream_ops = { llseek: node.stream_ops.llseek, read: this.read.bind(this), write: this.write.bind(this) };
    return node;
  }

  /**
   * @param {{ node: OpenFile }} stream
   * @param {Uint8Array} buffer
   * @param {number} offset
   * @param {number} length
   * @param {number} position
   */
  read({ node }, buffer, offset, length, position) {
    const count = Math.max(Math.min(length, node.usedBytes - position), 0);
    for (const { index, start, end, done } of spans(position, count)) {
      buffer.set(this.block(node, index).subarray(start, end), offset + done);
    }
    return count;
  }

  /** @type {BlockFiles["read"]} */
  write({ node }, buffer, offset, length, position) {
    for (const { index, start, end, done } of spans(position, length)) {
      this.writable(node, index).set(buffer.subarray(offset + done, offset + done + end - start), start);
    }
    node.usedBytes = Math.max(node.usedBytes, position + length);
    node.mtime = Date.now();
    return length;
  }

  /**
   * @param {OpenFile} file
   * @param {number} size
   */
  resize(file, size) {
    if (size < file.usedBytes) {
      if (size % BLOCK) this.writable(file, blocksIn(size) - 1).fill(0, size % BLOCK);
      for (const index of file.written.keys()) if (index >= blocksIn(size)) file.written.delete(index);
      file.kept = Math.min(file.kept, blocksIn(size));
    }
    file.usedBytes = size;
  }

  /**
   * @param {OpenFile} file
   * @param {number} index
   */
  block(file, index) {
    const block = file.written.get(index) ?? (index < file.kept ? this.stored([file.fileId, index]) : new Uint8Array(BLOCK));
    if (!block) throw new this.FS.ErrnoError(ENOLINK);
    return block;
  }

  /** @type {BlockFiles["block"]} */
  writable(file, index) {
    const block = file.written.get(index) ?? this.block(file, index).slice();
    file.written.set(index, block);
    return block;
  }
}

/**
 * The part of each block that a run of bytes covers.
 * @param {number} position
 * @param {number} length
 */
function* spans(position, length) {
  for (let done = 0; done < length; ) {
    const start = (position + done) % BLOCK;
    const end = Math.min(BLOCK, start + length - done);
    yield { index: Math.floor((position + done) / BLOCK), start, end, done };
    done += end - start;
  }
}
