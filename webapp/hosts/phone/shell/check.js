// Check this phone: tries what the scorer depends on, and writes a report for its owner to copy.
import { isInstalled } from "./device.js";
import { areStored, NAME } from "./downloads.js";
import { facts } from "./facts.js";
import { Storage } from "./storage.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {[verdict: "good" | "bad" | "none", detail: string]} Outcome */

const RELAY_MS = 8000;
const READER_MS = 40_000;
const HAND = "AS 2S 3S 4D 5D 6D 9C 10C JC QS QH QD 2H 3H 4H KS KD KC 6H 7H 8H".split(" ");
/** In a square of 100. The phone's own fonts may draw these as emoji. */
const SUITS = /** @type {Record<string, string>} */ ({
  H: "M50 98C30 70 4 54 4 28C4 0 42-6 50 26C58-6 96 0 96 28C96 54 70 70 50 98",
  D: "M50 0L90 50L50 100L10 50",
  S: "M50 0C34 26 6 38 6 60C6 84 38 86 47 68L36 100H64L53 68C62 86 94 84 94 60C94 38 66 26 50 0",
  C: "M46 56L36 100H64L54 56ZM50 2a22 22 0 1 0 .1 0ZM24 38a22 22 0 1 0 .1 0ZM76 38a22 22 0 1 0 .1 0ZM40 40V62H60V40Z",
});

/**
 * @param {HTMLElement} panel
 * @param {Release} release
 * @param {(address: string, options?: RequestInit) => Promise<Response>} fetch The app's.
 * @param {number} startedMs How long the app took to open.
 */
export async function check(panel, release, fetch, startedMs) {
  /** @param {string} selector @returns {any} */
  const one = (selector) => panel.querySelector(selector);
  /** @param {Blob} photo @returns {Promise<{ cards: string[] }>} */
  const read = async (photo) => {
    const body = new FormData(one("form"));
    body.set("photo", photo, "check.jpg");
    const response = await fetch(one("form").getAttribute("action"), { method: "POST", body });
    if (response.ok) return response.json();
    throw new Error(new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-refusal]")?.textContent ?? "");
  };
  /** @type {(name: string, attempt: () => Promise<Outcome>) => Promise<void>} */
  const run = async (name, attempt) => {
    const [row, start] = [one(`[data-check=${name}]`), performance.now()];
    row.querySelector("b").textContent = "…";
    const [verdict, detail] = await attempt().catch((error) => ["bad", String(error).trim()]);
    row.dataset.verdict = verdict;
    row.querySelector("b").textContent = row.dataset[verdict];
    one("#report").value += `${name}: ${verdict}, ${Math.round(performance.now() - start)} ms; ${detail}\n`;
  };

  one("[data-run]").disabled = true;
  const device = `${navigator.hardwareConcurrency} cores, ${Reflect.get(navigator, "deviceMemory") ?? "?"} GB, ${innerWidth} x ${innerHeight}`;
  const place = isInstalled() ? "from the home screen" : "in the browser";
  one("#report").value = `Marriage Scorer ${release.id}, opened ${place} in ${Math.round(startedMs)} ms\n${navigator.userAgent}\n${device}\n`;
  await run("storage", storage);
  await run("camera", camera);
  await run("sharing", sharing);
  await run("relays", () => relays(release.relays));
  for (const end = Date.now() + READER_MS; !facts.offline && Date.now() < end; ) await new Promise((resolve) => setTimeout(resolve, 200));
  await run("offline", () => offline(release));
  const drawn = drawnHand();
  await run("reading", async () => {
    const { cards } = await read(await drawn);
    const right = HAND.filter((card) => cards.includes(card)).length;
    return [right === HAND.length && cards.length === right ? "good" : "bad", `${right} of ${HAND.length} cards, and ${cards.length - right} others`];
  });
  one("input[type=file]").onchange = () =>
    run("camera", async () => {
      const [photo] = one("input[type=file]").files;
      const { cards } = await read(photo);
      return ["good", `a photo of ${megabytes(photo.size)} (${photo.type}) read as ${cards.join(" ") || "no cards"}`];
    });
  one("[data-run]").disabled = one("[data-report]").hidden = false;
  one("[data-report]").scrollIntoView({ block: "end" });
}

