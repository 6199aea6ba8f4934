// The app's paths as addresses of a static site: /t/abc/ is SITE/#/t/abc/, which any file host can serve.
import { addressOf, SITE } from "./downloads.js";

/** @import { Release } from "./downloads.js" */

const ADDRESS = /(<(\w+)(?:\s[^<>]*?)?\s(?:href|src)=")(\/[^"]*)/g;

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
 * Turns the addresses in the app's HTML into this site's. Players' text is escaped there, so it never looks like a tag.
 * @param {string} html
 * @param {Release} release
 * @param {(path: string) => Promise<string>} picture An address for a picture that the app serves.
 */
export async function localise(html, release, picture) {
  /** @type {Promise<string>[]} */
  const tags = [];
  /** @type {(name: string, path: string) => Promise<string>} */
  const address = async (name, path) => {
    const file = release.files[path.slice(1).split("?")[0]];
    if (file) return addressOf(file);
    return name === "a" ? `#${path}` : name === "link" ? "data:," : picture(path.replaceAll("&amp;", "&"));
  };
  for (const [, start, name, path] of html.matchAll(ADDRESS)) tags.push(address(name, path).then((url) => start + url));
  const localised = (await Promise.all(tags)).values();
  return html.replace(ADDRESS, () => localised.next().value ?? "");
}
