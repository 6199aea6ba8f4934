// Gets the whole site onto the phone, through as many broken connections as it takes.
import { filesOf, SITE, siteCache, store } from "./downloads.js";
import { install, installed, published } from "./updates.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {(state: "arriving" | "interrupted" | "full", fraction: number) => void} Report */

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;

/**
 * Resolves once this group of files is stored.
 * @param {Release} release
 * @param {string} group
 * @param {Report} report
 */
export async function download(release, group, report) {
  const entries = filesOf(release, group);
  let reached = -1;
  /** @param {number} fraction */
  const progress = (fraction) => fraction > reached && report("arriving", (reached = fraction));
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    const before = reached;
    try {
      return await store(entries, progress);
    } catch (/** @type {any} */ error) {
      if (reached > Math.max(before, 0)) wait = FIRST_WAIT_MS;
      else report(error.name === "Interrupted" ? "interrupted" : "full", reached);
    }
    // The files that are missing may be gone for good.
    const latest = await published();
    if (latest && latest.release.id !== release.id && !(await installed())) return restartAs(latest);
    await new Promise((resolve) => {
      setTimeout(resolve, wait);
      addEventListener("online", resolve, { once: true });
    });
  }
}

/**
 * Makes the site open without a connection.
 * @param {string} html The running version's page.
 * @param {Release} release
 * @returns {Promise<boolean>} False in a browser that cannot do that.
 */
export async function takeOffline(html, release) {
  if (!navigator.serviceWorker || !(await siteCache())) return false;
  if ((await installed())?.release.id !== release.id) await install({ html, release });
  const registration = await navigator.serviceWorker.getRegistration(SITE.href);
  // The service worker of a copy higher up on the origin is not ours.
  if (registration?.scope === SITE.href && registration.active) return true;
  const { installing, waiting } = await navigator.serviceWorker.register(new URL("service-worker.js", SITE));
  const worker = installing ?? waiting;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return worker?.state !== "redundant";
}

/**
 * @param {import("./updates.js").Version} [version] One to install first.
 * @returns {Promise<never>}
 */
export async function restartAs(version) {
  if (version && navigator.serviceWorker?.controller) await install(version);
  location.reload();
  return new Promise(() => {});
}
