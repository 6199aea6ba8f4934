// Draws the link's QR code, and hands the book's file to the share sheet.
import { generate } from "./vendor/lean-qr.js";

const page = /** @type {any} */ (window);

function drawCode() {
  const canvas = /** @type {HTMLCanvasElement | null} */ (document.querySelector("canvas[data-qr]"));
  if (canvas) generate(canvas.dataset.qr ?? "").toCanvas(canvas, { off: [255, 255, 255] });
}

document.addEventListener("marriage:drawn", drawCode);
drawCode();

document.addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-send-file]");
  if (!link || !navigator.share) return; // then it is downloaded
  event.preventDefault();
  const response = await (page.marriageHost ?? page).fetch(link.getAttribute("href"));
  const text = await response.text();
  if (!response.ok) return page.marriage.tell(new DOMParser().parseFromString(text, "text/html").querySelector("[data-refusal]")?.textContent);
  const name = response.headers.get("Content-Disposition").split("filename=")[1];
  page.marriage.sendFile(new File([text], name, { type: "text/plain" }));
});
