// The app's paths as addresses of a static site: /t/abc/ is SITE/#/t/abc/, which any file host can serve.
import { addressOf, SITE } from "./downloads.js";

/** @import { Release } from "./downloads.js" */

/** The app's path for the page in the address bar. */
export function currentPath() {
  return pathOf(/^#\/(?!\/)/.test(location.hash) ? location.hash : "#/");
}

/**
 * The path, query and anchor that the app knows an address by. It may be in either form.
 * @param {string | URL} address
 * @returns {string}
 */
export function pathOf(address) {
  const text = String(address);
  const inHash = text.indexOf("#/");
  const url = inHash < 0 ? new URL(text, location.origin + currentPath()) : new URL(text.slice(inHash + 1), SITE);
  return url.pathname + url.search + url.hash;
}

/**
 * Turns the addresses in one of the app's pages into this site's.
 * @param {Document} page
 * @param {Release} release
 * @param {(path: string) => Promise<string>} picture An address for a picture that the app serves.
 */
export async function localise(page, release, picture) {
  const waits = [];
  for (const element of page.querySelectorAll('[href^="/"], [src^="/"]')) {
    const name = element.hasAttribute("href") ? "href" : "src";
    const path = element.getAttribute(name) ?? "";
    const file = release.files[path.slice(1).split("?")[0]];
    if (file) element.setAttribute(name, addressOf(file));
    else if (element.localName === "a") element.setAttribute(name, `#${path}`);
    else if (element.closest("body")) waits.push(picture(path).then((url) => element.setAttribute(name, url)));
    else element.remove();
  }
  await Promise.all(waits);
}
