// Draws the link's QR code, and hands the book's file to the share sheet.
import { generate } from "./vendor/lean-qr.js";

const page = /** @type {any} */ (window);

/** @type {Promise<File | undefined> | undefined} Fetched ahead, since a share sheet opens only straight after a tap. */
let file;

/** @param {Element} link */
async function fileAt(link) {
  const response = await (page.marriageHost ?? page).fetch(link.getAttribute("href"));
  const name = response.headers.get("Content-Disposition")?.split("filename=")[1];
  return name && new File([await response.text()], name, { type: "text/plain" });
}

/** OpenCV and the scanners built on quirc have a wrong table for version 21. @param {string} text */
function codeOf(text) {
  const code = generate(text);
  return code.size === 17 + 4 * 21 ? generate(text, { minVersion: 22 }) : code;
}

function draw() {
  const canvas = /** @type {HTMLCanvasElement | null} */ (document.querySelector("canvas[data-qr]"));
  if (canvas) codeOf(canvas.dataset.qr ?? "").toCanvas(canvas, { off: [255, 255, 255] });
  const link = document.querySelector("a[data-send-file]");
  file = link && "share" in navigator ? fileAt(link).catch(() => undefined) : undefined;
}

document.addEventListener("marriage:drawn", draw);
draw();

// With no sheet the link downloads it. With no file it is tapped again, to show why.
document.addEventListener("click", async (event) => {
  const link = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("a[data-send-file]"));
  if (!link || !file) return;
  event.preventDefault();
  const made = await file;
  if (made) return page.marriage.sendFile(made);
  file = undefined;
  link.click();
});
