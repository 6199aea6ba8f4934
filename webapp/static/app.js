// Sends forms without leaving the page, and keeps the page in step with the other phones.
// Every screen also works without this file, with a reload in place of each update.
"use strict";

(() => {
  const POLL_MS = 2000;
  const FORM_TIMEOUT_MS = 30000;
  const PHOTO_TIMEOUT_MS = 180000;
  const DOUBLE_TAP_MS = 300;
  const DOUBLE_TAP_PX = 30;
  const TIME_TO_READ_MS = 3000;
  const CARRIED_MESSAGE = "marriage:told";

  /**
   * How the page reaches the app. The phone host brings its own, as `window.marriageHost`.
   * @typedef {object} Transport
   * @property {(url: string, init?: RequestInit) => Promise<Response>} fetch
   * @property {() => string} address The app's absolute address for the page that is shown.
   * @property {(url: string, options: {replace: boolean, page?: Document}) => Promise<void>} navigate
   * @property {() => void} reload
   * @property {(taps: Tap[]) => void} [waiting] Is told which taps have no answer yet.
   */

  /** @type {Transport} */
  const host = /** @type {any} */ (window).marriageHost ?? {
    fetch: (url, init) => fetch(url, init),
    address: () => location.href,
    navigate: /** @type {any} */ (window).marriageTrail,
    reload: () => location.reload(),
  };

  /** @typedef {{page: Document, url: string}} Answer */
  /** @typedef {{action: string, data: FormData}} Tap */

  /** @param {string} selector @returns {HTMLElement} */
  const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const words = () => one("#toast").dataset;
  const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
  /** @param {string} name */
  const announce = (name) => document.dispatchEvent(new Event(name));

  let tab = randomId(); // the server never refuses one of this page's taps on account of another
  let sending = Promise.resolve();
  /** @type {Tap[]} */
  const waiting = [];
  let reading = Promise.resolve();
  /** @type {Set<AbortController>} One for each photo that is being read. */
  const photos = new Set();
  /** @type {Answer | null} The latest answer, drawn once no tap is waiting behind it. */
  let undrawn = null;
  let epoch = 0; // rises with each tap, so that an older poll cannot overwrite its answer
  let typing = false;
  let pressing = false;
  let toldAt = 0;
  let mentionedAt = 0;
  let lastSent = "";

  /** @param {string | undefined} message @param {(() => void) | null} [retry] */
  function tell(message, retry = null) {
    one("#toast p").textContent = message ?? "";
    one("#toast [data-retry]").hidden = !retry;
    one("#toast [data-retry]").onclick = retry;
    one("#toast").hidden = false;
    toldAt = Date.now();
  }

  /** News that needs no answer gets out of the way of the scores. @param {string} message */
  function mention(message) {
    tell(message);
    const at = (mentionedAt = toldAt);
    setTimeout(() => at === toldAt && (one("#toast").hidden = true), 2 * TIME_TO_READ_MS + 30 * message.length);
  }

  /** @param {number} ms */
  function timeout(ms, controller = new AbortController()) {
    setTimeout(() => controller.abort(), ms);
    return controller.signal;
  }

  /** @param {Response} response @returns {Promise<Answer>} */
  async function read(response) {
    return { page: new DOMParser().parseFromString(await response.text(), "text/html"), url: response.url };
  }

  /** @param {Answer} answer @param {boolean} [replace] */
  async function draw({ page, url }, replace = false) {
    const main = /** @type {HTMLElement} */ (page.querySelector("main"));
    const notices = [...main.querySelectorAll("[data-notice]")];
    for (const notice of notices) notice.remove();
    if (notices.length) mention(notices.map((notice) => notice.textContent).join(" "));
    const inPlace = main.hasAttribute("data-in-place");
    const parts = main.hasAttribute("data-parts"); // only what has changed, each with its id
    if (!inPlace && !parts && new URL(url).pathname !== new URL(host.address()).pathname) {
      if (!one("#toast").hidden) sessionStorage.setItem(CARRIED_MESSAGE, JSON.stringify([one("#toast p").textContent, mentionedAt === toldAt]));
      const above = page.getElementById("back")?.getAttribute("href")?.replace(/^#/, "");
      // A form that leads to another page is done with, unless that page lies within this one.
      return host.navigate(url, { replace: replace || above !== new URL(host.address()).pathname, page });
    }
    /** A drawer stays as the player left it, unless the server gives it a new id.
     * @param {string} name @param {Element} node */
    const beforeAttributeUpdated = (name, node) => !(name === "open" && node.tagName === "DETAILS");
    for (const next of parts ? [...main.children] : [main]) {
      const old = parts ? document.getElementById(next.id) : one("main");
      if (old) Idiomorph.morph(old, next, { callbacks: { beforeAttributeUpdated } });
    }
    if (inPlace) scrollTo(0, 0);
    typing = false;
    announce("marriage:drawn");
  }

  async function refresh(wanted = () => true) {
    const address = host.address();
    const response = await host.fetch(address, { signal: timeout(FORM_TIMEOUT_MS) });
    const answer = await read(response);
    if (address !== host.address()) return; // on the phone host, this script outlives the page
    if (response.status === 404) host.reload();
    else if (response.ok && wanted()) await draw(answer, true);
  }

  /**
   * @param {Tap} tap @param {AbortSignal} signal @param {() => void} retry
   * @returns {Promise<{settled: boolean, answer?: Answer}>} Unless `settled`, it may be tried again.
   */
  async function post({ action, data }, signal, retry) {
    let response, answer;
    try {
      response = await host.fetch(action, { method: "POST", body: data, signal });
      answer = await read(response);
    } catch {
      tell(words().offline, retry);
      return { settled: false };
    }
    if (response.ok) return { settled: true, answer };
    const reason = answer.page.querySelector("[data-refusal]")?.textContent?.trim();
    tell(reason || (response.status === 413 ? words().tooBig : words().offline), response.status >= 500 ? retry : null);
    const now = response.status === 409 ? await host.fetch(host.address(), { signal: timeout(FORM_TIMEOUT_MS) }).catch(() => null) : null;
    return { settled: response.status < 500, answer: now?.ok ? await read(now) : undefined };
  }

  function showBusy() {
    host.waiting?.(waiting);
    document.body.toggleAttribute("data-reading", photos.size > 0);
    if (waiting.length || photos.size) document.body.dataset.busy = waiting.length ? "form" : "photo";
    else delete document.body.dataset.busy;
  }

  /** @type {Array<() => void>} Taps that got no answer, and those behind them, to be tried again in order. */
  let held = [];

  /** @param {Tap} tap @param {boolean} hasFile */
  function enqueue(tap, hasFile) {
    const retry = () => held.splice(0).forEach((again) => again());
    waiting.push(tap);
    epoch += 1;
    showBusy();
    sending = sending
      .then(async () => {
        const signal = timeout(hasFile ? PHOTO_TIMEOUT_MS : FORM_TIMEOUT_MS);
        const { settled, answer } = held.length ? {} : await post(tap, signal, retry);
        if (!settled) held.push(() => enqueue(tap, hasFile));
        // A whole page takes the place of one that is still undrawn, but parts go on top of it.
        const parts = answer?.page.querySelector("main[data-parts]") ? answer : null;
        if (answer && !parts) undrawn = answer;
        const whole = (parts || waiting.length === 1) && undrawn;
        if (whole) {
          undrawn = null;
          await draw(whole);
        }
        if (parts) await draw(parts);
      })
      .catch(() => host.reload())
      .finally(() => {
        waiting.shift();
        showBusy();
      });
  }

  /**
   * A photo goes after the taps before it, and holds up none of those that follow.
   * @param {Tap} tap @param {boolean} aside Whether a player who has tapped on meanwhile is left where they are.
   */
  function sendPhoto(tap, aside) {
    const [controller, address, started, before] = [new AbortController(), host.address(), ++epoch, sending];
    photos.add(controller);
    showBusy();
    reading = reading
      .then(async () => {
        await before;
        if (!photos.has(controller)) return;
        const { answer } = await post(tap, timeout(PHOTO_TIMEOUT_MS, controller), () => sendPhoto(tap, aside));
        if (!photos.has(controller)) one("#toast").hidden = true; // cancelled, which is no failure
        if (!answer) return;
        await sending;
        if (address !== host.address() || (aside && epoch !== started)) return refresh(undisturbed());
        await draw(answer);
        scrollTo(0, 0); // what was read, and any warning, is at the top
      })
      .catch(() => host.reload())
      .finally(() => {
        photos.delete(controller);
        showBusy();
      });
  }

  function cancelPhotos() {
    for (const controller of photos) controller.abort();
    photos.clear();
    showBusy();
  }

  /** Queue a form behind the taps before it. @param {HTMLFormElement} form @param {FormData} data */
  function send(form, data) {
    const file = [...data.values()].find((value) => value instanceof File && value.size > Number(words().maxBytes));
    if (file instanceof File) return tell(`${file.name}: ${words().tooBig}`);
    if (held.length) one("#toast [data-retry]").click();
    else if (Date.now() - toldAt > TIME_TO_READ_MS) one("#toast").hidden = true;
    data.set("tab", tab);
    const tap = `${form.getAttribute("action")}?${new URLSearchParams(/** @type {any} */ (data))}`;
    if (waiting.length && tap === lastSent && !form.hasAttribute("data-repeats")) return; // tapped again, for want of an answer
    lastSent = tap;
    // Without its own mark, the same form from the same page counts as one request, however often it is sent.
    if (!form.hasAttribute("data-once")) data.set("tap", randomId());
    const action = form.getAttribute("action") ?? "";
    const hasFile = [...data.values()].some((value) => value instanceof File && value.name);
    if (hasFile && form.hasAttribute("data-photo")) sendPhoto({ action, data }, form.hasAttribute("data-aside"));
    else enqueue({ action, data }, hasFile);
  }

  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (event.defaultPrevented || form.getAttribute("method") !== "post" || form.hasAttribute("data-reload")) return;
    event.preventDefault();
    const data = new FormData(form);
    const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
    if (button?.name) data.set(button.name, button.value);
    const target = /** @type {HTMLFormElement} */ (form.cloneNode(false));
    target.setAttribute("action", button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "");
    target.toggleAttribute("data-repeats", Boolean(button?.hasAttribute("data-repeats")));
    send(target, data);
  });

  /** The page may be redrawn while the camera is open, so the form is remembered as it was when tapped.
   * @param {HTMLInputElement} input @param {HTMLFormElement} form */
  function awaitFile(input, form) {
    const data = new FormData(form);
    const target = /** @type {HTMLFormElement} */ (form.cloneNode(false));
    input.value = ""; // so that the same file can be chosen twice
    input.onchange = (event) => {
      event.stopPropagation();
      if (!input.files?.length) return;
      data.set(input.name, input.files[0]);
      send(target, data);
    };
  }

  // A file dropped on the input arrives without a tap.
  document.addEventListener("change", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.length && input.form) send(input.form, new FormData(input.form));
  });

  let lastTap = { at: -Infinity, x: 0, y: 0 };

  /** By its second half, another button may lie under the finger. iOS does not count taps, so time and place tell.
   * @param {MouseEvent} event */
  function isDoubleTap(event) {
    const { at, x, y } = lastTap;
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    const near = Math.hypot(event.clientX - x, event.clientY - y) < DOUBLE_TAP_PX;
    return event.detail > 1 || (event.detail === 1 && near && event.timeStamp - at < DOUBLE_TAP_MS);
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const button = target.closest("button");
    if (button?.form && button.type === "submit" && !button.hasAttribute("data-repeats") && isDoubleTap(event)) {
      event.preventDefault();
    }
    if (target instanceof HTMLInputElement && target.type === "file" && target.form) awaitFile(target, target.form);
    const download = target.closest("a[download]:not([href^='blob:'])");
    if (download && "standalone" in navigator && navigator.standalone && !("marriageHost" in window)) {
      // A home-screen app on an iPhone cannot download, but the browser sheet that it opens can.
      download.removeAttribute("download");
      download.setAttribute("target", "_blank");
    }
    if (target.closest("#reading button")) cancelPhotos();
    if (target.closest("[data-dismiss]")) held = [];
    if (target.closest("#toast button")) one("#toast").hidden = true;
    const copied = target.closest("[data-copy]")?.getAttribute("data-copy");
    if (copied) copy(/** @type {HTMLInputElement} */ (one(`#${copied}`)));
  });

  /** The clipboard API needs HTTPS, which a home network lacks. @param {HTMLInputElement} field */
  function copy(field) {
    field.select();
    tell(document.execCommand("copy") ? words().copied : words().copyByHand);
  }

  document.addEventListener("input", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.type !== "file") typing = true;
  });

  // Nothing may move between a finger going down and coming up.
  document.addEventListener("pointerdown", () => (pressing = true));
  for (const name of ["pointerup", "pointercancel"]) {
    document.addEventListener(name, () => setTimeout(() => (pressing = false), 300));
  }

  function undisturbed() {
    const started = epoch;
    return () => epoch === started && !waiting.length && !typing && !pressing && !one("main").hasAttribute("data-in-place");
  }

  async function poll() {
    const { pulse } = one("main").dataset;
    if (!pulse || document.hidden || waiting.length) return;
    const wanted = undisturbed();
    try {
      const revision = await (await host.fetch(pulse, { signal: timeout(4 * POLL_MS) })).text();
      one("#offline").hidden = true;
      if (revision !== one("main").dataset.revision && wanted()) await refresh(wanted);
    } catch {
      one("#offline").hidden = false;
    }
  }

  function arrive() {
    tab = randomId();
    typing = false;
    if (photos.size) showBusy();
    const [message, isNews] = JSON.parse(sessionStorage.getItem(CARRIED_MESSAGE) ?? "[]");
    sessionStorage.removeItem(CARRIED_MESSAGE);
    if (message) (isNews ? mention : tell)(message);
    announce("marriage:drawn");
  }

  document.addEventListener("marriage:page", arrive);
  document.addEventListener("marriage:stale", () => refresh(undisturbed()));
  // A page brought back by the Back button would show the past.
  window.addEventListener("pageshow", (event) => event.persisted && host.reload());
  // For the screens' own scripts, which also hear "marriage:drawn" after each new page or update.
  Object.assign(window, { marriage: { send, tell, copy } });
  document.documentElement.classList.add("scripted");
  arrive();
  (async function keepPolling() {
    await poll();
    setTimeout(keepPolling, POLL_MS);
  })();
})();
