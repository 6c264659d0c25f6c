// A port of match/shooter/ray.go, so that a shot looks as the server will judge it. Products stay below 2^53.

import { Struck } from './codec.js';
import { solid } from './move.js';
import { CELL, CELL_BITS, ONE, cos, sin, within } from './units.js';

/** @import { Command, Figure, Setup } from './codec.js' */
/** @import { Place, Point } from './units.js' */

/** Each pellet lies this far around from the last, as a sunflower's seeds do. */
const GOLDEN_ANGLE = 25033;

/** How a pellet ends. The victim is a seat, if it struck a player. */
/** @typedef {Point & {struck: number, victim: number, head: boolean}} Hit */

/** A line through the arena. Distances along it are measured over the floor. */
class Ray {
  /** @param {Point} from @param {Point} rate How far it goes along each axis in a distance of ONE. */
  constructor(from, rate) {
    this.from = from;
    this.cos = rate.x;
    this.sin = rate.y;
    this.slope = rate.z;
  }

  /** @param {number} distance */
  at(distance) {
    const along = (/** @type {number} */ rate) => Math.trunc((distance * rate) / ONE);
    return { x: this.from.x + along(this.cos), y: this.from.y + along(this.sin), z: this.from.z + along(this.slope) };
  }

  /**
   * Returns how far the ray goes before it meets a wall or the floor, or limit if that is nearer.
   * @param {Setup['arena']} arena @param {number} limit
   */
  reach(arena, limit) {
    const end = this.slope < 0 ? Math.min(limit, Math.trunc((this.from.z * ONE) / -this.slope)) : limit;
    let [x, y] = [this.from.x >> CELL_BITS, this.from.y >> CELL_BITS];
    for (;;) {
      const [toX, toY] = [crossing(this.from.x, x, this.cos), crossing(this.from.y, y, this.sin)];
      const next = Math.min(toX, toY);
      if (next >= end) return end;
      if (toX < toY) x += Math.sign(this.cos);
      else y += Math.sign(this.sin);
      if (solid(arena, x, y)) return next;
    }
  }

  /**
   * Says where the ray goes through a player, who is a flat shape that faces it, or returns null.
   * @param {Setup['tuning']} tuning @param {Place} place
   */
  passes(tuning, place) {
    const [dx, dy] = [place.x - this.from.x, place.y - this.from.y];
    const distance = Math.trunc((dx * this.cos + dy * this.sin) / ONE);
    const aside = Math.abs(Math.trunc((dy * this.cos - dx * this.sin) / ONE));
    const { z } = this.at(distance);
    const head = z >= tuning.neck;
    const hit = distance >= 0 && aside <= (head ? tuning.headRadius : tuning.radius) && z >= 0 && z <= tuning.crown;
    return hit ? { distance, head } : null;
  }
}

/**
 * Returns the distance at which a ray leaves a column or a row.
 * @param {number} start @param {number} cell @param {number} rate
 */
function crossing(start, cell, rate) {
  return rate === 0 ? Infinity : Math.trunc((((rate > 0 ? cell + 1 : cell) * CELL - start) * ONE) / rate);
}

/**
 * Returns the line of one pellet of the shot that a player has just fired.
 * @param {Setup} setup @param {import('./codec.js').Predicted} player @param {Command} command @param {number} pellet
 */
export function aim({ tuning, weapons }, { x, y, weapon, shots }, command, pellet) {
  const clamp = (/** @type {number} */ pitch) => within(pitch, tuning.maxPitch);
  const { pellets, spread } = weapons[weapon - 1];
  const k = shots * pellets + pellet;
  const out = Math.trunc((spread * ((k * 5) % 8)) / 7);
  const yaw = command.yaw + Math.trunc((out * cos(k * GOLDEN_ANGLE)) / ONE);
  const pitch = clamp(clamp(command.pitch) + Math.trunc((out * sin(k * GOLDEN_ANGLE)) / (2 * ONE)));
  const slope = Math.trunc((sin(pitch) * ONE) / cos(pitch));
  return new Ray({ x, y, z: tuning.eye }, { x: cos(yaw), y: sin(yaw), z: slope });
}

/**
 * Follows a pellet to the first wall or living target.
 * @param {Setup} setup @param {Ray} ray @param {number} range
 * @param {(Figure | null)[]} targets By seat.
 * @returns {Hit}
 */
export function trace({ arena, tuning }, ray, range, targets) {
  let nearest = ray.reach(arena, range);
  /** @type {Omit<Hit, keyof Point>} */
  let outcome = { struck: nearest < range ? Struck.ARENA : Struck.NOTHING, victim: 0, head: false };
  targets.forEach((target, victim) => {
    const pass = target?.health ? ray.passes(tuning, target) : null;
    if (pass && pass.distance < nearest) {
      nearest = pass.distance;
      outcome = { struck: Struck.PLAYER, victim, head: pass.head };
    }
  });
  return { ...ray.at(nearest), ...outcome };
}

/**
 * Returns how far over the floor something can go in a direction, up to limit. From inside a wall it goes nowhere.
 * @param {Setup['arena']} arena @param {Point} from @param {Point} direction @param {number} limit
 */
export function clearance(arena, from, { x, y, z }, limit) {
  const length = Math.hypot(x, y) / ONE;
  if (length === 0 || solid(arena, from.x >> CELL_BITS, from.y >> CELL_BITS)) return 0;
  return new Ray(from, { x: x / length, y: y / length, z: z / length }).reach(arena, limit);
}

/**
 * Reports whether no wall stands between two places.
 * @param {Setup['arena']} arena @param {Place} from @param {Place} to In cells, as from is.
 */
export function sees(arena, from, to) {
  const way = { x: (to.x - from.x) * CELL, y: (to.y - from.y) * CELL, z: 0 };
  const distance = Math.hypot(way.x, way.y);
  return clearance(arena, { x: from.x * CELL, y: from.y * CELL, z: 0 }, way, distance) === distance;
}
