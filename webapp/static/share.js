// Hands the post, its picture or a file to the phone's share sheet, or offers another way where there is none.
"use strict";

(() => {
  const [WIDTH, MARGIN, BORDER, ROW, COLUMN] = [1080, 90, 45, 72, 290];
  const [GOLD, CREAM, PALE, CRIMSON] = ["#f7b52c", "#fdf6e3", "#cfe3d5", "#9c1626"];
  const [INK, DEEP, GAIN, LOSS] = ["#2b1d00", "#0a4130", "#8ff0b8", "#ffb8b3"];

  /**
   * @typedef {object} Picture What `webapp.words.post.picture` gives.
   * @property {string} title
   * @property {string} day
   * @property {[string, string, string][]} champions One or none: a label, who, and the figure.
   * @property {{headings: string[][], rows: [string, [string, number][]][]}[]} tables A name, then each figure and its sign.
   * @property {[string, string, string][]} awards Like `champions`.
   * @property {string} product
   */

  const app = /** @type {any} */ (window).marriage;
  const host = /** @type {any} */ (window).marriageHost;
  /** Plain HTTP and chat apps have none. */
  const hasSheet = Boolean(navigator.share);

  /** @param {ShareData} data @returns {Promise<boolean>} False if there is no sheet for it. Closing it is a choice. */
  async function share(data) {
    try {
      await navigator.share(data);
      return true;
    } catch (error) {
      return /** @type {Error} */ (error).name === "AbortError";
    }
  }

  /** @param {File} file */
  async function sendFile(file) {
    if (host) return void host.share({ files: [file] });
    if (await share({ files: [file] })) return;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Picture} picture @returns {number} The height that it took. */
  function write(pen, { title, day, champions, tables, awards, product }) {
    const [middle, room] = [WIDTH / 2, WIDTH - 2 * MARGIN];
    let y = BORDER;
    /** Text that is too wide is set smaller.
     * @param {string} text @param {number} size @param {string} colour @param {CanvasTextAlign} [align] */
    function put(text, size, colour, align = "center", x = middle, most = room) {
      const font = (/** @type {number} */ px) => `${colour === PALE ? 400 : 700} ${px}px Mukta, sans-serif`;
      pen.font = font(size);
      Object.assign(pen, { font: font(Math.min(size, (size * most) / pen.measureText(text).width)), fillStyle: colour, textAlign: align });
      pen.fillText(text, x, y);
    }
    /** Its outline rounds the corners. @param {number} height @param {string} colour */
    function plaque(height, colour, x = MARGIN - 30, width = room + 60) {
      Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 56, lineJoin: "round" });
      pen.fillRect(x + 28, y + 28, width - 56, height - 56);
      pen.strokeRect(x + 28, y + 28, width - 56, height - 56);
    }
    y += 96;
    put(title, 68, CREAM);
    y += 54;
    put(day, 36, PALE);
    for (const [label, who, figure] of champions) {
      y += 80;
      plaque(270, GOLD);
      pen.fillStyle = CRIMSON;
      pen.fill(new Path2D(`M${middle - 72} ${y - 30}l40 34 32-62 32 62 40-34-16 78h-112z`));
      for (const [step, text, size, colour] of /** @type {const} */ ([[94, label, 40, CRIMSON], [92, who, 104, INK], [60, figure, 48, INK]])) {
        y += step;
        put(text, size, colour);
      }
      y += 24;
    }
    for (const { headings, rows } of tables) {
      const right = (/** @type {number} */ column) => WIDTH - MARGIN - (headings.length - 1 - column) * COLUMN;
      y += 30;
      for (let line = 0; line < headings[0].length; line++) {
        y += 40;
        headings.forEach((lines, column) => put(lines[line], 30, PALE, "right", right(column), COLUMN - 16));
      }
      y += 18;
      for (const [name, figures] of rows) {
        pen.fillStyle = "#ffffff30";
        pen.fillRect(MARGIN, y, room, 2);
        y += ROW - 20;
        put(name, 48, CREAM, "left", MARGIN, room - headings.length * COLUMN + 40);
        figures.forEach(([figure, sign], column) => put(figure, 46, [CREAM, GAIN][sign] ?? LOSS, "right", right(column), COLUMN - 60));
        y += 20;
      }
    }
    const top = (y += 30);
    awards.forEach(([label, who, figure], place) => {
      const width = (room + 80) / awards.length - 20;
      const x = MARGIN - 30 + place * (width + 20);
      y = top;
      plaque(220, DEEP, x, width);
      for (const [step, text, size, colour] of /** @type {const} */ ([[56, label, 34, PALE], [74, figure, 72, GOLD], [60, who, 46, CREAM]])) {
        y += step;
        put(text, size, colour, "center", x + width / 2, width - 40);
      }
      y = top + 220;
    });
    y += 72;
    put(product, 42, GOLD);
    return y + 44 + BORDER;
  }

  /** @param {DOMStringMap} described @returns {Promise<File>} */
  async function draw({ picture = "" }) {
    const [canvas, dhaka, content] = [document.createElement("canvas"), new Image(), JSON.parse(picture)];
    dhaka.src = document.getElementById("picture-border")?.getAttribute("src") ?? "";
    const fonts = [400, 700].map((weight) => document.fonts.load(`${weight} 50px Mukta`, JSON.stringify(content)));
    await Promise.all([dhaka.decode(), ...fonts]);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(canvas, { width: WIDTH, height: write(pen, content) });
    pen.fillStyle = "#0f5a40";
    pen.fillRect(0, 0, WIDTH, canvas.height);
    for (let x = 0; x < WIDTH; x += WIDTH / 10) {
      for (const y of [0, canvas.height - BORDER]) pen.drawImage(dhaka, x, y, WIDTH / 10, BORDER);
    }
    write(pen, content);
    const blob = await new Promise((done) => canvas.toBlob(done, "image/png"));
    canvas.width = 0;
    return new File([blob], "marriage.png", { type: "image/png" });
  }

  /** @type {Promise<File> | undefined} Drawn ahead, since a share sheet opens only straight after a tap. */
  let drawn;
  let address = "";

  async function showPicture() {
    const figure = document.getElementById("picture");
    if (!figure?.dataset.picture) return;
    const file = await (drawn = draw(figure.dataset));
    URL.revokeObjectURL(address);
    figure.querySelector("img")?.setAttribute("src", (address = URL.createObjectURL(file)));
  }

  document.addEventListener("click", async (event) => {
    const how = /** @type {Element} */ (event.target).closest("[data-share]")?.getAttribute("data-share");
    if (how === "picture" && drawn) sendFile(await drawn);
    const message = /** @type {HTMLTextAreaElement} */ (document.getElementById("message"));
    if (how === "text" && !(hasSheet && (await share({ text: message.value })))) {
      document.documentElement.classList.remove("can-share");
      app.copy(message);
    }
  });

  Object.assign(app, { sendFile });
  document.documentElement.classList.toggle("can-share", hasSheet);
  document.addEventListener("marriage:drawn", showPicture);
  showPicture();
})();
