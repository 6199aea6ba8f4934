// Shares a result as text, or draws that same text as a picture.
"use strict";

(() => {
  const WIDTH = 720;
  const MARGIN = 44;
  const LINE = 50;
  const GAP = 22;
  const STYLES = {
    title: { font: "700 48px Mukta, sans-serif", colour: "#f7b52c" },
    about: { font: "400 28px Mukta, sans-serif", colour: "#cfe3d5" },
    line: { font: "700 34px Mukta, sans-serif", colour: "#fdf6e3" },
  };

  /** @type {((data: ShareData) => Promise<unknown>) | undefined} Plain HTTP has no share sheet. */
  const share = /** @type {any} */ (window).marriageHost?.share ?? navigator.share?.bind(navigator);

  /** @param {CanvasRenderingContext2D} pen @param {string} text */
  function wrapped(pen, text) {
    const lines = [""];
    for (const word of text.split(" ")) {
      const longer = `${lines[lines.length - 1]} ${word}`.trim();
      if (pen.measureText(longer).width <= WIDTH - 2 * MARGIN || longer === word) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  }

  /** @param {CanvasRenderingContext2D} pen @param {string} message @returns {number} The height that it took. */
  function write(pen, message) {
    let y = MARGIN;
    message.split("\n\n").forEach((paragraph, part) => {
      if (part) {
        pen.fillStyle = "#ffffff40";
        pen.fillRect(MARGIN, y + GAP, WIDTH - 2 * MARGIN, 2);
        y += GAP + 8;
      }
      paragraph.split("\n").forEach((text, place) => {
        const style = part ? STYLES.line : place ? STYLES.about : STYLES.title;
        Object.assign(pen, { font: style.font, fillStyle: style.colour, textAlign: "left" });
        const [, name, figure] = (part && /^(.*): ([+−][^:,]*|[0०])$/.exec(text)) || [];
        if (!figure) return wrapped(pen, text).forEach((line) => pen.fillText(line, MARGIN, (y += LINE), WIDTH - 2 * MARGIN));
        pen.fillText(name, MARGIN, (y += LINE), WIDTH - 3 * MARGIN - pen.measureText(figure).width);
        Object.assign(pen, { fillStyle: figure.startsWith("−") ? "#ffb8b3" : "#8ff0b8", textAlign: "right" });
        pen.fillText(figure, WIDTH - MARGIN, y);
      });
    });
    return y + MARGIN;
  }

  /** @param {string} message @returns {Promise<File>} */
  async function picture(message) {
    await Promise.all(Object.values(STYLES).map(({ font }) => document.fonts.load(font, message)));
    const canvas = document.createElement("canvas");
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(canvas, { width: WIDTH, height: write(pen, message) });
    pen.fillStyle = "#0f5a40";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    write(pen, message);
    const blob = await new Promise((done) => canvas.toBlob(done, "image/png"));
    return new File([blob], "marriage.png", { type: "image/png" });
  }

  /** @param {File} file */
  function show(file) {
    const figure = /** @type {HTMLElement} */ (document.getElementById("picture"));
    const href = URL.createObjectURL(file);
    figure.querySelector("img")?.remove();
    figure.prepend(Object.assign(new Image(), { src: href, alt: figure.dataset.alt ?? "" }));
    figure.hidden = false;
    figure.scrollIntoView({ block: "center" });
    if (share) share({ files: [file] }).catch(() => {}); // it is on the page all the same
    else Object.assign(document.createElement("a"), { href, download: file.name }).click();
  }

  document.addEventListener("click", async (event) => {
    const how = /** @type {Element} */ (event.target).closest("[data-share]")?.getAttribute("data-share");
    if (!how) return;
    const text = /** @type {HTMLTextAreaElement} */ (document.getElementById("message")).value;
    if (how === "picture") show(await picture(text));
    else share?.({ text }).catch(() => {});
  });

  document.documentElement.classList.toggle("can-share", Boolean(share));
})();
