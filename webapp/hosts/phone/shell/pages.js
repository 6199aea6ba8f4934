// Shows the app's pages in the one document, and makes links, Back and reloading work as on any site.
import { currentPath, pathOf } from "./addresses.js";

/** @type {Map<string, Promise<unknown>>} Scripts run once, however many pages name them. */
const scripts = new Map();

export class Pages {
  /**
   * @param {(address: string, options?: RequestInit) => Promise<Response>} fetch
   * @param {(response: Response) => Promise<unknown>} save Hands the player a file.
   */
  constructor(fetch, save) {
    this.fetch = fetch;
    this.save = save;
    /** The path on show, which the address bar leaves a moment earlier on Back. */
    this.shown = currentPath();
    this.latest = 0;
    this.entry = history.state?.entry ?? "first";
    /** @type {Map<string, number>} */
    this.scrolls = new Map();
    history.scrollRestoration = "manual";
    addEventListener("pagehide", () => history.replaceState({ ...history.state, entry: this.entry, scroll: scrollY }, ""));
    /** @type {((value?: unknown) => void) | undefined} Set while this goes back through the history by itself. */
    this.climbing = undefined;
  }

  /**
   * @param {string | URL} address
   * @param {{ replace?: boolean, page?: Document, scroll?: number }} [how] `page`: if it has been fetched already.
   */
  async go(address, { replace, page, scroll } = {}) {
    const turn = ++this.latest;
    document.body.dataset.busy ??= "page";
    try {
      if (!page) {
        const response = await this.fetch(pathOf(address));
        if (!response.headers.get("Content-Type")?.startsWith("text/html")) return void (await this.save(response));
        [address, page] = [response.url, await parsed(response)];
      }
      preloadScripts(page);
      await Promise.all(stylesOf(page).map(loadStyle));
      if (turn !== this.latest) return;
      const climbed = await this.climbTo(pathOf(address));
      this.enter(pathOf(address), replace || climbed);
      show(page);
      const anchor = document.getElementById(this.shown.split("#")[1] ?? "");
      if (anchor && scroll === undefined) anchor.scrollIntoView();
      else scrollTo(0, scroll ?? 0);
      await runScripts(page);
      document.dispatchEvent(new Event("marriage:page"));
      /** @type {HTMLElement | null} */ (document.querySelector("[autofocus]"))?.focus();
    } finally {
      if (turn === this.latest && document.body.dataset.busy === "page") delete document.body.dataset.busy;
    }
  }

  /**
   * Shows what the address bar says: at the start, and after Back or Forward.
   * @param {Document} [page]
   */
  follow(page) {
    return this.go(currentPath(), { replace: true, page, scroll: this.scrolls.get(history.state?.entry) ?? history.state?.scroll });
  }

  /**
   * A page that lies below this one in the history is gone back to, so that Back is one press for each level.
   * @param {string} path
   */
  async climbTo(path) {
    const trail = history.state?.trail ?? [];
    const levels = trail.length - trail.indexOf(path.split("#")[0]);
    if (levels > trail.length || levels >= history.length || this.climbing) return false;
    await new Promise((resolve) => {
      this.climbing = resolve;
      history.go(-levels);
    });
    this.climbing = undefined;
    return true;
  }

  /**
   * @param {string} path
   * @param {boolean} [replace]
   */
  enter(path, replace) {
    this.scrolls.set(this.entry, scrollY);
    const inPlace = replace || path === currentPath();
    this.entry = (inPlace && history.state?.entry) || String(Math.random());
    const address = location.pathname + location.search + (path === "/" ? "" : `#${path}`);
    const trail = [...(history.state?.trail ?? []), ...(inPlace ? [] : [currentPath().split("#")[0]])];
    history[inPlace ? "replaceState" : "pushState"]({ entry: this.entry, trail }, "", address);
    this.shown = path;
  }

  /**
   * Sends a form that the app's own script has left to the browser.
   * @param {HTMLFormElement} form
   * @param {HTMLElement | null} submitter
   */
  async submit(form, submitter) {
    const data = new FormData(form);
    if (submitter?.hasAttribute("name")) data.append(submitter.getAttribute("name") ?? "", submitter.getAttribute("value") ?? "");
    const action = pathOf(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? this.shown);
    if (form.getAttribute("method")?.toLowerCase() !== "post") {
      return this.go(`${action.split(/[?#]/)[0]}?${new URLSearchParams(/** @type {any} */ (data))}`);
    }
    document.body.dataset.busy ??= "page";
    return this.showReply(await this.fetch(action, { method: "POST", body: data }));
  }

  /**
   * A reply that has no address of its own, such as a refusal, is shown at the present one.
   * @param {Response} response
   */
  async showReply(response) {
    return this.go(response.ok && response.redirected ? response.url : this.shown, { page: await parsed(response) });
  }
}

/** @param {Response} response */
export async function parsed(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} page */
function show(page) {
  const root = document.documentElement;
  for (const { name, value } of page.documentElement.attributes) if (name !== "class") root.setAttribute(name, value);
  document.title = page.title;
  const wanted = stylesOf(page);
  for (const link of document.head.querySelectorAll("link")) {
    if (link.rel === "stylesheet" && !("shell" in link.dataset)) link.media = wanted.includes(link.href) ? "all" : "not all";
  }
  page.body.dataset.busy = "page";
  document.body.replaceWith(page.body);
}

/** @param {Document} page */
function stylesOf(page) {
  return [...page.querySelectorAll("link[rel=stylesheet]")].map((link) => link.getAttribute("href") ?? "");
}

/** @param {string} href */
function loadStyle(href) {
  if ([...document.head.querySelectorAll("link")].some((link) => link.href === href)) return undefined;
  return added(Object.assign(document.createElement("link"), { rel: "stylesheet", media: "not all", href }));
}

/**
 * They cannot run until the page is shown, but can be fetched beside its styles.
 * @param {Document} page
 */
function preloadScripts(page) {
  for (const script of page.head.querySelectorAll("script[src]:not([type])")) {
    const href = script.getAttribute("src") ?? "";
    if (!scripts.has(href)) document.head.append(Object.assign(document.createElement("link"), { rel: "preload", as: "script", href }));
  }
}

/**
 * Until they have run the page is hidden, so that no tap is lost.
 * @param {Document} page
 */
async function runScripts(page) {
  const { style } = document.body;
  const known = scripts.size;
  const loading = [...page.head.querySelectorAll("script[src]")].map(loadScript);
  if (scripts.size > known) style.visibility = "hidden";
  await Promise.all(loading);
  style.visibility = "";
}

/** @param {Element} original */
function loadScript(original) {
  const src = original.getAttribute("src") ?? "";
  if (!scripts.has(src)) {
    const script = Object.assign(document.createElement("script"), { async: false, src });
    if (original.hasAttribute("type")) script.type = original.getAttribute("type") ?? "";
    scripts.set(src, added(script));
  }
  return scripts.get(src);
}

/** @param {HTMLElement} element */
function added(element) {
  return new Promise((resolve) => {
    element.onload = element.onerror = resolve;
    document.head.append(element);
  });
}
