// Part of the page itself, and written for any browser: it works when no other script can be parsed or fetched.
"use strict";

(function () {
  var RETRY_MS = 3000;
  var mending = false;

  /** @param {string} state @param {boolean} [inEveryLanguage] */
  function show(state, inEveryLanguage) {
    var parts = document.querySelectorAll("[data-when], section");
    for (var at = 0; at < parts.length; at++) {
      var part = /** @type {HTMLElement} */ (parts[at]);
      var when = part.getAttribute("data-when");
      if (when || inEveryLanguage) part.hidden = when !== null && when.split(" ").indexOf(state) < 0;
    }
  }

  // `findLast` came with Chrome 97, and the canvas and the stream with iOS 16.4.
  var needed = ["WebAssembly", "Worker", "DecompressionStream", "OffscreenCanvas"];
  if (!("findLast" in Array.prototype) || needed.some(function (name) { return !(name in window); })) {
    document.documentElement.setAttribute("data-unsupported", "");
    return document.addEventListener("readystatechange", function () { show("unsupported", true); });
  }

  /** A file that was cut, or that a hotel's log-in page answered, may stay in the browser's cache until it is replaced. */
  function mend() {
    show("interrupted");
    var files = Array.prototype.map.call(document.querySelectorAll("[integrity]"), function (tag) {
      return fetch(tag.src || tag.href, { cache: "reload", integrity: tag.integrity });
    });
    Promise.all(files).then(function () { location.reload(); }, function () { setTimeout(mend, RETRY_MS); });
  }

  addEventListener("error", function (event) {
    var failedFile = event.target instanceof Element && event.target.hasAttribute("integrity");
    if (mending || document.documentElement.hasAttribute("data-shell") || !(failedFile || event.error instanceof SyntaxError)) return;
    mending = true;
    setTimeout(mend, RETRY_MS / 3);
  }, true);
})();
