import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Floor } from '../static/shooter/view/floor.js';
import { Frame, Lens, paddedStride } from '../static/shooter/view/frame.js';

const SIDE = 64;
const RED = 0x0000ff;
const GREEN = 0x00ff00;

/** Draws a chequered floor under white light, with walls that end a varying way below the horizon. */
function drawChequers(camera) {
  const floors = Uint8Array.from({ length: SIDE * SIDE }, (_, i) => (i + Math.floor(i / SIDE)) % 2);
  const world = { grid: { floors, width: SIDE }, light: { onFloor: () => 0xffffff }, haze: 0, hazeAt: () => 0 };
  const mipmaps = [0, 1, 2, 3, 4, 5].map((level) => {
    const texels = (256 >> level) ** 2;
    return new Int32Array(2 * texels).fill(RED).fill(GREEN, texels);
  });
  const frame = new Frame(250, 140, paddedStride(250));
  const lens = new Lens();
  lens.aim({ x: 32.3, y: 31.6, z: 0.5, fov: 1.5, ...camera }, frame);
  const horizonAt = (column) => Math.round(lens.horizon + (column + 0.5 - lens.centre) * lens.shear);
  for (let column = 0; column < frame.width; column++) {
    frame.wallFoot[column] = Math.min(Math.max(horizonAt(column) + 5 + ((column >> 3) % 5) * 9, 0), frame.height);
  }
  new Floor(world, mipmaps).draw(frame, lens);
  return { frame, lens, horizonAt };
}

test('the floor fills all below the walls and no more, each cell with its own kind', () => {
  const cameras = [0, 0.9, Math.PI, 4].flatMap((yaw) =>
    [[0, 0], [-0.7, 0], [0.7, 0], [0.1, 0.25], [-0.4, -0.02]].map(([pitch, roll]) => ({ yaw, pitch, roll })));
  for (const camera of cameras) {
    const { frame, lens, horizonAt } = drawChequers(camera);
    const wrong = frame.pixels.findIndex((pixel, i) => {
      const column = i % frame.stride;
      const row = Math.floor(i / frame.stride);
      if (column >= frame.width || row < frame.wallFoot[column]) return pixel !== 0;
      const depth = (lens.z * lens.focal) / (row - horizonAt(column) + 0.5);
      const slope = (column + 0.5 - lens.centre) / lens.focal;
      const x = lens.x + (lens.forwardX - lens.forwardY * slope) * depth;
      const y = lens.y + (lens.forwardY + lens.forwardX * slope) * depth;
      if ([x, y].some((at) => Math.abs(at - Math.round(at)) < 0.005)) return pixel === 0; // on a cell's edge
      return (pixel & ((Math.floor(x) + Math.floor(y)) % 2 ? GREEN : RED)) === 0;
    });
    assert.equal(wrong, -1, JSON.stringify(camera));
  }
});
