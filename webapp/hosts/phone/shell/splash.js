// What is on show before the app has started, or if it cannot go on. The words are in the page, in each language.
import { note, noted } from "./device.js";

/** @type {Record<string, string>} */
const FAILURES = { StorageFull: "full", StorageFailed: "no-storage" };

export class Splash {
  constructor() {
    this.body = document.body;
    const sections = [...this.body.querySelectorAll("section")];
    const wanted = [noted("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
    const language = wanted.find((code) => sections.some((section) => section.lang === code)) ?? sections[0].lang;
    for (const section of sections) section.hidden = section.lang !== language;
    document.documentElement.dataset.theme = noted("theme") || "auto";
    for (const button of this.body.querySelectorAll("button")) button.onclick = () => location.reload();
  }

  /**
   * @param {string} state
   * @param {number} [fraction]
   */
  show(state, fraction = 0) {
    for (const part of this.body.querySelectorAll("[data-when]")) {
      part.toggleAttribute("hidden", !part.getAttribute("data-when")?.split(" ").includes(state));
    }
    for (const bar of this.body.querySelectorAll("progress")) bar.value = fraction;
  }

  /** @param {Error} error */
  fail(error) {
    console.error(error);
    this.show(FAILURES[error.name] ?? "failed");
    for (const detail of this.body.querySelectorAll("[data-detail]")) {
      detail.textContent = error.message.trim().split("\n").at(-1) ?? "";
    }
    if (document.body !== this.body) document.body.replaceWith(this.body);
  }

  /** So that the next start looks like the app. */
  remember() {
    note("language", document.documentElement.lang);
    note("theme", document.documentElement.dataset.theme ?? "");
  }
}
