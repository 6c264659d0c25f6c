// What a theme is, and the motifs that themes share. Colours are 0xRRGGBB.

import { SUN_X, SUN_Y } from '../light.js';

/** @typedef {import('../painter.js').Painter} Painter */

/**
 * @typedef {object} Wall
 * @property {number} height In cells: a multiple of 1/4, from 1, since every wall hides a player, to 4.
 * @property {number} variants How many pictures it has. A cell's place decides which one it shows.
 * @property {(painter: Painter, variant: number) => void} paint
 */

/**
 * @typedef {object} Theme
 * @property {number} ambient The light in the shade.
 * @property {number} sun What the sun or the moon adds.
 * @property {number} lamp What a lamp adds at its brightest.
 * @property {number} sunRise Cells that the way to the sun climbs for each cell over the floor.
 * @property {number} haze The colour that far things fade to.
 * @property {number} hazeDepth The depth, in cells, at which they are half faded.
 * @property {(painter: Painter) => void} sky Across is yaw, and up is the rise for each cell.
 * @property {((painter: Painter) => void)[]} floors Plain, paving, inlay and lamp: each two cells square.
 * @property {Wall[]} walls Wall, facade, cover, pillar and landmark: each one cell wide.
 */

export const SUN_YAW = Math.atan2(SUN_Y, SUN_X) + 2 * Math.PI;

/**
 * A line of hills all round the sky.
 * @param {Painter} p @param {number} color @param {number} height @param {number} roughness
 */
export function hills(p, color, height, roughness) {
  const waves = [3, 7, 13, 29, 61].map((count) => ({ count, phase: p.random(0, 7) }));
  const ridge = Array.from({ length: 257 }, (_, i) => {
    const yaw = (i / 256) * p.width;
    const swell = waves.reduce((sum, { count, phase }) => sum + Math.sin(yaw * count + phase) / count ** 0.8, 0);
    return [yaw, height + swell * roughness];
  });
  p.polygon(color, [0, 0, ...ridge.flat(), p.width, 0]);
}

/**
 * Clouds with flat bases, all round the sky.
 * @param {Painter} p @param {number} color @param {number} underside @param {number} count
 * @param {number} squash 1 for heaps, less for streaks.
 */
export function clouds(p, color, underside, count, squash) {
  for (let i = 0; i < count; i++) {
    const x = 0.35 + ((i + p.random()) / count) * (p.width - 0.7);
    const y = p.random(0.25, 0.85);
    const size = p.random(0.03, 0.05) + y * 0.04;
    const puffs = [-2.2, -1.3, -0.4, 0.5, 1.4, 2.2].map((at) => [at, size * p.random(0.9, 1.4) * (1 - at * at / 11)]);
    for (const [tone, lift] of [[underside, 0.5], [color, 0.74]]) {
      for (const [at, radius] of puffs) {
        p.disc(tone, x + at * size, y + radius * lift * squash, radius / Math.sqrt(squash), 1, radius * squash * 0.7);
      }
    }
  }
}

/**
 * A glowing pane behind bars.
 * @param {Painter} p @param {number} color @param {number} bars Their colour.
 * @param {number} x @param {number} y @param {number} width @param {number} height
 */
export function lantern(p, color, bars, x, y, width, height) {
  p.halo(color, x + width / 2, y + height / 2, Math.max(width, height) * 0.5 + 0.2, 0.6);
  p.rect(bars, x - 0.02, y - 0.02, width + 0.04, height + 0.04);
  p.rect(color, x, y, width, height);
  p.halo(0xffffff, x + width / 2, y + height / 2, Math.min(width, height) / 2, 0.9);
  p.rect(bars, x + width / 2 - 0.005, y, 0.01, height, 0.6);
  p.shine(x, y, width, height);
}

/**
 * A braced wooden box.
 * @param {Painter} p @param {number} color @param {number} x @param {number} y @param {number} size
 */
export function crate(p, color, x, y, size) {
  const rail = size / 8;
  for (let i = 0; i < 5; i++) p.slab(color, x + (i * size) / 5, y, size / 5, size, 0.007);
  p.rect(0x201008, x, y, size, size, 0.28);
  const [right, top] = [x + size, y + size];
  p.polygon(color, [x, y + rail, x + rail, y, right, top - rail, right - rail, top]);
  for (const at of [0, size - rail]) p.slab(color, x + at, y, rail, size, 0.008);
  for (const at of [0, size - rail]) p.slab(color, x, y + at, size, rail, 0.008);
}

/** Darkens the sides of a wall, so that it looks round. @param {Painter} p */
export function roundOff(p) {
  for (let width = 0.02; width < 0.15; width += 0.03) {
    for (const x of [0, 1 - width]) p.rect(0x181020, x, 0, width, p.height, 0.05);
  }
}
