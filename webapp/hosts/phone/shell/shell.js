// Starts the app, and stands in for the server and the address bar that it expects.
import { currentPath, pathOf } from "./addresses.js";
import { AppClient } from "./app-client.js";
import { isInstalled, note, noted } from "./device.js";
import { areStored, filesOf, NAME } from "./downloads.js";
import { allFacts, facts, learn, redraw } from "./facts.js";
import { linkInAddress, openLink, showStandings } from "./link.js";
import { download, restartAs, takeOffline } from "./offline.js";
import { Pages } from "./pages.js";
import { ReaderClient } from "./reader-client.js";
import { noteTaps, sendAgain, storedScreen, unansweredTaps } from "./screens.js";
import { save, share } from "./sharing.js";
import { Splash } from "./splash.js";
import { fetchUpdate, installed, releaseOf } from "./updates.js";

const MINUTE = 60_000;
const UPDATE_EVERY_MS = 10 * MINUTE;
const IN_PLAY_MS = 30 * MINUTE;
const CAMERA_MS = 10 * MINUTE;
const RESTART_EVERY_MS = 15_000;
const SHOWN_MS = 2000;
const QUIET_MS = 1000;
const BUSY_MS = 10;
/** After so many screens whose camera went unused, the reader waits for a tap on it. */
const MOST_UNUSED_CAMERAS = 12;
const CAMERA = "input[type=file][accept*=image]";

const root = document.documentElement;
const html = `<!doctype html>${root.outerHTML}`;
const release = releaseOf(document);
const splash = new Splash();
const tabs = new BroadcastChannel(NAME);
const reader = new ReaderClient(release, () => learn({ reader: "unsound" }));

/** @type {AppClient} */
let app;
/** @type {Pages} */
let pages;
/** @type {import("./updates.js").Version | undefined} Stored whole, and waiting for its moment. */
let update;
/** @type {any} */
let installPrompt;
/** @type {Promise<void> | undefined} */
let gettingReader;
/** @type {import("./relays.js").Relays | undefined} */
let relays;
let [touched, screenIsStored, checkedAt, quietTimer, startedMs] = [false, true, 0, 0, 0];

/** @param {string} name Of a note that holds a time. */
const since = (name) => Math.abs(Date.now() - Number(noted(name)));

/** @type {AppClient["fetch"]} */
async function appFetch(address, options) {
  clearTimeout(quietTimer);
  try {
    const response = await app.fetch(address, options);
    if (response.ok && options?.method === "POST") {
      tabs.postMessage("changed");
      note("played", String(Date.now()));
      screenIsStored = Reflect.get(response, "isPage");
      if (screenIsStored) relays?.poke(); // a digit, which is answered with part of a page, changes no book
    }
    return response;
  } catch (/** @type {any} */ error) {
    if (!["NotReadableError", "AbortError"].includes(error.name)) await fail(error); // those spoil only this request
    throw error;
  } finally {
    clearTimeout(quietTimer);
    quietTimer = setTimeout(whenQuiet, QUIET_MS);
  }
}

/** @param {Error} error */
async function fail(error) {
  // WebKit cuts a page in the background off from its storage, until the page is loaded again.
  const cutOff = error.name === "StorageFailed" && noted("opened") && since("restarted") > RESTART_EVERY_MS;
  if (cutOff) note("restarted", String(Date.now()));
  if (cutOff || error.name === "Replaced") await restartAs();
  splash.fail(error);
}

/** @param {boolean} changed Whether a book did. */
function onRelayed(changed) {
  if (changed) tabs.postMessage("changed");
  screenIsStored = false;
  clearTimeout(quietTimer);
  quietTimer = setTimeout(whenQuiet, QUIET_MS);
}

function whenQuiet() {
  app.forgetPictures();
  // A tap that was answered with only a part of the page has left no copy to reopen from.
  if (!screenIsStored) app.fetch(pages.shown).catch(console.warn);
  screenIsStored = true;
}

function onHidden() {
  clearTimeout(quietTimer);
  whenQuiet();
  // A phone closes its largest page first. While the camera is open, though, the reader is about to be needed.
  if (!noted("camera") && !reader.held.size) reader.stop();
}

function askToKeep() {
  if (!facts.kept) navigator.storage?.persist?.().then((kept) => learn({ kept }), console.warn);
}

/**
 * @param {string | URL} address
 * @param {boolean} [isBackup]
 */
