// A port of match/pong/court.go. The middle of the court is 0, 0, and y points down.

import { ONE, cos, div, sin, sqrt } from '../client/fixed.js';

/** @typedef {{x: number, y: number}} Vec */
/** @typedef {{outward: Vec, distance: number, half: number}} Side It bounds the ball's centre. */
/** @typedef {{from: Vec, to: Vec, radius: number, rate: number}} Bumper */

/** The end of every side, in the units that paddles are in. Positive is to the right for whoever has it below. */
export const SIDE_END = 4096;
export const MIDDLE = Object.freeze({ x: 0, y: 0 });

/** @param {Vec} v @param {Vec} w */
export const plus = (v, w) => ({ x: v.x + w.x, y: v.y + w.y });
/** @param {Vec} v @param {Vec} w */
export const minus = (v, w) => ({ x: v.x - w.x, y: v.y - w.y });
/** @param {Vec} v @param {Vec} w */
export const dot = (v, w) => v.x * w.x + v.y * w.y;
/** @param {Vec} v @param {Vec} w */
export const same = (v, w) => v.x === w.x && v.y === w.y;
/** Returns v × n / d. @param {Vec} v @param {number} n @param {number} d */
export const times = (v, n, d) => ({ x: div(v.x * n, d), y: div(v.y * n, d) });
/** @param {Vec} v @param {number} length */
export const resized = (v, length) => times(v, length, Math.max(sqrt(dot(v, v)), 1));
/** @param {Vec} v @param {Vec} w @param {number} part In 1/256 of the way from v to w. */
export const toward = (v, w, part) => plus(v, times(minus(w, v), part, 256));

/** @param {Vec} v @param {number} angle Clockwise, in 1/65536 turn. */
export function turned({ x, y }, angle) {
  const [s, c] = [sin(angle), cos(angle)];
  return { x: div(x * c - y * s, ONE), y: div(x * s + y * c, ONE) };
}

/** @param {Side} side */
const rightward = ({ outward }) => ({ x: outward.y, y: -outward.x });

/** Returns the point of a side that is level with at, in paddle units. @param {Side} side @param {Vec} at */
export function along(side, at) {
  return div(dot(at, rightward(side)) * SIDE_END, side.half * ONE);
}

/** The reverse of along. @param {Side} side @param {number} units */
export function place(side, units) {
  return plus(times(side.outward, side.distance, ONE), times(rightward(side), units * side.half, SIDE_END * ONE));
}

/** Returns where a bumper is at a time of the ball's. @param {Bumper} bumper @param {number} time */
export function bumperAt({ from, to, rate }, time) {
  if (rate === 0) return from;
  const angle = Math.imul(time, rate) & 0xffff;
  return same(from, to) ? turned(from, angle) : plus(from, times(minus(to, from), ONE - cos(angle), 2 * ONE));
}
