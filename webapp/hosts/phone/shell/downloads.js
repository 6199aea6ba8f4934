// Fetches the site's files, checks each against its hash, and keeps them in this copy of the site's own cache.
import { named } from "./calls.js";

/** @typedef {{ url: string, size: number, integrity: string }} Part */
/** @typedef {Part & { group: string, parts?: Part[] }} Entry A file, or one that arrives as gzipped parts. */
/** @typedef {{ id: string, files: Record<string, Entry>, relays: string[] }} Release */

/** The site's own address: this script lies in files/shell-HASH/. */
export const SITE = new URL("../../", import.meta.url);
/** Names this copy's storage, apart from that of other copies on the origin. */
export const NAME = `marriage-scorer:${SITE.pathname}`;

const WASM = "application/wasm";
const AT_ONCE = 3;
const SLOWEST_BYTES_A_SECOND = 4000;

/** @returns {Promise<Cache | undefined>} None over plain HTTP, or where the browser forbids storage. */
export async function siteCache() {
  return globalThis.caches?.open(NAME).catch(() => undefined);
}

/** @param {{ url: string }} file */
export function addressOf({ url }) {
  return new URL(url, SITE).href;
}

/**
 * Where the copy of Python's memory is kept. It is made on the phone, so the site has no such file.
 * @param {Release} release
 */
export function snapshotOf(release) {
  return addressOf({ url: `files/snapshot-${release.id}` });
}

/**
 * Frees room in a full browser: first the copy of Python's memory, then the largest file of the reader. A later
 * start brings either back if it fits.
 * @param {Release} release
 */
export async function giveUpReserve(release) {
  const cache = await siteCache();
  if (!(await cache?.delete(snapshotOf(release)))) await cache?.delete(addressOf(release.files["onnxruntime.wasm"]));
}

/**
 * @param {Release} release
 * @param {string[]} groups As `site/release.py` names them.
 */
export function filesOf(release, ...groups) {
  return Object.values(release.files).filter((entry) => groups.includes(entry.group));
}

/** @param {number} ms */
export function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/**
 * The whole file, from the cache or else from the site.
 * @param {Entry} entry
 */
export async function open(entry) {
  const cache = await siteCache();
  return (await cache?.match(addressOf(entry))) ?? joined(entry, cache);
}

/**
 * Chromium keeps a module's optimised code for the next start, but only if it came through the service worker.
 * @param {Entry} entry
 * @param {boolean} served Whether the page has one.
 */
export async function openWasm(entry, served) {
  const response = served ? await fetch(addressOf(entry)).catch(() => undefined) : undefined;
  return response?.headers.get("Content-Type") === WASM ? response : open(entry);
}

/** @param {Entry} entry */
export async function blobOf(entry) {
  return (await open(entry)).blob();
}

/**
 * Stores those of the files that are not stored yet. Whatever arrives is kept, so calling again resumes.
 * @param {Entry[]} entries
 * @param {(fraction: number) => void} [report]
 */
export async function store(entries, report = () => {}) {
  const cache = await siteCache();
  const have = await storedAddresses();
  const lacking = entries.filter((entry) => !have.has(addressOf(entry)));
  const queue = lacking.flatMap(partsOf).filter((part) => !have.has(addressOf(part)));
  const total = sizeOf(entries.flatMap(partsOf));
  let left = sizeOf(queue);

  const work = async () => {
    for (let part; (part = queue.shift()); ) {
      report(1 - left / total);
      const response = await download(part);
      await cache?.put(addressOf(part), response);
      left -= part.size;
    }
  };
  for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, work))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  for (const entry of lacking) {
    if (!cache || !entry.parts) continue;
    await cache.put(addressOf(entry), await joined(entry, cache));
    await Promise.all(entry.parts.map((part) => cache.delete(addressOf(part))));
  }
}

/** @param {Entry[]} entries */
export async function areStored(entries) {
  const have = await storedAddresses();
  return entries.every((entry) => have.has(addressOf(entry)));
}

/**
 * Deletes every stored file that none of these releases has.
 * @param {Release[]} releases
 */
export async function keepOnly(releases) {
  const cache = await siteCache();
  const entries = releases.flatMap((release) => Object.values(release.files));
  const wanted = [...entries, ...entries.flatMap(partsOf)].map(addressOf).concat(releases.map(snapshotOf));
  for (const url of await storedAddresses()) {
    if (url.startsWith(`${SITE}files/`) && !wanted.includes(url)) await cache?.delete(url);
  }
}

async function storedAddresses() {
  return new Set((await (await siteCache())?.keys())?.map((request) => request.url));
}

/** @param {Entry} entry */
function partsOf(entry) {
  return entry.parts ?? [entry];
}

/** @param {Part[]} parts */
function sizeOf(parts) {
  return parts.reduce((sum, part) => sum + part.size, 0);
}

/** @param {Part} part */
async function download(part) {
  // A connection that has gone silent would otherwise be waited on for ever.
  const signal = timeout(15_000 + (1000 * part.size) / SLOWEST_BYTES_A_SECOND);
  /** @param {RequestCache} cache */
  const attempt = (cache) => fetch(addressOf(part), { integrity: part.integrity, signal, cache });
  try {
    const response = await attempt("default").catch(() => attempt("reload"));
    // Not the host's own type, which for scripts is wrong on some Windows computers.
    const type = /\.m?js$/.test(part.url) ? "text/javascript" : response.headers.get("Content-Type");
    return new Response(await response.blob(), { headers: { "Content-Type": type ?? "" } });
  } catch {
    throw named("Interrupted", part.url);
  }
}

/**
 * @param {Entry} entry
 * @param {Cache | undefined} cache
 */
async function joined(entry, cache) {
  if (!entry.parts) return download(entry);
  const pieces = [];
  for (const part of entry.parts) {
    const { body } = (await cache?.match(addressOf(part))) ?? (await download(part));
    pieces.push(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  }
  const type = entry.url.includes(".wasm") ? WASM : "application/octet-stream";
  return new Response(new Blob(pieces), { headers: { "Content-Type": type } });
}
