import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Malformed, fromHex, toHex } from '../static/protocol/wire.js';
import { FIRST_SIDE, decodeGoal, decodeSetup, decodeState } from '../static/pong/codec.js';
import { along, place } from '../static/pong/court.js';
import { Effects } from '../static/pong/effects.js';
import { Layout } from '../static/pong/layout.js';
import { Painter } from '../static/pong/painter.js';
import { Predictor } from '../static/pong/predictor.js';
import { Table } from '../static/pong/table.js';
import { pong } from './vectors.js';

const [setupHex, ...session] = pong.session;
const setup = decodeSetup(fromHex(setupHex));
const isSnapshot = (row) => row.length === 3;
const SCREEN = { width: 1280, height: 720, em: 16, headroom: 60 };

const layoutOf = ({ courts, tuning: { ballRadius } }, players, own, screen = SCREEN) =>
  new Layout(courts[players - 2], { players, own, ballRadius }, screen);

test('after a long rally on every map and court, the ball is just where Go has it', () => {
  for (const { setup: hex, ticks, states } of pong.rallies) {
    const map = decodeSetup(fromHex(hex));
    for (const [before, after] of states.map((pair) => pair.map((state) => decodeState(fromHex(state), map)))) {
      const table = new Table(map, before.posts);
      let { ball } = before;
      for (let tick = 0; tick < ticks; tick++) {
        ball = table.step(ball);
        if (!ball.open) continue;
        ball = table.meet(ball, along(table.court[ball.touch - FIRST_SIDE], ball.at) + (ball.time % 1600) - 800);
      }
      assert.deepEqual(ball, after.ball);
    }
  }
});

/** Returns a payload with each damage that the verdicts are on. */
function damaged({ bytes: hex, values }) {
  const bytes = fromHex(hex);
  const each = [...bytes].flatMap((_, at) => [...values.map((value) => bytes.with(at, value)), bytes.slice(0, at)]);
  return [...each, Uint8Array.of(...bytes, 0)];
}

/** Reports whether take ends without refusing. Any other error is a fault. */
function takes(take) {
  try {
    take();
    return true;
  } catch (error) {
    if (error instanceof Malformed) return false;
    throw error;
  }
}

test('a damaged payload is refused just when Go refuses it', () => {
  const decoders = { setup: decodeSetup, state: decodeState, goal: decodeGoal };
  for (const payload of pong.verdicts) {
    const verdicts = damaged(payload).map((bytes) => (takes(() => decoders[payload.kind](bytes, setup)) ? 'y' : 'n'));
    assert.equal(verdicts.join(''), payload.verdicts, payload.kind);
  }
});

/** Plays the session, and calls afterCommand with each command's row and bytes. */
function replay(predictor, afterCommand) {
  let number = 0;
  for (const row of session) {
    if (isSnapshot(row)) predictor.snapshot({ tick: row[0], applied: row[1], state: fromHex(row[2]) });
    else afterCommand(row, predictor.command(++number, row[0], row[1]));
  }
}

test('on a slow link it sends the commands and draws the pictures that Go does', () => {
  const predictor = new Predictor({ seat: 0, setup: fromHex(setupHex) });
  const outcomes = new Set();
  replay(predictor, ([view, , sent, ...drawn], command) => {
    const { ball, paddles } = predictor.picture(view);
    assert.equal(toHex(command), `${sent}00000000`);
    assert.deepEqual([ball.at.x, ball.at.y, paddles[0], paddles[1]], drawn);
    if (ball.touch === FIRST_SIDE && !ball.open) outcomes.add(ball.out ? 'missed' : 'saved');
  });
  assert.deepEqual([...outcomes].sort(), ['missed', 'saved']);
  assert.equal(predictor.corrections, 0);
});

