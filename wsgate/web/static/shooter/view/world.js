import { Flares } from './flares.js';
import { Floor } from './floor.js';
import * as raster from './frame.js';
import { Grid, Ray } from './grid.js';
import { Light, SUN_X, SUN_Y, UNITS } from './light.js';
import { Strip } from './strip.js';
import { SKY_COLUMNS, SKY_ROWS, SKY_SCALE, TEXELS, levelFor } from './textures.js';

// Constants, for speed: see frame.js.
const { NEAR, OPAQUE, blend, clamp, hash, toPixel, within } = raster;

/** Half the height, in cells, over which a shadow's edge fades on a wall. */
const PENUMBRA = 0.05;

/** A wall takes the light this many cells in front of it, clear of the dark samples inside it. */
const STAND_OFF = 0.12;

/** How many walls may show in one column, each over the last. */
const MAX_FACES = 6;

/** The part of a wall that shows in one column. */
class Face {
  /** @type {import('./textures.js').WallTexture | null} */
  texture = null;
  depth = 0.5;
  /** Where it is across its texture, from 0 to 1, and how many cells of it the column spans. */
  across = 0.5;
  breadth = 0.5;
  /** Its top edge, and the row from which the floor or a nearer wall hides it. */
  top = 0.5;
  end = 0;
  /** The share of sun (to 1) and lamp (to 256) that it gets, and the height up to which it lies in shadow. */
  sun = 0.5;
  lamp = 0;
  shadow = 0.5;
  /** The place just in front of it, and the share (to 256) and colour of the flare that shines there. */
  x = 0.5;
  y = 0.5;
  flare = 0;
  flareColor = 0;
}

/** Draws an arena's sky and walls, a column at a time, and then its floor. */
export class World {
  #ray = new Ray();
  #strip = new Strip();
  #faces = Array.from({ length: MAX_FACES }, () => new Face());
  #floor;
  #column = 0;
  #horizon = 0;
  #textures;
  #tallest;

  /**
   * @param {import('./scene.js').Arena} arena
   * @param {import('./themes/theme.js').Theme} theme
   * @param {import('./textures.js').Textures} textures
   */
  constructor(arena, theme, textures) {
    this.theme = theme;
    this.grid = new Grid(arena);
    this.light = new Light(this.grid, theme);
    this.flares = new Flares(this.grid, this.light);
    this.haze = toPixel(theme.haze);
    this.#floor = new Floor(this, textures.floors);
    this.#textures = textures;
    this.#tallest = Math.max(...theme.walls.map((wall) => wall.height));
  }

  /** How much haze lies before something, from 0 to 256. @param {number} depth In units. */
  hazeAt(depth) {
    return ((256 * depth) / (depth + this.theme.hazeDepth * UNITS)) | 0;
  }

  /** @param {import('./frame.js').Frame} frame @param {import('./frame.js').Lens} lens */
  draw(frame, lens) {
    for (let column = 0; column < frame.width; column++) {
      const offset = column + 0.5 - lens.centre;
      const slope = offset / lens.focal;
      this.#column = column;
      this.#horizon = Math.round(lens.horizon + offset * lens.shear) | 0;
      this.#ray.start(lens.x, lens.y, lens.forwardX - lens.forwardY * slope, lens.forwardY + lens.forwardX * slope);
      const count = this.#findFaces(frame, lens);
      this.#drawSky(frame, lens, count > 0 ? Math.ceil(this.#faces[count - 1].top) | 0 : frame.height);
      for (let i = count - 1; i >= 0; i--) this.#drawFace(frame, lens, this.#faces[i]);
      frame.wallNearness[column] = 1 / this.#faces[0].depth;
      frame.wallTop[column] = this.#faces[0].top;
      frame.wallFoot[column] = this.#faces[0].end;
    }
    this.#floor.draw(frame, lens);
  }

