// A photo held in canvases: `Picture` of vision/reader/runtime/protocols.py, as `ArrayPicture` is on the laptop.
import { named } from "./calls.js";

/** @typedef {{ side: number, stored: number }} Sizes The least long side to read at, and the most to keep. */

const MOST_PIXELS = 70e6;
const MOST_CANVAS_PIXELS = 16e6; // an iPhone's limit
const CROP_STRETCH = 1.17;
const STORED_QUALITY = 0.8;

export class Picture {
  /**
   * Upright, and shrunk by a whole factor as on the laptop.
   * @param {Blob} file
   * @param {[number, number]} declared Its size, which is checked before any memory is spent on it.
   * @param {Sizes} sizes
   */
  static async decode(file, declared, { side, stored }) {
    if (declared[0] * declared[1] > MOST_PIXELS) throw named("PhotoError", "too_many_pixels");
    const bitmap = await createImageBitmap(file).catch(() => Promise.reject(named("PhotoError", "damaged")));
    const { width, height } = bitmap;
    const whole = Math.max(Math.floor(Math.max(width, height) / side), 1);
    const pixels = shrunk(bitmap, Math.max(whole, Math.sqrt((width * height) / MOST_CANVAS_PIXELS)));
    bitmap.close();
    return new Picture(pixels, stored);
  }

  /**
   * @param {OffscreenCanvas} pixels
   * @param {number} storedSide
   */
  constructor(pixels, storedSide) {
    this.levels = [pixels];
    this.size = [pixels.width, pixels.height];
    this.storedSide = storedSide;
  }

  /** The copy to keep. A canvas has no metadata, so the place where the photo was taken stays behind. */
  async jpeg() {
    const factor = Math.max(...this.size) / this.storedSide;
    const small = factor > 1 ? shrunk(this.levels[0], factor) : this.levels[0];
    const file = await small.convertToBlob({ type: "image/jpeg", quality: STORED_QUALITY });
    return { data: new Uint8Array(await file.arrayBuffer()), size: [small.width, small.height] };
  }

  /**
   * @param {number[]} box
   * @param {number[]} size
   */
  resized([left, top, right, bottom], [width, height]) {
    const context = blank(width, height, "#000");
    const [across, down] = [(right - left) / width, (bottom - top) / height];
    this.draw(context, [across, 0, left, 0, down, top], 1 / across, 0, width, height);
    return taken(context);
  }

  /**
   * The squares, one below another.
   * @param {Float64Array} transforms Six numbers for each.
   * @param {number} side
   */
  crops(transforms, side) {
    const count = transforms.length / 6;
    const context = blank(side, side * count, "#000");
    for (let place = 0; place < count; place++) {
      const transform = [...transforms.subarray(6 * place, 6 * place + 6)];
      context.save();
      context.beginPath();
      context.rect(0, side * place, side, side);
      context.clip();
      this.draw(context, transform, 1 / (Math.hypot(transform[1], transform[4]) * CROP_STRETCH + 1e-6), side * place, side, side);
      context.restore();
    }
    return taken(context);
  }

  /**
   * Fills a rectangle of the context from the smallest copy that is at least `zoom` times the photo.
   * @param {OffscreenCanvasRenderingContext2D} context
   * @param {number[]} transform Two rows, from the rectangle's points to the photo's.
   * @param {number} zoom
   * @param {number} top
   * @param {number} width
   * @param {number} height
   */
  draw(context, transform, zoom, top, width, height) {
    const level = this.level(Math.max(Math.floor(-Math.log2(zoom)), 0));
    const source = this.levels[level];
    const [a, c, e, b, d, f] = transform.map((number) => number / 2 ** level);
    const determinant = a * d - b * c;
    const inverse = [d, -b, -c, a, c * f - d * e, b * e - a * f].map((number) => number / determinant);
    const [left, across] = extent(e, a * width, c * height, source.width);
    const [upper, down] = extent(f, b * width, d * height, source.height);
    if (!inverse.every(Number.isFinite) || across <= 0 || down <= 0) return;
    context.setTransform(inverse[0], inverse[1], inverse[2], inverse[3], inverse[4], inverse[5] + top);
    context.drawImage(source, left, upper, across, down, left, upper, across, down);
  }

  /**
   * Halves the photo until it has this level, or is too small.
   * @param {number} wanted
   */
  level(wanted) {
    for (let last = this.levels[this.levels.length - 1]; this.levels.length <= wanted && Math.min(last.width, last.height) >= 4; ) {
      this.levels.push((last = shrunk(last, 2)));
    }
    return Math.min(wanted, this.levels.length - 1);
  }

  /** A canvas's memory is otherwise held until the next garbage collection. */
  close() {
    for (const level of this.levels) level.width = level.height = 0;
  }
}

/**
 * The start and length, within the source, of what a rectangle covers along one axis, with a margin for smoothing.
 * @param {number} origin
 * @param {number} first
 * @param {number} second
 * @param {number} limit
 */
function extent(origin, first, second, limit) {
  const start = Math.max(Math.floor(origin + Math.min(first, 0) + Math.min(second, 0)) - 2, 0);
  return [start, Math.min(Math.ceil(origin + Math.max(first, 0) + Math.max(second, 0)) + 2, limit) - start];
}

/**
 * @param {ImageBitmap | OffscreenCanvas} source
 * @param {number} factor
 */
function shrunk(source, factor) {
  const [width, height] = [source.width, source.height].map((length) => Math.max(Math.floor(length / factor + 1e-6), 1));
  const context = blank(width, height, "#fff");
  if (factor > 2) context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, width * factor, height * factor, 0, 0, width, height);
  return context.canvas;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} colour
 */
function blank(width, height, colour) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { alpha: false, willReadFrequently: true });
  if (!context) throw new Error(`no memory for a canvas of ${width} × ${height}`);
  context.fillStyle = colour;
  context.fillRect(0, 0, width, height);
  return context;
}

/** @param {OffscreenCanvasRenderingContext2D} context */
function taken(context) {
  const { canvas } = context;
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  canvas.width = canvas.height = 0;
  return new Uint8Array(data.buffer);
}
