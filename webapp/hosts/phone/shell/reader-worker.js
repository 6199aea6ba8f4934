// The browser's side of `reader.py`: ONNX Runtime Web and a canvas, on a thread of their own.
import { collect, connect, discard, named } from "./calls.js";
import { addressOf, open, openWasm } from "./downloads.js";
import { Picture } from "./picture.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {Record<string, { shape: number[], data: Float32Array }>} Tensors */

const SESSIONS_KEPT = 5;
const TOLERANCE = 0.02;

/** @type {Release} */
let release;
/** @type {Promise<any>} */
let library;
/** @type {Promise<void> | undefined} */
let warm;
/** @type {Map<string, Promise<any>>} By the name of their model. */
const sessions = new Map();
/** @type {Map<string, Picture>} */
const pictures = new Map();

const page = connect(self, {
  start: (/** @type {Release} */ running, /** @type {boolean} */ served) => void (library = loadLibrary((release = running), served)),
  warmUp: () => (warm ??= Promise.all([session("finder"), session("reader")]).then(collect)),
  has: (/** @type {string} */ model) => sessions.has(model),
  load: async (/** @type {string} */ model, /** @type {Uint8Array} */ bytes) => void (await session(model, bytes)),
  run: async (/** @type {string} */ model, /** @type {Tensors} */ inputs) => run(await session(model), inputs),
  decode,
  resized: (name, box, size) => picture(name).resized(box, size),
  crops: (name, transforms, side) => picture(name).crops(transforms, side),
  jpeg: (name) => picture(name).jpeg(),
  close,
});

/**
 * @param {Release} release
 * @param {boolean} served
 */
async function loadLibrary({ files }, served) {
  // The file host has it only in parts. As a response it is compiled without a copy being held.
  const [address, usual] = [addressOf(files["onnxruntime.wasm"]), globalThis.fetch];
  const response = await openWasm(files["onnxruntime.wasm"], served);
  globalThis.fetch = async (url, options) => {
    if (url !== address) return usual(url, options);
    globalThis.fetch = usual;
    return response;
  };
  const ort = await import(addressOf(files["onnxruntime/ort.wasm.bundle.min.mjs"]));
  // Threads need headers that a file host does not send.
  Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: { wasm: address } });
  ort.env.logLevel = "error";
  return ort;
}

/**
 * @param {string} model A role, for a shipped model.
 * @param {Uint8Array} [bytes] Any other model.
 */
function session(model, bytes) {
  const create = async () => {
    const [ort, content] = await Promise.all([library, bytes ?? shipped(model)]);
    const made = await ort.InferenceSession.create(content, { enableCpuMemArena: false, enableMemPattern: false });
    discard(content);
    await (bytes ? session("finder") : check(model, made));
    return made;
  };
  const loading = sessions.get(model) ?? create();
  sessions.delete(model);
  sessions.set(model, loading);
  for (const [name, oldest] of [...sessions].slice(0, -SESSIONS_KEPT)) {
    sessions.delete(name);
    oldest.then((loaded) => loaded.release(), console.warn);
  }
  return loading;
}

/** @param {string} role */
async function shipped(role) {
  return new Uint8Array(await (await open(release.files[`${role}.onnx`])).arrayBuffer());
}

/**
 * iOS 16.4 gets SIMD sums wrong, and so would name the wrong cards. `site/self_check.py` gives the right ones.
 * The run also has the browser optimise the model's code, which makes the first photo much quicker.
 * @param {string} role
 * @param {any} loaded
 */
async function check(role, loaded) {
  const { input, shape, outputs } = (await (await open(release.files["onnxruntime/self-check.json"])).json())[role];
  const data = new Float32Array(shape.reduce((/** @type {number} */ a, /** @type {number} */ b) => a * b));
  const got = await run(loaded, { [input]: { shape, data: data.map((_, at) => ((at * 7919) % 251) / 251) } });
  for (const [name, samples] of Object.entries(outputs)) {
    for (const [at, value] of samples) {
      if (!(Math.abs(got[name].data[at] - value) <= TOLERANCE * (1 + Math.abs(value)))) throw named("Unsound", role);
    }
  }
}

/**
 * @param {any} loaded
 * @param {Tensors} inputs
 * @returns {Promise<Tensors>} Every output, by name.
 */
async function run(loaded, inputs) {
  const { Tensor } = await library;
  const feeds = Object.entries(inputs).map(([name, { data, shape }]) => [name, new Tensor("float32", data, shape)]);
  const outputs = Object.entries(await loaded.run(Object.fromEntries(feeds)));
  discard(inputs);
  return Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data, shape: dims }]));
}

/**
 * @param {string} name What Python will call the picture.
 * @param {Blob} file
 * @param {import("./picture.js").Sizes} sizes
 */
async function decode(name, file, sizes) {
  // A reading that failed has left its picture open.
  [...pictures.keys()].slice(0, -1).forEach(close);
  const decoded = await Picture.decode(file, sizes, (other) => page("measure", other));
  pictures.set(name, decoded);
  return { size: decoded.size, cut_short: decoded.cutShort };
}

/** @param {string} name */
function picture(name) {
  const found = pictures.get(name);
  if (!found) throw named("AbortError", "the reader was ended");
  return found;
}

/** @param {string} name */
function close(name) {
  pictures.get(name)?.close();
  pictures.delete(name);
}
