// The simulation's integers: lengths in 1/65536 cell and angles in 1/65536 turn. A port of match/shooter/units.go.

import { HALF_TURN } from '../client/fixed.js';

export { ONE, QUARTER_TURN, cos, sin, within } from '../client/fixed.js';

export const CELL_BITS = 16;
export const CELL = 1 << CELL_BITS;
const ANGLE_MASK = 0xffff;

/** @typedef {{x: number, y: number}} Place */
/** @typedef {{x: number, y: number, z: number}} Point */

/** @type {Place} */
export const NOWHERE = Object.freeze({ x: 0, y: 0 });

/** @param {Place} from @param {Place} to */
export function between(from, to) {
  return { x: to.x - from.x, y: to.y - from.y };
}

/** Returns value × part / 256, rounded toward zero. @param {number} value @param {number} part */
export function scale(value, part) {
  return ((value * part) / 256) | 0;
}

/**
 * Returns the angle part/256 of the shorter way from a to b.
 * @param {number} a @param {number} b @param {number} part
 */
export function turnToward(a, b, part) {
  return (a + scale(((b - a) << 16) >> 16, part)) & ANGLE_MASK;
}

/** @param {Point} point */
export function toCells({ x, y, z }) {
  return { x: x / CELL, y: y / CELL, z: z / CELL };
}

/** @param {number} angle */
export function toRadians(angle) {
  return (angle * Math.PI) / HALF_TURN;
}

/** The result is not wrapped, so that a pitch keeps its sign. @param {number} radians */
export function fromRadians(radians) {
  return Math.round((radians * HALF_TURN) / Math.PI);
}
