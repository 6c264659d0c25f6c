import assert from 'node:assert/strict';
import test from 'node:test';

import { Allowance } from '../static/client/allowance.js';
import { Client } from '../static/client/client.js';
import { Remote } from '../static/client/remote.js';
import { Action } from '../static/protocol/messages.js';
import { Spectator } from '../static/shooter/spectator.js';
import { vectors } from './vectors.js';

const LENGTH_MS = 60_000;

/** A connection that notes its Controls, and whose seeks land when it is told. */
function connection() {
  const client = { sent: [], control: (...control) => client.sent.push(control) };
  client.land = (atMs) => Object.assign(client, { welcome: {}, progress: { atMs, lengthMs: LENGTH_MS } });
  return client.land(0);
}

test("scrubbing keeps within a server's limit, and ends where it was let go", () => {
  const [remote, client, limit] = [new Remote(), connection(), new Allowance({ burst: 16, perSecond: 4 })];
  for (let now = 0; now < 11_000; now += 10) {
    if (now <= 10_000) remote.seek(now);
    remote.update(now, client);
    for (const [, ms] of client.sent.splice(0)) {
      assert.ok(limit.spend(now), `at ${now}`);
      client.land(Number(ms));
    }
  }
  assert.equal(client.progress.atMs, 10_000);
});

test('a new connection is brought to where the last one was', () => {
  const [remote, next] = [new Remote(), connection()];
  remote.update(0, connection().land(7000));
  remote.toggle();
  remote.speed = 400;
  remote.update(10, next);
  assert.deepEqual(next.sent, [[Action.SEEK, '7000'], [Action.PAUSE], [Action.SPEED, '400']]);
  remote.update(20, next);
  assert.deepEqual([remote.atMs, remote.catchingUp], [7000, true]);
  remote.update(30, next.land(7000));
  assert.equal(remote.catchingUp, false);
});

test('only a client that asked for a replay heeds Progress, and it takes nothing else', () => {
  const [guest, viewer] = [false, true].map((replay) => new Client({ name: 'a', token: [] }, {}, () => {}, replay));
  for (const client of [guest, viewer]) client.receive(0, vectors.progress);
  assert.deepEqual([guest.fastForwarding, viewer.fastForwarding], [false, true]);
  assert.throws(() => viewer.receive(0, vectors.welcome), /not of a replay/);
});

test('the chosen player is followed again after a seek to before they came', () => {
  const spectator = new Spectator();
  spectator.follow(3);
  const followed = [[0, 3], [0], [0, 3]].map((seats) => {
    spectator.update(seats, true);
    return spectator.followed;
  });
  assert.deepEqual(followed, [3, 0, 3]);
});
