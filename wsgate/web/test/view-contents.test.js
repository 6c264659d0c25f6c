// Weapons, pickups, projectiles and effects: that they show, keep out of the way, and have a bounded cost.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Flares } from '../static/shooter/view/flares.js';
import { Frame, Lens, frameSize } from '../static/shooter/view/frame.js';
import { Grid } from '../static/shooter/view/grid.js';
import { HandView } from '../static/shooter/view/hand.js';
import { Light } from '../static/shooter/view/light.js';
import { drawContents } from '../static/shooter/view/renderer.js';
import { Solids } from '../static/shooter/view/solids.js';
import { industrial } from '../static/shooter/view/themes/industrial.js';

const WEAPONS = [1, 2, 3, 4, 5, 6, 7];
const ITEMS = [0, 1, 2, 3, 4, 5, 18, 19, 20, 21, 22, 23];
const EFFECTS = ['spark', 'blood', 'plasma', 'explosion', 'pickup'];

/** A 9 x 9 floor, cut in two by a wall in column 6. */
const cells = new Uint8Array(81).map((_, i) => (i % 9 === 6 ? 128 : 0));
const grid = new Grid({ theme: '', width: 9, height: 9, cells });
const light = new Light(grid, industrial);
const camera = { x: 0.5, y: 4.5, z: 0.52, yaw: 0, pitch: 0, fov: 1.6 };
const empty = { now: 1, camera, hand: null, figures: [], pickups: [], projectiles: [], effects: [] };
const scene = (contents) => ({ ...empty, ...contents });
const effect = (kind, x, age = 0.1) => ({ kind, x, y: 4.5, z: 0.4, age, seed: 1 });
const projectile = (weapon, x) => ({ weapon, x, y: 4.5, z: 0.5, vx: 12, vy: 0, vz: 0, age: 0.1 });
const covered = ({ pixels }) => pixels.reduce((count, pixel) => count + (pixel === 0 ? 0 : 1), 0);

function draw(contents, frame = new Frame(320, 180)) {
  const lens = new Lens();
  lens.aim(camera, frame);
  drawContents(new Solids(frame, lens), light, scene(contents));
  return frame;
}

function drawHand(weapon, firedAgo, { width, height } = { width: 320, height: 180 }) {
  const frame = new Frame(width, height);
  const hand = { seat: 0, weapon, stride: 0, moving: false, firedAgo, drawnAgo: Infinity, shield: false };
  new HandView(frame).draw(light, scene({ hand }));
  return frame;
}

test('no weapon ever covers the crosshair, on a canvas of any shape', () => {
  for (const [cssWidth, cssHeight] of [[1920, 1080], [390, 844], [1000, 1000], [3440, 1000]]) {
    const size = frameSize(cssWidth, cssHeight, 576 * 324);
    for (const weapon of WEAPONS) {
      for (const firedAgo of [0, 0.03, 0.15, 0.3, 0.45, 0.6, 0.8, 1, Infinity]) {
        const { nearness, width, height } = drawHand(weapon, firedAgo, size);
        for (let row = height / 2 - 10; row < height / 2 + 10; row++) {
          const middle = nearness.subarray(row * width + width / 2 - 10, row * width + width / 2 + 10);
          assert.ok(middle.every((near) => near === 0), `weapon ${weapon}, ${firedAgo} s, ${width} x ${height}`);
        }
      }
    }
  }
});

test('each weapon has its own outline, moves when fired and comes to rest', () => {
  const idle = WEAPONS.map((weapon) => covered(drawHand(weapon, Infinity)));
  assert.equal(new Set(idle).size, WEAPONS.length);
  WEAPONS.forEach((weapon, i) => {
    assert.ok(idle[i] > 1000);
    assert.notEqual(covered(drawHand(weapon, 0.01)), idle[i]);
    assert.equal(covered(drawHand(weapon, 1.2)), idle[i]);
  });
});

test('every item shows and grows in, and an unknown one is left out', () => {
  const area = (item, age) => draw({ pickups: [{ item, x: 2, y: 4.5, age }] }).nearness.filter(Boolean).length;
  for (const item of ITEMS) {
    assert.ok(area(item, 0.2) > 0 && area(item, Infinity) > 2 * area(item, 0.2), `item ${item}`);
  }
  assert.equal(area(99, 1), 0);
});

test('every effect shows, and is gone after a second', () => {
  for (const kind of EFFECTS) {
    assert.ok(covered(draw({ effects: [effect(kind, 4)] })) > 20, kind);
    assert.equal(covered(draw({ effects: [effect(kind, 4, 1)] })), 0, kind);
  }
});

test('a projectile shows, but not as it leaves the eye', () => {
  for (const weapon of [5, 6]) {
    assert.ok(covered(draw({ projectiles: [projectile(weapon, 3)] })) > 100);
    assert.equal(covered(draw({ projectiles: [projectile(weapon, 0.7)] })), 0);
  }
});

test('a wall hides an explosion behind it', () => {
  const frame = new Frame(320, 180);
  frame.wallNearness.fill(1 / 2);
  frame.wallFoot.fill(130);
  assert.equal(covered(draw({ effects: [effect('explosion', 4)] }, frame)), 0);
});

test('a hundred explosions at the eye paint no more than a few frames', () => {
  const frame = new Frame(320, 180);
  let painted = 0;
  frame.pixels = new Proxy(frame.pixels, { get: (pixels, key) => pixels[key], set: () => ++painted > 0 });
  draw({ effects: Array.from({ length: 100 }, () => effect('explosion', 1.2)) }, frame);
  assert.ok(painted > 320 * 90 && painted < 3 * 320 * 180, `${painted} pixels`);
});

test('an explosion lights its own side of a wall, and leaves no trace', () => {
  const lit = new Light(grid, industrial);
  const flares = new Flares(grid, lit);
  const floorAt = (from, x) => from.onFloor(x * 65536, 4.5 * 65536);
  flares.update(scene({ effects: [effect('explosion', 5.9)] }));
  assert.ok((floorAt(lit, 5) & 255) > (floorAt(light, 5) & 255));
  assert.equal(floorAt(lit, 7.5), floorAt(light, 7.5));
  assert.ok(flares.onWall({ x: 5.9, y: 4 }) > 0);
  assert.equal(flares.onWall({ x: 7.1, y: 4 }), 0);
  flares.update(scene({}));
  assert.deepEqual(lit.floor, light.floor);
});
