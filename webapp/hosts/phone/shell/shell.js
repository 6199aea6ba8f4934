// Starts the app, and stands in for the server and the address bar that it expects.
import { currentPath, pathOf } from "./addresses.js";
import { AppClient } from "./app-client.js";
import { canRun, isInstalled, isIos, note, noted } from "./device.js";
import { isStored, NAME } from "./downloads.js";
import { download, restartAs, takeOffline } from "./offline.js";
import { Pages } from "./pages.js";
import { save, share } from "./sharing.js";
import { Splash } from "./splash.js";
import { fetchUpdate, installed, releaseOf } from "./updates.js";

/** @import { Version } from "./updates.js" */

const UPDATE_EVERY_MS = 10 * 60_000;
const CAMERA_MS = 10 * 60_000;
const REDRAW_MS = 2000;
const IDLE_MS = 1200;
const BUSY_MS = 10;

const html = `<!doctype html>${document.documentElement.outerHTML}`;
const release = releaseOf(document);
const splash = new Splash();
const tabs = new BroadcastChannel(NAME);
/** What the app is told: see `facts.py`. */
const facts = {
  reader: "arriving",
  progress: 0,
  offline: "",
  kept: false,
  can_install: false,
  update: false,
  camera_lost: false,
  last_backup: "",
};

/** @type {AppClient} */
let app;
/** @type {Pages} */
let pages;
/** @type {Version | undefined} Stored whole, and waiting for its moment. */
let update;
/** @type {any} */
let installPrompt;
/** The facts as the app last heard them, and as the page last showed them. */
let [told, drawn] = ["", ""];
let touched = false;
let checkedAt = 0;

function allFacts() {
  told = JSON.stringify(facts, withoutProgress);
  const device = { ios: isIos(), installed: isInstalled(), languages: navigator.languages };
  return { ...facts, ...device, last_backup: noted("backup") };
}

/** @param {string} name @param {unknown} value */
function withoutProgress(name, value) {
  return ["progress", "camera_lost"].includes(name) ? undefined : value;
}

/** The app's script draws the page again, unless the player is in the middle of something. */
function redraw() {
  document.dispatchEvent(new Event("marriage:stale"));
}

/**
 * Resolves once the page shows these facts.
 * @param {Partial<typeof facts>} changed
 */
async function learn(changed) {
  const wanted = JSON.stringify(Object.assign(facts, changed), withoutProgress);
  if (wanted === learn.wanted) return;
  learn.wanted = wanted;
  while (wanted === learn.wanted && wanted !== drawn) {
    redraw();
    await new Promise((resolve) => {
      setTimeout(resolve, REDRAW_MS);
      document.addEventListener("marriage:drawn", resolve, { once: true });
    });
  }
}
learn.wanted = "";

/** @type {AppClient["fetch"]} */
async function appFetch(address, options) {
  try {
    const response = await app.fetch(address, options);
    if (response.ok && options?.method === "POST") tabs.postMessage("changed");
    return response;
  } catch (/** @type {any} */ error) {
    if (error.name === "Replaced") return restartAs();
    if (error.name !== "NotReadableError") splash.fail(error); // that one is only the chosen file's fault
    throw error;
  }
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
  if (!(await save(response)) || !isBackup) return;
  note("backup", new Date().toISOString());
  learn({ last_backup: noted("backup") });
}

/** @param {string} [path] Where to open afterwards. */
async function updateIfFree(path) {
  if (!update || (await app.call("roundIsOpen").catch(() => false))) return;
  if (path) pages.enter(path);
  await restartAs(update);
}

async function checkForUpdate() {
  if (Date.now() - checkedAt < UPDATE_EVERY_MS) return;
  checkedAt = Date.now();
  update = await fetchUpdate(release).catch(() => undefined);
  if (!touched) await updateIfFree();
  learn({ update: Boolean(update) });
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  if (target.matches("input[type=file][accept*=image]")) {
    note("camera", JSON.stringify({ path: pages.shown, at: Date.now() }));
    note("photographs", "yes");
    app.warmUp();
  }
  if (target.closest("[data-install]")) {
    installPrompt?.prompt();
    learn({ can_install: false });
  }
  const link = target.closest("a[href^='#']");
  const href = link?.getAttribute("href") ?? "";
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!href.startsWith("#/")) return document.getElementById(href.slice(1))?.scrollIntoView();
  // Taps that are still on their way come first, or their answers would take the player back.
  while (document.body.dataset.busy === "form") await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
  if (link.hasAttribute("download")) return saveFrom(href, link.hasAttribute("data-backup"));
  if (update) await updateIfFree(pathOf(href));
  await pages.go(href);
}

