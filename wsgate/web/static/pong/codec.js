// Pong's payloads, as docs/protocol.md lays them out. Whatever is later an index or a divisor is checked here.

import { MAX_SEATS, readSeat, readSeatOrNone } from '../protocol/messages.js';
import { Reader, Writer, check } from '../protocol/wire.js';
import { SIDE_END } from './court.js';

export const MIN_PLAYERS = 2;
const MAX_BUMPERS = 16;
/** The most that a speed or a radius may be, and any other length. */
const MAX_SMALL = 1 << 10;
const MAX_LENGTH = (1 << 15) - 1;
const KIND_GOAL = 1;

/** A ball's touch is 0 for nothing, or a side or a bumper counted from these. */
export const FIRST_SIDE = 1;
export const FIRST_BUMPER = FIRST_SIDE + MAX_SEATS;

export const Phase = Object.freeze({ GATHERING: 0, READY: 1, COUNTDOWN: 2, PLAYING: 3, HOLDING: 4 });

/** @typedef {ReturnType<typeof decodeSetup>} Setup */
/** @typedef {ReturnType<typeof decodeState>} State */
/** @typedef {State['ball']} Ball */
/** @typedef {State['posts'][number]} Post */
/** @typedef {NonNullable<ReturnType<typeof decodeGoal>>} Goal */

/** @param {number} move How far the paddle goes. @param {number} seen The ball's time on the screen. */
export function packCommand(move, seen) {
  return new Writer().u16(move).u16(seen).u32(0).done();
}

/** @param {Reader} r @param {number} least @param {number} most */
function readWithin(r, least, most) {
  const figure = r.i16();
  check(figure >= least && figure <= most, `${figure} is not from ${least} to ${most}`);
  return figure;
}

/** @param {Reader} r */
function readVec(r) {
  return { x: r.i16(), y: r.i16() };
}

/** The courts are by number of players, from two. @param {Uint8Array} bytes */
export function decodeSetup(bytes) {
  const r = new Reader(bytes);
  const theme = r.label();
  const tuning = {
    ballRadius: readWithin(r, 1, MAX_SMALL), gain: readWithin(r, 0, MAX_SMALL), top: readWithin(r, 1, MAX_SMALL),
    paddleHalf: readWithin(r, 1, SIDE_END), paddleMove: readWithin(r, 1, SIDE_END),
  };
  const courts = Array.from({ length: MAX_SEATS - MIN_PLAYERS + 1 }, () => r.list(MAX_SEATS, () =>
    ({ outward: readVec(r), distance: readWithin(r, 1, MAX_LENGTH), half: readWithin(r, 1, MAX_LENGTH) })));
  check(courts.every((court, i) => court.length >= MIN_PLAYERS + i), 'a court has too few sides');
  const bumpers = r.list(MAX_BUMPERS, () =>
    ({ from: readVec(r), to: readVec(r), radius: readWithin(r, 1, MAX_SMALL), rate: r.i16() }));
  return r.done({ theme, tuning, courts, bumpers });
}

/** The posts are by side. @param {Uint8Array} bytes @param {Setup} setup */
export function decodeState(bytes, setup) {
  const r = new Reader(bytes);
  const phase = r.within(0, Phase.HOLDING);
  const ball = {
    time: r.u32(), at: readVec(r),
    velocity: { x: readWithin(r, -MAX_SMALL, MAX_SMALL), y: readWithin(r, -MAX_SMALL, MAX_SMALL) },
    speed: readWithin(r, 1, MAX_SMALL), rest: r.u8(), loose: r.u8(),
    touch: r.within(0, FIRST_BUMPER + setup.bumpers.length - 1), open: r.bool(), out: r.bool(),
  };
  const posts = r.list(MAX_SEATS, () =>
    ({ seat: readSeatOrNone(r), lives: r.u8(), paddle: readWithin(r, -SIDE_END, SIDE_END) }));
  check(posts.length >= MIN_PLAYERS, 'there are too few sides');
  check(ball.time < 2 ** 31, 'the ball is too old');
  check(!ball.open || posts[ball.touch - FIRST_SIDE] !== undefined, 'the ball waits at no player’s side');
  return r.done({ phase, ball, posts });
}

/** Returns null for an event of a kind from a newer server. @param {Uint8Array} bytes */
export function decodeGoal(bytes) {
  if (bytes[0] !== KIND_GOAL) return null;
  const r = new Reader(bytes.subarray(1));
  return r.done({ time: r.u32(), victim: readSeat(r), scorer: readSeatOrNone(r) });
}
