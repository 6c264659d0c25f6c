import { SHIELD, tintWithShield } from './effects.js';
import * as model from './models.js';
import { Pose } from './pose.js';
import { seatPixel } from './solids.js';
import { BUBBLE, SHADOW, drawDecal, drawSprite } from './sprites.js';
import { ease, recoil, weaponModel } from './weapons.js';
import { drawMuzzleFlash, drawWeapon, wield } from './wield.js';

/** Radians of the walk cycle for each cell: two steps take about two cells, a runner's pace. */
export const STEP_RATE = 3.2;

const HURT_SECONDS = 0.2;
const FALL_SECONDS = 0.45;

/** Players pass through each other. One nearer than this many cells would only fill the frame with its insides. */
const TOO_NEAR = 0.3;

/** No part of a figure, standing or fallen, is farther than this many cells from its place. */
const REACH = 0.7;

/** Larger than life, so that what someone carries can be told across a square. */
const WEAPON_SCALE = 1.2;

const hips = new Pose();
const limb = new Pose();
const arms = new Pose();

/**
 * Draws every figure: shadows first and shields last, since both lie over what is already there.
 * @param {import('./solids.js').Solids} solids @param {import('./light.js').Light} light
 * @param {import('./scene.js').Scene} scene
 */
export function drawFigures(solids, light, { figures, now }) {
  const { lens } = solids;
  for (const figure of figures) {
    if (!shows(solids, figure) || !lens.see(figure.x, figure.y, 0)) continue;
    drawDecal(solids, SHADOW, figure.deadFor < 0 ? 0.26 : 0.4, 0x180c08, 0.45);
  }
  for (const figure of figures) {
    if (!shows(solids, figure)) continue;
    solids.setColors(figure.seat, light, figure);
    // Far away, the dark parts would swallow the seat's colour, and the figure would sink into a hedge or the night.
    solids.tint = seatPixel(figure.seat);
    solids.tintShare = (110 * ease(Math.hypot(figure.x - lens.x, figure.y - lens.y), 2, 10)) | 0;
    if (figure.shield) tintWithShield(solids, now);
    if (figure.hurtAgo >= 0 && figure.hurtAgo < HURT_SECONDS) {
      solids.tint = 0xffffff;
      solids.tintShare = (210 * (1 - figure.hurtAgo / HURT_SECONDS)) | 0;
    } else if (figure.deadFor >= 0) {
      solids.tint = 0x302828;
      solids.tintShare = Math.min(120, figure.deadFor * 150) | 0;
    }
    drawFigure(solids, figure, now);
  }
  for (const figure of figures) {
    if (figure.shield && shows(solids, figure) && lens.see(figure.x, figure.y, 0.42)) {
      drawSprite(solids, BUBBLE, 0.48 + 0.01 * Math.sin(now * 9), SHIELD, 0.75);
    }
  }
}

/** @param {import('./solids.js').Solids} solids @param {import('./scene.js').Figure} figure */
function shows(solids, figure) {
  const { lens } = solids;
  return (figure.x - lens.x) ** 2 + (figure.y - lens.y) ** 2 >= TOO_NEAR ** 2 && solids.shows(figure, REACH);
}

/** @param {import('./solids.js').Solids} solids @param {import('./scene.js').Figure} figure @param {number} now */
function drawFigure(solids, figure, now) {
  const alive = figure.deadFor < 0;
  const fall = alive ? 0 : Math.min(1, figure.deadFor / FALL_SECONDS) ** 2;
  const pace = alive && figure.moving ? 1 : 0;
  const phase = figure.stride * STEP_RATE;
  const aim = alive ? figure.pitch : 0;
  const dip = pace * 0.025 * Math.sin(phase) ** 2;
  hips.place(figure.x, figure.y, model.HIP - dip - fall * 0.22).yaw(figure.yaw).pitch(fall * 1.5);

  for (let side = -1; side <= 1; side += 2) {
    const swing = pace * side * Math.sin(phase) * 0.7;
    const bend = pace * (0.3 + Math.max(0, side * Math.cos(phase))) + fall * (0.5 + side * 0.3);
    limb.from(hips).move(0, side * 0.068, 0).roll(-side * (0.06 + fall * 0.2)).pitch(swing + bend * 0.35);
    solids.draw(model.THIGH, limb);
    solids.draw(model.SHIN, limb.move(0, 0, -model.THIGH_LENGTH).pitch(-bend));
  }
  solids.draw(model.TORSO, limb.from(hips).yaw(pace * Math.sin(phase) * 0.1));
  solids.draw(model.HEAD, limb.from(hips).move(0, 0, model.NECK - model.HIP).pitch(aim * 0.5).yaw(fall * 0.6));

  // The living hold the weapon out in both hands. The dead fling their arms wide.
  const weapon = weaponModel(figure.weapon);
  const kick = recoil(figure.firedAgo, weapon.kick.seconds);
  arms.from(hips).move(-kick * 0.02, 0, model.SHOULDER - model.HIP - 0.02).pitch(aim);
  for (let side = -1; side <= 1; side += 2) {
    limb.from(arms).move(0, side * 0.17, 0).yaw(-side * 0.4 * (1 - fall)).roll(-side * fall).pitch(0.9 * (1 - fall));
    solids.draw(model.UPPER_ARM, limb);
    limb.move(0, 0, -model.ARM_LENGTH).pitch(0.8 * (1 - fall)).roll(side * 0.5);
    solids.draw(model.FOREARM, limb);
  }
  if (!alive) return;
  wield(arms.move(0.2, 0, -0.055).scale(WEAPON_SCALE), weapon, figure.firedAgo, now);
  drawWeapon(solids, weapon, arms, figure.firedAgo, now);
  drawMuzzleFlash(solids, weapon, arms, figure.firedAgo, 2);
}
