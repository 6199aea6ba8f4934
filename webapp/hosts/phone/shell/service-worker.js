// Answers from this copy of the site's cache. What the cache holds, and so which version opens, is the page's choice:
// see files/shell-*/updates.js.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = new URL(worker.registration.scope);
const cacheName = `marriage-scorer:${SITE.pathname}`;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || url.origin !== SITE.origin || !url.pathname.startsWith(SITE.pathname)) return;
  const path = url.pathname.slice(SITE.pathname.length);
  const isPage = request.mode === "navigate" && ["", "index.html"].includes(path);
  // The page's own downloads, which carry a hash to check, go straight to the network.
  if (!isPage && (!path.startsWith("files/") || (request.integrity && !request.destination))) return;
  const stored = caches.match(isPage ? SITE.href : url.href, { cacheName }).catch(() => undefined);
  event.respondWith(stored.then((response) => response ?? fetch(request)));
});
