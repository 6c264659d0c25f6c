import { blend, clamp } from './frame.js';
import { UNITS } from './light.js';
import * as strip from './strip.js';
import { FLOOR_TEXELS, TEXELS, levelFor } from './textures.js';

/** @import { Frame, Lens } from './frame.js' */

// Constants, for speed: see frame.js.
const { lit } = strip;

/** The light is looked up this often, in cells: about once for each of its samples. In pixels it has these limits. */
const SPAN_CELLS = 1 / 8;
const MIN_SPAN = 8;
const MAX_SPAN = 32;

/** 4096 / n, since a division for each span would be slow. */
const RECIPROCALS = Int32Array.from({ length: MAX_SPAN + 1 }, (_, n) => 4096 / n);

/** Most blocks of this many columns are all floor or all wall along a line, which spares a test for each column. */
const BLOCK = 16;

/** The drops at which some column of a block shows floor, and those at which every column does. */
class Block {
  first = 0;
  end = 0;
  firstWhole = 0;
  endWhole = 0;
}

/** Draws the floor below the walls. It goes along the horizon, where depth, haze and mipmap stay the same. */
export class Floor {
  /** The line being drawn: its rows below the horizon, and the pixels between two looks at the light. */
  #drop = 0;
  #span = 0;
  #level = 0;
  #thickness = 0;
  /** Where its first pixel lies and how far each lies from the last, in units. */
  #x = 0;
  #y = 0;
  #xStep = 0;
  #yStep = 0;
  /** For each column: the horizon's row, and the drop at which the floor starts below the wall. */
  #horizons = new Int32Array(0);
  #firstDrops = new Int32Array(0);
  /** @type {Block[]} */
  #blocks = [];
  /** Under a leaning horizon a line is a staircase. It is drawn here, and then copied to the frame. */
  #line = new Int32Array(0);
  #world;
  #mipmaps;

  /** @param {import('./world.js').World} world @param {Int32Array[]} mipmaps */
  constructor(world, mipmaps) {
    this.#world = world;
    this.#mipmaps = mipmaps;
  }

  /** @param {Frame} frame @param {Lens} lens */
  draw(frame, lens) {
    if (this.#line.length !== frame.width) this.#resize(frame.width);
    this.#measureColumns(frame, lens);
    const first = Math.min(...this.#blocks.map((block) => block.first));
    const end = Math.max(...this.#blocks.map((block) => block.end));
    const slope = (0.5 - lens.centre) / lens.focal;
    for (let drop = first; drop < end; drop++) {
      const depth = (lens.z * lens.focal) / (drop + 0.5);
      this.#drop = drop;
      this.#span = clamp((SPAN_CELLS * lens.focal) / depth, MIN_SPAN, MAX_SPAN) | 0;
      // A pixel covers more floor in depth than in width. The longer side alone would blur the floor to mush.
      this.#level = levelFor((TEXELS * depth * Math.max(1 / lens.focal, 0.8 / (drop + 0.5))) | 0);
      this.#thickness = this.#world.hazeAt((depth * UNITS) | 0);
      this.#x = ((lens.x + (lens.forwardX - lens.forwardY * slope) * depth) * UNITS) | 0;
      this.#y = ((lens.y + (lens.forwardY + lens.forwardX * slope) * depth) * UNITS) | 0;
      this.#xStep = Math.round((-lens.forwardY * depth * UNITS) / lens.focal) | 0;
      this.#yStep = Math.round((lens.forwardX * depth * UNITS) / lens.focal) | 0;
      this.#drawLine(frame, lens);
    }
  }

  /** @param {number} width */
  #resize(width) {
    this.#horizons = new Int32Array(width);
    this.#firstDrops = new Int32Array(width);
    this.#line = new Int32Array(width);
    this.#blocks = Array.from({ length: Math.ceil(width / BLOCK) }, () => new Block());
  }

  /** Notes where the floor shows in each column and block. @param {Frame} frame @param {Lens} lens */
  #measureColumns({ wallFoot, width, height }, { horizon, centre, shear }) {
    for (let column = 0; column < width; column++) {
      const row = Math.round(horizon + (column + 0.5 - centre) * shear) | 0;
      const first = Math.max(0, wallFoot[column] - row);
      const end = height - row;
      this.#horizons[column] = row;
      this.#firstDrops[column] = first;
      const block = this.#blocks[(column / BLOCK) | 0];
      const opens = column % BLOCK === 0;
      if (opens || first < block.first) block.first = first;
      if (opens || first > block.firstWhole) block.firstWhole = first;
      if (opens || end < block.endWhole) block.endWhole = end;
      if (opens || end > block.end) block.end = end;
    }
  }

  /** Draws what of the line is in the frame and below the walls. @param {Frame} frame @param {Lens} lens */
  #drawLine(frame, lens) {
    const { width, height } = frame;
    const drop = this.#drop;
    let start = 0;
    for (let left = 0; left < width; left += BLOCK) {
      const block = this.#blocks[(left / BLOCK) | 0];
      if (drop >= block.firstWhole && drop < block.endWhole) continue;
      const right = Math.min(left + BLOCK, width);
      if (drop < block.first || drop >= block.end) {
        if (left > start) this.#drawRun(frame, lens, start, left);
        start = right;
        continue;
      }
      for (let column = left; column < right; column++) {
        if (drop >= this.#firstDrops[column] && this.#horizons[column] + drop < height) continue;
        if (column > start) this.#drawRun(frame, lens, start, column);
        start = column + 1;
      }
    }
    if (width > start) this.#drawRun(frame, lens, start, width);
  }

  /** @param {Frame} frame @param {Lens} lens @param {number} left @param {number} right */
  #drawRun({ pixels, stride }, lens, left, right) {
    const horizons = this.#horizons;
    const line = this.#line;
    const drop = this.#drop;
    if (lens.shear === 0) {
      this.#paint(pixels, (horizons[0] + drop) * stride, left, right);
      return;
    }
    this.#paint(line, 0, left, right);
    for (let column = left; column < right; column++) {
      pixels[(Math.imul(horizons[column] + drop, stride) + column) | 0] = line[column];
    }
  }

