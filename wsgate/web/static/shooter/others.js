// A port of match/shooter/others.go and ease.go, which give the reason for each constant. It is held to them by
// match/shooter/testdata/others.json.

import { MAX_SEATS, MOMENTS_PER_TICK } from '../protocol/messages.js';
import { slide } from './move.js';
import { CELL, NOWHERE, between, scale, turnToward, within } from './units.js';

/** @import { Timeline } from '../client/timeline.js' */
/** @import { Figure, Setup, State } from './codec.js' */
/** @import { Place } from './units.js' */

const MAX_FRAME = 2 * MOMENTS_PER_TICK;
const MAX_EASE = 2 * CELL;
const STRIDE = CELL / 4;
const MAX_STRIDES = 32;

/** @type {readonly Place[]} */
const NO_GAPS = Array.from({ length: MAX_SEATS }, () => NOWHERE);

/**
 * Draws the players between two snapshots. When those run out it carries each on as they were going, and when more come
 * it eases them from the guess to the truth.
 */
export class Others {
  #setup;
  #states;
  /** @type {(Figure | null)[]} */
  #drawn = [];
  #drawnAt = 0;
  /** From the truth to what was drawn. */
  #gaps = NO_GAPS;
  /** What was drawn was past the newest snapshot. */
  #guessed = false;
  /** And another has come since. */
  #revised = false;

  /** @param {Setup} setup @param {Timeline<State>} states */
  constructor(setup, states) {
    this.#setup = setup;
    this.#states = states;
  }

  /** Notes that a snapshot has come. */
  learn() { this.#revised = this.#guessed; }

  /** Returns the figures to draw at view, by seat. @param {number} view */
  at(view) {
    if (view < this.#drawnAt) return this.#estimate(view, NO_GAPS); // a look back, which is not what is on the screen
    if (this.#revised) {
      this.#drawnAt = Math.max(this.#drawnAt, view - MAX_FRAME);
      this.#revised = false;
      const truth = this.#estimate(this.#drawnAt, NO_GAPS);
      this.#gaps = NO_GAPS.map((_, seat) => between(truth[seat] ?? NOWHERE, this.#drawn[seat] ?? NOWHERE));
    }
    const { figures } = this.#states.around(view).from;
    this.#gaps = this.#gaps.map((gap, seat) =>
      (sameLife(this.#drawn[seat], figures[seat]) ? ease(this.#setup, gap, view - this.#drawnAt) : NOWHERE));
    this.#drawn = this.#estimate(view, this.#gaps);
    this.#drawnAt = view;
    this.#guessed = this.#states.beyond(view).ahead > 0;
    return [...this.#drawn];
  }

  /** Returns the figures at view, each moved by its gap. @param {number} view @param {readonly Place[]} gaps */
  #estimate(view, gaps) {
    const { from, to, part } = this.#states.around(view);
    const { before, span, ahead } = this.#states.beyond(view);
    return from.figures.map((start, seat) => {
      if (!start) return null;
      const figure = toward(start, to.figures[seat], part);
      const carried = ahead > 0 ? carry(this.#setup, before.figures[seat], start, span, ahead) : NOWHERE;
      const [x, y] = [gaps[seat].x + carried.x, gaps[seat].y + carried.y];
      if (x === 0 && y === 0) return figure;
      // From a snapshot's place, since one between two may cut a corner.
      return { ...figure, ...approach(this.#setup, start, { x: figure.x + x, y: figure.y + y }) };
    });
  }
}

/** @param {Figure | null | undefined} a @param {Figure | null} b */
function sameLife(a, b) {
  return Boolean(a) && a?.life === b?.life;
}

/** @param {Place} place */
function lengthOf({ x, y }) {
  return Math.floor(Math.sqrt(x * x + y * y));
}

/** @param {Place} place @param {number} times @param {number} over */
function resized({ x, y }, times, over) {
  return { x: ((x * times) / over) | 0, y: ((y * times) / over) | 0 };
}

/**
 * Returns a figure part/256 of the way to next. Nothing blends across a respawn: the old life stays until the new
 * begins.
 * @param {Figure} figure @param {Figure | null} next @param {number} part
 */
function toward(figure, next, part) {
  if (next?.life !== figure.life) return figure;
  return {
    ...figure,
    x: figure.x + scale(next.x - figure.x, part),
    y: figure.y + scale(next.y - figure.y, part),
    yaw: turnToward(figure.yaw, next.yaw, part),
    pitch: figure.pitch + scale(next.pitch - figure.pitch, part),
  };
}

/**
 * Returns how far a figure goes in the time ahead, if it keeps the pace of the span from before to now.
 * @param {Setup} setup @param {Figure | null} before @param {Figure} now @param {number} span @param {number} ahead
 */
function carry({ tuning }, before, now, span, ahead) {
  if (before?.life !== now.life || now.health === 0) return NOWHERE;
  const way = between(before, now);
  const jumped = lengthOf(way) * MOMENTS_PER_TICK > 2 * tuning.speed * span;
  return jumped ? NOWHERE : resized(way, ahead, span);
}

/**
 * Returns what is left, some time later, of the gap between where a figure should be and where it is drawn.
 * @param {Setup} setup @param {Place} gap @param {number} elapsed
 */
function ease({ tuning }, gap, elapsed) {
  const length = lengthOf(gap);
  const left = length - Math.floor((((tuning.speed * 3) >> 2) * elapsed) / MOMENTS_PER_TICK);
  return left <= 0 || length > MAX_EASE ? NOWHERE : resized(gap, left, length);
}

/**
 * Returns how near to goal a player gets from start, sliding along walls.
 * @param {Setup} setup @param {Place} start @param {Place} goal
 */
function approach(setup, start, goal) {
  let { x, y } = start;
  for (let i = 0; i < MAX_STRIDES && (x !== goal.x || y !== goal.y); i++) {
    const body = { x, y, vx: within(goal.x - x, STRIDE), vy: within(goal.y - y, STRIDE) };
    slide(setup, body);
    if (body.x === x && body.y === y) break;
    ({ x, y } = body);
  }
  return { x, y };
}
