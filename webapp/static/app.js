// Sends forms without leaving the page, and keeps the page in step with the other phones.
// Every screen also works without this file, with a reload in place of each update.
"use strict";

const POLL_MS = 2000;
const FORM_TIMEOUT_MS = 30000;
const PHOTO_TIMEOUT_MS = 180000;

const main = () => document.querySelector("main");
const toast = document.getElementById("toast");
const words = toast.dataset;

let sending = Promise.resolve();
const underway = new Set(); // taps not yet answered, so that a double tap is sent once
let epoch = 0; // rises with each tap, so that an older poll cannot overwrite its answer
let typing = false;
let pressing = false;

function tell(message, retry) {
  toast.querySelector("p").textContent = message;
  const again = toast.querySelector("[data-retry]");
  again.hidden = !retry;
  again.onclick = retry;
  toast.hidden = false;
}

function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

function show(page, url) {
  if (new URL(url).pathname !== location.pathname) {
    location.assign(url);
    return new Promise(() => {}); // taps that queue behind this one belong to the page being left
  }
  Idiomorph.morph(main(), page.querySelector("main"), {
    callbacks: {
      // A drawer stays as the player left it, unless the server gives it a new id.
      beforeAttributeUpdated: (name, node) => !(name === "open" && node.tagName === "DETAILS"),
    },
  });
  typing = false;
}

async function refresh(wanted = () => true) {
  const response = await fetch(location.href, { signal: timeout(FORM_TIMEOUT_MS) });
  const page = parse(await response.text());
  if (response.status === 404) location.reload();
  else if (response.ok && wanted()) await show(page, response.url);
}

function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

async function post(action, data, hasFile, retry) {
  let response, page;
  try {
    const signal = timeout(hasFile ? PHOTO_TIMEOUT_MS : FORM_TIMEOUT_MS);
    response = await fetch(action, { method: "POST", body: data, signal });
    page = parse(await response.text());
  } catch {
    return tell(words.offline, retry);
  }
  if (response.ok) return show(page, response.url);
  const reason = page.querySelector("[data-refusal]")?.textContent.trim();
  tell(reason || (response.status === 413 ? words.tooBig : words.offline), response.status >= 500 ? retry : null);
  if (response.status === 409) await refresh().catch(() => {});
}

function send(form, data) {
  const action = form.getAttribute("action");
  const file = [...data.values()].find((value) => value instanceof File && value.name);
  const tap = action + new URLSearchParams(data);
  if (underway.has(tap)) return;
  if (file && file.size > Number(words.maxBytes)) return tell(`${file.name}: ${words.tooBig}`);
  underway.add(tap);
  epoch += 1;
  toast.hidden = true;
  document.body.dataset.busy = file && form.hasAttribute("data-photo") ? "photo" : "form";
  sending = sending
    .then(() => post(action, data, Boolean(file), () => send(form, data)))
    .catch(() => location.reload())
    .finally(() => {
      underway.delete(tap);
      if (!underway.size) delete document.body.dataset.busy;
    });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || form.hasAttribute("data-reload")) return;
  event.preventDefault();
  const data = new FormData(form);
  if (event.submitter?.name) data.set(event.submitter.name, event.submitter.value);
  send(form, data);
});

// The page may be redrawn while the camera is open, so the form is remembered as it was when tapped.
function awaitFile(input) {
  const data = new FormData(input.form);
  const form = input.form.cloneNode(false);
  input.value = ""; // so that the same file can be chosen twice
  input.onchange = (event) => {
    event.stopPropagation();
    if (!input.files.length) return;
    data.set(input.name, input.files[0]);
    send(form, data);
  };
}

// A file dropped on the input arrives without a tap.
document.addEventListener("change", ({ target }) => {
  if (target.files?.length) send(target.form, new FormData(target.form));
});

function copyText(field) {
  field.select();
  // The clipboard API needs HTTPS, which a home network lacks.
  tell(document.execCommand("copy") ? words.copied : words.copyByHand);
}

document.addEventListener("click", (event) => {
  const target = event.target;
  // By the second half of a double tap, another button may have moved under the finger.
  if (event.detail > 1 && target.closest("form button")) event.preventDefault();
  if (target.matches("input[type=file]")) awaitFile(target);
  if (target.closest("[data-dismiss]")) toast.hidden = true;
  const copy = target.closest("[data-copy]");
  if (copy) copyText(document.getElementById(copy.dataset.copy));
});

// A preset fills in every house rule; each can then be edited.
function applyPreset(choice) {
  for (const [name, value] of Object.entries(JSON.parse(choice.dataset.rules))) {
    choice.form.elements[name].value = value;
  }
  choice.form.elements.filled_from.value = choice.value;
}

document.addEventListener("input", (event) => {
  if (event.target.type !== "file") typing = true;
  if (event.target.dataset.rules) applyPreset(event.target);
});

// Nothing may move between a finger going down and coming up.
document.addEventListener("pointerdown", () => (pressing = true));
for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, () => setTimeout(() => (pressing = false), 300));
}

async function poll() {
  const { pulse } = main().dataset;
  if (!pulse || document.hidden || underway.size) return;
  const started = epoch;
  const wanted = () => epoch === started && !typing && !pressing;
  try {
    const response = await fetch(pulse, { signal: timeout(4 * POLL_MS) });
    const revision = await response.text();
    document.getElementById("offline").hidden = true;
    if (revision !== main().dataset.revision && wanted()) await refresh(wanted);
  } catch {
    document.getElementById("offline").hidden = false;
  }
}

(async function keepPolling() {
  await poll();
  setTimeout(keepPolling, POLL_MS);
})();

// A page brought back by the Back button would show the past.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
document.documentElement.classList.add("scripted");
