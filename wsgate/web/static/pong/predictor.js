// A port of match/pong/predictor.go; testdata/vectors.json holds it to that.

import { div, within } from '../client/fixed.js';
import { Prediction } from '../client/prediction.js';
import { Timeline } from '../client/timeline.js';
import { MOMENTS_PER_TICK as TICK } from '../protocol/messages.js';
import { check } from '../protocol/wire.js';
import { decodeSetup, decodeState, packCommand } from './codec.js';
import { SIDE_END, bumperAt, toward } from './court.js';
import { Flight } from './flight.js';
import { Table } from './table.js';

/** @import { Snapshot, Welcome } from '../protocol/messages.js' */
/** @typedef {{phase: number, ball: import('./codec.js').Ball, table: Table}} Known What a snapshot says. */
/** @typedef {ReturnType<Predictor['picture']>} Picture */

/** Moves the player's paddle at once, draws the others between snapshots, and flies the ball between the two. */
export class Predictor {
  corrections = 0;

  #seat;
  /** @type {Timeline<Known>} */
  #states = new Timeline();
  /** @type {Flight | undefined} */
  #flight;
  /** @type {Prediction<number, number>} */
  #prediction = new Prediction((paddle, move) => within(paddle + move, this.limit));
  #applied = 0;
  /** How far the newest command took the drawn ball, in moments. */
  #stride = 0;

  /** @param {Pick<Welcome, 'seat' | 'setup'>} welcome */
  constructor({ seat, setup }) {
    this.#seat = seat;
    this.setup = decodeSetup(setup);
    /** How far from the middle of its side a paddle can go. */
    this.limit = SIDE_END - this.setup.tuning.paddleHalf;
    this.#prediction.own = 0;
  }

  /** After the newest command. */
  get paddle() { return this.#prediction.own; }

  get latest() { return this.#states.newest(); }

  get #now() {
    const latest = this.latest;
    const flight = this.#flight;
    if (!latest || !flight) throw new Error('no snapshot has come');
    const side = latest.table.sideOf(this.#seat);
    return { ...latest, flight, own: latest.table.guarded(side) ? side : -1 };
  }

  /** @param {Pick<Snapshot, 'tick' | 'applied' | 'state'>} snapshot */
  snapshot({ tick, applied, state }) {
    const { phase, ball, posts } = decodeState(state, this.setup);
    const before = this.latest;
    const table = new Table(this.setup, posts);
    check(applied <= this.#prediction.newest, 'it answers a command that was never sent');
    check(ball.time >= (before?.ball.time ?? 0), 'the ball goes back in time');
    this.#states.add(tick, { phase, ball, table });
    this.#flight ??= new Flight(ball);
    if (before) this.#flight.learn(before.table, before.ball, table, ball);
    const { own } = this.#now;
    this.#flight.predict(table, own);
    this.#applied = applied;
    if (own >= 0) this.#reconcile(posts[own].paddle, before !== undefined && before.table.sideOf(this.#seat) >= 0);
  }

  /** Applies the later commands to the server's paddle. @param {number} paddle @param {boolean} predicted */
  #reconcile(paddle, predicted) {
    const before = this.paddle;
    this.#prediction.rebase(this.#applied, paddle);
    if (predicted && this.paddle !== before) this.corrections++;
  }

  /** @param {number} number @param {number} view @param {number} wish How far the player wants the paddle to go. */
  command(number, view, wish) {
    const { ball, table, flight, own } = this.#now;
    const goal = within(this.paddle + within(wish, this.setup.tuning.paddleMove), this.limit);
    const move = own >= 0 ? goal - this.paddle : 0;
    this.#prediction.apply(number, move);

    const before = flight.shown;
    const due = ball.time + number - this.#applied;
    const seen = flight.ease(table, own, this.#viewed(view), due * TICK);
    this.#stride = flight.shown - before;
    flight.logPaddle(seen, this.paddle);
    flight.predict(table, own);
    return packCommand(move, seen);
  }

  /** Returns the ball's time at view, as a moment. @param {number} view */
  #viewed(view) {
    const { from, to, part } = this.#states.around(view);
    return from.ball.time * TICK + (to.ball.time - from.ball.time) * part;
  }

  /** Returns the ball at a moment of its time, or at the nearest that is known. @param {number} moment */
  ballAt(moment) { return this.#now.flight.at(moment); }

  /**
   * Returns what to draw, with the other paddles at view.
   * @param {number} view
   * @param {number} tickPart How much of the newest command to show, so that frames between two commands differ.
   */
  picture(view, tickPart = 1) {
    const { from: { phase, table }, to, part } = this.#states.around(view);
    const side = table.sideOf(this.#seat);
    const withheld = (/** @type {number} */ step) => Math.round(step * (1 - tickPart));
    const paddles = table.posts.map(({ seat, paddle }, i) => {
      if (i === side) return this.paddle - withheld(this.#prediction.lastCommand ?? 0);
      const next = to.table.court === table.court ? to.table.posts[i] : undefined;
      return next?.seat === seat ? paddle + div((next.paddle - paddle) * part, 256) : paddle;
    });
    const moment = Math.max(this.#now.flight.shown - withheld(this.#stride), this.#viewed(view));
    const ball = this.ballAt(moment);
    const bumpers = this.setup.bumpers.map((bumper) =>
      toward(bumperAt(bumper, ball.time), bumperAt(bumper, ball.time + 1), moment % TICK));
    return { phase, table, side, paddles, moment, ball, bumpers };
  }
}
