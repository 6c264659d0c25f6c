// A module with a loop over pixels copies what it imports into constants. The compiler folds a constant, but reads an
// import anew at every use, which costs a tenth of the frame.

/** Nothing nearer to the eye than this many cells is drawn. */
export const NEAR = 0.03;

/** A sprite of so few pixels is drawn even when the allowance is spent: it is too small to matter to the cost. */
const FREE_PIXELS = 150;

/** The alpha bits of a pixel, which is 0xAABBGGRR. */
export const OPAQUE = 0xff << 24;

/**
 * Mixes two pixels, keeping no alpha.
 * @param {number} from @param {number} to @param {number} share How much of `to`, from 0 to 256.
 */
export function blend(from, to, share) {
  const rest = 256 - share;
  const redBlue = (Math.imul(from & 0xff00ff, rest) + Math.imul(to & 0xff00ff, share)) >>> 8;
  const green = (Math.imul(from & 0xff00, rest) + Math.imul(to & 0xff00, share)) >> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}

/** @param {number} rgb A colour written 0xRRGGBB. @returns {number} The same in a pixel's byte order. */
export const toPixel = (rgb) => (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** An integer kept from 0 to `last`. Inner loops need it: `clamp` is compiled for floats. */
export const within = (/** @type {number} */ value, /** @type {number} */ last) =>
  (value < 0 ? 0 : value > last ? last : value);

/** A number from 0 to 65535 that looks random, but follows from two integers. @param {number} a @param {number} b */
export function hash(a, b) {
  const mixed = Math.imul(a, 0x2c1b3c6d) ^ Math.imul(b + 77, 0x297a2d39);
  return Math.imul(mixed ^ (mixed >>> 15), 0x45d9f3b) >>> 16;
}

/**
 * The backing store's size for a canvas of a given CSS size.
 * @param {number} cssWidth @param {number} cssHeight @param {number} pixels About how many it should have.
 */
export function frameSize(cssWidth, cssHeight, pixels) {
  const scale = Math.sqrt(pixels / (cssWidth * cssHeight));
  /** Even, so that the centre lies between pixels. @param {number} length */
  const even = (length) => 2 * Math.max(1, Math.round((length * scale) / 2));
  return { width: even(cssWidth), height: even(cssHeight) };
}

/**
 * Pads a row to an odd number of cache lines. Walls are drawn in columns, and with rows of 512 pixels all of a column
 * would compete for the same few places in the processor's cache.
 * @param {number} width
 */
export const paddedStride = (width) => (Math.ceil(width / 16) | 1) * 16;

/** Maps the world to a frame. Looking up slides the horizon down, so that walls stay upright. */
export class Lens {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  yaw = 0.5;
  forwardX = 0.5;
  forwardY = 0.5;
  /** Pixels that one cell spans, one cell away. */
  focal = 0.5;
  centre = 0;
  /** The horizon's row in the centre column, and the rows by which it drops for each column to the right. */
  horizon = 0;
  shear = 0.5;
  /** What `see` found: a place in the frame, and a distance along the line of sight. */
  column = 0.5;
  row = 0.5;
  depth = 0.5;

  /** @param {import('./scene.js').Camera} camera @param {{width: number, height: number}} frame */
  aim(camera, { width, height }) {
    this.x = camera.x;
    this.y = camera.y;
    this.z = camera.z;
    this.yaw = camera.yaw;
    this.forwardX = Math.cos(camera.yaw);
    this.forwardY = Math.sin(camera.yaw);
    // A wider canvas shows more to the sides. A narrower one shows less, but never under two thirds.
    this.focal = Math.min((height * 16) / 9, width * 1.5) / 2 / Math.tan(camera.fov / 2);
    this.centre = width >> 1;
    this.horizon = Math.round(height / 2 + Math.tan(camera.pitch) * this.focal);
    this.shear = -Math.tan(camera.roll ?? 0);
  }

  /**
   * Sets column, row and depth to those of a point.
   * @param {number} x @param {number} y @param {number} z
   * @returns {boolean} Whether the point is in front of the eye.
   */
  see(x, y, z) {
    this.depth = (x - this.x) * this.forwardX + (y - this.y) * this.forwardY;
    const scale = this.focal / this.depth;
    const across = ((y - this.y) * this.forwardX - (x - this.x) * this.forwardY) * scale;
    this.column = this.centre + across;
    this.row = this.horizon + across * this.shear - (z - this.z) * scale;
    return this.depth > NEAR;
  }
}

/** The pixels being drawn, and what hides what. A nearness is 1 / depth, which is linear across a flat face. */
export class Frame {
  #allowance = Infinity;
  /** Outside these rows, nearness is all 0. */
  #solidTop = 0;
  #solidEnd = 0;

  /** @param {number} width @param {number} height @param {number} stride From one row to the next, in pixels. */
  constructor(width, height, stride = width) {
    this.width = width;
    this.height = height;
    this.stride = stride;
    this.pixels = new Int32Array(stride * height);
    /** For each pixel, of the nearest solid. */
    this.nearness = new Float32Array(stride * height);
    /** For each column, of the nearest wall, which covers the rows from wallTop to wallFoot. */
    this.wallNearness = new Float32Array(width);
    this.wallTop = new Int32Array(width);
    this.wallFoot = new Int32Array(width);
  }

  /** Limits the pixels that the sprites drawn next may cover between them. @param {number} frames */
  allow(frames) {
    this.#allowance = frames * this.width * this.height;
  }

  /** Takes pixels from the allowance. @param {number} count @returns {boolean} Whether they may be drawn. */
  spend(count) {
    if (count > this.#allowance) return count > 0 && count <= FREE_PIXELS;
    this.#allowance -= count;
    return count > 0;
  }

  /** Notes rows in which a solid is drawn. @param {number} top @param {number} end */
  markSolid(top, end) {
    if (top < this.#solidTop) this.#solidTop = top;
    if (end > this.#solidEnd) this.#solidEnd = end;
  }

  /** Lets whatever is drawn next cover all that has been. */
  clearDepth() {
    this.nearness.fill(0, this.#solidTop * this.stride, this.#solidEnd * this.stride);
    this.#solidTop = this.height;
    this.#solidEnd = 0;
    this.wallNearness.fill(0);
  }
}
