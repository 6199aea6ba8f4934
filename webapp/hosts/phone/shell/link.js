// The family's link: shows the standings that it carries while the app loads, and then hands it to the app.
// `webapp/book/link.py` has the format. The figures are the sender's, and none is worked out here.
import { parsed } from "./pages.js";

const VERSION = 1;
const [HEAD, CHECK] = [4, 4];

/** What the address bar holds after `#b=`, with that mark, if anything. */
export function linkInAddress() {
  return /#b=.*/.exec(location.hash)?.[0];
}

/**
 * A link that is cut, altered or newer shows nothing here: the app then says which it is.
 * @param {string} link
 */
export async function showStandings(link) {
  const [[at, sender, title, ...currencies], ...rows] = (await standingsOf(link).catch(() => undefined)) ?? [[]];
  const sight = /** @type {HTMLElement | null} */ (document.querySelector("section:not([hidden]) [data-sight]"));
  if (!sight || !at) return;
  const nepali = sight.closest("section")?.lang === "ne";
  /** @param {string} text */
  const digits = (text) => (nepali ? text.replace(/\d/g, (digit) => "०१२३४५६७८९"[Number(digit)]) : text);
  /** @param {string} figure */
  const signed = (figure) => digits(/^[\d.]*[1-9]/.test(figure) ? `+${figure}` : figure.replace("-", "−"));
  const words = sight.dataset;
  const when = digits(new Date(Number(at) * 60_000).toLocaleString(nepali ? "ne" : "en-GB", { dateStyle: "medium", timeStyle: "short" }));

  const table = document.createElement("table");
  const headings = [words.evening, ...currencies.map((currency) => `${words.balance} (${currency})`)];
  table.createTHead().insertRow().append(element("td"), ...headings.map((heading) => element("th", heading)));
  const body = table.createTBody();
  for (const [name, ...figures] of rows) {
    const row = body.insertRow();
    row.dataset.player = name;
    row.append(element("th", name), ...figures.map((figure) => element("td", signed(figure), "figure")));
  }
  const asOf = words.asOf?.replace(/{(time|who)}/g, (_, field) => (field === "time" ? when : sender));
  sight.replaceChildren(element("h2", title), table, element("p", asOf, "quiet"));
  sight.hidden = false;
}

/**
 * Until it is taken in, it stays in the address bar, so that a reload or another browser still has it.
 * @param {string} link
 * @param {import("./pages.js").Pages} pages
 */
export async function openLink(link, pages) {
  const form = (await parsed(await pages.fetch("/paste"))).getElementById("pasted");
  const body = new FormData(/** @type {HTMLFormElement | null} */ (form) ?? undefined);
  body.set("link", link);
  const response = await pages.fetch("/paste", { method: "POST", body });
  await pages.go(response.redirected ? response.url : "/", { replace: true, page: await parsed(response) });
}

/** @param {string} link */
async function standingsOf(link) {
  const code = /^#b=([\w-]*)/.exec(link)?.[1] ?? "";
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const framed = bytes.subarray(0, -CHECK - 1);
  const check = new Uint8Array(await crypto.subtle.digest("SHA-256", framed), 0, CHECK);
  if (framed[0] !== VERSION || check.some((byte, place) => byte !== bytes[framed.length + place])) return undefined;
  const shown = framed.subarray(HEAD + 2).subarray(0, 256 * framed[HEAD] + framed[HEAD + 1]);
  const text = await new Response(new Response(shown).body?.pipeThrough(new DecompressionStream("deflate"))).text();
  return text.slice(0, 60_000).split("\n", 250).map((line) => line.split("\t", 20));
}

/** @param {string} name */
function element(name, textContent = "", className = "") {
  return Object.assign(document.createElement(name), { textContent, className });
}
