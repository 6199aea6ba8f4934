// The page's side of the two workers: the app answers `fetch` as a server would.
import { localise, pathOf } from "./addresses.js";
import { connect, named } from "./calls.js";
import { note, noted } from "./device.js";

/** @import { Call } from "./calls.js" */
/** @import { Release } from "./downloads.js" */

const PICTURES_KEPT = 24;
const READER_IDLE_MS = 15 * 60_000;

export class AppClient {
  /**
   * @param {Release} release
   * @param {() => object} facts What the app is told about this browser, as `facts.py` describes it.
   */
  constructor(release, facts) {
    this.release = release;
    this.facts = facts;
    /** @type {Map<string, Promise<string>>} */
    this.pictures = new Map();
    /** @type {{ call: Call, stop(): void } | undefined} */
    this.reader = undefined;
    this.readerTimer = 0;
    this.offered = { reader: this.askReader.bind(this) };
    this.worker = startWorker("app-worker.js", this.offered);
  }

  /** Pyodide's snapshots are experimental, so after any start that did not finish, the next does without. */
  async start() {
    const afresh = Boolean(noted("starting"));
    note("starting", "yes");
    try {
      await this.call("start", this.release, afresh);
    } catch (/** @type {any} */ error) {
      if (afresh || error.name.startsWith("Storage")) throw error;
      console.warn(error);
      this.worker.stop();
      this.worker = startWorker("app-worker.js", this.offered);
      await this.call("start", this.release, true);
    }
    note("starting", "");
  }

  /** @type {Call} */
  call(name, ...args) {
    return this.worker.call(name, ...args);
  }

  /** Loads the reader, so that the first photo need not wait for it. */
  warmUp() {
    Promise.all([this.askReader("warmUp"), this.call("warmUp")]).catch(console.warn);
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  async askReader(name, ...args) {
    const stop = () => {
      this.reader?.stop();
      this.reader = undefined;
    };
    // Its memory is given back between evenings, and after a failure it starts afresh.
    clearTimeout(this.readerTimer);
    this.readerTimer = setTimeout(stop, READER_IDLE_MS);
    if (!this.reader) {
      this.reader = startWorker("reader-worker.js", { measure });
      this.reader.call("start", this.release).catch(() => {});
    }
    return this.reader.call(name, ...args).catch((error) => {
      if (error.name !== "PhotoError") stop();
      throw error;
    });
  }

  /**
   * @param {string | URL} address
   * @param {RequestInit} [options]
   */
  async fetch(address, { method = "GET", body } = {}) {
    const encoded = new Response(body instanceof FormData ? formBody(body) : body);
    const type = encoded.headers.get("Content-Type") ?? "";
    const asked = { method: method.toUpperCase(), path: pathOf(address), type, facts: this.facts() };
    const bytes = body && (await encoded.arrayBuffer().catch((error) => Promise.reject(named("NotReadableError", error.message))));
    const answer = await this.call("request", { ...asked, body: bytes && new Uint8Array(bytes) });
    let content = answer.body.length ? answer.body : null;
    if (content && answer.headers["content-type"]?.startsWith("text/html")) {
      const page = new DOMParser().parseFromString(new TextDecoder().decode(content), "text/html");
      await localise(page, this.release, (path) => this.picture(path));
      content = `<!doctype html>${page.documentElement.outerHTML}`;
    }
    return Object.defineProperties(new Response(content, answer), {
      url: { value: location.origin + answer.path },
      redirected: { value: answer.path !== asked.path },
    });
  }

  /** @param {string} path */
  picture(path) {
    const url = this.pictures.get(path) ?? this.fetch(path).then(async (sent) => URL.createObjectURL(await sent.blob()));
    this.pictures.delete(path);
    this.pictures.set(path, url);
    return url;
  }

  /** On leaving a page, so that no picture in view is lost. */
  forgetOldPictures() {
    for (const [path, url] of [...this.pictures].slice(0, -PICTURES_KEPT)) {
      this.pictures.delete(path);
      url.then(URL.revokeObjectURL, () => {});
    }
  }
}

/**
 * WebKit cannot read back its own encoding of a form that holds a file. Other forms are spared a blob, which is slow.
 * @param {FormData} form
 */
function formBody(form) {
  if ([...form.values()].every((value) => typeof value === "string")) return new URLSearchParams(/** @type {any} */ (form));
  const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @param {string} text */
  const quoted = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...form].flatMap(([name, value]) => {
    const file = typeof value === "string" ? "" : `; filename=${quoted(value.name)}`;
    return [`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n\r\n`, value, "\r\n"];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

/**
 * A picture's size from its header alone, which only a page can ask for.
 * @param {Blob} file
 */
function measure(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  return new Promise((resolve, reject) => {
    image.onload = () => resolve([image.naturalWidth, image.naturalHeight]);
    image.onerror = () => reject(named("PhotoError", "not_an_image"));
  }).finally(() => URL.revokeObjectURL(image.src));
}

/**
 * @param {string} script
 * @param {Parameters<typeof connect>[1]} [offered]
 * @returns {{ call: Call, stop(): void }} Calls fail, and are not left waiting, if the worker is lost.
 */
function startWorker(script, offered) {
  const worker = new Worker(new URL(script, import.meta.url), { type: "module" });
  const call = connect(worker, offered);
  /** @type {Set<(error: Error) => void>} */
  const waiting = new Set();
  /** @type {Error | undefined} */
  let lost;
  /** @param {string} why */
  const stop = (why = "stopped") => {
    lost = named("WorkerLost", `${script}: ${why}`);
    worker.terminate();
    for (const reject of waiting) reject(lost);
  };
  worker.onerror = (event) => stop(event.message || "not loaded");
  return {
    stop,
    call: (...args) =>
      new Promise((resolve, reject) => {
        if (lost) return reject(lost);
        waiting.add(reject);
        call(...args)
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
  };
}
