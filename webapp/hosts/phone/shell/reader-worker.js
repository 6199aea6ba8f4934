// The browser's side of `reader.py`: ONNX Runtime Web and a canvas, on a thread of their own.
import { connect, discard } from "./calls.js";
import { addressOf, bytesOf } from "./downloads.js";
import { Picture } from "./picture.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {Record<string, { shape: number[], data: Float32Array }>} Tensors */

const ROLES = ["finder", "reader", "jokers"];
const SESSIONS_KEPT = 5;

/** @type {Release} */
let release;
/** @type {Promise<any> | undefined} */
let library;
/** @type {Map<string, Promise<any>>} By the name of their model. */
const sessions = new Map();
/** @type {Map<string, Picture>} */
const pictures = new Map();

const page = connect(self, {
  start: (/** @type {Release} */ running) => void (release = running),
  warmUp: async () => void (await Promise.all(ROLES.map((role) => session(role)))),
  has: (/** @type {string} */ model) => sessions.has(model),
  load: async (/** @type {string} */ model, /** @type {Uint8Array} */ bytes) => void (await session(model, bytes)),
  run,
  decode,
  resized: (name, box, size) => pictures.get(name)?.resized(box, size),
  crops: (name, transforms, side) => pictures.get(name)?.crops(transforms, side),
  jpeg: (name) => pictures.get(name)?.jpeg(),
  close,
});

async function loadLibrary() {
  const [ort, wasmBinary] = await Promise.all([
    import(addressOf(release.files["onnxruntime/ort.wasm.bundle.min.mjs"])),
    bytesOf(release.files["onnxruntime.wasm"]),
  ]);
  // Threads need headers that a file host does not send.
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary });
  ort.env.logLevel = "error";
  return ort;
}

/**
 * @param {string} model A role, for a shipped model.
 * @param {Uint8Array} [bytes] Any other model.
 */
function session(model, bytes) {
  const create = async () => {
    const [ort, content] = await Promise.all([(library ??= loadLibrary()), bytes ?? bytesOf(release.files[`${model}.onnx`])]);
    const made = await ort.InferenceSession.create(content, { enableCpuMemArena: false, enableMemPattern: false });
    discard([content, ort.env.wasm.wasmBinary]);
    ort.env.wasm.wasmBinary = undefined;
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

/**
 * @param {string} model
 * @param {Tensors} inputs
 * @returns {Promise<Tensors>} Every output, by name.
 */
async function run(model, inputs) {
  const [loaded, { Tensor }] = await Promise.all([session(model), library]);
  const feeds = Object.entries(inputs).map(([name, { data, shape }]) => [name, new Tensor("float32", data, shape)]);
  const outputs = Object.entries(await loaded.run(Object.fromEntries(feeds)));
  discard(inputs);
  return Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data, shape: dims }]));
}

/**
 * @param {string} name What Python will call the picture.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {import("./picture.js").Sizes} sizes
 */
async function decode(name, bytes, sizes) {
  // A reading that failed, or was begun again, has left its picture open.
  [...pictures.keys()].slice(0, -1).forEach(close);
  const file = new Blob([bytes]);
  discard(bytes);
  const picture = await Picture.decode(file, await page("measure", file), sizes);
  pictures.set(name, picture);
  return picture.size;
}

/** @param {string} name */
function close(name) {
  pictures.get(name)?.close();
  pictures.delete(name);
}
