// Starts Pyodide with the app imported. The first start keeps a copy of Python's memory, and later ones begin from it.
import { discard } from "./calls.js";
import { addressOf, bytesOf, open, siteCache, snapshotOf } from "./downloads.js";

/** @import { Release } from "./downloads.js" */

const APP = "/app";
const BRIDGE = "webapp.hosts.phone.bridge";
const ENVIRONMENT = { PYTHONPATH: APP, PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" };

/**
 * @param {Release} release
 * @param {boolean} afresh Whether to do without the copy, and make a new one.
 * @returns {Promise<{ pyodide: any, bridge: any, saved?: Promise<unknown> }>} `bridge` is the module `bridge.py`.
 */
export async function startPython(release, afresh) {
  const cache = await siteCache();
  const stored = afresh ? undefined : await cache?.match(snapshotOf(release));
  const snapshot = stored?.arrayBuffer();
  const pyodide = await load(release, snapshot);
  let saved;
  if (snapshot) discard(new Uint8Array(await snapshot));
  else {
    pyodide.runPython(`import ${BRIDGE}; ${BRIDGE}.preload()`);
    const made = pyodide.makeMemorySnapshot();
    saved = cache?.put(snapshotOf(release), new Response(made)).catch(console.warn);
    discard(made);
  }
  return { pyodide, bridge: pyodide.pyimport(BRIDGE), saved };
}

/**
 * The next start is then slower, and makes a new copy if there is room.
 * @param {Release} release
 */
export async function dropSnapshot(release) {
  await (await siteCache())?.delete(snapshotOf(release));
}

/**
 * @param {Release} release
 * @param {Promise<ArrayBuffer>} [snapshot]
 */
async function load({ files }, snapshot) {
  const indexURL = new URL(".", addressOf(files["pyodide/pyodide.mjs"])).href;
  // Pyodide asks for its two large files by address, and they have none: they arrive in parts.
  const large = new Map(["pyodide.asm.wasm", "python_stdlib.zip"].map((name) => [indexURL + name, open(files[name])]));
  const usual = globalThis.fetch;
  globalThis.fetch = (url, options) => large.get(String(url)) ?? usual(url, options);

  const bundles = Promise.all([bytesOf(files.libraries), bytesOf(files.app)]);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(indexURL + name)),
  );
  const pyodide = await loadPyodide({
    indexURL,
    _loadSnapshot: snapshot,
    _makeSnapshot: !snapshot,
    createPyodideModule: async (/** @type {object} */ settings) => {
      const module = await createPyodideModule(settings);
      // Pyodide does not itself grow its memory to fit a snapshot, which then overwrites this allocation.
      if (snapshot) module._malloc((await snapshot).byteLength);
      return module;
    },
    env: ENVIRONMENT,
    lockFileContents: open(files["pyodide/pyodide-lock.json"]).then((lock) => lock.json()),
    fsInit: async (/** @type {any} */ FS) => (await bundles).forEach((bundle) => unpack(FS, bundle)),
  });
  globalThis.fetch = usual;
  return pyodide;
}

/**
 * Adds the files of a bundle, as `site/release.py` makes them, to those that Python imports from.
 * @param {any} FS
 * @param {Uint8Array} bundle
 */
export function unpack(FS, bundle) {
  let start = bundle.indexOf(10) + 1;
  const made = new Set();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, start)))) {
    const path = `${APP}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) FS.mkdirTree(folder);
    made.add(folder);
    FS.writeFile(path, bundle.subarray(start, (start += size)), { canOwn: true });
  }
}
