// Starts Pyodide with the app imported. The first start keeps a copy of Python's memory, and later ones begin from it.
import { BlobReader } from "./blobs.js";
import { discard } from "./calls.js";
import { addressOf, blobOf, open, openWasm, siteCache, snapshotOf } from "./downloads.js";

/** @import { Release } from "./downloads.js" */

const APP = "/app";
const STANDARD = "/standard.zip";
const WHOLE = 1 << 26;
const LONGEST_INDEX = 1 << 18;
const STRETCH = 1 << 20;
const BRIDGE = "webapp.hosts.phone.bridge";
const ENVIRONMENT = { PYTHONPATH: `${APP}:${STANDARD}`, PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" };

/**
 * @param {Release} release
 * @param {boolean} served Whether the page has a service worker.
 * @param {boolean} afresh Whether to do without the copy, and make a new one.
 * @returns {Promise<{ pyodide: any, bridge: any, saved?: Promise<unknown> }>} `bridge` is the module `bridge.py`.
 */
export async function startPython(release, served, afresh) {
  const cache = await siteCache();
  const snapshot = afresh ? undefined : await cache?.match(snapshotOf(release));
  const pyodide = await load(release, served, snapshot);
  let saved;
  if (!snapshot) {
    pyodide.runPython(`import ${BRIDGE}; ${BRIDGE}.preload()`);
    const made = pyodide.makeMemorySnapshot();
    saved = cache?.put(snapshotOf(release), withoutZeros(made)).catch(console.warn);
    discard(made);
  }
  return { pyodide, bridge: pyodide.pyimport(BRIDGE), saved };
}

/**
 * @param {Release} release
 * @param {boolean} served
 * @param {Response} [snapshot]
 */
async function load({ files }, served, snapshot) {
  const indexURL = new URL(".", addressOf(files["pyodide/pyodide.mjs"])).href;
  // Left to itself, Pyodide would read the copy, then its scripts, and only then compile. Here they overlap.
  const compiled = WebAssembly.compileStreaming(openWasm(files["pyodide.asm.wasm"], served));
  const blobs = Promise.all([files["python_stdlib.zip"], files.libraries, files.app].map(blobOf));
  const copy = snapshot && readSnapshot(snapshot);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(indexURL + name)),
  );

  // It asks for its two large files by address, and they have none: they arrive in parts.
  const [usualFetch, usualInstantiate] = [globalThis.fetch, WebAssembly.instantiateStreaming];
  const large = [`${indexURL}python_stdlib.zip`, `${indexURL}pyodide.asm.wasm`];
  globalThis.fetch = async (url, options) => (large.includes(String(url)) ? new Response() : usualFetch(url, options));
  WebAssembly.instantiateStreaming = async (_response, imports) => ({
    module: await compiled,
    instance: await WebAssembly.instantiate(await compiled, imports),
  });
  await compiled; // Pyodide would swallow this failure, and wait for ever
  const pyodide = await loadPyodide({
    indexURL,
    _loadSnapshot: copy?.then(({ header }) => header),
    _makeSnapshot: !snapshot,
    createPyodideModule: async (/** @type {object} */ settings) => {
      const module = await createPyodideModule(settings);
      if (copy) await (await copy).restore(module);
      return module;
    },
    env: ENVIRONMENT,
    lockFileContents: open(files["pyodide/pyodide-lock.json"]).then((lock) => lock.json()),
    fsInit: async (/** @type {any} */ FS) => {
      const [standard, ...bundles] = await blobs;
      const stretch = snapshot ? undefined : WHOLE; // without the copy, most of each is imported
      addFile(FS, STANDARD, standard, 0, standard.size, new BlobReader(stretch));
      for (const bundle of bundles) unpack(FS, bundle, new BlobReader(stretch));
    },
  });
  [globalThis.fetch, WebAssembly.instantiateStreaming] = [usualFetch, usualInstantiate];
  return pyodide;
}

/**
 * A third of Python's memory is zeros, which would take real memory if they were written back.
 * @param {Uint8Array<ArrayBuffer>} snapshot Pyodide's: a header, whose second word is its length, and then the memory.
 */
function withoutZeros(snapshot) {
  const header = new DataView(snapshot.buffer).getUint32(4, true);
  const [parts, starts] = [[snapshot.subarray(0, header)], /** @type {number[]} */ ([])];
  for (let start = 0; header + start < snapshot.length; start += STRETCH) {
    const stretch = snapshot.subarray(header + start, header + start + STRETCH);
    if (!new Uint32Array(stretch.buffer, stretch.byteOffset, stretch.length / 4).some(Boolean)) continue;
    parts.push(stretch);
    starts.push(start);
  }
  const layout = JSON.stringify({ header, size: snapshot.length - header, starts });
  return new Response(new Blob(parts), { headers: { Layout: layout } });
}

/** @param {Response} snapshot */
async function readSnapshot(snapshot) {
  const { header, size, starts } = JSON.parse(snapshot.headers.get("Layout") ?? "");
  const whole = await snapshot.blob();
  const memory = whole.slice(header).arrayBuffer();
  /** @param {any} module Emscripten's, which has not run. */
  const restore = async (module) => {
    const bytes = new Uint8Array(await memory);
    module._malloc(size); // grows the memory; the allocation is overwritten
    starts.forEach((/** @type {number} */ start, /** @type {number} */ place) => {
      module.HEAPU8.set(bytes.subarray(place * STRETCH, (place + 1) * STRETCH), start);
    });
    discard(bytes);
  };
  return { header: whole.slice(0, header).arrayBuffer(), restore };
}

/**
 * Adds the files of a bundle, as `site/release.py` makes them, to those that Python imports from.
 * @param {any} FS
 * @param {Blob} bundle
 */
export function unpack(FS, bundle, reader = new BlobReader()) {
  const head = reader.read(bundle, 0, LONGEST_INDEX);
  let start = head.indexOf(10) + 1;
  const made = new Set();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(head.subarray(0, start)))) {
    const path = `${APP}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) FS.mkdirTree(folder);
    made.add(folder);
    addFile(FS, path, bundle, start, size, reader);
    start += size;
  }
}

/** @type {(FS: any, path: string, blob: Blob, start: number, size: number, reader: BlobReader) => void} */
function addFile(FS, path, blob, start, size, reader) {
  /** @type {(stream: unknown, buffer: Uint8Array, offset: number, length: number, position: number) => number} */
  const read = (_stream, buffer, offset, length, position) => {
    const bytes = reader.read(blob, start + position, Math.min(length, size - position));
    buffer.set(bytes, offset);
    return bytes.length;
  };
  const node = FS.create(path);
  Object.assign(node, { usedBytes: size, stream_ops: { llseek: node.stream_ops.llseek, read } });
}
