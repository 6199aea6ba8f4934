// Sends the verdict on a show as a picture: its words, over the photo with the cards at fault marked.
"use strict";

(() => {
  const WIDTH = 900;
  const MARGIN = 30;
  const LINE = 56;

  /** @param {HTMLElement} verdict @param {string} name @returns {Promise<File>} */
  async function picture(verdict, name) {
    const [title, ...reasons] = [...verdict.querySelectorAll("[data-line]")].map((line) => line.textContent ?? "");
    const lines = [name ? `${name}: ${title}` : title, ...reasons, verdict.dataset.about ?? ""];
    const photos = /** @type {SVGSVGElement[]} */ ([...document.querySelectorAll("svg.photo")]);
    const heights = photos.map(({ viewBox }) => (WIDTH * viewBox.baseVal.height) / viewBox.baseVal.width);
    let top = LINE * lines.length + MARGIN;
    const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: heights.reduce((a, b) => a + b, top) });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    for (const [at, photo] of photos.entries()) {
      const image = Object.assign(new Image(), { src: photo.querySelector("image")?.href.baseVal });
      const { x, y, width, height } = photo.viewBox.baseVal;
      await image.decode().then(() => pen.drawImage(image, x, y, width, height, 0, top, WIDTH, heights[at]), () => {});
      pen.setTransform(new DOMMatrix().translate(0, top).scale(WIDTH / width).translate(-x, -y));
      Object.assign(pen, { strokeStyle: "#ff2436", lineWidth: width / 150, lineJoin: "round" });
      for (const card of photo.querySelectorAll(".wrong polygon")) pen.stroke(new Path2D(`M${card.getAttribute("points")}Z`));
      pen.resetTransform();
      top += heights[at];
    }
    pen.fillStyle = verdict.dataset.valid === "true" ? "#0f5a40" : "#9c1626";
    pen.fillRect(0, 0, WIDTH, LINE * lines.length + MARGIN);
    lines.forEach((line, at) => {
      Object.assign(pen, { fillStyle: "#fdf6e3", font: `${at ? "400 34" : "700 50"}px Mukta, sans-serif` });
      pen.fillText(line, MARGIN, LINE * (at + 1), WIDTH - 2 * MARGIN);
    });
    const blob = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
    canvas.width = 0;
    return new File([blob], "marriage-show.jpg", { type: "image/jpeg" });
  }

  document.addEventListener("click", async (event) => {
    const name = /** @type {Element} */ (event.target).closest("[data-send-verdict]")?.getAttribute("data-send-verdict");
    const verdict = document.getElementById("verdict");
    if (typeof name !== "string" || !verdict) return;
    const file = await picture(verdict, name);
    // It stays on the page to be held and saved, since a chat app's browser can neither share nor download.
    verdict.querySelector("img")?.remove();
    verdict.append(Object.assign(new Image(), { src: URL.createObjectURL(file), alt: verdict.querySelector("h2")?.textContent ?? "" }));
    /** @type {any} */ (window).marriage.sendFile(file);
  });
})();
