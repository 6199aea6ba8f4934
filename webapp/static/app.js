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
  const CARRIED_MESSAGE = "marriage:message";

  /**
   * How the page reaches the app. The phone host brings its own, as `window.marriageHost`.
   * @typedef {object} Transport
   * @property {(url: string, init?: RequestInit) => Promise<Response>} fetch
   * @property {() => string} address The app's absolute address for the page that is shown.
   * @property {(url: string, options: {replace: boolean, page?: Document}) => Promise<void>} navigate
   * @property {() => void} reload
   */

  /** @type {Transport} */
  const host = /** @type {any} */ (window).marriageHost ?? {
    fetch: (url, init) => fetch(url, init),
    address: () => location.href,
    navigate(url, { replace }) {
      location[replace ? "replace" : "assign"](url);
      return new Promise(() => {});
    },
    reload: () => location.reload(),
  };

  /** @typedef {{page: Document, url: string}} Answer */

  /** @param {string} selector @returns {HTMLElement} */
  const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const words = () => one("#toast").dataset;
  const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
  /** @param {string} name */
  const announce = (name) => document.dispatchEvent(new Event(name));

  let tab = randomId(); // the server never refuses one of this page's taps on account of another
  let sending = Promise.resolve();
  let waiting = 0;
  /** @type {Answer | null} The latest answer, drawn once no tap is waiting behind it. */
  let undrawn = null;
  let epoch = 0; // rises with each tap, so that an older poll cannot overwrite its answer
  let typing = false;
  let pressing = false;
  let toldAt = 0;
  let lastSent = "";

  /** @param {string | undefined} message @param {(() => void) | null} [retry] */
  function tell(message, retry = null) {
    one("#toast p").textContent = message ?? "";
    one("#toast [data-retry]").hidden = !retry;
    one("#toast [data-retry]").onclick = retry;
    one("#toast").hidden = false;
    toldAt = Date.now();
  }

  /** @param {number} ms */
  function timeout(ms) {
    const controller = new AbortController();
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
    if (notices.length) tell(notices.map((notice) => notice.textContent).join(" "));
    const inPlace = main.hasAttribute("data-in-place");
    if (!inPlace && new URL(url).pathname !== new URL(host.address()).pathname) {
      if (!one("#toast").hidden) sessionStorage.setItem(CARRIED_MESSAGE, one("#toast p").textContent ?? "");
      return host.navigate(url, { replace, page });
    }
    Idiomorph.morph(one("main"), main, {
      callbacks: {
        /** A drawer stays as the player left it, unless the server gives it a new id.
         * @param {string} name @param {Element} node */
        beforeAttributeUpdated: (name, node) => !(name === "open" && node.tagName === "DETAILS"),
      },
    });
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

  /** @param {string} action @param {FormData} data @param {boolean} hasFile @param {() => void} retry */
  async function post(action, data, hasFile, retry) {
    let response, answer;
    try {
      const signal = timeout(hasFile ? PHOTO_TIMEOUT_MS : FORM_TIMEOUT_MS);
      response = await host.fetch(action, { method: "POST", body: data, signal });
      answer = await read(response);
    } catch {
      tell(words().offline, retry);
      return false;
    }
    if (response.ok) {
      undrawn = answer;
      return true;
    }
    const reason = answer.page.querySelector("[data-refusal]")?.textContent?.trim();
    tell(reason || (response.status === 413 ? words().tooBig : words().offline), response.status >= 500 ? retry : null);
    if (response.status === 409) {
      const now = await host.fetch(host.address(), { signal: timeout(FORM_TIMEOUT_MS) }).catch(() => null);
      if (now?.ok) undrawn = await read(now);
    }
    return response.status < 500;
  }

  /** @type {Array<() => void>} Taps that got no answer, and those behind them, to be tried again in order. */
  let held = [];

  /** @param {HTMLFormElement} form @param {FormData} data */
  function enqueue(form, data) {
    const file = /** @type {File | undefined} */ ([...data.values()].find((value) => value instanceof File && value.name));
    const again = () => enqueue(form, data);
    const retry = () => held.splice(0).forEach((tap) => tap());
    waiting += 1;
    epoch += 1;
    const newPhoto = Boolean(file) && form.hasAttribute("data-photo");
    document.body.dataset.busy = newPhoto ? "photo" : "form";
    sending = sending
      .then(async () => {
        if (held.length || !(await post(form.getAttribute("action") ?? "", data, Boolean(file), retry))) held.push(again);
        const answer = waiting === 1 && undrawn;
        if (answer) {
          undrawn = null;
          await draw(answer);
          if (newPhoto) scrollTo(0, 0); // what was read, and any warning, is at the top
        }
      })
      .catch(() => host.reload())
      .finally(() => {
        waiting -= 1;
        if (!waiting) delete document.body.dataset.busy;
      });
  }

  /** Queue a form behind the taps before it. @param {HTMLFormElement} form @param {FormData} data */
  function send(form, data) {
    const file = [...data.values()].find((value) => value instanceof File && value.size > Number(words().maxBytes));
    if (file instanceof File) return tell(`${file.name}: ${words().tooBig}`);
    if (held.length) one("#toast [data-retry]").click();
    else if (Date.now() - toldAt > TIME_TO_READ_MS) one("#toast").hidden = true;
    data.set("tab", tab);
    const tap = `${form.getAttribute("action")}?${new URLSearchParams(/** @type {any} */ (data))}`;
    if (waiting && tap === lastSent && !form.hasAttribute("data-repeats")) return; // tapped again, for want of an answer
    lastSent = tap;
    // Without its own mark, the same form from the same page counts as one request, however often it is sent.
    if (!form.hasAttribute("data-once")) data.set("tap", randomId());
    enqueue(form, data);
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
    if (target.closest("[data-dismiss]")) held = [];
    if (target.closest("#toast button")) one("#toast").hidden = true;
    const copy = target.closest("[data-copy]");
    if (copy) {
      /** @type {HTMLInputElement} */ (one(`#${copy.getAttribute("data-copy")}`)).select();
      // The clipboard API needs HTTPS, which a home network lacks.
      tell(document.execCommand("copy") ? words().copied : words().copyByHand);
    }
  });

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
    return () => epoch === started && !waiting && !typing && !pressing && !one("main").hasAttribute("data-in-place");
  }

  async function poll() {
    const { pulse } = one("main").dataset;
    if (!pulse || document.hidden || waiting) return;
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
    const message = sessionStorage.getItem(CARRIED_MESSAGE);
    sessionStorage.removeItem(CARRIED_MESSAGE);
    if (message) tell(message);
    announce("marriage:drawn");
  }

  document.addEventListener("marriage:page", arrive);
  document.addEventListener("marriage:stale", () => refresh(undisturbed()));
  // A page brought back by the Back button would show the past.
  window.addEventListener("pageshow", (event) => event.persisted && host.reload());
  // For the screens' own scripts, which also hear "marriage:drawn" after each new page or update.
  Object.assign(window, { marriage: { send, tell } });
  document.documentElement.classList.add("scripted");
  arrive();
  (async function keepPolling() {
    await poll();
    setTimeout(keepPolling, POLL_MS);
  })();
})();
