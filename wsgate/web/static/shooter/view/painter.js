import { clamp, hash } from './frame.js';

/** @param {number} rgb 0xRRGGBB. @param {number} factor @returns {number} The colour, lighter or darker. */
export function shade(rgb, factor) {
  /** @param {number} shift */
  const channel = (shift) => clamp(((rgb >> shift) & 255) * factor, 0, 255) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** @param {number} rgb @param {number} alpha */
const css = (rgb, alpha) => `rgba(${rgb >> 16},${(rgb >> 8) & 255},${rgb & 255},${alpha})`;

/** @type {CanvasRenderingContext2D | null} */
let shared = null;

/**
 * The one canvas, with a corner of it cleared. A canvas for each picture would take longer to make than to paint.
 * @param {number} width @param {number} height
 */
function clearedCanvas(width, height) {
  shared ??= /** @type {CanvasRenderingContext2D} */ (
    document.createElement('canvas').getContext('2d', { willReadFrequently: true }));
  if (shared.canvas.width < width) shared.canvas.width = width;
  if (shared.canvas.height < height) shared.canvas.height = height;
  shared.resetTransform();
  shared.clearRect(0, 0, width, height);
  return shared;
}

/**
 * Paints a picture, the same every time. Read it before starting the next.
 * Its origin is the lower left corner, with y up, and colours are 0xRRGGBB.
 * The pixels are stored column by column, which is how a raycaster reads them.
 */
export class Painter {
  /** Areas that shine by themselves, each as x, y, width and height. @type {number[][]} */
  lights = [];
  #draws = 0;
  #context;

  /** @param {number} width @param {number} height @param {number} scale Pixels to a unit. */
  constructor(width, height, scale) {
    this.width = width;
    this.height = height;
    this.columns = Math.round(width * scale);
    this.rows = Math.round(height * scale);
    this.#context = clearedCanvas(this.rows, this.columns);
    this.#context.setTransform(0, scale, scale, 0, 0, 0);
  }

  read() {
    return new Int32Array(this.#context.getImageData(0, 0, this.rows, this.columns).data.buffer);
  }

  random(low = 0, high = 1) {
    return low + (hash(this.#draws++, 9) / 65536) * (high - low);
  }

  /** @param {number} color @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(color, x, y, width, height, alpha = 1) {
    this.#context.fillStyle = css(color, alpha);
    this.#context.fillRect(x, y, width, height);
  }

  /** A rectangle of the picture's whole width. @param {number} color */
  band(color, y = 0, height = this.height, alpha = 1) {
    this.rect(color, 0, y, this.width, height, alpha);
  }

  /**
   * A rectangle that stands out: light along its top and left, dark along its bottom and right.
   * @param {number} color @param {number} x @param {number} y @param {number} width @param {number} height
   */
  slab(color, x, y, width, height, bevel = 0.012) {
    this.rect(shade(color, 0.76), x, y, width, height);
    this.rect(shade(color, 1.13), x, y + bevel, width - bevel, height - bevel);
    this.rect(color, x + bevel, y + bevel, width - 2 * bevel, height - 2 * bevel);
  }

  /** A moulding across the picture, with its shadow. @param {number} color @param {number} y @param {number} height */
  ledge(color, y, height) {
    this.fade(0x100818, y, y - 0.09, 0.4);
    this.slab(color, -1, y, this.width + 2, height);
  }

  /** @param {number} color @param {number} x @param {number} y @param {number} radius */
  disc(color, x, y, radius, alpha = 1, radiusY = radius) {
    this.#context.beginPath();
    this.#context.ellipse(x, y, radius, radiusY, 0, 0, 2 * Math.PI);
    this.#fill(color, alpha);
  }

  /** @param {number} color @param {number[]} corners x, y, x, y and so on. */
  polygon(color, corners, alpha = 1) {
    this.#context.beginPath();
    for (let i = 0; i < corners.length; i += 2) this.#context.lineTo(corners[i], corners[i + 1]);
    this.#fill(color, alpha);
  }

  /** @param {number} color @param {number} x @param {number} y @param {number} radius */
  star(color, x, y, radius, points = 8, waist = 0.72) {
    const corners = Array.from({ length: points * 2 }, (_, i) => {
      const reach = i % 2 ? radius * waist : radius;
      return [x + Math.cos((i * Math.PI) / points) * reach, y + Math.sin((i * Math.PI) / points) * reach];
    });
    this.polygon(color, corners.flat());
  }

  /**
   * A doorway that stands on y and is centred on x.
   * @param {number} color @param {number} x @param {number} y @param {number} radius @param {number} height
   * @param {number} point 0 for a round top, up to 1 for a sharp one.
   */
  arch(color, x, y, radius, height, point = 0) {
    const top = y + height;
    const spring = top - radius * (1 + point * 0.6);
    const shoulder = top - radius * point * 0.6;
    this.#context.beginPath();
    this.#context.moveTo(x - radius, y);
    this.#context.lineTo(x - radius, spring);
    this.#context.quadraticCurveTo(x - radius, shoulder, x, top);
    this.#context.quadraticCurveTo(x + radius, shoulder, x + radius, spring);
    this.#context.lineTo(x + radius, y);
    this.#fill(color, 1);
  }

  /** A band that thins out as it goes. @param {number} color @param {number} from @param {number} to */
  fade(color, from, to, alpha = 1) {
    this.#wash(this.#context.createLinearGradient(0, from, 0, to), color, alpha);
    this.#context.fillRect(0, from, this.width, to - from);
  }

  /** A soft disc. @param {number} color @param {number} x @param {number} y @param {number} radius */
  halo(color, x, y, radius, alpha = 1) {
    this.#wash(this.#context.createRadialGradient(x, y, 0, x, y, radius), color, alpha);
    this.#context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** Cuts into the top edge, so that the sky shows. @param {number} x @param {number} width @param {number} depth */
  notch(x, width, depth) {
    this.#context.clearRect(x, this.height - depth, width, depth);
  }

  /** Makes an area shine by itself. @param {number} x @param {number} y @param {number} width @param {number} height */
  shine(x, y, width, height) {
    this.lights.push([x, y, width, height]);
  }

  /**
   * Covers the picture with staggered courses of blocks.
   * @param {number} color @param {number} width @param {number} height Of a block.
   */
  masonry(color, width, height, { joint = 0.01, variety = 0.08, stagger = 0.5, top = this.height } = {}) {
    this.band(shade(color, 0.66), 0, top);
    for (let course = 0; course * height < top - 0.001; course++) {
      for (let x = ((course * stagger) % 1) * width, n = Math.round(this.width / width); n > 0; n--, x += width) {
        const tone = shade(color, this.random(1 - variety, 1 + variety));
        for (const left of [x, x - this.width]) this.slab(tone, left, course * height, width - joint, height - joint);
      }
    }
  }

  /**
   * Strews dabs of colour, wrapping at the edges so that the picture tiles.
   * @param {number[]} colors @param {number} count @param {number} radius The greatest.
   */
  strew(colors, count, radius, { alpha = 1, from = 0, to = this.height, squash = 1 } = {}) {
    for (let i = 0; i < count; i++) {
      const x = this.random(0, this.width);
      const y = this.random(from, to);
      const size = this.random(radius / 2, radius);
      const color = colors[i % colors.length];
      for (const atX of wraps(x, size, this.width)) {
        for (const atY of to - from < this.height ? [y] : wraps(y, size * squash, this.height)) {
          // A dab of a few pixels looks the same square, and costs far less.
          if (size < 0.015) this.rect(color, atX - size, atY - size * squash, 2 * size, 2 * size * squash, alpha);
          else this.disc(color, atX, atY, size, alpha, size * squash);
        }
      }
    }
  }

  /** Calls `paint` for each whole square of the picture, with the origin in its corner. @param {() => void} paint */
  eachCell(paint) {
    for (let x = 0; x < this.width; x++) {
      for (let y = 0; y < this.height; y++) {
        const known = this.lights.length;
        this.#context.translate(x, y);
        paint();
        this.#context.translate(-x, -y);
        this.lights.push(...this.lights.splice(known).map(([u, v, ...size]) => [u + x, v + y, ...size]));
      }
    }
  }

  /** @param {number} color @param {number} alpha */
  #fill(color, alpha) {
    this.#context.fillStyle = css(color, alpha);
    this.#context.fill();
  }

  /** @param {CanvasGradient} gradient @param {number} color @param {number} alpha */
  #wash(gradient, color, alpha) {
    gradient.addColorStop(0, css(color, alpha));
    gradient.addColorStop(0.5, css(color, alpha * 0.36));
    gradient.addColorStop(1, css(color, 0));
    this.#context.fillStyle = gradient;
  }
}

/** A dab's places on both sides of a seam. @param {number} at @param {number} size @param {number} period */
function wraps(at, size, period) {
  if (at < size) return [at, at + period];
  return at > period - size ? [at, at - period] : [at];
}