  /**
   * Paints a run in spans. Each lies within one cell, so its pixels need not look up the kind of floor.
   * @param {Int32Array} pixels @param {number} origin The index of column 0.
   * @param {number} left @param {number} right
   */
  #paint(pixels, origin, left, right) {
    const { light, grid: { floors, width: gridWidth } } = this.#world;
    const texels = this.#mipmaps[this.#level];
    const side = FLOOR_TEXELS >> this.#level;
    const scale = TEXELS >> this.#level;
    const haze = blend(0, this.#world.haze, this.#thickness);
    const clear = 256 - this.#thickness;
    const xStep = this.#xStep;
    const yStep = this.#yStep;
    const uStep = Math.imul(xStep, scale);
    const vStep = Math.imul(yStep, scale);
    let x = (this.#x + Math.imul(xStep, left)) | 0;
    let y = (this.#y + Math.imul(yStep, left)) | 0;
    let from = light.onFloor(x, y);
    let i = (origin + left) | 0;
    for (const end = (i + right - left) | 0; i < end;) {
      const kind = floors[(Math.imul(y >> 16, gridWidth) + (x >> 16)) | 0] | 0;
      for (const cellEnd = Math.min(end, i + Math.min(stepsInCell(x, xStep), stepsInCell(y, yStep))); i < cellEnd;) {
        const length = Math.min(cellEnd - i, this.#span);
        // The place in the mipmap, in 1/65536 texel.
        let u = Math.imul((kind << 17) | (x & 0x1ffff), scale);
        let v = Math.imul(y & 0x1ffff, scale);
        x = (x + Math.imul(xStep, length)) | 0;
        y = (y + Math.imul(yStep, length)) | 0;
        const to = light.onFloor(x, y);
        let red = (from & 255) * clear;
        let green = ((from >> 8) & 255) * clear;
        let blue = (from >> 16) * clear;
        const share = Math.imul(clear, RECIPROCALS[length]);
        const redStep = Math.imul((to & 255) - (from & 255), share) >> 12;
        const greenStep = Math.imul(((to >> 8) & 255) - ((from >> 8) & 255), share) >> 12;
        const blueStep = Math.imul((to >> 16) - (from >> 16), share) >> 12;
        from = to;
        for (const stop = (i + length) | 0; i < stop; i = (i + 1) | 0) {
          pixels[i] = lit(texels[(Math.imul(u >> 16, side) + (v >> 16)) | 0], red, green, blue, haze);
          u = (u + uStep) | 0;
          v = (v + vStep) | 0;
          red = (red + redStep) | 0;
          green = (green + greenStep) | 0;
          blue = (blue + blueStep) | 0;
        }
      }
    }
  }
}

/** How many pixels of a line lie in the present column or row of cells. @param {number} at @param {number} step */
function stepsInCell(at, step) {
  if (step === 0) return UNITS;
  const room = step > 0 ? 0xffff - (at & 0xffff) : at & 0xffff;
  return ((room / Math.abs(step)) | 0) + 1;
}