  /**
   * Follows the ray past the first wall, for the taller ones that show over it.
   * @param {import('./frame.js').Frame} frame @param {import('./frame.js').Lens} lens
   * @returns {number} How many faces it found, nearest first.
   */
  #findFaces(frame, lens) {
    const ray = this.#ray;
    let count = 0;
    let cover = Infinity;
    let lastHeight = 0;
    do {
      ray.step();
      const depth = Math.max(ray.distance, NEAR);
      const scale = lens.focal / depth;
      if (this.#horizon - (this.#tallest - lens.z) * scale > cover) break;
      const kind = this.grid.wallAt(ray.column, ray.row);
      const height = kind < 0 ? 0 : this.theme.walls[kind].height;
      if (height > lastHeight) {
        const face = this.#faces[count];
        const variants = this.#textures.walls[kind];
        const along = (ray.alongX ? lens.y + ray.dy * ray.distance : lens.x + ray.dx * ray.distance) -
          (ray.alongX ? ray.row : ray.column);
        face.texture = variants[hash(ray.column, ray.row) % variants.length];
        face.across = clamp((ray.alongX ? ray.dx > 0 : ray.dy < 0) ? along : 1 - along, 0, 0.9999);
        face.top = this.#horizon - (face.texture.skyline[(face.across * TEXELS) | 0] - lens.z) * scale;
        if (face.top < cover) {
          face.depth = depth;
          face.end = clamp(Math.ceil(count ? cover : this.#horizon + lens.z * scale - 0.5), 0, frame.height) | 0;
          this.#lightFace(face, lens);
          cover = face.top;
          count++;
        }
      }
      lastHeight = height;
    } while (cover > 0 && count < MAX_FACES && this.grid.contains(ray.column, ray.row));
    return count;
  }

  /** @param {Face} face @param {import('./frame.js').Lens} lens */
  #lightFace(face, lens) {
    const { alongX, dx, dy } = this.#ray;
    const normalX = alongX ? -Math.sign(dx) : 0;
    const normalY = alongX ? 0 : -Math.sign(dy);
    face.x = lens.x + dx * face.depth + normalX * STAND_OFF;
    face.y = lens.y + dy * face.depth + normalY * STAND_OFF;
    const x = (face.x * UNITS) | 0;
    const y = (face.y * UNITS) | 0;
    const facing = normalX * SUN_X + normalY * SUN_Y;
    face.breadth = face.depth / lens.focal / Math.abs(alongX ? dx : dy);
    // The two sides that never see the sun get different light off the floor, so that a corner between them shows.
    face.sun = facing > 0 ? 0.42 + 0.64 * facing : 0.8 + 0.89 * facing;
    face.shadow = facing > 0 ? this.light.shadow.at(x, y) / 256 : -1;
    face.lamp = this.light.lamps.at(x, y);
    face.flare = this.flares.onWall(face);
    face.flareColor = this.flares.color;
  }

  /** @param {import('./frame.js').Frame} frame @param {import('./frame.js').Lens} lens @param {number} end A row. */
  #drawSky({ pixels, stride, height }, lens, end) {
    if (end <= 0) return;
    const { sky } = this.#textures;
    const { dx, dy } = this.#ray;
    const foot = (Math.floor(Math.atan2(dy, dx) * SKY_SCALE) & (SKY_COLUMNS - 1)) * SKY_ROWS;
    const step = ((65536 * SKY_SCALE) / lens.focal / Math.sqrt(dx * dx + dy * dy)) | 0;
    let rise = Math.imul(this.#horizon, step);
    const last = SKY_ROWS - 1;
    for (let i = this.#column, stop = Math.min(end, height) * stride; i < stop; i += stride, rise = (rise - step) | 0) {
      pixels[i] = sky[(foot + Math.max(0, Math.min(rise >> 16, last))) | 0];
    }
  }

  /**
   * Draws a face as three runs of even change in light: in the sun, through the shadow's edge, and in the shadow.
   * @param {import('./frame.js').Frame} frame @param {import('./frame.js').Lens} lens @param {Face} face
   */
  #drawFace(frame, lens, face) {
    const { pixels, stride } = frame;
    const { texture, end } = face;
    const first = Math.max(0, Math.floor(face.top)) | 0;
    if (!texture || first >= end) return;
    const scale = lens.focal / face.depth;
    const ground = this.#horizon + lens.z * scale;
    const level = levelFor((TEXELS * Math.max(1.4 / scale, face.breadth)) | 0);
    const thickness = this.hazeAt((face.depth * UNITS) | 0);
    const edge = first * stride + this.#column;
    const behind = pixels[edge];
    const strip = this.#strip;
    strip.texels = texture.levels[level];
    strip.rows = texture.rows >> level;
    strip.foot = ((face.across * TEXELS) >> level) * strip.rows;
    strip.step = ((65536 * (TEXELS >> level)) / scale) | 0;
    strip.v = ((ground - first - 0.5) * strip.step) | 0;
    strip.haze = blend(0, this.haze, thickness);
    strip.row = first;
    for (let knot = 0; knot < 4; knot++) {
      // The knots are the top, the two ends of the shadow's edge, and the foot, each kept to what shows.
      const z = face.shadow + (3 - 2 * knot) * PENUMBRA;
      const wanted = knot === 0 ? first : knot === 3 ? end : (ground - z * scale) | 0;
      const row = first + within(wanted - first, end - first);
      const height = (ground - row) / scale;
      const measured = within((128 + (128 * (height - face.shadow)) / PENUMBRA) | 0, 256);
      // Far away the edge is under a pixel high, so its ends take their light by rule, not by their rows.
      const sunlit = row > first && row < end ? (2 - knot) << 8 : measured;
      const sun = (face.sun * (38 + 0.85 * sunlit)) | 0;
      const lamp = (face.lamp * (1 - height / this.#tallest)) | 0;
      const flare = within((face.flare * (1.1 - height / this.#tallest)) | 0, 256);
      const light = blend(this.light.mix(sun, lamp), face.flareColor, flare);
      strip.drawTo(frame, this.#column, row, blend(light, 0, thickness));
    }
    // The top pixel is only partly covered. Without this, every roof line would be a staircase.
    if (face.top > 0) pixels[edge] = blend(pixels[edge], behind, (face.top * 256) & 255) | OPAQUE;
  }
}
