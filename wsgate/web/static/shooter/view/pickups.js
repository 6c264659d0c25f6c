import { drawItem, itemModel } from './items.js';
import { Pose } from './pose.js';
import { BEAM, GLOW, MARKER, drawDecal, drawSprite } from './sprites.js';
import { ease } from './weapons.js';

const GROW_SECONDS = 0.4;

/** In cells: below the eye, so that no pickup hides a head. */
const HOVER = 0.27;

/** No part of a pickup is farther than this many cells from its place. */
const REACH = 0.6;

/** One that its viewer has no use for is walked through. It shrinks away between these distances, in cells. */
const SHRINK_FROM = 0.9;
const SHRINK_TO = 0.25;

const pose = new Pose();

/**
 * @param {import('./solids.js').Solids} solids @param {import('./light.js').Light} light
 * @param {import('./scene.js').Pickup} pickup @param {number} now
 */
export function drawPickup(solids, light, pickup, now) {
  const { lens } = solids;
  const { x, y, age } = pickup;
  const model = itemModel(pickup.item);
  if (!model || !solids.shows(pickup, REACH)) return;
  const grown = ease(age, 0, GROW_SECONDS);
  const distance = Math.sqrt((x - lens.x) ** 2 + (y - lens.y) ** 2);
  const size = grown * ease(distance, SHRINK_TO, SHRINK_FROM);
  // From far off the model would be a few pixels, so there it glows and is a little larger.
  const far = ease(distance, 1.2, 6);
  const phase = now * 1.8 + x + 2 * y;
  const z = HOVER + 0.025 * Math.sin(phase * 1.3);

  lens.see(x, y, 0);
  drawDecal(solids, MARKER, (model.prized ? 0.42 : 0.28) * grown, model.color, 0.9 * size);
  if (model.prized && lens.see(x, y, 0.6)) drawSprite(solids, BEAM, 0.6, model.color, grown * far);
  if (lens.see(x, y, z)) drawSprite(solids, GLOW, 0.45, model.color, grown * far);
  if (size === 0) return;

  solids.setColors(-1, light, pickup);
  solids.tint = 0xffffff;
  solids.tintShare = (14 + 220 * (1 - grown)) | 0;
  // It lingers side-on to the viewer and hurries through end-on, where a weapon would be a dot.
  const turn = phase + 0.42 * Math.sin(2 * phase) + Math.atan2(y - lens.y, x - lens.x);
  drawItem(solids, model, pose.place(x, y, z).yaw(turn).scale(model.scale * size * (1 + 0.3 * far)));
}
