// Hands the post, its picture or a file to the phone's share sheet, or offers another way where there is none.
"use strict";

(() => {
  const [WIDTH, MARGIN, BORDER, ROW] = [1080, 90, 45, 76];
  const [GOLD, CREAM, PALE] = ["#f7b52c", "#fdf6e3", "#cfe3d5"];

  /**
   * @typedef {object} Picture What `webapp.words.post.picture` gives.
   * @property {string} title
   * @property {string} day
   * @property {[string, string] | null} champion A label, and who.
   * @property {[string, [string, string, number][]][]} standings Under each heading: a name, a figure and its sign.
   * @property {[string, string, string][]} awards A label, who, and the figure.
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
  function write(pen, { title, day, champion, standings, awards, product }) {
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
    /** @param {number} height @param {string} colour */
    function plaque(height, colour, x = MARGIN - 30, width = room + 60) {
      pen.fillStyle = colour;
      pen.fillRect(x, y, width, height);
    }
    y += 100;
    put(title, 68, CREAM);
    y += 56;
    put(day, 38, PALE);
    if (champion) {
      y += 44;
      plaque(290, GOLD);
      pen.fillStyle = "#9c1626";
      pen.fill(new Path2D(`M${middle - 48} ${y + 42}l27 24 21-42 21 42 27-24-11 56h-74z`));
      y += 150;
      put(champion[0], 42, "#9c1626");
      y += 104;
      put(champion[1], 108, "#2b1d00");
      y += 36;
    }
    for (const [heading, rows] of standings) {
      y += 84;
      put(heading, 38, PALE, "left", MARGIN);
      y += 20;
      for (const [name, figure, sign] of rows) {
        plaque(2, "#ffffff30", MARGIN, room);
        y += ROW - 20;
        put(name, 50, CREAM, "left", MARGIN, room * 0.62);
        put(figure, 50, [CREAM, "#8ff0b8"][sign] ?? "#ffb8b3", "right", WIDTH - MARGIN, room * 0.35);
        y += 20;
      }
    }
    const top = (y += 36);
    awards.forEach(([label, who, figure], place) => {
      const width = (room + 80) / awards.length - 20;
      const x = MARGIN - 30 + place * (width + 20);
      y = top;
      plaque(240, "#00000038", x, width);
      for (const [step, text, size, colour] of /** @type {const} */ ([[60, label, 36, PALE], [80, figure, 76, GOLD], [66, who, 48, CREAM]])) {
        y += step;
        put(text, size, colour, "center", x + width / 2, width - 40);
      }
      y = top + 240;
    });
    y += 80;
    put(product, 42, GOLD);
    return y + 50 + BORDER;
  }

  /** @param {DOMStringMap} described @returns {Promise<File>} */
  async function draw({ picture = "", border = "" }) {
    const [canvas, dhaka, content] = [document.createElement("canvas"), new Image(), JSON.parse(picture)];
    dhaka.src = border;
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
