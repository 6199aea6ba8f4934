// Function calls between the page and its workers.

/** @typedef {{ postMessage(message: any, transfer: any[]): void, onmessage: any }} Port */
/** @typedef {(name: string, ...args: any[]) => Promise<any>} Call */

/**
 * Answers the other side's calls from `offered`, and returns a way to call what it offers.
 * Typed arrays are moved, not copied, so the sender cannot use them again.
 * @param {Port} port
 * @param {Record<string, (...args: any[]) => any>} [offered]
 * @returns {Call}
 */
export function connect(port, offered = {}) {
  const waiting = new Map();
  let count = 0;
  /** @param {object} message */
  const send = (message) => port.postMessage(message, buffersIn(message));

  port.onmessage = async (/** @type {MessageEvent} */ { data: { id, name, args, value, error } }) => {
    if (name) {
      try {
        send({ id, value: await offered[name](...args) });
      } catch (/** @type {any} */ failure) {
        send({ id, error: { name: failure?.name ?? "Error", message: failure?.message ?? String(failure) } });
      }
      return;
    }
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(named(error.name, error.message));
    else resolve(value);
  };
  return (name, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++count, { resolve, reject });
      send({ id: count, name, args });
    });
}

/**
 * @param {string} script
 * @param {Parameters<typeof connect>[1]} [offered]
 * @returns {{ call: Call, stop(): void }} Calls fail, and are not left waiting, if the worker is lost.
 */
export function startWorker(script, offered) {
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

/**
 * Gives back the memory of the arrays in `value` at once. A busy worker collects its garbage too seldom for a phone.
 * @param {unknown} value
 */
export function discard(value) {
  const buffers = buffersIn(value);
  if (!buffers.length) return;
  // They go with a message that nobody can receive. ArrayBuffer.transfer() would leave those that the browser made.
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, /** @type {ArrayBuffer[]} */ (buffers));
  port1.close();
  port2.close();
}

/** Compiling WebAssembly leaves tens of megabytes of garbage. Chromium collects for a large buffer, which it never touches. */
export function collect() {
  try {
    if ("userAgentData" in navigator) new ArrayBuffer(1 << 27);
  } catch {
    // It has collected all the same.
  }
}

/**
 * An error that can be told from others after it has crossed to another thread.
 * @param {string} name
 * @param {string} [message]
 */
export function named(name, message = name) {
  return Object.assign(new Error(message), { name });
}

/**
 * @param {any} value
 * @returns {ArrayBufferLike[]}
 */
function buffersIn(value) {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  if (value instanceof MessagePort) return [/** @type {any} */ (value)];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersIn) : [];
}
