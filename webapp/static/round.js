// The round's keypad. Each key is sent as it is tapped; the server stores the number and works out the nets.
"use strict";

(() => {
  const MOST_DIGITS = 4;
  const KEYBOARD = /** @type {Record<string, string>} */ ({ Backspace: "erase", Enter: "next" });

  let entryId = "";
  let chosenId = ""; // only this phone's own taps move it, so that a number never lands on someone else
  /** @type {string | null} What has been typed since the player was chosen. Until then, a digit starts afresh. */
  let typed = null;
  /** @type {Map<string, string>} Numbers that are on show but not yet stored, by row. */
  const unstored = new Map();

  /** @param {string} selector @param {ParentNode} [within] */
  const find = (selector, within = document) => /** @type {HTMLElement | null} */ (within.querySelector(selector));
  const entry = () => find(".entry[data-editable]");
  const rows = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#seats > li")]);
  const chosen = () => rows().find((row) => row.id === chosenId);
  /** @param {HTMLElement} row */
  const cell = (row) => /** @type {HTMLElement} */ (find(".cell", row));
  /** @param {string} key */
  const label = (key) => find(`#keypad [data-key="${key}"]`)?.textContent ?? "";

  /** @param {HTMLElement} row */
  function needsNumber(row) {
    if ("cards" in row.dataset || !entry()?.dataset.needsHand?.split(" ").includes(row.dataset.status ?? "")) return false;
    return !cell(row).textContent || (row.dataset.progress === "checking" && !unstored.has(row.id));
  }

  /** The first after the chosen player, round the table. */
  function nextInNeed() {
    const all = rows();
    const after = all.findIndex((row) => row.id === chosenId) + 1;
    return [...all.slice(after), ...all.slice(0, after)].find((row) => row.id !== chosenId && needsNumber(row));
  }

  /** A player's own phone never opens on someone else, whose hand its camera would then replace. */
  function firstChoice() {
    const own = find("#seats > [data-own]") ?? undefined;
    if (!entry()?.hasAttribute("data-keeper") || (own && needsNumber(own))) return own;
    return nextInNeed() ?? find("#seats [data-progress=checking]") ?? undefined;
  }

  function paint() {
    for (const row of rows()) {
      row.toggleAttribute("data-chosen", row.id === chosenId);
      row.toggleAttribute("data-fresh", row.id === chosenId && typed === null);
      cell(row).setAttribute("aria-pressed", String(row.id === chosenId));
      cell(row).classList.toggle("unstored", unstored.has(row.id));
      cell(row).textContent = unstored.get(row.id) ?? cell(row).textContent;
    }
    const row = chosen();
    find(".tool-space p")?.toggleAttribute("hidden", Boolean(row));
    find("#keypad")?.classList.toggle("idle", !row);
    find("#keypad")?.classList.toggle("covered", Boolean(row && "cards" in row.dataset));
    find("[data-key=next]")?.classList.toggle("idle", !nextInNeed());
  }

  /** @param {HTMLElement | undefined} row */
  function choose(row) {
    if (row) [chosenId, typed] = [row.id, null];
    paint();
    row?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} key */
  function press(key) {
    const row = chosen();
    if (key === "next") return choose(nextInNeed());
    if (!row) return nudge(".tool-space");
    if ("cards" in row.dataset) return;
    const shown = cell(row).textContent ?? "";
    const start = typed === null || typed === label("0") ? "" : typed;
    if (key === "erase" ? !shown : start.length >= MOST_DIGITS) return;
    typed = key === "erase" ? shown.slice(0, -1) : start + label(key);
    unstored.set(row.id, typed);
    paint();
    const form = /** @type {HTMLFormElement} */ (find("form.number", row));
    const data = new FormData(form);
    data.set(typed ? "maal" : "erase", typed || "yes");
    /** @type {any} */ (window).marriage.send(form, data);
  }

  /** Once no tap is waiting or held for another try, only what is stored stays on show. */
  function settle() {
    if (document.body.dataset.busy === "form" || find("#toast:not([hidden]) [data-retry]:not([hidden])")) return;
    for (const row of rows().filter(({ id }) => unstored.has(id))) {
      cell(row).textContent = cell(row).dataset.stored ?? "";
    }
    unstored.clear();
    const row = chosen();
    if (row && typed !== null && cell(row).textContent !== typed) choose(row);
    else if (entry()) paint();
  }

  /** @param {string} selector */
  function nudge(selector) {
    find(selector)?.animate({ opacity: [1, 0.2, 1] }, { duration: 250, iterations: 2 });
  }

  /** Next must skip the right players even before the server has answered.
   * @param {HTMLElement} row @param {HTMLButtonElement} button */
  function follow(row, button) {
    if (button.name === "status") row.dataset.status = button.value;
    else if (!("wins" in button.dataset)) return;
    else if (row.dataset.status === "unseen") row.dataset.status = "seen";
    if (needsNumber(row)) choose(row);
    else if (row.id === chosenId && button.value === "unseen") choose(nextInNeed());
    else paint();
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!entry()) return;
    const key = /** @type {HTMLElement | null} */ (target.closest("#keypad [data-key]"))?.dataset.key;
    if (key) press(key);
    if (target.closest("#seats .cell")) choose(/** @type {HTMLElement} */ (target.closest("li")));
    if (!target.closest("#extras")) find("#extras")?.removeAttribute("open");
    if (target.closest("[data-dismiss]")) settle();
    // Behind an unanswered tap the server may well be ready, so then it is asked.
    if (target.closest("#score [aria-disabled=true]") && document.body.dataset.busy !== "form" && !unstored.size) {
      event.preventDefault();
      nudge(find("[data-won]") ? "#score" : "#seats");
      choose(rows().find(needsNumber) ?? find("#seats [data-progress=checking]") ?? undefined);
    }
  });

  document.addEventListener("submit", (event) => {
    /** @type {HTMLElement} */ (event.target).closest("body > .overlay")?.setAttribute("hidden", "");
    const row = /** @type {HTMLElement} */ (event.target).closest("#seats > li");
    if (row && event.submitter) follow(/** @type {HTMLElement} */ (row), /** @type {HTMLButtonElement} */ (event.submitter));
  });

  document.addEventListener("keydown", (event) => {
    const key = /^\d$/.test(event.key) ? event.key : KEYBOARD[event.key];
    const pressesAButton = key === "next" && typed === null;
    if (!key || !entry() || pressesAButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(key);
  });

  // The server then answers with only the parts that have changed since.
  document.addEventListener("formdata", (event) => {
    if (/** @type {Element} */ (event.target).closest("#seats")) event.formData.set("drew", find("#finish")?.dataset.drew ?? "");
  });

  // The tiplu is asked for while a carpet is being read. It lies outside the page, which is redrawn meanwhile.
  document.addEventListener(
    "change",
    (event) => {
      const picker = /** @type {HTMLTemplateElement | null} */ (find("#early-tiplu"));
      if (!picker || !(/** @type {Element} */ (event.target).closest(".of-carpet"))) return;
      find("#extras")?.removeAttribute("open");
      find("body > .overlay")?.remove();
      document.body.append(picker.content.cloneNode(true));
    },
    true,
  );

  function drawn() {
    const id = entry()?.id ?? "";
    document.documentElement.classList.toggle("entering", Boolean(id));
    if (!find("#early-tiplu") || !document.body.hasAttribute("data-reading")) find("body > .overlay")?.remove();
    if (id !== entryId) {
      [entryId, chosenId, typed] = [id, "", null];
      unstored.clear();
      if (id) choose(firstChoice());
    } else if (id) {
      paint();
      if (typed !== null) chosen()?.scrollIntoView({ block: "nearest" }); // a warning may have shortened the list
      setTimeout(settle);
    }
  }

  document.addEventListener("marriage:drawn", drawn);
  drawn();
})();