/** A phone short of memory closes the page while its camera is open, and a home-screen app then opens at home. */
function returnFromCamera() {
  const { path, at } = JSON.parse(noted("camera") || "{}");
  note("camera", "");
  if (!(Date.now() - at < CAMERA_MS) || ![path, "/"].includes(currentPath())) return;
  if (isInstalled()) pages.enter(path, true);
  facts.camera_lost = path === currentPath();
}

/** Where a photo is likely to come next. Others are spared the reader's memory. */
function warmUpWhenIdle() {
  const likely = noted("photographs") || !pages.shown.startsWith("/t/");
  if (facts.reader !== "ready" || !likely || !document.querySelector("input[accept*=image]")) return;
  const turn = pages.latest;
  setTimeout(() => turn === pages.latest && !document.body.dataset.busy && app.warmUp(), IDLE_MS);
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
  addEventListener("popstate", () => pages.follow());
  for (const name of ["pointerdown", "keydown", "change", "cancel"]) {
    const onTouch = () => {
      touched = true;
      facts.camera_lost = false;
      if (noted("camera")) note("camera", "");
    };
    addEventListener(name, onTouch, true);
  }
  document.addEventListener("marriage:page", () => {
    app.forgetOldPictures();
    splash.remember();
    warmUpWhenIdle();
  });
  document.addEventListener("marriage:drawn", () => (drawn = told));
  document.addEventListener("visibilitychange", () => document.hidden || !facts.offline || checkForUpdate());
  tabs.onmessage = redraw;
  addEventListener("appinstalled", askToKeep);
  addEventListener("click", askToKeep, { once: true }); // not on arrival, since Firefox puts the question to the player
}

/** @type {import("./offline.js").Report} */
function showReaderProgress(reader, progress) {
  facts.progress = progress;
  for (const bar of document.querySelectorAll("progress[data-reader]")) bar.setAttribute("value", String(progress));
  learn({ reader });
}

/** @param {Promise<boolean>} opensOffline */
async function getTheReader(opensOffline) {
  opensOffline.then(checkForUpdate);
  await download(release, "reader", showReaderProgress);
  const offline = (await opensOffline) || (await takeOffline(html, release).catch(() => false));
  await app.call("snapshotSaved");
  const shown = learn({ reader: "ready", offline: offline ? "ready" : "impossible" });
  await Promise.race([shown, new Promise((resolve) => setTimeout(resolve, REDRAW_MS))]);
  document.documentElement.toggleAttribute("data-offline-ready", offline);
  warmUpWhenIdle();
}

async function start() {
  if (!canRun()) return splash.show("unsupported");
  // A forced reload skips the service worker, and may bring a version whose turn has not come.
  const current = await installed();
  if (current && current.release.id !== release.id && Date.now() - Number(noted("went-back")) > 5000) {
    note("went-back", String(Date.now()));
    return restartAs();
  }
  const kept = navigator.storage?.persisted?.().catch(() => false);
  await download(release, "scores", (state, fraction) => splash.show(state, fraction));
  splash.show("starting");
  app = new AppClient(release, allFacts);
  const started = app.start();
  const opensOffline = takeOffline(html, release).catch(() => false);
  if (await isStored(release)) Object.assign(facts, { reader: "ready", offline: "ready" });
  facts.kept = Boolean(await kept);
  await started;

  pages = new Pages(appFetch, save);
  Reflect.set(window, "marriageHost", {
    fetch: appFetch,
    navigate: pages.go.bind(pages),
    address: () => location.origin + pages.shown,
    reload: () => pages.go(pages.shown, { replace: true, scroll: scrollY }),
    download: saveFrom,
    share,
  });
  listen();
  returnFromCamera();
  await pages.follow();
  await getTheReader(opensOffline);
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installPrompt = event;
  learn({ can_install: true });
});

start().catch(async (error) => {
  splash.fail(error);
  // A version that cannot start must not stand in the way of one that can.
  const mended = await fetchUpdate(release);
  if (mended) await restartAs(mended);
});
