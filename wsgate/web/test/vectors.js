import { readFileSync } from 'node:fs';

import { fromHex } from '../static/protocol/wire.js';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

/** The byte vectors of the protocol's specification, by name. */
export const vectors = Object.fromEntries(
  [...read('docs/protocol-vectors.txt').matchAll(/```vector (\S+)([^`]*)```/g)]
    .map(([, name, text]) => [name, fromHex(text.replace(/--.*|\s/g, ''))]));

/** What the Go simulation makes of some angles and commands. */
export const simulated = JSON.parse(read('match/shooter/testdata/vectors.json'));

/** What Go's Pong makes of some rallies, damaged payloads and a session; match/pong/vectors_test.go says how. */
export const pong = JSON.parse(read('match/pong/testdata/vectors.json'));

/** Where Go draws the others through stalls, and when it finds a link bad. The tests that write them say how. */
export const others = JSON.parse(read('match/shooter/testdata/others.json'));
export const stalls = JSON.parse(read('match/client/testdata/stalls.json'));
