import assert from 'node:assert/strict';
import test from 'node:test';

import { placing } from '../static/shooter/spatialsound.js';
import { Pickups } from '../static/shooter/pickups.js';
import { Projectiles } from '../static/shooter/projectiles.js';
import { Radar } from '../static/shooter/radar.js';
import { Spectator } from '../static/shooter/spectator.js';
import { CELL } from '../static/shooter/units.js';

/** Open floor, but for a wall at column 20 of row 1. */
const arena = { width: 30, height: 4, cells: new Uint8Array(120).with(50, 128), pickups: [{ x: 1, y: 1, item: 0 }] };
const setup = { arena, weapons: [{ range: 48 * CELL }] };
const course = { from: { x: 1.5 * CELL, y: 1.5 * CELL, z: CELL / 2 }, velocity: { x: CELL / 4, y: 0, z: 0 } };
const launch = { id: 1, weapon: 1, time: 10, ...course };

/** Returns the x of each projectile, at each tick. */
function film(projectiles, from, to) {
  return Array.from({ length: to - from }, (_, i) => projectiles.advance(from + i).map(({ x }) => x));
}

test("another's projectile is where the match's time puts it, and stops at a wall", () => {
  const projectiles = new Projectiles(setup);
  projectiles.launch(launch, false);
  const drawn = [5, 14, 14, 83, 85].map((time) => projectiles.advance(time).map(({ x }) => x));
  assert.deepEqual(drawn, [[], [2.5], [2.5], [19.75], []]);
  assert.equal(projectiles.flying(1), false);
});

test('a projectile goes no further than its burst', () => {
  const projectiles = new Projectiles(setup);
  projectiles.launch(launch, false);
  projectiles.burst({ id: 1, at: { ...course.from, x: 5 * CELL } });
  assert.equal(Math.max(...film(projectiles, 0, 60).flat()), 4.75);
});

test("the player's own is handed over without a jump, even if the server's starts elsewhere", () => {
  const projectiles = new Projectiles(setup);
  projectiles.predict(1, { ...course, from: { ...course.from, x: 1.9 * CELL } });
  const frames = film(projectiles, 0, 8);
  projectiles.launch(launch, true);
  frames.push(...film(projectiles, 8, 70));
  assert.ok(frames.every((frame) => frame.length === 1));
  frames.slice(1).forEach(([x], i) => assert.ok(x - frames[i][0] > 0.1 && x - frames[i][0] <= 0.25, `frame ${i}`));
  assert.ok(Math.abs(frames.at(-1)[0] - (1.5 + 59 / 4)) < 0.01);
});

test('nothing flies for ever, or in any number', () => {
  const projectiles = new Projectiles(setup);
  projectiles.predict(1, course);
  assert.deepEqual(film(projectiles, 0, 70).at(-1), []);
  for (let id = 0; id < 1000; id++) {
    projectiles.launch({ ...launch, id, velocity: { x: id % 2 ? 1 : 0, y: 0, z: 0 } }, false);
  }
  assert.equal(projectiles.flying(1), false);
  projectiles.advance(611);
  assert.equal(projectiles.flying(999), false);
});

test("a pickup that the player takes is gone at once, and comes back with the server's", () => {
  const pickups = new Pickups(arena);
  pickups.take(0, 10 * 256);
  const ages = [[5, 0n], [12, 1n], [20, 0n]].map(([tick, gone]) => pickups.present(tick, tick * 256, gone)[0]?.age);
  assert.deepEqual(ages, [undefined, undefined, 8]);
});

test('the map shows teammates and those in sight, and fading hints of the rest', () => {
  const player = (seat, x) => ({ seat, x, y: 1.5, health: 100 });
  const [self, near, hidden, teammate] = [player(0, 18), player(1, 10), player(3, 22), player(2, 23)];
  const radar = new Radar(arena);
  const shown = (now) => Object.values(radar.sweep(now, self, [self, near, hidden, teammate], (seat) => seat === 2))
    .map((marks) => marks.map(({ seat }) => seat).sort());
  assert.deepEqual(shown(0), [[0, 1, 2], []]);
  for (const [seat, within] of [[1, 0], [3, 0], [4, 3], [5, 3]]) radar.note(1, { seat, column: 25, row: 2, within });
  assert.deepEqual(shown(1.9), [[0, 1, 2], [3, 4, 5]]);
  radar.forget(5);
  assert.deepEqual([shown(2)[1], shown(4)[1], radar.lastHeard(5).x], [[4], [], 25.5]);
});

test('a sound comes from its side, fades with distance, and is muffled by a wall', () => {
  const from = (x, y) => placing(arena, { x: 18, y: 1.5, yaw: 0 }, { x, y });
  assert.ok(from(18, 3).pan > 0.8 && from(18, 0.2).pan < -0.8);
  assert.deepEqual([from(18, 1.5), from(13, 1.5).gain], [{ gain: 1, pan: 0 }, 0.5]);
  assert.ok(from(23, 1.5).gain < 0.5 && from(23, 1.5).cutoffHz < 1000);
});

test('a spectator stays with a player until they leave', () => {
  const spectator = new Spectator();
  const followed = [[], [2, 5], [0, 2, 5], [0, 5], []].map((seats) => {
    spectator.update(seats);
    return spectator.followed;
  });
  assert.deepEqual(followed, [255, 2, 2, 5, 255]);
});
