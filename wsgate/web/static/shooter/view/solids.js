import { SEAT_COLORS } from '../../shell/colors.js';
import { FACES, SEAT, SEAT_DARK } from './boxes.js';
import * as raster from './frame.js';
import { SUN_X, SUN_Y, UNITS } from './light.js';

// Constants, for speed: see frame.js.
const { NEAR, OPAQUE, blend, clamp, toPixel, within } = raster;

/** A box of fewer pixels across than this is left out: it would cost as much as a large one, and only flicker. */
const MIN_PIXELS = 1.4;

/** More rows than a frame has. */
const MAX_ROWS = 4096;

/** A face of at least this many rows gets a bright edge. On a smaller one it would be all edge. */
const BEVEL_ROWS = 9;

/** @param {number} seat */
export function seatPixel(seat) {
  return toPixel(parseInt(SEAT_COLORS[seat % SEAT_COLORS.length].slice(1), 16));
}

/** Draws lit boxes. Until `setColors` is called, the light is white. */
export class Solids {
  /** A pixel mixed into every face, and how much of it, from 0 to 256. */
  tint = 0;
  tintShare = 0;
  /** How much white is mixed into the boxes that shine, from 0 to 256. */
  glare = 0;
  #seat = 0xffffff;
  #light = 0xffffff;
  /** The way to the sun, as depth and right. */
  #sun = new Float64Array(2);
  /** The pose, and then a box's corners, as depth, right and up from the eye. */
  #view = new Float64Array(12);
  #corners = new Float64Array(24);
  /** The corners' columns and rows. */
  #projected = new Float64Array(24);
  /** The face being drawn: its outline's columns and rows, and its nearness at (0, 0), by column and by row. */
  #outline = new Float64Array(10);
  #plane = new Float64Array(3);
  #left = new Int32Array(MAX_ROWS);
  #right = new Int32Array(MAX_ROWS);

  /** @param {import('./frame.js').Frame} frame @param {import('./frame.js').Lens} lens */
  constructor(frame, lens) {
    this.frame = frame;
    this.lens = lens;
  }

  /**
   * Takes a seat's colour (white for -1) and the light at a place for what is drawn next, and clears the tint.
   * @param {number} seat @param {import('./light.js').Light} light @param {{x: number, y: number}} place
   */
  setColors(seat, light, place) {
    const { forwardX, forwardY } = this.lens;
    const x = (place.x * UNITS) | 0;
    const y = (place.y * UNITS) | 0;
    const sunlit = Math.max(64, 384 - 3 * light.shadow.at(x, y));
    this.#seat = seat >= 0 ? seatPixel(seat) : 0xffffff;
    // Mostly white, so that a seat's colour stays itself at sunset and at night.
    this.#light = blend(light.mix(sunlit, light.lamps.at(x, y)), 0xffffff, 168);
    this.#sun[0] = SUN_X * forwardX + SUN_Y * forwardY;
    this.#sun[1] = SUN_Y * forwardX - SUN_X * forwardY;
    this.tintShare = 0;
  }

  /**
   * Whether anything within reach of a place can be in the frame and in front of the walls.
   * @param {{x: number, y: number}} place @param {number} reach In cells.
   */
  shows({ x, y }, reach) {
    const { frame, lens } = this;
    lens.see(x, y, 0);
    if (lens.depth < 2 * reach) return lens.depth > -reach;
    const near = 1 / (lens.depth - reach);
    const columns = reach * near * (lens.focal + Math.abs(lens.column - lens.centre));
    const end = Math.min(frame.width, lens.column + columns);
    for (let column = clamp(lens.column - columns, 0, frame.width) | 0; column < end; column++) {
      if (frame.wallNearness[column] < near) return true;
    }
    return false;
  }

  /** @param {import('./boxes.js').Box[]} boxes @param {import('./pose.js').Pose} pose */
  draw(boxes, { axes }) {
    const { lens } = this;
    const view = this.#view;
    for (let i = 0; i < 12; i += 3) {
      const x = axes[i] - (i === 9 ? lens.x : 0);
      const y = axes[i + 1] - (i === 9 ? lens.y : 0);
      view[i] = x * lens.forwardX + y * lens.forwardY;
      view[i + 1] = y * lens.forwardX - x * lens.forwardY;
      view[i + 2] = axes[i + 2] - (i === 9 ? lens.z : 0);
    }
    const scale = Math.sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
    const finest = (MIN_PIXELS * view[9]) / lens.focal / scale;
    for (let n = 0; n < boxes.length; n++) {
      const box = boxes[n];
      if (box.breadth < finest) continue;
      const whole = this.#project(box);
      for (let face = 0; face < 24; face += 4) {
        if (face !== box.buried && (!whole || this.#faceShows(face))) this.#drawFace(box, face, whole);
      }
    }
  }

  /** @param {import('./boxes.js').Box} box @returns {boolean} Whether all of it is in front of the eye. */
  #project({ corners }) {
    const { focal, centre, horizon, shear } = this.lens;
    const view = this.#view;
    const p = this.#corners;
    let whole = true;
    for (let i = 0; i < 24; i += 3) {
      const x = corners[i];
      const y = corners[i + 1];
      const z = corners[i + 2];
      p[i] = view[9] + view[0] * x + view[3] * y + view[6] * z;
      p[i + 1] = view[10] + view[1] * x + view[4] * y + view[7] * z;
      p[i + 2] = view[11] + view[2] * x + view[5] * y + view[8] * z;
      const scale = focal / p[i];
      this.#projected[i] = centre + p[i + 1] * scale;
      this.#projected[i + 1] = horizon + (p[i + 1] * shear - p[i + 2]) * scale;
      if (p[i] < NEAR) whole = false;
    }
    return whole;
  }

  /** Outlines a face that needs no clipping, and says whether it is turned to the eye. @param {number} face */
  #faceShows(face) {
    const o = this.#outline;
    for (let i = 0; i < 4; i++) {
      o[2 * i] = this.#projected[FACES[face + i] * 3];
      o[2 * i + 1] = this.#projected[FACES[face + i] * 3 + 1];
    }
    return (o[4] - o[0]) * (o[7] - o[3]) > (o[5] - o[1]) * (o[6] - o[2]);
  }

