import { tintWithShield } from './effects.js';
import { STEP_RATE } from './figures.js';
import { Lens, clamp } from './frame.js';
import { FIST, PALM, SLEEVE } from './models.js';
import { Pose } from './pose.js';
import { Solids } from './solids.js';
import { weaponModel } from './weapons.js';
import { drawMuzzleFlash, drawWeapon, flashOf, poseOfPart, wield } from './wield.js';

const DRAW_SECONDS = 0.3;

/** How fast the bob starts and stops, in 1/s. */
const BOB_EASE = 10;

/** The hand has its own field of view, so that no setting stretches it. */
const FOV = 1.15;

/** Draws the viewer's own weapon, over everything else. */
export class HandView {
  #camera = { x: 0, y: 0, z: 0, yaw: 0.5, pitch: 0, fov: FOV };
  #grip = new Pose();
  #part = new Pose();
  #bob = 0;
  #then = 0;
  #solids;

  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.#solids = new Solids(frame, new Lens());
  }

  /** @param {import('./light.js').Light} light @param {import('./scene.js').Scene} scene */
  draw(light, { hand, camera, now }) {
    if (!hand) return;
    const solids = this.#solids;
    const { frame, lens } = solids;
    this.#bob += ((hand.moving ? 1 : 0) - this.#bob) * clamp((now - this.#then) * BOB_EASE, 0, 1);
    this.#then = now;
    this.#camera.yaw = camera.yaw;
    lens.aim(this.#camera, frame);
    // In a tall frame the hand keeps to the bottom edge, and in a narrow one it moves toward the middle.
    lens.horizon = Math.round(frame.height - (lens.focal * Math.tan(FOV / 2) * 9) / 16);
    const aside = Math.min(0.15, (0.25 * lens.centre) / lens.focal);
    frame.clearDepth();

    solids.setColors(hand.seat, light, camera);
    if (hand.shield) tintWithShield(solids, now);
    const weapon = weaponModel(hand.weapon);
    const flash = flashOf(weapon, hand.firedAgo);
    if (flash) {
      solids.tint = flash.color;
      solids.tintShare = 26;
    }

    const lowered = (1 - clamp(hand.drawnAgo / DRAW_SECONDS, 0, 1)) ** 2;
    const phase = hand.stride * STEP_RATE * 0.7;
    const sway = this.#bob * Math.sin(phase) * 0.009;
    const dip = this.#bob * Math.cos(phase) ** 2 * 0.008 + Math.sin(now * 1.7) * 0.0012;
    const grip = this.#grip.place(0, 0, 0).yaw(camera.yaw);
    grip.move(0.47, aside + sway, (weapon.support ? -0.142 : -0.128) - dip - lowered * 0.12);
    grip.yaw(-0.1).pitch(0.04 - lowered * 0.8).roll(-0.06 + lowered * 0.5);
    wield(grip, weapon, hand.firedAgo, now);

    // The flash lies beyond the muzzle, so the weapon covers it.
    drawMuzzleFlash(solids, weapon, grip, hand.firedAgo, 1.35);
    drawWeapon(solids, weapon, grip, hand.firedAgo, now);
    solids.draw(FIST, grip);
    solids.draw(SLEEVE, this.#part.from(grip).move(-0.025, 0.008, -0.018).yaw(-0.35).pitch(-1.25).yaw(Math.PI));
    if (!weapon.support) return;
    const { part, forward, up } = weapon.support;
    const palm = poseOfPart(weapon.parts[part], grip, hand.firedAgo, now).move(forward, 0, up);
    solids.draw(PALM, palm);
    solids.draw(SLEEVE, palm.move(-0.012, -0.022, -0.012).yaw(0.75).pitch(-0.85).yaw(Math.PI));
  }
}
