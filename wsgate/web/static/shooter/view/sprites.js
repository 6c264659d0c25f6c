// Soft things: sprites, which face the eye, and decals, which lie on the floor.

import * as raster from './frame.js';

// Constants, for speed: see frame.js.
const { OPAQUE, blend, clamp, hash } = raster;

/** @import { Solids } from './solids.js' */

/** A sprite's side in texels. */
const BITS = 7;
const SIZE = 1 << BITS;

/** A texel fainter than this changes nothing that an eye would notice, and a third of a glow's are. */
const FAINTEST = 5;

/** A sprite counts as at most this many cells nearer than it is: less than a wall is thick. */
const MAX_BULGE = 0.7;

/**
 * A square of opacities.
 * @param {(radius: number, x: number, y: number) => number} opacity From 0 to 1. The sides are at ±1, and y runs down.
 */
function sprite(opacity) {
  const texels = new Uint8Array(SIZE * SIZE);
  for (let i = 0; i < texels.length; i++) {
    const x = (((i % SIZE) + 0.5) / SIZE) * 2 - 1;
    const y = (((i >> BITS) + 0.5) / SIZE) * 2 - 1;
    const radius = Math.sqrt(x * x + y * y);
    if (radius < 1) texels[i] = 255 * clamp(opacity(radius, x, y), 0, 1);
  }
  return texels;
}

/** Round lumps, 1 at their middles and about 0 between them. @param {number} x @param {number} y */
function billow(x, y) {
  let nearest = 1;
  for (let i = 0; i < 4; i++) {
    const column = Math.floor(x) + (i & 1);
    const row = Math.floor(y) + (i >> 1);
    const jitter = hash(column, row);
    const dx = column + (jitter & 255) / 512 - 0.25 - x;
    const dy = row + (jitter >> 8) / 512 - 0.25 - y;
    nearest = Math.min(nearest, dx * dx + dy * dy);
  }
  return 1 - 2 * nearest;
}

export const GLOW = sprite((radius) => (1 - radius) ** 2);
export const SPECK = sprite((radius) => (1 - radius) * 4);
export const SHADOW = sprite((radius) => (1 - radius * radius) * 1.55);
export const BUBBLE = sprite((radius) => Math.min(0.1 + radius ** 7, (1 - radius) * 25));
export const RING = sprite((radius) => Math.min((radius - 0.7) * 4.5, (1 - radius) * 25));
export const MARKER = sprite((radius) => Math.min(radius > 0.8 ? 1 : 0.5 - radius * 0.4, (1 - radius) * 25));
export const BEAM = sprite((radius, x, y) => (1 - Math.abs(x) * 2.6) * Math.min(0.5 + y / 2, 5 - radius * 5));
export const PUFF = sprite((radius, x, y) => (1 - radius) * (1 + 0.7 * billow(x * 2, y * 2)));
export const FLASH = sprite((radius, x, y) => {
  const angle = Math.atan2(y, x);
  const spike = (1 - Math.abs(Math.sin(angle * 3.5))) ** 1.5 * (0.5 + 0.15 * Math.sin(angle * 3));
  return (0.35 + spike - radius) * 6;
});
export const FIREBALL = [0, 9].map((shift) => sprite((radius, x, y) => {
  const lumps = 0.26 * billow(x * 3 + shift, y * 3) + 0.1 * billow(x * 8, y * 8 + shift);
  return Math.min(0.6 - radius * radius * 0.98 + lumps, (0.62 - y) * 2);
}));

/**
 * Draws a sprite at the point that the lens last saw.
 * @param {Solids} target @param {Uint8Array} texels
 * @param {number} radius In cells. @param {number} color A pixel. @param {number} opacity From 0 to 1.
 */
export function drawSprite(target, texels, radius, color, opacity) {
  const share = (clamp(opacity, 0, 1) * 256) | 0;
  if (share > 0 && radius > 0) stamp(target, texels, radius, color, share, null);
}

/**
 * Draws a sprite of many colours at the point that the lens last saw.
 * @param {Solids} target @param {Uint8Array} texels @param {number} radius In cells.
 * @param {Int32Array} shades For each value of a texel, a pixel with its alpha.
 */
