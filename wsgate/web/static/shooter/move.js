// A port of match/shooter/move.go, held to it by match/shooter/testdata/vectors.json. Every value fits in an int32.

import { FIRST_WALL } from '../protocol/messages.js';
import { CELL, CELL_BITS, ONE, cos, scale, sin } from './units.js';

/** @import { Command, Predicted, Setup } from './codec.js' */
/** @import { Place } from './units.js' */

/** 1/√2 in 1/256, or a diagonal would be faster. */
const DIAGONAL = 181;

/**
 * Returns the player after one command. They fired if their count of shots has changed.
 * @param {Setup} setup
 * @param {Predicted} before
 * @param {Command} command
 */
export function step(setup, before, command) {
  const player = { ...before, rounds: [...before.rounds] };
  stepBody(setup, player, command);
  stepArms(setup, player, command);
  return player;
}

/** @param {Setup} setup @param {Predicted} body @param {Command} command */
function stepBody(setup, body, { forward, strafe, yaw }) {
  const { glide } = setup.tuning;
  const speed = forward !== 0 && strafe !== 0 ? scale(setup.tuning.speed, DIAGONAL) : setup.tuning.speed;
  const wishX = (((forward * cos(yaw) - strafe * sin(yaw)) * speed) / ONE) | 0;
  const wishY = (((forward * sin(yaw) + strafe * cos(yaw)) * speed) / ONE) | 0;
  body.vx = wishX + scale(body.vx - wishX, glide);
  body.vy = wishY + scale(body.vy - wishY, glide);
  slide(setup, body);
}

/**
 * Moves a body by its velocity, one axis at a time, so that it slides along a wall.
 * @param {Setup} setup @param {Place & {vx: number, vy: number}} body
 */
export function slide(setup, body) {
  const { radius } = setup.tuning;
  body.x += body.vx;
  if (blocked(setup, body)) {
    body.x = flush(body.x, body.vx, radius);
    body.vx = 0;
  }
  body.y += body.vy;
  if (blocked(setup, body)) {
    body.y = flush(body.y, body.vy, radius);
    body.vy = 0;
  }
}

/** Everything outside the grid is wall. @param {Setup['arena']} arena @param {number} x @param {number} y */
export function solid({ width, height, cells }, x, y) {
  return x < 0 || y < 0 || x >= width || y >= height || cells[y * width + x] >= FIRST_WALL;
}

/** @param {Setup} setup @param {Place} body */
function blocked({ arena, tuning: { radius } }, { x, y }) {
  const [left, right] = [(x - radius) >> CELL_BITS, (x + radius - 1) >> CELL_BITS];
  const [top, bottom] = [(y - radius) >> CELL_BITS, (y + radius - 1) >> CELL_BITS];
  return solid(arena, left, top) || solid(arena, right, top) || solid(arena, left, bottom)
    || solid(arena, right, bottom);
}

/**
 * Backs a player who has run into a wall out of it again, to just touch it.
 * @param {number} at @param {number} velocity @param {number} radius
 */
function flush(at, velocity, radius) {
  return velocity > 0 ? ((at + radius - 1) & -CELL) - radius : ((at - radius) & -CELL) + CELL + radius;
}

/**
 * Reports whether a weapon is carried, with the rounds for a shot.
 * @param {Setup} setup @param {Predicted} arms @param {number} id
 */
export function ready({ weapons }, arms, id) {
  const weapon = weapons[id - 1];
  return weapon !== undefined && (arms.owned & (1 << id)) !== 0 && arms.rounds[weapon.ammo] >= weapon.cost;
}

/** @param {Setup} setup @param {Predicted} arms @param {number} id */
function draw({ tuning }, arms, id) {
  if (id !== arms.weapon) {
    arms.weapon = id;
    arms.cooldown = Math.max(arms.cooldown, tuning.drawTicks);
  }
}

/** @param {Setup} setup @param {Predicted} arms @param {Command} command */
function stepArms(setup, arms, { buttons, weapon }) {
  if (arms.cooldown > 0) arms.cooldown--;
  if (ready(setup, arms, weapon)) draw(setup, arms, weapon);
  // An empty weapon is put away for the next one down the ladder.
  for (let id = arms.weapon; id > 0 && arms.cooldown === 0; id--) {
    if (!ready(setup, arms, id)) continue;
    draw(setup, arms, id);
    break;
  }
  if (buttons === 0 || arms.cooldown > 0 || !ready(setup, arms, arms.weapon)) return;
  const { ammo, cost, cooldown } = setup.weapons[arms.weapon - 1];
  arms.rounds[ammo] -= cost;
  arms.cooldown = cooldown;
  arms.shots = (arms.shots + 1) & 0xff;
}