/** @returns {Promise<Outcome>} It writes as the app does, but to a database of its own. */
async function storage() {
  const trial = new Storage(`${NAME}:check`);
  try {
    const [before, content] = [await trial.changedSince(undefined), crypto.getRandomValues(new Uint8Array(50_000)).buffer];
    const start = performance.now();
    await trial.commit(before?.head.generation, { generation: `${start}`, release: "" }, { puts: [{ path: "a/b", mtime: 0, content }], deletes: [], pages: [] });
    const savedMs = Math.round(performance.now() - start);
    trial.close();
    const back = (await trial.changedSince(undefined))?.entries[0].content;
    const { usage = NaN, quota = NaN } = (await navigator.storage?.estimate?.()) ?? {};
    const detail = `a save takes ${savedMs} ms; ${megabytes(usage)} used of ${megabytes(quota)}; ${facts.kept ? "" : "not "}promised to be kept`;
    return [indexedDB.cmp(back, content) ? "bad" : "good", detail];
  } finally {
    trial.close();
    indexedDB.deleteDatabase(trial.name);
  }
}

/** @type {(release: Release) => Promise<Outcome>} */
async function offline(release) {
  const [served, stored] = [Boolean(navigator.serviceWorker?.controller), await areStored(Object.values(release.files))];
  return [served && stored ? "good" : "bad", `service worker: ${served}; every file stored: ${stored}`];
}

/** @returns {Promise<Outcome>} The camera itself opens only on a tap. */
async function camera() {
  const opens = "capture" in document.createElement("input");
  const seen = (await navigator.mediaDevices?.enumerateDevices())?.some(({ kind }) => kind === "videoinput");
  return [opens ? "good" : "none", `opens from a page: ${opens}; listed: ${seen}; shrinks photos as it decodes: ${"ImageDecoder" in globalThis}`];
}

/** @returns {Promise<Outcome>} */
async function sharing() {
  /** @type {(name: string, type: string) => ShareData} */
  const file = (name, type) => ({ files: [new File(["x"], name, { type })] });
  const kinds = { text: { text: "x" }, picture: file("a.png", "image/png"), file: file("a.txt", "text/plain") };
  const taken = Object.entries(kinds).flatMap(([name, data]) => (navigator.canShare?.(data) ? [name] : []));
  const clipboard = Boolean(navigator.clipboard);
  return [taken.length || clipboard ? "good" : "bad", `the share sheet takes: ${taken.join(", ") || "nothing"}; clipboard: ${clipboard}`];
}

/** @type {(addresses: string[]) => Promise<Outcome>} */
async function relays(addresses) {
  if (!addresses.length) return ["none", "this site has none"];
  const start = performance.now();
  /** @type {(address: string) => Promise<number>} */
  const knock = (address) => {
    const socket = new WebSocket(address);
    return new Promise((resolve) => {
      socket.onopen = () => socket.send(JSON.stringify(["REQ", "check", { kinds: [30078], "#b": ["check"], limit: 1 }]));
      socket.onmessage = ({ data }) => /^\[\s*"EOSE"/.test(data) && resolve(Math.ceil(performance.now() - start));
      socket.onerror = () => resolve(0);
      setTimeout(resolve, RELAY_MS, 0);
    }).finally(() => socket.close());
  };
  const times = await Promise.all(addresses.map(knock));
  const { lastRefusals } = await import("./relay-link.js");
  const refusal = (/** @type {string} */ address) => (lastRefusals.has(address) ? `, but refused a book's event (${lastRefusals.get(address)})` : "");
  const detail = addresses.map((address, at) => `${address} ${times[at] ? `${times[at]} ms` : "no answer"}${refusal(address)}`).join("; ");
  return [addresses.some((address, at) => times[at] && !refusal(address)) ? "good" : "bad", detail];
}

/** Three rows of seven cards, on green. */
function drawnHand() {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(2000, 1500).getContext("2d"));
  context.fillStyle = "#265c42";
  context.fillRect(0, 0, 2000, 1500);
  Object.assign(context, { font: "bold 60px serif", textAlign: "center", strokeStyle: "#999", lineWidth: 2 });
  HAND.forEach((card, place) => {
    const [left, top, suit] = [330 + (place % 7) * 170, 90 + Math.floor(place / 7) * 450, card.slice(-1)];
    context.setTransform(1, 0, 0, 1, left, top);
    context.fillStyle = "#f6f3ea";
    context.fillRect(0, 0, 290, 410);
    context.strokeRect(0, 0, 290, 410);
    context.fillStyle = "HD".includes(suit) ? "#c4161c" : "#151515";
    context.fillText(card.slice(0, -1), 34, 64, 46);
    context.setTransform(0.4, 0, 0, 0.44, left + 14, top + 74);
    context.fill(new Path2D(SUITS[suit]));
  });
  return context.canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
