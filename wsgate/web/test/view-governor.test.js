import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Governor } from '../static/shooter/view/governor.js';

test('the resolution settles at what the machine can draw', () => {
  const cases = [[3, 896 * 504], [10, 640 * 360], [14, 576 * 324], [100, 512 * 288], [0, 640 * 360]];
  for (const [nsPerPixel, want] of cases) {
    const governor = new Governor();
    const seen = [];
    for (let frame = 0; frame < 2400; frame++) {
      governor.record(frame % 100 === 0 && nsPerPixel > 0 ? 500 : (governor.pixels * nsPerPixel) / 1e6);
      seen.push(governor.pixels);
    }
    assert.deepEqual([...new Set(seen.slice(600))], [want], `at ${nsPerPixel} ns a pixel`);
  }
});
