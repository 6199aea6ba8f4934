// Joins the relays to the page: when to look at the app again, and what to draw afterwards.
import { note, noted } from "./device.js";
import { SITE } from "./downloads.js";
import { facts, learn } from "./facts.js";
import { Relays } from "./relays.js";

/** @import { Release } from "./downloads.js" */

/** A page that was hidden for longer has probably lost its connections. */
const ASLEEP_MS = 30_000;

/**
 * @param {Release} release
 * @param {(address: string, options: RequestInit) => Promise<Response>} fetch The app's.
 * @param {(changed: boolean) => void} onStored
 */
export function keepInStep(release, fetch, onStored) {
  const lastInStep = JSON.parse(noted("in-step") || "{}");
  const remember = () => note("in-step", JSON.stringify(lastInStep));
  const mark = () => document.getElementById("in-step")?.dataset;
  const redraw = () => learn({ redraws: facts.redraws + 1 });
  const mendMark = () => {
    const shown = mark();
    if (shown && shown.known !== String(relays.steps[shown.book ?? ""]?.[0] ?? null)) redraw();
  };
  let marks = "";
  const relays = new Relays(release.relays, {
    lastInStep,
    load: async () => (await import(new URL(release.files["nostr/nostr.js"].url, SITE).href)).default,
    async exchange(told) {
      const response = await fetch("/relays", { method: "POST", body: JSON.stringify(told) });
      if (!response.ok) throw new Error(`what the relays sent was not stored (${response.status})`);
      const answer = await response.json();
      if (answer.stored) onStored(answer.changed);
      if (answer.changed || (answer.stored && `${answer.marks}` !== marks && document.querySelector("#in-step, [data-link]"))) redraw();
      marks = `${answer.marks}`;
      return answer;
    },
    onSteps(steps) {
      facts.steps = steps;
      remember();
      mendMark();
    },
  });

  document.addEventListener("marriage:drawn", mendMark);
  document.addEventListener("marriage:page", () => relays.poke());
  for (const name of ["online", "offline"]) addEventListener(name, () => relays.wake(true));
  let hiddenAt = Date.now();
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return relays.wake(Date.now() - hiddenAt > ASLEEP_MS);
    hiddenAt = Date.now();
    relays.onNews();
    remember();
  });
  relays.poke();
  return relays;
}
