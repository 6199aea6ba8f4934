// The page's side of the reader's worker, which is started before it is needed and ended to get its memory back.
import { named, startWorker } from "./calls.js";
import { isServed } from "./device.js";

/** @import { Release } from "./downloads.js" */

const IDLE_MS = 3 * 60_000;
const HELD = "held-photo:"; // as in host.py
/** How much of what is left each step stands for. The number of steps depends on the photo. */
const SHARES = /** @type {Record<string, number>} */ ({ decode: 0.2, jpeg: 0.1, run: 0.2, close: 0.8 });

export class ReaderClient {
  /**
   * @param {Release} release
   * @param {() => void} onUnsound Called if this browser gets the models' sums wrong.
   */
  constructor(release, onUnsound) {
    this.release = release;
    this.onUnsound = onUnsound;
    /** @type {ReturnType<typeof startWorker> | undefined} */
    this.worker = undefined;
    /** @type {Map<string, Blob>} Photos on their way through the app, by their stand-ins. */
    this.held = new Map();
    this.count = 0;
    this.progress = 0;
    this.timer = 0;
  }

  /**
   * Keeps a photo out of Python's memory, which never shrinks: the app gets a stand-in, and asks for it by that.
   * @param {Blob} photo
   * @param {AbortSignal | null} [signal]
   */
  hold(photo, signal) {
    const standIn = HELD + ++this.count;
    const cancel = () => this.held.delete(standIn) && this.stop();
    this.held.set(standIn, photo);
    this.show(0.05);
    signal?.addEventListener("abort", cancel);
    this.call("warmUp").catch(() => {});
    return { standIn, release: () => this.held.delete(standIn) };
  }

  /** @type {import("./calls.js").Call} */
  async call(name, ...args) {
    if (name === "decode") {
      args[1] = typeof args[1] === "string" ? this.held.get(args[1]) : new Blob([args[1]]);
      if (!args[1]) throw named("AbortError");
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), IDLE_MS);
    if (!this.worker) {
      this.worker = startWorker("reader-worker.js", { measure });
      this.worker.call("start", this.release, isServed()).catch(() => {});
    }
    const { worker } = this;
    try {
      const value = await worker.call(name, ...args);
      if (this.held.size) this.show(this.progress + (1 - this.progress) * (SHARES[name] ?? 0));
      return value;
    } catch (/** @type {any} */ error) {
      if (error.name === "Unsound") this.onUnsound();
      else if (error.name !== "PhotoError" && worker === this.worker) this.stop(); // the next starts afresh
      throw error;
    }
  }

  stop() {
    this.worker?.stop();
    this.worker = undefined;
  }

  /** @param {number} progress */
  show(progress) {
    this.progress = progress;
    document.querySelector("#reading progress")?.setAttribute("value", String(progress));
  }
}

/**
 * A picture's size from its header alone, which only a page can ask for.
 * @param {Blob} file
 */
function measure(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  return new Promise((resolve) => {
    image.onload = () => resolve([image.naturalWidth, image.naturalHeight]);
    image.onerror = () => resolve(undefined);
  }).finally(() => URL.revokeObjectURL(image.src));
}