async function saveFrom(address, isBackup) {
  const response = await appFetch(address);
  if (!response.ok) return pages.showReply(response);
  const outcome = await save(response);
  if (isBackup && outcome === "downloaded") learn({ backup_unseen: true });
  else if (isBackup && outcome) countBackup();
}

function countBackup() {
  note("backup", new Date().toISOString());
  learn({ last_backup: noted("backup"), backup_unseen: false });
}

/** Shows what the address bar says. @param {Document} [page] */
function follow(page) {
  const link = linkInAddress();
  return link ? openLink(link, pages) : pages.follow(page);
}

async function checkForUpdate() {
  if (Date.now() - checkedAt < UPDATE_EVERY_MS) return;
  checkedAt = Date.now();
  update = await fetchUpdate(release).catch(() => undefined);
  if (update && !touched && since("played") > IN_PLAY_MS) await restartAs(update);
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  if (target.matches(CAMERA)) {
    note("camera", JSON.stringify({ path: pages.shown, at: Date.now() }));
    note("unused-cameras", "");
    warmUp();
  }
  if (target.closest("[data-install]")) {
    installPrompt?.prompt();
    learn({ can_install: false });
  }
  if (target.closest("[data-backup-seen]")) countBackup();
  const panel = target.closest("#check [data-run]") && document.getElementById("check");
  if (panel) (await import("./check.js")).check(panel, release, appFetch, startedMs);
  const link = target.closest("a[href^='#']");
  const href = link?.getAttribute("href") ?? "";
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!href.startsWith("#/")) return document.getElementById(href.slice(1))?.scrollIntoView();
  // Taps that are still on their way come first, or their answers would take the player back.
  while (document.body.dataset.busy === "form") await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
  if (link.hasAttribute("download")) return saveFrom(href, link.hasAttribute("data-backup"));
  // A new version's first start is slow, so it never comes in the middle of play.
  if (update && (pathOf(href) === "/" || since("played") > IN_PLAY_MS)) {
    pages.enter(pathOf(href));
    await restartAs(update);
  }
  await pages.go(href, { replace: link.id === "back" });
}

/** A home-screen app that the phone has closed opens at home, even from the middle of a round or of its camera. */
function returnToPlay() {
  const { path, at } = JSON.parse(noted("camera") || "{}");
  note("camera", "");
  const fromCamera = Date.now() - at < CAMERA_MS;
  const last = fromCamera ? path : since("played") < IN_PLAY_MS && noted("screen");
  if (last && isInstalled() && currentPath() === "/") pages.enter(last, true);
  facts.camera_lost = fromCamera && path === currentPath();
}

function warmUp() {
  if (facts.reader === "ready") Promise.all([reader.call("warmUp"), app.call("warmUp")]).catch(console.warn);
}

/** Where a photo may come next, and once any taps have been answered. Tables that only type are spared the memory. */
async function warmUpIfLikely() {
  await app.started;
  while (document.body.dataset.busy) await new Promise((resolve) => setTimeout(resolve, 10 * BUSY_MS));
  if (!document.hidden && document.querySelector(CAMERA) && noted("unused-cameras").length <= MOST_UNUSED_CAMERAS) warmUp();
}

function onPage() {
  splash.remember();
  if (noted("screen") !== pages.shown && document.querySelector(CAMERA)) {
    note("unused-cameras", `${noted("unused-cameras")}+`.slice(0, MOST_UNUSED_CAMERAS + 1));
  }
  note("screen", pages.shown);
  warmUpIfLikely().catch(() => {});
  if (noted("watcher") && document.querySelector("[data-no-camera]")) {
    note("watcher", "");
    gettingReader ??= getTheReader();
  }
}

function listen() {
  // On the window, so that the app's own script has its turn first.
  addEventListener("click", onClick);
  addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (event.defaultPrevented || form.getAttribute("method") === "dialog") return;
    event.preventDefault();
    pages.submit(form, event.submitter);
  });
  addEventListener("popstate", () => (pages.climbing ? pages.climbing() : follow()));
  for (const name of ["pointerdown", "keydown", "change", "cancel"]) {
    const onTouch = (/** @type {Event} */ event) => {
      touched = true;
      facts.camera_lost = false;
      if (noted("camera")) note("camera", "");
      if (name === "change" && /** @type {Element} */ (event.target).matches(CAMERA)) note("unused-cameras", "");
    };
    addEventListener(name, onTouch, true);
  }
  document.addEventListener("marriage:page", onPage);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return onHidden();
    warmUpIfLikely().catch(() => {});
    if (facts.offline) checkForUpdate();
  });
  tabs.onmessage = () => {
    redraw();
    relays?.poke();
  };
  addEventListener("appinstalled", askToKeep);
  addEventListener("click", askToKeep, { once: true }); // not on arrival, since Firefox puts the question to the player
}