  /**
   * @param {import('./boxes.js').Box} box @param {number} face An offset into FACES.
   * @param {boolean} outlined Whether `faceShows` has outlined it.
   */
  #drawFace(box, face, outlined) {
    const { lens } = this;
    const p = this.#corners;
    const a = FACES[face] * 3;
    const b = FACES[face + 1] * 3;
    const c = FACES[face + 3] * 3;
    const depth = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    const right = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    const up = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
    const offset = depth * p[a] + right * p[a + 1] + up * p[a + 2];
    if (offset >= 0) return;

    const plane = this.#plane;
    plane[1] = (right + up * lens.shear) / lens.focal / offset;
    plane[2] = -up / lens.focal / offset;
    plane[0] = depth / offset - plane[1] * (lens.centre - 0.5) - plane[2] * (lens.horizon - 0.5);

    let color = box.color >= 0 ? box.color : this.#seat;
    if (box.color === SEAT_DARK) color = blend(color, 0x201010, 110);
    if (box.shines) {
      color = blend(color, 0xffffff, box.color === SEAT ? 70 : this.glare);
    } else {
      // Light from the sun, from above and from the eye: the last keeps a figure bright with the sun behind it.
      const toward = 0.17 * (depth * this.#sun[0] + right * this.#sun[1]) + 0.28 * up - 0.17 * depth;
      const strength = (256 * (0.88 + toward / Math.sqrt(depth * depth + right * right + up * up))) | 0;
      // A seat's colour is never dimmed by the place, so that a player stands out in the shade and at night.
      color = illuminate(color, box.color === SEAT ? 0xffffff : this.#light, strength);
    }
    this.#fill(outlined ? 8 : this.#clip(face), blend(color, this.tint, this.tintShare), box.shines);
  }

  /**
   * Projects the part of a face that lies in front of the eye.
   * @param {number} face @returns {number} The length of its outline.
   */
  #clip(face) {
    const { lens } = this;
    const p = this.#corners;
    let length = 0;
    for (let i = 0; i < 8; i++) {
      // Even turns take a corner, and odd ones the point at which the edge from it crosses the near plane.
      const from = FACES[face + (i >> 1)] * 3;
      const to = FACES[face + (((i >> 1) + 1) & 3)] * 3;
      if (i & 1 ? p[from] < NEAR === p[to] < NEAR : p[from] < NEAR) continue;
      const along = i & 1 ? (NEAR - p[from]) / (p[to] - p[from]) : 0;
      const scale = lens.focal / (p[from] + (p[to] - p[from]) * along);
      const across = (p[from + 1] + (p[to + 1] - p[from + 1]) * along) * scale;
      const up = (p[from + 2] + (p[to + 2] - p[from + 2]) * along) * scale;
      this.#outline[length++] = lens.centre + across;
      this.#outline[length++] = lens.horizon + across * lens.shear - up;
    }
    return length;
  }

  /** @param {number} length Of the outline. @param {number} color @param {boolean} flat */
  #fill(length, color, flat) {
    const { pixels, nearness, wallNearness, wallTop, width, height, stride } = this.frame;
    const outline = this.#outline;
    let top = height;
    let bottom = 0;
    for (let from = 0; from < length; from += 2) {
      const to = from + 2 === length ? 0 : from + 2;
      const falls = outline[to + 1] > outline[from + 1];
      const first = within((outline[(falls ? from : to) + 1] + 0.5) | 0, height);
      const end = within((outline[(falls ? to : from) + 1] + 0.5) | 0, height);
      if (first >= end) continue;
      const slope = (outline[to] - outline[from]) / (outline[to + 1] - outline[from + 1]);
      const side = falls ? this.#right : this.#left;
      for (let row = first; row < end; row++) {
        side[row] = within((outline[from] + (row + 0.5 - outline[from + 1]) * slope + 0.5) | 0, width);
      }
      top = Math.min(top, first);
      bottom = Math.max(bottom, end);
    }

    this.frame.markSolid(top, bottom);
    const bevel = !flat && bottom - top >= BEVEL_ROWS;
    const byColumn = this.#plane[1];
    let aboveLeft = 0;
    let aboveRight = top === 0 ? width : 0;
    for (let row = top; row < bottom; row++) {
      const left = this.#left[row];
      const right = this.#right[row];
      const body = (flat ? color : blend(color, 0x180c08, (((row - top) * 52) / (bottom - top)) | 0)) | OPAQUE;
      const edge = bevel ? blend(body, 0xffffff, 44) | OPAQUE : body;
      let near = this.#plane[0] + this.#plane[2] * row + byColumn * left;
      for (let column = left, i = row * stride + left; column < right; column++, i++, near += byColumn) {
        if (near <= nearness[i] || (near < wallNearness[column] && row >= wallTop[column])) continue;
        nearness[i] = near;
        pixels[i] = column === left || column < aboveLeft || column >= aboveRight ? edge : body;
      }
      aboveLeft = left;
      aboveRight = right;
    }
  }
}

/** @param {number} color @param {number} light Both pixels. @param {number} strength In 1/256. */
function illuminate(color, light, strength) {
  let lit = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    lit |= Math.min(255, (((color >> shift) & 255) * ((light >> shift) & 255) * strength) >> 16) << shift;
  }
  return lit;
}
