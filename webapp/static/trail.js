// Keeps one entry in the browser's history for each level, so that Back leads up and not through every round played.
// Each entry holds the addresses of those below it. The phone host has its own pages, and does the same for them.
"use strict";

(() => {
  if ("marriageHost" in window) return;
  const NEXT = "marriage:trail";
  /** @param {URL | Location | HTMLAnchorElement} url */
  const bare = (url) => url.pathname + url.search;
  /** @type {string[]} */
  const trail = history.state?.trail ?? JSON.parse(sessionStorage.getItem(NEXT) ?? "[]");
  sessionStorage.removeItem(NEXT);
  history.replaceState({ trail }, "");

  /** @param {boolean} [replace] */
  const leave = (replace) => sessionStorage.setItem(NEXT, JSON.stringify(replace ? trail : [...trail, bare(location)]));

  /** @param {string} url @param {{replace?: boolean}} how */
  function navigate(url, { replace }) {
    const levels = trail.length - trail.indexOf(bare(new URL(url)));
    if (levels <= trail.length && levels < history.length) {
      document.body.dataset.busy = "page";
      history.go(-levels);
    } else {
      leave(replace);
      location[replace ? "replace" : "assign"](url);
    }
    return new Promise(() => {});
  }

  // On the window, so that the other scripts have their turn first.
  addEventListener("submit", (event) => event.defaultPrevented || leave());
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.matches("[href^='/']:not([download], [target])")) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(link.href, { replace: link.id === "back" || bare(link) === bare(location) });
  });
  Object.assign(window, { marriageTrail: navigate });
})();
