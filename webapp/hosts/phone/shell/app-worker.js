// Runs the Flask app, and carries out what its Python waits for.
import { BlockStore } from "./block-store.js";
import { connect, discard } from "./calls.js";
import { AGAIN, DataFolder } from "./data-folder.js";
import { bytesOf, NAME } from "./downloads.js";
import { dropSnapshot, startPython, unpack } from "./python.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {{ method: string, path: string, type: string, body?: Uint8Array, facts: object }} AppRequest */
/** @typedef {{ status: number, headers: Record<string, string>, body: Uint8Array, path: string }} AppResponse */

const DATA = "/data";
const MOST_REDIRECTS = 10;
const QUIET_MS = 300;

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
/** @type {Promise<unknown> | undefined} */
let saved;
let jobs = Promise.resolve();
/** @type {Set<(value: unknown) => void>} Each ends the wait before a job. */
const delays = new Set();
let underWay = 0;
let uploads = 0;

const page = connect(self, {
  start,
  request,
  snapshotSaved: () => saved,
  warmUp: () => drive(bridge.warm_up()),
  roundIsOpen: () => drive(bridge.round_is_open()),
});

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} What Python may wait for, besides the reader's worker. */
const offered = {
  numpy: () => (numpy ??= bytesOf(release.files.numpy).then((bundle) => unpack(pyodide.FS, bundle))),
  jobs: () => {
    for (const end of delays) end(true);
    return jobs;
  },
};

/**
 * @param {Release} running
 * @param {boolean} afresh
 */
async function start(running, afresh) {
  release = running;
  const python = await startPython(release, afresh);
  ({ pyodide, saved } = python);
  folder = new DataFolder(pyodide.FS, DATA, new BlockStore(NAME), release.id, () => dropSnapshot(release));
  bridge = python.bridge.Bridge(DATA);
  await drive(bridge.start());
}

/**
 * Answers a request as a browser would see it, after any redirects.
 * @param {AppRequest} asked
 * @returns {Promise<AppResponse>}
 */
async function request(asked) {
  try {
    for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
      const response = await dispatch(asked);
      if (!response.headers.location) return { ...response, path: asked.path };
      asked = { method: "GET", path: response.headers.location, type: "", facts: asked.facts };
    }
    throw new Error(`${asked.path} redirects without end`);
  } finally {
    startJobs();
  }
}

/**
 * @param {AppRequest} asked
 * @returns {Promise<AppResponse>}
 */
async function dispatch({ body, ...asked }) {
  // As a file, a photo stays out of Python's memory, which never shrinks.
  const file = `/tmp/request-${++uploads}`;
  pyodide.FS.writeFile(file, body ?? new Uint8Array(), { canOwn: true });
  try {
    return await drive(bridge.request(JSON.stringify(asked), file), asked.method === "GET");
  } catch (/** @type {any} */ error) {
    if (!error.name.startsWith("Storage") || asked.method === "GET") throw error;
    const cause = new URLSearchParams({ cause: error.name, detail: error.message });
    return dispatch({ ...asked, method: "GET", path: `/not-saved?${cause}` });
  } finally {
    pyodide.FS.unlink(file);
    discard(body);
  }
}

/** Starts what requests have left for later, one job at a time, once the reply has had time to be shown. */
function startJobs() {
  const quiet = new Promise((resolve) => {
    delays.add(resolve);
    setTimeout(() => resolve(delays.delete(resolve)), QUIET_MS);
  });
  for (let job; (job = bridge.next_job()); ) {
    const task = job;
    jobs = jobs.then(() => quiet.then(() => drive(task))).catch(console.error);
  }
}

/**
 * Runs one of `task.py`'s tasks to its end.
 * @param {any} task
 * @param {boolean} [mayDrop] Whether its result is wanted even if what it wrote cannot be stored.
 */
async function drive(task, mayDrop) {
  underWay += 1;
  try {
    /** @type {unknown} */
    let reply;
    for (let tries = 0; ; ) {
      const given = reply;
      const step = await folder.transact(() => advance(task, given), { tries, mayDrop });
      discard(given);
      if (step === AGAIN) {
        tries += 1;
        bridge.roll_back();
        reply = task.rewind();
      } else if (!step.call) return step.value;
      else {
        const answer = offered[step.call]?.() ?? page("reader", step.call, ...step.args);
        reply = await answer.then((value) => ({ value }), ({ name, message }) => ({ error: [name, message] }));
      }
    }
  } finally {
    task.rewind();
    task.destroy();
    if (!--underWay) folder.trim();
  }
}

/**
 * @param {any} task
 * @param {unknown} reply
 */
function advance(task, reply) {
  bridge.checkpoint();
  const given = pyodide.toPy(reply);
  const step = task.step(given);
  given?.destroy();
  try {
    return step.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  } finally {
    step.destroy();
  }
}
