import { within } from '../client/fixed.js';
import { MOMENTS_PER_TICK as TICK, NO_SEAT, TICK_RATE } from '../protocol/messages.js';
import { play } from '../shell/audio.js';
import { FIRST_BUMPER, FIRST_SIDE, Phase } from './codec.js';
import { SOUNDS, saveSound } from './sounds.js';

/** @import { Goal } from './codec.js' */
/** @import { Picture, Predictor } from './predictor.js' */

/**
 * Something that the ball has run into, or through.
 * @typedef {object} Impact
 * @property {number} touch Which side or bumper, as a ball's touch says it.
 * @property {boolean} goal
 * @property {import('./court.js').Vec} at
 * @property {number} since In seconds.
 */

/** After a longer gap between frames, what happened meanwhile is old news. In ticks. */
const MAX_CATCH_UP = 12;
/** Of impacts on show, and of goals that wait for the drawn ball. An honest game has two or three. */
const MAX_KEPT = 12;
/** A sound at the edge of the screen is still heard in both ears. */
const STEREO_WIDTH = 0.7;

/** Returns the number that a countdown has come to, or 0. @param {Picture} picture */
export function countOf({ phase, ball }) {
  return phase === Phase.COUNTDOWN ? Math.ceil(ball.rest / TICK_RATE) : 0;
}

/** Follows the drawn ball, to sound what it does just as that is seen, and to keep it for the painter. */
export class Effects {
  /** Oldest first. @type {Impact[]} */
  impacts = [];
  /** The latest to have been shown. @type {Goal & {since: number} | undefined} */
  goal;
  /** The seat that last saved the ball. */
  striker = NO_SEAT;

  #predictor;
  #seat;
  /** @type {Goal[]} */
  #goals = [];
  /** The ball's time up to which it has been followed. */
  #time = Infinity;
  #count = 0;

  /** @param {Predictor} predictor @param {number} seat */
  constructor(predictor, seat) {
    this.#predictor = predictor;
    this.#seat = seat;
  }

  /** Takes the server's word of a goal. @param {Goal} goal */
  receive(goal) {
    this.#goals = [...this.#goals, goal].slice(-MAX_KEPT);
  }

  /** @param {number} now In seconds. @param {Picture} picture @param {import('./layout.js').Layout} layout */
  update(now, picture, layout) {
    const { time, rest } = picture.ball;
    const pan = STEREO_WIDTH * within((2 * layout.toScreen(picture.ball.at).x) / (layout.screen.width || 1) - 1, 1);
    if (Math.abs(time - this.#time) > MAX_CATCH_UP) this.#time = time;
    while (this.#time < time && this.#follow(now, picture, pan)) this.#time++;
    if (rest > 0) this.striker = NO_SEAT;

    const goal = this.#goals.filter((each) => each.time <= time).at(-1);
    this.#goals = this.#goals.filter((each) => each.time > time);
    if (goal && time - goal.time < TICK_RATE) this.#showGoal(now, goal, picture);

    const count = countOf(picture);
    if (count !== this.#count && picture.phase >= Phase.COUNTDOWN) play(count > 0 ? SOUNDS.count : SOUNDS.go);
    this.#count = count;
  }

  /**
   * Takes the ball's next tick, unless it is not yet known whether a paddle has saved it.
   * @param {number} now @param {Picture} picture @param {number} pan
   */
  #follow(now, { table }, pan) {
    const [before, ball, after] = [0, 1, 2].map((ticks) => this.#predictor.ballAt((this.#time + ticks) * TICK));
    if (ball.open && after.time === ball.time) return false;
    if (ball.touch === 0 || ball.touch === before.touch || (ball.open ? after : ball).out) return true;
    const side = ball.touch - FIRST_SIDE;
    if (table.guarded(side)) {
      this.striker = table.posts[side].seat;
      play(saveSound(ball.speed / this.#predictor.setup.tuning.top), { pan });
    } else {
      play(ball.touch >= FIRST_BUMPER ? SOUNDS.bumper : SOUNDS.wall, { pan });
    }
    this.#keep({ touch: ball.touch, goal: false, at: ball.at, since: now });
    return true;
  }

  /** @param {number} now @param {Goal} goal @param {Picture} picture */
  #showGoal(now, goal, { table }) {
    const side = table.sideOf(goal.victim);
    if (side < 0) return;
    this.goal = { ...goal, since: now };
    this.#keep({ touch: FIRST_SIDE + side, goal: true, at: this.#predictor.ballAt(goal.time * TICK).at, since: now });
    if (this.#predictor.latest?.table.posts[side]?.lives === 0) play(SOUNDS.out);
    else if (goal.victim === this.#seat) play(SOUNDS.conceded);
    else play(goal.scorer === this.#seat && goal.scorer !== NO_SEAT ? SOUNDS.scored : SOUNDS.goal);
  }

  /** @param {Impact} impact */
  #keep(impact) {
    this.impacts = [...this.impacts, impact].slice(-MAX_KEPT);
  }
}