/**
 * Resolves once the page shows these facts, or the player is too busy for that.
 * @param {Partial<typeof facts>} changed
 */
function show(changed) {
  return Promise.race([learn(changed), new Promise((resolve) => setTimeout(resolve, SHOWN_MS))]);
}

async function getTheReader() {
  if (facts.reader === "ready") return;
  await download(release, "reader", (state, progress) => {
    for (const bar of document.querySelectorAll("progress[data-reader]")) bar.setAttribute("value", String(progress));
    learn({ reader: state, progress });
  });
  await show({ reader: "ready" });
  await warmUpIfLikely();
}

/** All that scores can be kept without. A phone that only watches, by its note `watcher`, never gets the reader. */
async function getTheRest() {
  const opensOffline = await takeOffline(html, release).catch(() => false);
  if (opensOffline) {
    note("stored", release.id);
    checkForUpdate();
  }
  await download(release, "scores", () => {});
  if (!noted("watcher")) await (gettingReader ??= getTheReader());
  await download(release, "later", () => {});
  const offline = opensOffline || (await takeOffline(html, release).catch(() => false));
  await app.call("snapshotSaved");
  await show({ offline: offline ? "ready" : "impossible" });
  root.toggleAttribute("data-offline-ready", offline);
}

async function firstVisit() {
  // A forced reload skips the service worker, and may bring a version whose turn has not come.
  const current = await installed();
  if (current && current.release.id !== release.id && since("restarted") > RESTART_EVERY_MS) {
    note("restarted", String(Date.now()));
    await restartAs();
  }
  await download(release, "scores", (state, fraction) => splash.show(state, fraction));
  splash.show("starting");
}

async function learnWhatIsStored() {
  const [hasReader, hasRest, kept] = await Promise.all([
    areStored(filesOf(release, "reader")),
    areStored(filesOf(release, "later")),
    navigator.storage?.persisted?.().catch(() => false),
  ]);
  if (hasReader) facts.reader = "ready";
  if (hasRest && noted("stored") === release.id && (hasReader || noted("watcher"))) facts.offline = "ready";
  facts.kept = Boolean(kept);
}

async function start() {
  facts.relays = release.relays.length > 0;
  const link = linkInAddress();
  if (link) await showStandings(link);
  if ((link || facts.in_chat_app) && !noted("opened")) note("watcher", "yes");
  if (!navigator.serviceWorker?.controller || noted("stored") !== release.id) await firstVisit();
  pages = new Pages(appFetch, save);
  if (!link) returnToPlay();
  const taps = unansweredTaps();
  const opened = currentPath();
  const stored = taps.length || link ? undefined : storedScreen(opened, release);
  app = new AppClient(release, reader, allFacts, learnWhatIsStored());
  Reflect.set(window, "marriageHost", {
    fetch: appFetch,
    navigate: pages.go.bind(pages),
    address: () => location.origin + pages.shown,
    reload: () => pages.go(pages.shown, { replace: true, scroll: scrollY }),
    waiting: noteTaps,
    download: saveFrom,
    share,
  });
  listen();
  const refusal = await sendAgain(taps, pages);
  const page = await stored;
  await follow(opened === currentPath() ? page : undefined); // Back may have been pressed meanwhile
  if (refusal) Reflect.get(window, "marriage").tell(refusal);
  await app.started;
  startedMs = performance.now();
  if (facts.relays) relays = (await import("./relay-page.js")).keepInStep(release, app.fetch.bind(app), onRelayed);
  note("opened", "yes");
  if (page) learn({});
  await getTheRest();
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installPrompt = event;
  learn({ can_install: true });
});

root.setAttribute("data-shell", ""); // for boot.js
if (!root.hasAttribute("data-unsupported")) {
  start().catch(async (error) => {
    await fail(error);
    // A version that cannot start must not stand in the way of one that can.
    const mended = await fetchUpdate(release);
    if (mended) await restartAs(mended);
  });
}
