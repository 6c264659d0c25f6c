import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { CommandClock, ViewClock } from '../static/client/clocks.js';

const rows = JSON.parse(readFileSync(new URL('../../../match/client/testdata/clocks.json', import.meta.url), 'utf8'));

test('the clocks do what the Go client\'s did on a link that changes', () => {
  const [commands, view] = [new CommandClock(), new ViewClock()];
  let made = 0;
  for (const [nowMs, tick, applied, depth, wantMade, wantShown] of rows) {
    view.adapt(view.observe(nowMs, tick), true);
    commands.observe(applied, depth, view.span);
    view.advance(nowMs, tick);
    made += commands.advance(nowMs, true);
    assert.deepEqual([made, view.shown], [wantMade, wantShown], `at ${nowMs} ms`);
  }
});
