// Reads blobs in mid-call, as only a worker can, so that a file costs no memory until Python asks for it.
import { discard } from "./calls.js";

export class BlobReader {
  /** @param {number} [stretch] How much is read at once. The last stretch is kept. */
  constructor(stretch = 1 << 19) {
    this.stretch = stretch;
    /** @type {{ blob: Blob, start: number, bytes: Uint8Array } | undefined} */
    this.last = undefined;
  }

  /**
   * @param {Blob} blob
   * @param {number} position
   * @param {number} length
   * @returns {Uint8Array} Valid until the next call.
   */
  read(blob, position, length) {
    const end = Math.min(position + length, blob.size);
    if (end <= position) return new Uint8Array();
    if (this.last?.blob !== blob || position < this.last.start || end > this.last.start + this.last.bytes.length) {
      const start = position - (position % this.stretch);
      const bytes = new FileReaderSync().readAsArrayBuffer(blob.slice(start, Math.max(end, start + this.stretch)));
      discard(this.last?.bytes);
      this.last = { blob, start, bytes: new Uint8Array(bytes) };
    }
    return this.last.bytes.subarray(position - this.last.start, end - this.last.start);
  }
}
