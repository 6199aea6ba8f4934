// What kind of browser this is, and the few notes that the page keeps in it.
import { NAME } from "./downloads.js";

/** Only Safari on an iPhone or iPad, and the browsers built on it there, have `standalone` and touch. */
export function isIos() {
  return "standalone" in navigator ? navigator.maxTouchPoints > 0 : /iPhone|iPad/.test(navigator.userAgent);
}

export function isInstalled() {
  return Reflect.get(navigator, "standalone") === true || matchMedia("(display-mode: standalone)").matches;
}

/** Whether the page's files come through the service worker. */
export function isServed() {
  return Boolean(navigator.serviceWorker?.controller);
}

export function isInstalledOnIos() {
  return isIos() && isInstalled();
}

/** A web view inside another app. On an iPhone, only those and home-screen apps leave Safari out of their name. */
export function isInChatApp() {
  const name = navigator.userAgent;
  if (isInstalled()) return false;
  return /; wv\)|FBAN|FBAV|FB_IAB|Instagram|Viber|WhatsApp|WAiOS|WA4A/.test(name) || (/iPhone|iPad/.test(name) && !name.includes("Safari/"));
}

/**
 * Notes are conveniences, so a browser that will not keep them is no failure.
 * @param {string} name
 */
export function noted(name) {
  try {
    return localStorage.getItem(`${NAME}:${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function note(name, value) {
  try {
    localStorage.setItem(`${NAME}:${name}`, value);
  } catch {
    // As above.
  }
}
