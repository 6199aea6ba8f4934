// The page's side of the app's worker: the app answers `fetch` as a server would.
import { localise, pathOf } from "./addresses.js";
import { named, startWorker } from "./calls.js";
import { isServed, note, noted } from "./device.js";

/** @import { Release } from "./downloads.js" */
/** @import { ReaderClient } from "./reader-client.js" */

export class AppClient {
  /**
   * @param {Release} release
   * @param {ReaderClient} reader
   * @param {() => object} facts What the app is told about this browser, as `facts.py` describes it.
   * @param {Promise<unknown>} known Resolves once those facts are known.
   */
  constructor(release, reader, facts, known) {
    this.release = release;
    this.reader = reader;
    this.facts = facts;
    /** @type {Map<string, Promise<string>>} */
    this.pictures = new Map();
    this.worker = this.newWorker();
    /** Calls that are made before this resolves wait for it, in their order. */
    this.started = Promise.all([this.start(), known]);
  }

  newWorker() {
    return startWorker("app-worker.js", { reader: this.reader.call.bind(this.reader) });
  }

  /** Pyodide's snapshots are experimental, so after two starts that did not finish, the next does without. */
  async start() {
    const unfinished = noted("starting");
    const afresh = unfinished.length > 1;
    note("starting", `${unfinished}+`);
    try {
      await this.worker.call("start", this.release, isServed(), afresh);
    } catch (/** @type {any} */ error) {
      if (afresh || error.name.startsWith("Storage")) throw error;
      console.warn(error);
      this.worker.stop();
      this.worker = this.newWorker();
      await this.worker.call("start", this.release, false, true);
    }
    note("starting", "");
  }

  /** @type {import("./calls.js").Call} */
  async call(name, ...args) {
    await this.started;
    return this.worker.call(name, ...args);
  }

  /**
   * Only the reading of a photo can be aborted, and then nothing has changed.
   * @param {string | URL} address
   * @param {RequestInit} [options]
   */
  async fetch(address, { method = "GET", body, signal } = {}) {
    const photo = body instanceof FormData ? body.get("photo") : null;
    const held = photo instanceof File && photo.name ? this.reader.hold(photo, signal) : undefined;
    try {
      const asked = { method: method.toUpperCase(), path: pathOf(address) };
      const { type, bytes } = await encoded(body instanceof FormData ? formBody(body, held?.standIn) : body);
      await this.started;
      const answer = await this.worker.call("request", { ...asked, type, facts: this.facts() }, bytes);
      if (held && signal?.aborted && answer.status >= 400) throw named("AbortError");
      let content = answer.body.length ? answer.body : null;
      if (content && answer.headers["content-type"]?.startsWith("text/html")) {
        content = await localise(new TextDecoder().decode(content), this.release, (path) => this.picture(path));
      }
      return Object.defineProperties(new Response(content, answer), {
        url: { value: location.origin + answer.path },
        redirected: { value: answer.path !== asked.path },
        isPage: { value: answer.isPage },
      });
    } finally {
      held?.release();
    }
  }

  /** @param {string} path */
  picture(path) {
    const url = this.pictures.get(path) ?? this.fetch(path).then(async (sent) => URL.createObjectURL(await sent.blob()));
    this.pictures.set(path, url);
    return url;
  }

  /** Lets go of the pictures that the page does not show, and with them of their decoded pixels. */
  async forgetPictures() {
    for (const [path, pending] of [...this.pictures]) {
      const url = await pending.catch(() => "");
      if (document.body.dataset.busy || document.querySelector(`[href="${url}"], [src="${url}"]`)) continue;
      this.pictures.delete(path);
      URL.revokeObjectURL(url);
    }
  }
}

/** @param {BodyInit | null | undefined} body */
async function encoded(body) {
  if (!body) return { type: "" };
  if (body instanceof URLSearchParams) return { type: "application/x-www-form-urlencoded", bytes: new TextEncoder().encode(`${body}`) };
  const response = new Response(body);
  const bytes = await response.arrayBuffer().catch((error) => Promise.reject(named("NotReadableError", error.message)));
  return { type: response.headers.get("Content-Type") ?? "", bytes: new Uint8Array(bytes) };
}

/**
 * WebKit cannot read back its own encoding of a form that holds a file. Other forms are spared a blob, which is slow.
 * @param {FormData} form
 * @param {string} [standIn] Goes in place of the photo.
 */
function formBody(form, standIn) {
  if ([...form.values()].every((value) => typeof value === "string")) return new URLSearchParams(/** @type {any} */ (form));
  const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** @param {string} text */
  const quoted = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...form].flatMap(([name, value]) => {
    const file = typeof value === "string" ? "" : `; filename=${quoted(value.name)}`;
    return [`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n\r\n`, (name === "photo" && standIn) || value, "\r\n"];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}
