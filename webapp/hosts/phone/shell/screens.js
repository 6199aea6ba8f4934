// Reopening without waiting for Python: the last screen from its stored copy, and the taps that had not been answered.
import { localise, pathOf } from "./addresses.js";
import { note, noted } from "./device.js";
import { NAME } from "./downloads.js";
import { parsed } from "./pages.js";
import { Storage } from "./storage.js";

/** @import { Release } from "./downloads.js" */
/** @typedef {{ action: string, data: FormData }} Tap */

const TAPS_KEPT_MS = 12 * 60 * 60_000;

/**
 * Any change to the scores deletes these copies in its own transaction, so one that is there is current.
 * What is true only of the moment, such as a notice, is marked `data-fleeting` and left out.
 * @param {string} path
 * @param {Release} release
 */
export async function storedScreen(path, release) {
  const storage = new Storage(NAME);
  const screen = await storage.screen(path.split("#")[0]).catch(() => undefined);
  storage.close();
  if (screen?.release !== release.id) return undefined;
  const page = new DOMParser().parseFromString(await localise(screen.html, release, async () => "data:,"), "text/html");
  for (const element of page.querySelectorAll("[data-notice], [data-fleeting]")) element.remove();
  return page;
}

/**
 * Notes the taps that have no answer yet, in case the page is closed first.
 * @param {Tap[]} taps
 */
export function noteTaps(taps) {
  const typed = taps.filter(({ data }) => [...data.values()].every((value) => typeof value === "string"));
  note("taps", typed.length ? JSON.stringify({ at: Date.now(), taps: typed.map(({ action, data }) => [action, [...data]]) }) : "");
}

/**
 * Those of a page that was closed. Each names its round and has its own mark, so the app takes it once, or refuses it.
 * @returns {[action: string, fields: string[][]][]}
 */
export function unansweredTaps() {
  const { at, taps } = JSON.parse(noted("taps") || "{}");
  return Math.abs(Date.now() - at) < TAPS_KEPT_MS ? taps : [];
}

/**
 * @param {ReturnType<typeof unansweredTaps>} taps
 * @param {import("./pages.js").Pages} pages
 * @returns {Promise<string | null | undefined>} Why one was refused, if any was.
 */
export async function sendAgain(taps, pages) {
  let refusal;
  for (const [action, fields] of taps) {
    const response = await pages.fetch(action, { method: "POST", body: new URLSearchParams(fields) });
    if (response.ok && response.redirected) pages.enter(pathOf(response.url), true);
    if (!response.ok) refusal = (await parsed(response)).querySelector("[data-refusal]")?.textContent;
  }
  noteTaps([]);
  return refusal;
}
