// A port of match/pong/flight.go, which gives the reasons. A time is the ball's, in ticks; a moment is 1/256 of one.

import { div } from '../client/fixed.js';
import { MOMENTS_PER_TICK as TICK, TICK_RATE } from '../protocol/messages.js';
import { FIRST_SIDE } from './codec.js';
import { same, toward } from './court.js';

/** @import { Ball } from './codec.js' */
/** @import { Table } from './table.js' */

const PAST_TICKS = 63;
const FUTURE_TICKS = 192;
const PATH_SIZE = PAST_TICKS + 1 + FUTURE_TICKS;
const MAX_PACE = 2 * TICK;
const MAX_LEAD = TICK_RATE;
const PADDLE_LOG_SIZE = 2 * MAX_LEAD;

/** @param {Ball} a @param {Ball} b */
function sameBall(a, b) {
  return same(a.at, b.at) && same(a.velocity, b.velocity) && a.time === b.time && a.speed === b.speed &&
    a.rest === b.rest && a.loose === b.loose && a.touch === b.touch && a.open === b.open && a.out === b.out;
}

/** The ball's way as the player knows it, and how far along it the ball is drawn. */
export class Flight {
  shown = 0;

  /** By time. @type {Ball[]} */
  #path;
  /** The times of the first snapshot and the newest, and the last that can be predicted. */
  #start;
  #known;
  #end;
  /** Where the player's paddle was when they saw each time, up to seenThrough. */
  #paddles = new Int16Array(PADDLE_LOG_SIZE);
  #seenThrough = 0;

  /** @param {Ball} first */
  constructor(first) {
    this.#path = new Array(PATH_SIZE).fill(first);
    this.#start = this.#known = this.#end = first.time;
  }

  get #oldest() { return Math.max(this.#known - PAST_TICKS, this.#start); }

  /** @param {number} time */
  #ball(time) { return this.#path[time % PATH_SIZE]; }

  /** @param {Ball} ball */
  #put(ball) { this.#path[ball.time % PATH_SIZE] = ball; }

  /** Returns the ball as it is drawn at a moment, or at the nearest that is known. @param {number} moment */
  at(moment) {
    const nearest = Math.min(Math.max(moment, this.#oldest * TICK), this.#end * TICK);
    const time = div(nearest, TICK);
    const part = nearest % TICK;
    const ball = this.#ball(time);
    const next = this.#ball(time + 1);
    return part > 0 && next.rest === 0 ? { ...ball, at: toward(ball.at, next.at, part) } : ball;
  }

  /**
   * Takes a snapshot's ball, and fills in the ticks since the one before.
   * @param {Table} tableBefore @param {Ball} ball The one before. @param {Table} table @param {Ball} now
   */
  learn(tableBefore, ball, table, now) {
    this.#known = now.time;
    for (let time = Math.max(ball.time + 1, this.#oldest); time < now.time; time++) {
      ball = { ...(ball.open ? ball : tableBefore.step(ball)), time };
      this.#put(ball.open ? { ...ball, open: false, out: now.out } : ball);
    }
    if (this.#end < now.time || !sameBall(this.#ball(now.time), now) || !tableBefore.playsLike(table)) {
      this.#put(now);
      this.#end = now.time;
    }
  }

  /** Moves the ball on until it comes to a paddle whose place is not known. @param {Table} table @param {number} own */
  predict(table, own) {
    for (; this.#end < this.#known + FUTURE_TICKS; this.#end++) {
      const ball = this.#ball(this.#end);
      if (ball.open) {
        if (ball.touch - FIRST_SIDE !== own || ball.time > this.#seenThrough) return;
        this.#put(table.meet(ball, this.#paddles[ball.time % PADDLE_LOG_SIZE]));
      }
      this.#put(table.step(this.#ball(this.#end)));
    }
  }

  /**
   * Moves the drawn ball on by a tick, so that it comes to the next paddle just when that paddle's timeline does.
   * Returns the time that is on the screen.
   * @param {Table} table @param {number} own
   * @param {number} viewed The others' timeline. @param {number} due The player's.
   */
  ease(table, own, viewed, due) {
    const shown = Math.max(this.shown, this.#oldest * TICK);
    let step = TICK;
    for (let time = Math.ceil(shown / TICK); time <= this.#end; time++) {
      const side = this.#ball(time).touch - FIRST_SIDE;
      if (!table.guarded(side) || (side === own && time * TICK === shown)) continue;
      const left = Math.max(time * TICK - (side === own ? due : viewed), 0);
      step = Math.min(div((time * TICK - shown) * TICK, left + TICK), MAX_PACE);
      break;
    }
    this.shown = Math.max(shown, viewed, Math.min(shown + step, this.#end * TICK, (this.#known + MAX_LEAD) * TICK));
    return div(this.shown, TICK);
  }

  /** Notes the paddle for all times up to seen that have none yet. @param {number} seen @param {number} paddle */
  logPaddle(seen, paddle) {
    for (let time = Math.max(this.#seenThrough + 1, this.#known); time <= seen; time++) {
      this.#paddles[time % PADDLE_LOG_SIZE] = paddle;
      this.#seenThrough = time;
    }
  }
}
