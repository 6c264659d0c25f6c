// What the picture needs and no snapshot says: how far each player has walked, when they fired, where shots landed.
// Lengths are in cells and times in seconds.

import { MAX_SEATS } from '../protocol/messages.js';
import { CELL, toRadians } from './units.js';

/** @import { Place } from './units.js' */
/** @import { Effect, Figure } from './view/scene.js' */

/** @typedef {Figure & {health: number, life: number, drawnAgo: number}} Player A player as they are drawn. */
/** @typedef {{seat: number, from: Place, to: Place, strength: number}} Tracer A pellet's path, fading from 1. */

/** Longer ago than any animation lasts. */
const LONG_AGO = 60;
const EFFECT_SECONDS = 1;
const TRACER_SECONDS = 0.25;
/** Eight double-barrelled shotguns at once. The oldest makes way. */
const MAX_EFFECTS = 128;
/** Slower than this, in cells a second, is standing. */
const WALKING_SPEED = 0.5;
/** After a longer gap the player has been hidden, and whatever happened to them meanwhile is over. */
const UNBROKEN_SECONDS = 0.25;

/** One seat's animation, through one life. */
class Actor {
  stride = 0;
  moving = false;
  firedAt = -LONG_AGO;
  hurtAt = -LONG_AGO;
  /** When the weapon in hand was drawn. */
  drawnAt = -LONG_AGO;
  diedAt = -LONG_AGO;
  /** @type {{now: number, x: number, y: number, alive: boolean, life: number, weapon: number} | undefined} */
  #last;

  /** @param {number} now @param {import('./codec.js').Figure} figure */
  follow(now, figure) {
    const x = figure.x / CELL;
    const y = figure.y / CELL;
    const alive = figure.health > 0;
    const last = this.#last;
    if (last?.life !== figure.life || last.weapon !== figure.weapon) this.drawnAt = now;
    if (last?.life === figure.life && now > last.now && now < last.now + UNBROKEN_SECONDS) {
      const walked = Math.hypot(x - last.x, y - last.y);
      this.stride += walked;
      this.moving = walked > WALKING_SPEED * (now - last.now);
      if (last.alive && !alive) this.diedAt = now;
    }
    this.#last = { now, x, y, alive, life: figure.life, weapon: figure.weapon };
  }
}

export class Actors {
  #actors = Array.from({ length: MAX_SEATS }, () => new Actor());
  /** @type {(Omit<Effect, 'age'> & {at: number})[]} */
  #effects = [];
  /** @type {(Omit<Tracer, 'strength'> & {at: number})[]} */
  #tracers = [];
  #seed = 0;

  /** @param {number} seat */
  at(seat) { return this.#actors[seat]; }

  /**
   * Follows a player to where they are drawn now, and returns them as the renderer wants them.
   * @param {number} now @param {number} seat @param {import('./codec.js').Figure} figure
   * @returns {Player}
   */
  pose(now, seat, figure) {
    const actor = this.#actors[seat];
    actor.follow(now, figure);
    return {
      seat, health: figure.health, life: figure.life, drawnAgo: now - actor.drawnAt,
      x: figure.x / CELL, y: figure.y / CELL, yaw: toRadians(figure.yaw), pitch: toRadians(figure.pitch),
      weapon: figure.weapon, shield: figure.shield, stride: actor.stride, moving: actor.moving,
      firedAgo: now - actor.firedAt, hurtAgo: now - actor.hurtAt, deadFor: figure.health > 0 ? -1 : now - actor.diedAt,
    };
  }

  /** @param {number} now @param {Effect['kind']} kind @param {import('./units.js').Point} point */
  addEffect(now, kind, { x, y, z }) {
    if (this.#effects.push({ kind, x, y, z, seed: this.#seed++, at: now }) > MAX_EFFECTS) this.#effects.shift();
  }

  /** @param {number} now @param {Player} shooter @param {Place[]} ends Where the pellets ended. */
  fire(now, shooter, ends) {
    this.#actors[shooter.seat].firedAt = now;
    shooter.firedAgo = 0;
    this.#tracers.push(...ends.map((to) => ({ seat: shooter.seat, from: shooter, to, at: now })));
    this.#tracers = this.#tracers.slice(-MAX_EFFECTS);
  }

  /** Returns what is left of recent shots. @param {number} now */
  traces(now) {
    this.#effects = this.#effects.filter(({ at }) => now - at < EFFECT_SECONDS);
    this.#tracers = this.#tracers.filter(({ at }) => now - at < TRACER_SECONDS);
    return {
      effects: this.#effects.map((effect) => ({ ...effect, age: now - effect.at })),
      tracers: this.#tracers.map((tracer) => ({ ...tracer, strength: 1 - (now - tracer.at) / TRACER_SECONDS })),
    };
  }
}
