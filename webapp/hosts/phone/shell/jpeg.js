// Reads a JPEG's header, so that it can be shrunk as it is decoded. It does for the phone what
// vision/reader/photo/metadata.py does for the laptop, without taking the file into Python's memory.

/**
 * @typedef {object} Jpeg
 * @property {Uint8Array<ArrayBuffer>[]} parts The picture without its metadata, which may be faulty.
 * @property {[number, number]} size As stored, before any turn.
 * @property {number} orientation EXIF's, from 1 to 8.
 * @property {boolean} progressive Such a picture takes its full memory to decode at any size.
 * @property {boolean} cutShort
 */

const [START, END, SCAN, EXIF, FIRST_METADATA] = [0xd8, 0xd9, 0xda, 0xe1, 0xe0];
const FRAMES = [0xc0, 0xc1, 0xc2];
const COLOUR_SPACES = [0xe0, 0xee];
const ORIENTATION_TAG = 0x112;

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Jpeg | undefined} Nothing for another kind of file, or one that ends before its picture begins.
 */
export function parseJpeg(bytes) {
  if (bytes[0] !== 0xff || bytes[1] !== START) return undefined;
  /** @param {number} at */
  const word = (at) => (bytes[at] << 8) | bytes[at + 1];
  const parts = [bytes.subarray(0, 2)];
  let frame, orientation;
  for (let at = 2; (at = bytes.indexOf(0xff, at)) >= 0 && at + 4 <= bytes.length; ) {
    const marker = bytes[at + 1];
    if (marker === SCAN) {
      if (!frame) break;
      let end = bytes.length;
      do end = bytes.lastIndexOf(END, end - 1);
      while (end > at && bytes[end - 1] !== 0xff);
      // Given an end marker, a decoder shows what there is and leaves the rest grey.
      const cutShort = end <= at;
      parts.push(bytes.subarray(at), new Uint8Array(cutShort ? [0xff, END] : []));
      return { parts, ...frame, orientation: orientation ?? 1, cutShort };
    }
    if (marker < 0xc0 || marker === 0xff || (marker >= 0xd0 && marker <= END)) {
      at += 1;
      continue;
    }
    const segment = bytes.subarray(at, at + 2 + word(at + 2));
    if (FRAMES.includes(marker)) {
      frame = { size: /** @type {[number, number]} */ ([word(at + 7), word(at + 5)]), progressive: marker === 0xc2 };
    }
    if (marker === EXIF) orientation ??= orientationIn(segment);
    if (marker < FIRST_METADATA || COLOUR_SPACES.includes(marker)) parts.push(segment);
    at += segment.length;
  }
  return undefined;
}

/** @param {Uint8Array} segment */
function orientationIn(segment) {
  const text = new TextDecoder().decode(segment.subarray(4, 12));
  if (!text.startsWith("Exif")) return Number(/tiff:Orientation(?:="|>)([1-8])/.exec(new TextDecoder().decode(segment))?.[1]) || undefined;
  try {
    const [tiff, little] = [new DataView(segment.slice(10).buffer), text.endsWith("II")];
    const first = tiff.getUint32(4, little);
    for (let at = first + 2, left = tiff.getUint16(first, little); left > 0; at += 12, left--) {
      const value = tiff.getUint16(at + 8, little);
      if (tiff.getUint16(at, little) === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
    }
  } catch {
    // Its offsets lead outside it. The picture may still be sound.
  }
  return undefined;
}
