// Light that comes and goes: from muzzles, projectiles and explosions.

import { PLASMA } from './effects.js';
import { blend, clamp, toPixel } from './frame.js';
import { Ray } from './grid.js';
import { isRocket } from './projectiles.js';
import { weaponModel } from './weapons.js';
import { flashOf } from './wield.js';

/** Only so many shine at once, those that matter most to the viewer, which bounds their cost. */
const MAX_FLARES = 3;

/** One ray decides the shadow for a square of the floor's light that is this many samples wide. */
const BLOCK = 3;

/** Pale, since a light multiplies: a deep colour would darken what the sun already lights. */
const FIRELIGHT = toPixel(0xffe0a8);
const PLASMA_LIGHT = toPixel(0xa0f0ff);

class Flare {
  x = 0.5;
  y = 0.5;
  /** In cells. */
  reach = 0.5;
  /** At its middle, from 0 to 256. */
  strength = 0;
  color = 0;
  /** How much it matters; 0 while it is out. */
  weight = 0.5;
  /** The rows of the floor's light that it has changed. */
  top = 0;
  end = 0;
}

/** Adds a scene's flares to an arena's light. */
export class Flares {
  /** The colour of the flare that `onWall` last found. */
  color = 0;
  #flares = Array.from({ length: MAX_FLARES }, () => new Flare());
  #ray = new Ray();
  #eye = { x: 0, y: 0 };
  #grid;
  #light;
  #unlit;

  /** @param {import('./grid.js').Grid} grid @param {import('./light.js').Light} light */
  constructor(grid, light) {
    this.#grid = grid;
    this.#light = light;
    this.#unlit = light.floor.slice();
  }

  /** Replaces the last scene's flares with this one's. @param {import('./scene.js').Scene} scene */
  update({ camera, hand, figures, projectiles, effects }) {
    const { floor, shadow: { width } } = this.#light;
    for (const flare of this.#flares) {
      const start = flare.top * width;
      if (flare.end > flare.top) floor.set(this.#unlit.subarray(start, flare.end * width), start);
      flare.weight = flare.top = flare.end = 0;
    }
    this.#eye = camera;
    if (hand) this.#offerMuzzle(camera, hand);
    for (const figure of figures) this.#offerMuzzle(figure, figure);
    for (const shot of projectiles) this.#offer(shot, 1.6, 190, isRocket(shot) ? FIRELIGHT : PLASMA_LIGHT);
    for (const effect of effects) {
      if (effect.kind === 'explosion') this.#offer(effect, 4, 400 * (1 - effect.age / 0.55), FIRELIGHT);
      if (effect.kind === 'plasma') this.#offer(effect, 1.4, 220 * (1 - effect.age / 0.3), PLASMA_LIGHT);
    }
    for (const flare of this.#flares) if (flare.weight > 0) this.#lightFloor(flare);
  }

  /** The share, to 256, of the brightest flare just in front of a wall. @param {{x: number, y: number}} place */
  onWall({ x, y }) {
    let brightest = 0;
    for (let i = 0; i < MAX_FLARES; i++) {
      const flare = this.#flares[i];
      if (flare.weight === 0) continue;
      const share = Math.min(256, (1 - ((x - flare.x) ** 2 + (y - flare.y) ** 2) / flare.reach ** 2) * flare.strength);
      if (share <= brightest) continue;
      this.#ray.start(x, y, (flare.x - x) * 0.95, (flare.y - y) * 0.95);
      if (!this.#ray.arrives(this.#grid)) continue;
      brightest = share | 0;
      this.color = flare.color;
    }
    return (brightest * brightest) >> 8;
  }

  /** @param {{x: number, y: number}} place @param {{weapon: number, firedAgo: number}} holder */
  #offerMuzzle(place, { weapon, firedAgo }) {
    const flash = flashOf(weaponModel(weapon), firedAgo);
    if (flash) this.#offer(place, 2.6, 170, flash.color === PLASMA ? PLASMA_LIGHT : FIRELIGHT);
  }

  /**
   * Takes the place of the flare that matters least, if this one matters more.
   * @param {{x: number, y: number}} place @param {number} reach @param {number} strength @param {number} color
   */
  #offer({ x, y }, reach, strength, color) {
    const weight = (strength * reach) / (9 + (x - this.#eye.x) ** 2 + (y - this.#eye.y) ** 2);
    let least = this.#flares[0];
    for (const flare of this.#flares) if (flare.weight < least.weight) least = flare;
    if (weight > least.weight) Object.assign(least, { x, y, reach, strength: strength | 0, color, weight });
  }

  /** @param {Flare} flare */
  #lightFloor(flare) {
    const { floor, shadow: { width, height, detail } } = this.#light;
    const { x, y, reach, strength, color } = flare;
    /** The start of a block; an arena is a whole number of them. @param {number} at @param {number} limit */
    const snap = (at, limit) => clamp(Math.round((at * detail) / BLOCK) * BLOCK, 0, limit) | 0;
    const falloff = 1 / (reach * detail) ** 2;
    flare.top = snap(y - reach, height);
    flare.end = snap(y + reach, height);
    for (let top = flare.top; top < flare.end; top += BLOCK) {
      for (let left = snap(x - reach, width), end = snap(x + reach, width); left < end; left += BLOCK) {
        const fromX = (left + BLOCK / 2) / detail;
        const fromY = (top + BLOCK / 2) / detail;
        this.#ray.start(fromX, fromY, (x - fromX) * 0.95, (y - fromY) * 0.95);
        if (!this.#ray.arrives(this.#grid)) continue;
        for (let v = top; v < top + BLOCK; v++) {
          for (let u = left; u < left + BLOCK; u++) {
            const share = ((1 - ((u + 0.5 - x * detail) ** 2 + (v + 0.5 - y * detail) ** 2) * falloff) * strength) | 0;
            const i = v * width + u;
            if (share > 0) floor[i] = blend(floor[i], color, Math.min(256, (share * share) >> 8));
          }
        }
      }
    }
  }
}
