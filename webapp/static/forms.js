// Set-up and Rules: people are tapped to their seats, presets follow the values, and nothing typed is lost to a reload.
"use strict";

(() => {
  const KEPT = `marriage:form:${location.pathname}:`; // two copies of the site may share an origin
  const PAGE_FIELDS = ["csrf_token", "seen", "round_shown"];

  /** @param {HTMLFormElement} form */
  const fieldsOf = (form) =>
    /** @type {HTMLInputElement[]} */ ([...form.elements]).filter(({ name }) => name && !PAGE_FIELDS.includes(name));

  /** @param {HTMLFormElement} form @param {string} name */
  const named = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

  /** @param {HTMLInputElement} preset @returns {[string, string][]} */
  const valuesOf = (preset) => Object.entries(JSON.parse(preset.dataset.rules ?? "{}"));

  /** Tick the preset that the values are, or else "Our own". @param {HTMLFormElement} form */
  function namePreset(form) {
    const own = /** @type {HTMLElement | null} */ (form.querySelector("[data-own-rules]"));
    if (!own) return;
    const [ours, ...presets] = fieldsOf(form).filter(({ name }) => name === "preset");
    const fitting = presets.filter((preset) => valuesOf(preset).every(([key, value]) => named(form, key).value === value));
    const chosen = fitting.find(({ checked }) => checked) ?? fitting[0] ?? ours;
    if (chosen === ours) {
      own.hidden = false;
      ours.dataset.rules = JSON.stringify(Object.fromEntries(valuesOf(ours).map(([key]) => [key, named(form, key).value])));
    }
    chosen.checked = true;
    named(form, "filled_from").value = chosen.value;
    form.querySelector("[data-preset-name]")?.replaceChildren(chosen.parentElement?.querySelector("b")?.textContent ?? "");
  }

  /** @param {HTMLFormElement} form */
  const seatsOf = (form) => fieldsOf(form).filter(({ name }) => name === "player");

  /** There is always an empty seat. Someone of the family shows as their own button, with the number of their seat.
   * @param {HTMLFormElement} form */
  function showSeats(form) {
    const seats = seatsOf(form);
    const family = /** @type {HTMLElement[]} */ ([...form.querySelectorAll("[data-seats]")]);
    const names = seats.map(({ value }) => value.trim());
    const free = Math.max(family.length ? 0 : 5, ...names.map((name, place) => (name ? place + 1 : 0)));
    seats.forEach((seat, place) => (seat.hidden = place > free));
    for (const button of family) {
      const seat = seats[names.indexOf(button.dataset.seats ?? "")];
      button.setAttribute("aria-pressed", String(Boolean(seat)));
      button.firstElementChild?.replaceChildren(seat?.dataset.seat ?? "+");
      if (seat && seat !== document.activeElement) seat.hidden = true; // Ram may go on to be Ram Bahadur
    }
  }

  document.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const name = button?.dataset.seats;
    if (!name || !button.form) return;
    const seats = seatsOf(button.form);
    for (const seat of seats) seat.blur(); // Safari leaves the focus where it was
    const names = seats.map(({ value }) => value.trim()).filter(Boolean);
    const seated = names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
    seats.forEach((seat, place) => (seat.value = seated[place] ?? ""));
    seats[0].dispatchEvent(new Event("input", { bubbles: true }));
  });

  // Enter after a name goes to the next seat, and does not start the evening short of players.
  document.addEventListener("keydown", (event) => {
    const seat = /** @type {HTMLInputElement} */ (event.target);
    if (event.key !== "Enter" || seat.name !== "player" || event.isComposing) return;
    event.preventDefault();
    if (seat.value) /** @type {HTMLElement | null} */ (seat.nextElementSibling)?.focus();
    else seat.blur();
  });

  document.addEventListener("input", (event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const form = input.form;
    if (!form) return;
    for (const [key, value] of valuesOf(input)) named(form, key).value = value;
    namePreset(form);
    showSeats(form);
    if (form.dataset.keep) {
      sessionStorage.setItem(KEPT + form.dataset.keep, JSON.stringify(fieldsOf(form).map((one) => [one.value, one.checked])));
    }
  });

  function restore() {
    const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-keep]"));
    /** @type {[string, boolean][]} */
    const kept = JSON.parse(sessionStorage.getItem(KEPT + form?.dataset.keep) ?? "[]");
    if (!form) return;
    const fields = fieldsOf(form);
    (kept.length === fields.length ? kept : []).forEach(([value, checked], place) => {
      if (["radio", "checkbox"].includes(fields[place].type)) fields[place].checked = checked;
      else fields[place].value = value;
    });
    showSeats(form);
    namePreset(form);
  }

  document.addEventListener("marriage:drawn", restore);
  restore();
})();
