// What the page knows about its browser, and tells the app with each request: see `facts.py`.
import { isInChatApp, isInstalled, isIos, noted } from "./device.js";
import { SITE } from "./downloads.js";

const REDRAW_MS = 2000;

export const facts = {
  reader: "arriving",
  progress: 0,
  offline: "",
  kept: false,
  can_install: false,
  camera_lost: false,
  relays: false,
  /** @type {import("./relays.js").Steps} */
  steps: {},
  redraws: 0,
  last_backup: noted("backup"),
  backup_unseen: false,
  site: SITE.href,
  in_chat_app: isInChatApp(),
};

/** The facts as the app last heard them, as the page last showed them, and as it should. */
let [told, drawn, wanted] = ["", "", ""];

document.addEventListener("marriage:drawn", () => (drawn = told));

export function allFacts() {
  told = summary();
  return { ...facts, watcher: Boolean(noted("watcher")), ios: isIos(), installed: isInstalled(), languages: navigator.languages };
}

/** The app's script draws the page again, unless the player is in the middle of something. */
export function redraw() {
  document.dispatchEvent(new Event("marriage:stale"));
}

/**
 * Resolves once the page shows these facts.
 * @param {Partial<typeof facts>} changed
 */
export async function learn(changed) {
  Object.assign(facts, changed);
  const mine = summary();
  if (mine === wanted) return;
  wanted = mine;
  while (mine === wanted && mine !== drawn) {
    if (!document.body.dataset.busy) redraw();
    await new Promise((resolve) => {
      setTimeout(resolve, REDRAW_MS);
      document.addEventListener("marriage:drawn", resolve, { once: true });
    });
  }
}

function summary() {
  return JSON.stringify({ ...facts, progress: 0, camera_lost: false, steps: {} });
}
