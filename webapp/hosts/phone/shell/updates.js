// Which version of the site opens is decided by one entry in the cache: its page, which names every other file by
// its hash. A newer version is downloaded whole beside the running one, and then takes over by replacing that entry.
import { areStored, filesOf, keepOnly, SITE, siteCache, store, timeout } from "./downloads.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {{ release: Release, html: string }} Version */

const CHECK_TIMEOUT_MS = 20_000;

/**
 * @param {Document} page
 * @returns {Release}
 */
export function releaseOf(page) {
  return JSON.parse(page.getElementById("release")?.textContent ?? "");
}

/** @returns {Promise<Version | undefined>} The version that opens from the cache. */
export async function installed() {
  return versionIn(await (await siteCache())?.match(SITE.href));
}

/** @returns {Promise<Version | undefined>} The version that the file host has now, if it can be reached. */
export async function published() {
  const options = { cache: /** @type {const} */ ("no-store"), signal: timeout(CHECK_TIMEOUT_MS) };
  return versionIn(await fetch(new URL("index.html", SITE), options).catch(() => undefined));
}

/**
 * Makes this the version that opens.
 * @param {Version} version
 */
export async function install({ html }) {
  await (await siteCache())?.put(SITE.href, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
}

/**
 * Downloads the published version if it is not the running one, and drops the files of all others.
 * @param {Release} running
 * @returns {Promise<Version | undefined>} It, once all of it that this phone uses is stored.
 */
export async function fetchUpdate(running) {
  const [current, latest] = await Promise.all([installed(), published()]);
  if (!current || !latest) return undefined;
  await keepOnly([running, current.release, latest.release]);
  if (latest.release.id === running.id) return undefined;
  const hasReader = await areStored(filesOf(running, "reader"));
  await store(Object.values(latest.release.files).filter(({ group }) => hasReader || group !== "reader"));
  return latest;
}

/** @param {Response | undefined} response */
async function versionIn(response) {
  try {
    const html = (await response?.text()) ?? "";
    return { html, release: releaseOf(new DOMParser().parseFromString(html, "text/html")) };
  } catch {
    return undefined; // nothing, or a hotel's log-in page
  }
}
