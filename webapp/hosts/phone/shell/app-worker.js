// Runs the Flask app, stores what it writes, and carries out what its Python waits for.
import { collect, connect, discard } from "./calls.js";
import { DataFolder } from "./data-folder.js";
import { blobOf, giveUpReserve, NAME } from "./downloads.js";
import { startPython, unpack } from "./python.js";
import { Storage } from "./storage.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {{ method: string, path: string, type: string, facts: object }} AppRequest */
/** @typedef {{ status: number, headers: Record<string, string>, body: Uint8Array, path: string }} AppResponse */

const DATA = "/data";
const QUIET_MS = 600;

const storage = new Storage(NAME);
/** @type {Release} */
let release;
/** @type {any} */
let pyodide;
/** @type {any} `bridge.py`'s Bridge. */
let bridge;
/** @type {DataFolder} */
let folder;
/** @type {Promise<void> | undefined} */
let numpy;
/** @type {Promise<void> | undefined} */
let warm;
/** @type {Promise<unknown> | undefined} */
let saved;
/** @type {Promise<unknown>} */
let turn = Promise.resolve();
let jobs = Promise.resolve();
let jobTimer = 0;

const page = connect(self, { start, request, snapshotSaved: () => saved, warmUp: () => (warm ??= drive(bridge.warm_up()).then(collect)) });

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} What Python may wait for, besides the reader's worker. */
const offered = {
  numpy: () => (numpy ??= blobOf(release.files.numpy).then((bundle) => unpack(pyodide.FS, bundle))),
  jobs: runJobs,
  pause: () => new Promise((resolve) => setTimeout(resolve)),
};

/**
 * @param {Release} running
 * @param {boolean} served
 * @param {boolean} afresh
 */
async function start(running, served, afresh) {
  release = running;
  const [python, stored] = await Promise.all([startPython(release, served, afresh), storage.changedSince(undefined)]);
  ({ pyodide, saved } = python);
  folder = new DataFolder(pyodide.FS, DATA, storage, release.id, () => giveUpReserve(release));
  bridge = python.bridge.Bridge(DATA);
  reopen(stored);
  await folder.save().catch((error) => error.name === "StorageOvertaken" || Promise.reject(error));
}

/** @param {import("./storage.js").Stored | undefined} stored */
function reopen(stored) {
  if (!stored) return;
  bridge.close();
  folder.load(stored);
  try {
    bridge.open();
  } catch (error) {
    folder.generation = undefined;
    throw error;
  }
}

/**
 * Answers a request as a browser would see it, after any redirects, and only once its changes are on the disk.
 * @param {AppRequest} asked
 * @param {Uint8Array} [body]
 * @returns {Promise<AppResponse & { isPage: boolean }>}
 */
async function request(asked, body) {
  clearTimeout(jobTimer);
  try {
    const { value, generation } = await drive(bridge.request(JSON.stringify(asked), body), asked.method === "GET");
    if (value.isPage) {
      const screen = { path: value.path.split("#")[0], release: release.id, html: new TextDecoder().decode(value.body) };
      storage.keepScreen(generation, screen).catch(console.warn);
    }
    return value;
  } catch (/** @type {any} */ error) {
    if (!error.name.startsWith("Storage") || asked.method === "GET") throw error;
    const cause = new URLSearchParams({ cause: error.name, detail: error.message });
    return request({ ...asked, method: "GET", path: `/not-saved?${cause}` });
  } finally {
    discard(body);
    clearTimeout(jobTimer);
    jobTimer = setTimeout(runJobs, QUIET_MS);
  }
}

/** What requests have left for later, one job at a time. */
function runJobs() {
  jobs = jobs.then(async () => {
    for (let job; (job = bridge.next_job()); ) await drive(job).catch(console.error);
  });
  return jobs;
}

/**
 * Runs one of `task.py`'s tasks to its end. Others take their turns while it waits.
 * @param {any} task
 * @param {boolean} [mayDrop] Whether its result is wanted even if what it wrote cannot be stored.
 */
async function drive(task, mayDrop) {
  try {
    for (let reply; ; ) {
      const step = await inTurn(task, reply, mayDrop);
      if (!step.call) return step;
      const answer = offered[step.call]?.() ?? page("reader", step.call, ...step.args);
      reply = await answer.then((value) => ({ value }), ({ name, message }) => ({ error: [name, message] }));
    }
  } finally {
    task.destroy();
  }
}

/**
 * One stretch of Python, on top of what any other tab has stored. All that it writes is stored, or none of it.
 * @param {any} task
 * @param {unknown} reply
 * @param {boolean} [mayDrop]
 * @returns {Promise<{ call?: string, args: unknown[], value: any, generation?: string }>}
 */
function inTurn(task, reply, mayDrop) {
  const outcome = turn.then(async () => {
    reopen(await storage.changedSince(folder.generation));
    const step = advance(task, reply);
    await folder.save().catch((error) => mayDrop || Promise.reject(error));
    return { ...step, generation: folder.generation };
  });
  turn = outcome.catch(() => {});
  return outcome;
}

/**
 * @param {any} task
 * @param {unknown} reply
 */
function advance(task, reply) {
  const given = pyodide.toPy(reply);
  discard(reply);
  let step;
  try {
    step = task.step(given);
    return step.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  } catch (error) {
    folder.generation = undefined; // what it wrote is thrown away
    throw error;
  } finally {
    given?.destroy();
    step?.destroy();
  }
}