test('frames between two commands show the ball and the paddle on their way', () => {
  const predictor = new Predictor({ seat: 0, setup: fromHex(setupHex) });
  let [last, between] = [undefined, 0];
  replay(predictor, ([view]) => {
    const [start, half, end] = [0, 0.5, 1].map((part) => predictor.picture(view - 256 * (1 - part), part));
    if (last) assert.deepEqual([start.paddles[0], start.moment], [last.paddles[0], last.moment]);
    assert.ok(Math.abs(start.paddles[0] + end.paddles[0] - 2 * half.paddles[0]) <= 1);
    if (start.moment < half.moment && half.moment < end.moment) between++;
    last = end;
  });
  assert.ok(between > 500, `${between} frames lay between`);
});

test('a miss is no goal until the server says so, and then it is shown once', () => {
  const predictor = new Predictor({ seat: 0, setup: fromHex(setupHex) });
  const [effects, layout, shown] = [new Effects(predictor, 0), layoutOf(setup, 3, 0), new Set()];
  let missedAt;
  replay(predictor, ([view]) => {
    const picture = predictor.picture(view);
    effects.update(view, picture, layout);
    if (picture.ball.out) missedAt ??= picture.ball.time;
    if (effects.goal) shown.add(effects.goal);
    if (picture.ball.time !== missedAt + 10) return;
    assert.equal(shown.size, 0);
    effects.receive({ time: missedAt, victim: 0, scorer: 1 });
  });
  assert.equal(shown.size, 1);
});

test('every court fits every screen, with the own side below or on the left, and the pointer finds the paddle', () => {
  for (const [width, height] of [[1280, 720], [360, 640], [640, 360]]) {
    const screen = { ...SCREEN, width, height };
    setup.courts.forEach((court, i) => {
      for (let players = i + 2, own = 0; own < players; own++) {
        const layout = layoutOf(setup, players, own, screen);
        for (const { x, y } of layout.corners.map((corner) => layout.toScreen(corner))) {
          assert.ok(x > 0 && y > 0 && x < screen.width && y < screen.height);
        }
        const [left, right] = [-3000, 3000].map((units) => layout.toScreen(place(court[own], units)));
        const [along, across] = players === 2 && screen.width > screen.height ? 'yx' : 'xy';
        assert.ok(right[along] > left[along] + 30 && Math.abs(right[across] - left[across]) < 0.5);
        assert.equal(left[across] > layout.middle[across], across === 'y');
        assert.ok(Math.abs(layout.unitsAt(own, right) - 3000) < 3);
      }
    });
  }
});

test('whatever the decoders let through can be played and painted', () => {
  globalThis.matchMedia = () => ({ matches: false });
  // Like a real one, this pen throws at a gradient or a radius that makes no sense.
  const gradient = (...figures) => {
    assert.ok(figures.every(Number.isFinite));
    return { addColorStop: (_, color) => assert.match(color, /^#[0-9a-f]{6}([0-9a-f]{2})?$/) };
  };
  const arc = (_x, _y, radius) => assert.ok(radius >= 0);
  const strict = { createRadialGradient: gradient, createLinearGradient: gradient, arc };
  const painter = new Painter(new Proxy(strict, { get: (pen, name) => pen[name] ?? (() => {}) }));
  const [setups, ...states] = pong.verdicts.slice(0, 3);
  const cases = [
    ...damaged(setups).filter((_, i) => i % 13 === 0).map((bytes) => [bytes, fromHex(states[1].bytes)]),
    ...states.flatMap(damaged).map((bytes) => [fromHex(setups.bytes), bytes]),
  ];
  const played = cases.filter(([bytes, state]) => takes(() => {
    const predictor = new Predictor({ seat: 1, setup: bytes });
    const effects = new Effects(predictor, 1);
    [fromHex(states[1].bytes), state].forEach((each, tick) => predictor.snapshot({ tick, applied: 0, state: each }));
    const layout = layoutOf(predictor.setup, 3, 1);
    for (let number = 1; number <= 2; number++) {
      predictor.command(number, number * 256, 100);
      const picture = predictor.picture(number * 256, 0.5);
      effects.receive({ time: picture.ball.time, victim: number, scorer: 255 });
      effects.update(number, picture, layout);
      painter.draw({ ...picture, now: number, predictor, effects, layout });
    }
  }));
  assert.ok(played.length > 500);
});
