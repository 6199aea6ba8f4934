// A photo held in canvases: `Picture` of vision/reader/runtime/protocols.py, as `ArrayPicture` is on the laptop.
import { discard, named } from "./calls.js";
import { parseJpeg } from "./jpeg.js";

/** @typedef {{ side: number, stored: number }} Sizes The least long side to read at, and the most to keep. */
/** @typedef {ImageBitmap | OffscreenCanvas} Pixels */

const MOST_PIXELS = 70e6;
const MOST_PIXELS_SHRUNK = 260e6; // where the browser never holds them all
const MOST_CANVAS_PIXELS = 16e6; // an iPhone's limit
const CROP_STRETCH = 1.17;
const BLOCK = 16;
const STORED_QUALITY = 0.8;

export class Picture {
  /**
   * Upright, and shrunk by a whole factor as on the laptop. A failure is a PhotoError whose message is its fault.
   * @param {Blob} file
   * @param {Sizes} sizes
   * @param {(file: Blob) => Promise<[number, number] | undefined>} measure The size of a file that is no JPEG.
   */
  static async decode(file, { side, stored }, measure) {
    if (!file.size) throw named("PhotoError", "empty");
    const buffer = await file.arrayBuffer().catch(() => Promise.reject(named("PhotoError", "unopenable")));
    const bytes = new Uint8Array(buffer);
    try {
      const jpeg = parseJpeg(bytes);
      const [width, height] = jpeg?.size ?? (await measure(file)) ?? [];
      if (!width || !height) throw named("PhotoError", faultOf(bytes));
      const whole = Math.max(Math.floor(Math.max(width, height) / side), 1);
      const factor = Math.max(whole, Math.sqrt((width * height) / MOST_CANVAS_PIXELS));
      const shrinks = jpeg && factor >= 2 && "ImageDecoder" in globalThis;
      const most = shrinks && !jpeg.progressive ? MOST_PIXELS_SHRUNK : MOST_PIXELS;
      if (width * height > most) throw named("PhotoError", "too_many_pixels");
      const decoding = shrinks ? decodeSmaller(jpeg, factor) : decodeWhole(jpeg ? new Blob(jpeg.parts) : file, factor, !jpeg);
      const pixels = await decoding.catch(() => Promise.reject(named("PhotoError", "damaged")));
      return new Picture(pixels, stored, jpeg?.orientation, jpeg?.cutShort);
    } finally {
      discard(bytes);
    }
  }

  /**
   * @param {Pixels} pixels As stored. They are turned as they are drawn, which spares a copy.
   * @param {number} storedSide
   */
  constructor(pixels, storedSide, orientation = 1, cutShort = false) {
    this.levels = [pixels];
    this.size = orientation > 4 ? [pixels.height, pixels.width] : [pixels.width, pixels.height];
    this.storedSide = storedSide;
    this.orientation = orientation;
    this.cutShort = cutShort;
  }

  /** The copy to keep. A canvas has no metadata, so the place where the photo was taken stays behind. */
  async jpeg() {
    const factor = Math.max(Math.max(...this.size) / this.storedSide, 1);
    const [width, height] = this.size.map((length) => inWholeBlocks(shorter(length, factor)));
    const context = blank(width, height, "#fff");
    this.draw(context, [this.size[0] / width, 0, 0, 0, this.size[1] / height, 0], 1 / factor, 0, width, height);
    const file = await context.canvas.convertToBlob({ type: "image/jpeg", quality: STORED_QUALITY });
    free(context.canvas);
    return { data: new Uint8Array(await file.arrayBuffer()), size: [width, height] };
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
    const [a, c, e, b, d, f] = this.unturned(transform).map((number) => number / 2 ** level);
    const determinant = a * d - b * c;
    const inverse = [d, -b, -c, a, c * f - d * e, b * e - a * f].map((number) => number / determinant);
    const [left, across] = extent(e, a * width, c * height, source.width);
    const [upper, down] = extent(f, b * width, d * height, source.height);
    if (!inverse.every(Number.isFinite) || across <= 0 || down <= 0) return;
    context.setTransform(inverse[0], inverse[1], inverse[2], inverse[3], inverse[4], inverse[5] + top);
    context.drawImage(source, left, upper, across, down, left, upper, across, down);
  }

  /**
   * The same transform, but ending in the pixels as they are stored.
   * @param {number[]} transform
   */
  unturned(transform) {
    const [rows, { width, height }] = [[transform.slice(0, 3), transform.slice(3)], this.levels[0]];
    const [across, down] = this.orientation > 4 ? rows.reverse() : rows;
    /** @type {(row: number[], length: number, orientations: number[]) => number[]} */
    const mirrored = ([x, y, start], length, orientations) => (orientations.includes(this.orientation) ? [-x, -y, length - start] : [x, y, start]);
    return [...mirrored(across, width, [2, 3, 7, 8]), ...mirrored(down, height, [3, 4, 6, 7])];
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

  close() {
    this.levels.forEach(free);
  }
}

/**
 * The decoder itself shrinks a JPEG, by eighths.
 * @param {import("./jpeg.js").Jpeg} jpeg
 * @param {number} factor
 */
async function decodeSmaller({ parts, size }, factor) {
  const [desiredWidth, desiredHeight] = size.map((length) => Math.ceil((length * Math.ceil(8 / factor)) / 8));
  const data = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (data.set(part, at), at + part.length), 0);
  const decoder = new ImageDecoder({ data, type: "image/jpeg", desiredWidth, desiredHeight });
  discard(data);
  const { image } = await decoder.decode().finally(() => decoder.close());
  if (image.displayWidth === size[0] / factor) return createImageBitmap(image).finally(() => image.close());
  const context = blank(shorter(size[0], factor), shorter(size[1], factor), "#fff");
  context.drawImage(image, 0, 0, size[0] / factor, size[1] / factor);
  image.close();
  return context.canvas;
}

/**
 * @param {Blob} file
 * @param {number} factor
 * @param {boolean} mayBeClear Whether it needs white behind it.
 */
async function decodeWhole(file, factor, mayBeClear) {
  const bitmap = await createImageBitmap(file);
  if (factor === 1 && !mayBeClear) return bitmap;
  const pixels = shrunk(bitmap, factor);
  free(bitmap);
  return pixels;
}

/** @param {Uint8Array} bytes Of a file that the browser cannot open. */
function faultOf(bytes) {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  if (/^.{4}ftyp(heic|heix|mif1)/s.test(start)) return "heic";
  return /^(\xff\xd8|\x89PNG)/.test(start) ? "damaged" : "not_an_image";
}

/**
 * Its memory is otherwise held until the next garbage collection.
 * @param {Pixels} pixels
 */
function free(pixels) {
  if ("close" in pixels) pixels.close();
  else pixels.width = pixels.height = 0;
}

/**
 * @param {number} length
 * @param {number} factor
 */
function shorter(length, factor) {
  return Math.max(Math.floor(length / factor + 1e-6), 1);
}

/**
 * Only a JPEG of whole blocks is decoded at the size at which a page shows it, and so in a fraction of the memory.
 * @param {number} length
 */
function inWholeBlocks(length) {
  return length < 64 * BLOCK ? length : Math.round(length / BLOCK) * BLOCK;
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
 * @param {Pixels} source
 * @param {number} factor
 */
function shrunk(source, factor) {
  const [width, height] = [source.width, source.height].map((length) => shorter(length, factor));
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
  free(canvas);
  return new Uint8Array(data.buffer);
}
