import { watchSize } from '../../shell/dom.js';
import { drawEffect } from './effects.js';
import { drawFigures } from './figures.js';
import { Frame, Lens, frameSize, paddedStride } from './frame.js';
import { Governor } from './governor.js';
import { Ray } from './grid.js';
import { HandView } from './hand.js';
import { drawPickup } from './pickups.js';
import { drawBolt, drawRocket, drawSmoke, isRocket } from './projectiles.js';
import { Solids } from './solids.js';
import { Textures } from './textures.js';
import { desert } from './themes/desert.js';
import { garden } from './themes/garden.js';
import { industrial } from './themes/industrial.js';
import { World } from './world.js';

const THEMES = new Map(Object.entries({ garden, desert, industrial }));

/** A frame, with all that depends on its size. */
class Surface {
  /** @param {{width: number, height: number}} size @param {Lens} lens */
  constructor({ width, height }, lens) {
    this.frame = new Frame(width, height, paddedStride(width));
    // The padding falls outside the canvas.
    this.image = new ImageData(new Uint8ClampedArray(this.frame.pixels.buffer), this.frame.stride, height);
    this.solids = new Solids(this.frame, lens);
    this.hand = new HandView(this.frame);
  }
}

/**
 * Draws all that is in the arena. Each kind has an allowance of its own for sprites, so that a crowd of one kind
 * neither slows the frame nor hides another.
 * @param {Solids} solids @param {import('./light.js').Light} light @param {import('./scene.js').Scene} scene
 */
export function drawContents(solids, light, scene) {
  const { frame } = solids;
  const { pickups, projectiles, effects, now } = scene;
  frame.allow(0.6);
  for (const pickup of pickups) drawPickup(solids, light, pickup, now);
  frame.allow(1.2);
  drawFigures(solids, light, scene);
  frame.allow(0.3);
  for (const projectile of projectiles) if (isRocket(projectile)) drawSmoke(solids, projectile);
  frame.allow(0.4);
  for (const projectile of projectiles) {
    if (isRocket(projectile)) drawRocket(solids, light, projectile);
    else drawBolt(solids, projectile);
  }
  frame.allow(1.25);
  for (const effect of effects) if (effect.kind === 'explosion') drawEffect(solids, effect);
  frame.allow(0.4);
  for (const effect of effects) if (effect.kind !== 'explosion') drawEffect(solids, effect);
}

/** Draws the arena in the first person. The centre of the canvas is where a shot goes. */
export class Renderer {
  #canvas;
  #context;
  #lens = new Lens();
  #ray = new Ray();
  #governor = new Governor();
  #cssSize;
  /** @type {Map<import('./themes/theme.js').Theme, Textures>} */
  #textures = new Map();
  /** @type {Surface | null} */
  #surface = null;
  /** @type {import('./scene.js').Arena | null} */
  #arena = null;
  /** It is slow to build, so that waits for a frame: a server may name many arenas before one. @type {World | null} */
  #world = null;

  /** @param {HTMLCanvasElement} canvas CSS must give it both a width and a height. */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#cssSize = watchSize(canvas);
    canvas.style.imageRendering = 'pixelated';
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  }

  /** @param {import('./scene.js').Arena} arena */
  setArena(arena) {
    if (arena !== this.#arena) {
      this.#arena = arena;
      this.#world = null;
    }
  }

  /** @param {import('./scene.js').Arena} arena */
  #build(arena) {
    const theme = THEMES.get(arena.theme) ?? garden;
    const textures = this.#textures.get(theme) ?? new Textures(theme);
    this.#textures.set(theme, textures);
    return new World(arena, theme, textures);
  }

  /** Does nothing before the first arena, or while the canvas is hidden. @param {import('./scene.js').Scene} scene */
  draw(scene) {
    const surface = this.#arena && this.#fit();
    if (!this.#arena || !surface) return;
    this.#world ??= this.#build(this.#arena);
    const world = this.#world;
    const began = performance.now();
    const { frame, solids } = surface;
    this.#lens.aim(scene.camera, frame);
    frame.clearDepth();
    world.flares.update(scene);
    world.draw(frame, this.#lens);
    drawContents(solids, world.light, scene);
    frame.allow(1);
    surface.hand.draw(world.light, scene);
    this.#context.putImageData(surface.image, 0, 0);
    this.#governor.record(performance.now() - began);
  }

  /**
   * Where a point lay in the last frame, in fractions of the canvas, which leave 0 to 1 if it lay outside.
   * @param {number} x @param {number} y @param {number} z
   * @returns {{x: number, y: number, visible: boolean} | null} Null behind the eye. A wall between the eye and the
   *   point hides it at any height, as it stops a shot: a name over low cover would give its player away.
   */
  project(x, y, z) {
    const lens = this.#lens;
    if (!this.#world || !this.#surface || !lens.see(x, y, z)) return null;
    const { width, height } = this.#surface.frame;
    this.#ray.start(lens.x, lens.y, x - lens.x, y - lens.y);
    return { x: lens.column / width, y: lens.row / height, visible: this.#ray.arrives(this.#world.grid) };
  }

  /** Keeps the backing store in the shape of the canvas. */
  #fit() {
    const { width, height } = this.#cssSize();
    if (width === 0 || height === 0) return null;
    const size = frameSize(width, height, this.#governor.pixels);
    if (size.width !== this.#surface?.frame.width || size.height !== this.#surface.frame.height) {
      Object.assign(this.#canvas, size);
      this.#surface = new Surface(size, this.#lens);
    }
    return this.#surface;
  }
}
