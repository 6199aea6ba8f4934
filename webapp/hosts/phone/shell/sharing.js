// Hands the player a file, through the share sheet or as a download.
import { isInstalledOnIos } from "./device.js";

/** @typedef {boolean | "downloaded"} Outcome False if the player closed the share sheet. A download can fail without a sign. */

const DOWNLOAD_MS = 60_000;

/**
 * @param {Response} response
 * @returns {Promise<Outcome>}
 */
export async function save(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=UTF-8''([^;]+)/.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : (/filename="?([^";]+)/.exec(disposition)?.[1] ?? "marriage");
  const content = await response.blob();
  const files = [new File([content], name, { type: content.type.split(";")[0] })];
  // A home-screen app on an iPhone cannot download.
  return isInstalledOnIos() ? share({ files }) : download(files);
}

/**
 * Files that the share sheet will not take are downloaded.
 * @param {{ files: File[] }} data
 * @returns {Promise<Outcome>}
 */
export async function share(data) {
  try {
    await navigator.share(data);
    return true;
  } catch (/** @type {any} */ error) {
    if (error.name === "AbortError") return false;
    // Safari opens the sheet only just after a tap, and a large file may have taken longer than that to make.
    if (error.name === "NotAllowedError" && isInstalledOnIos()) return onAnotherTap(() => share(data));
  }
  return download(data.files);
}

/**
 * Says that nothing was saved, and offers to try again.
 * @param {() => Promise<Outcome>} attempt
 * @returns {Promise<Outcome>}
 */
function onAnotherTap(attempt) {
  const message = document.getElementById("toast")?.dataset.offline;
  return new Promise((resolve) => Reflect.get(window, "marriage").tell(message, () => resolve(attempt())));
}

/** @param {File[]} files @returns {Outcome} */
function download(files) {
  for (const file of files) {
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }
  return "downloaded";
}
