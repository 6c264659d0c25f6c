// How the ball moves. A port of match/pong/ball.go, which gives the reasons; testdata/vectors.json holds it to that.

import { ONE, div, sqrt } from '../client/fixed.js';
import { MAX_SEATS, NO_SEAT, TICK_RATE } from '../protocol/messages.js';
import { FIRST_BUMPER, FIRST_SIDE, MIN_PLAYERS } from './codec.js';
import { MIDDLE, SIDE_END, along, bumperAt, dot, minus, place, plus, resized, times, turned } from './court.js';

/** @import { Ball, Post, Setup } from './codec.js' */

const WHOLE_TICK = 1 << 12;
const WIDEST_SHOT = 10000;
const MAX_DEFLECTION = 500;
const MAX_LOOSE = 3 * TICK_RATE;
const MIN_BOUNCE_DIVISOR = 8;
const GOLDEN_TURN = 40503;

/** Returns a number from -most to most. @param {number} time @param {number} most */
function pseudoRandom(time, most) {
  return div(((Math.imul(time, GOLDEN_TURN) << 16) >> 16) * most, 1 << 15);
}

/** All that the ball can run into. No ball is ever changed: each step makes a new one. */
export class Table {
  #setup;

  /** @param {Setup} setup @param {readonly Post[]} posts */
  constructor(setup, posts) {
    this.#setup = setup;
    this.posts = posts;
    this.court = setup.courts[posts.length - MIN_PLAYERS];
  }

  /** Reports whether a side has a paddle. Otherwise it is a wall, or no side at all. @param {number} side */
  guarded(side) {
    const post = this.posts[side];
    return post !== undefined && post.seat !== NO_SEAT && post.lives > 0;
  }

  /** Returns the side of the player in a seat, or -1. @param {number} seat */
  sideOf(seat) {
    return seat === NO_SEAT ? -1 : this.posts.findIndex((post) => post.seat === seat);
  }

  /** Reports whether a ball would go the same way on both. @param {Table} other */
  playsLike(other) {
    return this.court === other.court && this.posts.every((_, side) => this.guarded(side) === other.guarded(side));
  }

  /** Returns a ball that is not open a tick later, or where it first touches something. @param {Ball} before */
  step(before) {
    const ball = { ...before, time: before.time + 1, touch: 0 };
    if (ball.rest > 0) return { ...ball, rest: ball.rest - 1 };
    if (ball.out) return { ...ball, at: plus(ball.at, ball.velocity) };
    let part = WHOLE_TICK;
    const touch = (/** @type {number} */ when, /** @type {number} */ what) => {
      if (when < part) {
        part = when;
        ball.touch = what;
      }
    };
    this.court.forEach((side, i) => touch(sideContact(ball, side), FIRST_SIDE + i));
    this.#setup.bumpers.forEach((bumper, i) => touch(this.#bumperContact(ball, bumper), FIRST_BUMPER + i));
    ball.at = plus(ball.at, times(ball.velocity, part, WHOLE_TICK));
    ball.loose = Math.min(ball.loose + 1, 255);
    if (this.guarded(ball.touch - FIRST_SIDE)) ball.open = true;
    else if (ball.touch !== 0) ball.velocity = this.#rebound(ball);
    return ball;
  }

  /** Returns an open ball once it has met a paddle, or missed it. @param {Ball} ball @param {number} paddle */
  meet(ball, paddle) {
    const { ballRadius, paddleHalf, gain, top } = this.#setup.tuning;
    const side = this.court[ball.touch - FIRST_SIDE];
    const off = along(side, ball.at) - paddle;
    const reach = paddleHalf + div(ballRadius * SIDE_END, side.half);
    if (Math.abs(off) > reach) return { ...ball, open: false, out: true };
    const angle = div(off * WIDEST_SHOT, reach) + pseudoRandom(ball.time, MAX_DEFLECTION);
    const speed = Math.min(ball.speed + gain, top);
    const velocity = resized(turned(minus(MIDDLE, side.outward), angle), speed);
    return { ...ball, open: false, out: false, loose: 0, speed, velocity };
  }

  /** @param {Ball} ball @param {import('./court.js').Bumper} bumper */
  #bumperContact({ at, time, velocity }, bumper) {
    const from = minus(at, bumperAt(bumper, time));
    const reach = bumper.radius + this.#setup.tuning.ballRadius;
    const closing = -dot(from, velocity);
    const gap = dot(from, from) - reach * reach;
    const speed = dot(velocity, velocity);
    if (closing <= 0 || closing * closing < speed * gap) return WHOLE_TICK;
    return div(Math.max(closing - sqrt(closing * closing - speed * gap), 0) * WHOLE_TICK, speed);
  }

  /** Returns the velocity with which a ball leaves the wall or the bumper that it touches. @param {Ball} ball */
  #rebound({ at, time, velocity, speed, loose, touch }) {
    const bumper = this.#setup.bumpers[touch - FIRST_BUMPER];
    const away = touch < FIRST_BUMPER
      ? minus(MIDDLE, this.court[touch - FIRST_SIDE].outward)
      : turned(resized(minus(at, bumperAt(bumper, time)), ONE), pseudoRandom(time, MAX_DEFLECTION));
    const least = div(speed, MIN_BOUNCE_DIVISOR);
    const into = div(-dot(velocity, away), ONE);
    if (loose >= MAX_LOOSE) {
      const side = this.court[this.#guardedFrom(time % MAX_SEATS)];
      let aimed = resized(minus(place(side, pseudoRandom(time, div(SIDE_END * 2, 3))), at), speed);
      if (dot(aimed, side.outward) < least * ONE) {
        aimed = resized(turned(minus(MIDDLE, at), pseudoRandom(time, 8 * MAX_DEFLECTION)), speed);
      }
      if (dot(aimed, away) >= least * ONE) return aimed;
    }
    return resized(plus(velocity, times(away, into + Math.max(into, least), ONE)), speed);
  }

  /** @param {number} start */
  #guardedFrom(start) {
    return this.posts.map((_, i) => (start + i) % this.posts.length).find((side) => this.guarded(side)) ?? 0;
  }
}

/** Returns how far into the tick a ball reaches a side. @param {Ball} ball @param {import('./court.js').Side} side */
function sideContact({ at, velocity }, { outward, distance }) {
  const closing = dot(velocity, outward);
  return closing <= 0 ? WHOLE_TICK : div(Math.max(distance * ONE - dot(at, outward), 0) * WHOLE_TICK, closing);
}
