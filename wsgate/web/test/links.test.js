import assert from 'node:assert/strict';
import test from 'node:test';

import { Stalls } from '../static/client/stalls.js';
import { NO_SEAT } from '../static/protocol/messages.js';
import { fromHex } from '../static/protocol/wire.js';
import { Predictor } from '../static/shooter/predictor.js';
import { others, stalls } from './vectors.js';

test('through stalls, the others are drawn where Go draws them', () => {
  const predictor = new Predictor({ seat: NO_SEAT, setup: fromHex(others.setup) }, {});
  assert.ok(others.script.length > 0);
  for (const [time, ...rest] of others.script) {
    if (rest.length === 1) {
      predictor.snapshot({ tick: time, applied: 0, state: fromHex(rest[0]) });
    } else {
      assert.deepEqual(predictor.figures(time).slice(0, 2).flatMap(({ x, y }) => [x, y]), rest, `at ${time}`);
    }
  }
});

test('a link is bad when Go finds it so', () => {
  const link = new Stalls();
  assert.ok(stalls.some(([, , bad]) => bad));
  for (const [now, applied, bad] of stalls) {
    if (applied >= 0) link.observe(now, applied, true);
    link.advance(now);
    assert.equal(link.bad, bad, `at ${now} ms`);
  }
});
