import { PLASMA, WHITE, drawFlash } from './effects.js';
import { hash } from './frame.js';
import { Pose } from './pose.js';
import { GLOW, PUFF, SPECK, drawSprite } from './sprites.js';
import { FLAME, ROCKET, ease } from './weapons.js';

/** @import { Projectile } from './scene.js' */
/** @import { Solids } from './solids.js' */

const ROCKET_LAUNCHER = 6;

/** A rocket leaves a puff this often, which stays where it was left. */
const PUFF_SECONDS = 0.015;
const PUFFS = 26;
const SMOKE = 0xdcd8d8;

/** A bolt's tail is a row of beads, each this much flight behind the last. */
const BEAD_SECONDS = 0.005;
const BEADS = 7;

const pose = new Pose();

/** @param {Projectile} projectile */
export const isRocket = ({ weapon }) => weapon === ROCKET_LAUNCHER;

/**
 * Has the lens see where a projectile was a while ago.
 * @param {Solids} solids @param {Projectile} projectile @param {number} ago
 * @returns {number} How much of it to show, from 0 to 1. One's own starts at the eye, and must not blind it.
 */
function seeEarlier({ lens }, { x, y, z, vx, vy, vz, age }, ago) {
  return ago <= age && lens.see(x - vx * ago, y - vy * ago, z - vz * ago) ? ease(lens.depth, 0.4, 2.4) : 0;
}

/** @param {Solids} solids @param {import('./light.js').Light} light @param {Projectile} rocket */
export function drawRocket(solids, light, rocket) {
  const { x, y, z, vx, vy, vz, age } = rocket;
  const shown = seeEarlier(solids, rocket, 0);
  if (shown === 0 || !solids.shows(rocket, 0.2)) return;
  solids.setColors(-1, light, rocket);
  pose.place(x, y, z).yaw(Math.atan2(vy, vx)).pitch(Math.atan2(vz, Math.sqrt(vx * vx + vy * vy))).roll(age * 9);
  solids.draw(ROCKET, pose.scale(1.9 * shown));
  for (let i = 3; i > 0; i--) {
    const size = seeEarlier(solids, rocket, 0.007 + i * 0.007) * (0.15 - i * 0.03) * (1 + 0.15 * Math.sin(age * 90));
    if (size > 0) drawFlash(solids, size, FLAME);
  }
}

/** @param {Solids} solids @param {Projectile} rocket */
export function drawSmoke(solids, rocket) {
  const { lens } = solids;
  const newest = Math.floor(rocket.age / PUFF_SECONDS) - 1;
  for (let puff = newest; puff > newest - PUFFS && puff > 0; puff--) {
    const ago = rocket.age - puff * PUFF_SECONDS;
    const spent = ago / (PUFF_SECONDS * (PUFFS + 1));
    const shown = seeEarlier(solids, rocket, ago) * ease(lens.depth, 1, 3.5);
    lens.row -= (spent * (hash(puff, 1) / 65536) * 0.14 * lens.focal) / lens.depth;
    if (shown > 0) drawSprite(solids, PUFF, 0.08 + 0.15 * spent, SMOKE, 1.3 * shown * (1 - spent));
  }
}

/** @param {Solids} solids @param {Projectile} bolt */
export function drawBolt(solids, bolt) {
  for (let i = BEADS; i > 0; i--) {
    const size = seeEarlier(solids, bolt, i * BEAD_SECONDS) * (1 - i / (BEADS + 3));
    if (size > 0) drawSprite(solids, SPECK, 0.08 * size, PLASMA, 0.7 * size);
  }
  const shown = seeEarlier(solids, bolt, 0);
  if (shown === 0) return;
  drawSprite(solids, GLOW, 0.32 * shown, PLASMA, 1);
  drawSprite(solids, SPECK, 0.095 * shown, PLASMA, 1);
  drawSprite(solids, SPECK, 0.068 * shown, WHITE, 1);
}