export function drawShaded(target, texels, radius, shades) {
  stamp(target, texels, radius, 0, 256, shades);
}

/**
 * @param {Solids} target @param {Uint8Array} texels @param {number} radius
 * @param {number} color @param {number} share @param {Int32Array | null} shades
 */
function stamp({ frame, lens }, texels, radius, color, share, shades) {
  const { pixels, nearness, wallNearness, wallTop, width, height, stride } = frame;
  const reach = Math.max(0.8, (radius * lens.focal) / lens.depth);
  // It counts as lying at its front, so that the wall or the figure that it touches does not cut it.
  const near = 1 / Math.max(lens.depth - Math.min(radius, MAX_BULGE), lens.depth / 2);
  const top = clamp(Math.ceil(lens.row - reach), 0, height) | 0;
  const end = clamp(Math.ceil(lens.row + reach - 0.01), 0, height) | 0;
  let left = clamp(Math.ceil(lens.column - reach), 0, width) | 0;
  let right = clamp(Math.ceil(lens.column + reach - 0.01), 0, width) | 0;
  while (left < right && near < wallNearness[left] && top >= wallTop[left]) left++;
  while (left < right && near < wallNearness[right - 1] && top >= wallTop[right - 1]) right--;
  if (!frame.spend((right - left) * (end - top))) return;
  const scale = SIZE / 2 / reach;
  const step = (scale * 65536) | 0;
  const start = ((left - lens.column + reach) * scale * 65536) | 0;
  for (let row = top; row < end; row++) {
    const line = ((row - lens.row + reach) * scale) << BITS;
    for (let column = left, i = row * stride + left, u = start; column < right; column++, i++, u += step) {
      const texel = texels[line + (u >> 16)];
      if (texel < FAINTEST || near < nearness[i] || (near < wallNearness[column] && row >= wallTop[column])) continue;
      if (shades === null) pixels[i] = blend(pixels[i], color, (texel * share) >> 8) | OPAQUE;
      else pixels[i] = blend(pixels[i], shades[texel], shades[texel] >>> 24) | OPAQUE;
    }
  }
}

/**
 * Lays a sprite on the floor, around the point of it that the lens last saw.
 * @param {Solids} target @param {Uint8Array} texels
 * @param {number} radius In cells. @param {number} color A pixel. @param {number} opacity From 0 to 1.
 */
export function drawDecal({ frame, lens }, texels, radius, color, opacity) {
  const { pixels, nearness, wallFoot, width, height, stride } = frame;
  const share = (clamp(opacity, 0, 1) * 256) | 0;
  if (share === 0 || radius <= 0 || lens.depth <= 0) return;
  const offset = lens.column - lens.centre;
  const horizon = lens.horizon + offset * lens.shear;
  const spread = lens.z * lens.focal;
  const end = Math.min(height, horizon + spread / Math.max(lens.depth - radius, 0.01));
  for (let row = clamp(horizon + spread / (lens.depth + radius), 0, height) | 0; row < end; row++) {
    const depth = spread / (row + 0.5 - horizon);
    const along = (depth - lens.depth) / radius;
    if (Math.abs(along) >= 1) continue;
    const middle = lens.centre + (offset * lens.depth) / depth;
    const reach = (radius * lens.focal) / depth;
    const chord = reach * Math.sqrt(1 - along * along);
    const left = clamp(Math.ceil(middle - chord), 0, width) | 0;
    const right = clamp(middle + chord, 0, width) | 0;
    if (right <= left || !frame.spend(right - left)) continue;
    const line = (((along + 1) * SIZE) / 2) << BITS;
    const step = ((32768 * SIZE) / reach) | 0;
    const near = 1 / depth;
    let u = ((left - middle + reach) * step) | 0;
    for (let column = left, i = row * stride + left; column < right; column++, i++, u += step) {
      const cover = (texels[line + (u >> 16)] * share) >> 8;
      if (cover === 0 || row < wallFoot[column] || near < nearness[i]) continue;
      pixels[i] = blend(pixels[i], color, cover) | OPAQUE;
    }
  }
}
