import { MOMENTS_PER_TICK } from '../protocol/messages.js';
import { Reader, Writer, check } from '../protocol/wire.js';
import { Prediction } from './prediction.js';
import { Timeline } from './timeline.js';

/** @import { Client, Game } from './client.js' */

const COMMAND_BYTES = 8;
/** How much of a correction is still to be shown after each tick. */
const FADE_KEEP = 0.85;
/** After so many corrections the game's author is told, once. */
const SUSPECT_CORRECTIONS = 10;

/**
 * A game's codec and its step. docs/games.md explains each part.
 * @typedef {object} Rules
 * @property {(reader: Reader) => any} [readSetup]
 * @property {(reader: Reader, setup: any) => any} readState For prediction, it has players: by seat, or null.
 * @property {(reader: Reader, setup: any) => any} [readEvent]
 * @property {(input: any, view: View) => any} command
 * @property {(writer: Writer, command: any) => void} writeCommand
 * @property {(player: any, command: any, known: {setup: any, state: any, seat: number}) => any} [step]
 * @property {string[]} [smooth] The names of the numbers that glide. By default x and y.
 */

/**
 * What to draw.
 * @typedef {object} View
 * @property {any} setup
 * @property {any} state The player's own part is predicted, and the rest is between two snapshots.
 * @property {number} seat
 * @property {any[]} events Those that have become due since the last view.
 */

/**
 * The player's end of any game that has Rules: it predicts their own player, and draws the rest between snapshots.
 * @implements {Game}
 */
export class Predicted {
  /** Counts the snapshots that moved the player from where they were predicted to be. */
  corrections = 0;

  #rules;
  #input;
  #smooth;
  /** @type {any} */
  #setup;
  #seat = 0;
  /** @type {Timeline<any>} */
  #states = new Timeline();
  #prediction = this.#newPrediction();
  /** From the predicted player to the drawn one. @type {Record<string, number>} */
  #error = {};
  /** @type {{moment: number, event: any}[]} */
  #events = [];

  /** @param {Rules} rules @param {unknown} [input] For the rules' command. */
  constructor(rules, input) {
    this.#rules = rules;
    this.#input = input;
    this.#smooth = rules.smooth ?? ['x', 'y'];
  }

  /** @returns {Prediction<any, any>} */
  #newPrediction() {
    return new Prediction((own, command) => {
      const known = { setup: this.#setup, state: this.#states.newest(), seat: this.#seat };
      // A copy, so that a step may change its player in place.
      const player = own && structuredClone(own);
      return player && (this.#rules.step?.(player, command, known) ?? player);
    });
  }

  /** @template T @param {string} what @param {Uint8Array} bytes @param {(reader: Reader) => T} read */
  #read(what, bytes, read) {
    const reader = new Reader(bytes);
    try {
      return reader.done(read(reader));
    } catch (error) {
      if (error instanceof Error) {
        error.message = `${what} failed after ${reader.at} of its ${bytes.length} bytes: ${error.message}`;
      }
      throw error;
    }
  }

  /** @type {Game['start']} */
  start({ seat, setup }) {
    this.#setup = this.#read('readSetup', setup, (reader) => this.#rules.readSetup?.(reader));
    [this.#seat, this.#states, this.#prediction] = [seat, new Timeline(), this.#newPrediction()];
    [this.#error, this.#events] = [{}, []];
  }

  /** @type {Game['snapshot']} */
  snapshot({ tick, applied, state: bytes }) {
    const state = this.#read('readState', bytes, (reader) => this.#rules.readState(reader, this.#setup));
    check(applied <= this.#prediction.newest, 'it is ahead of the commands');
    this.#states.add(tick, state);
    if (!this.#rules.step) return;
    check(Array.isArray(state.players), 'step needs readState to return players, a list by seat');
    const before = this.#prediction.own;
    this.#prediction.rebase(applied, state.players[this.#seat]);
    const after = this.#prediction.own;
    if (!isSame(before, after)) {
      this.#error = {};
      return;
    }
    const wrong = this.#smooth.filter((key) => before[key] !== after[key]);
    if (wrong.length > 0 && ++this.corrections === SUSPECT_CORRECTIONS) {
      const [key] = wrong;
      console.warn(`The player has been corrected ${SUSPECT_CORRECTIONS} times, last from ${key} = ${before[key]} to ` +
        `${after[key]}. Unless something pushed them or the link is bad, step differs from the server's.`);
    }
    for (const key of wrong) this.#error[key] = (this.#error[key] ?? 0) + before[key] - after[key];
  }

  /** @type {Game['event']} */
  event(tick, bytes) {
    const { readEvent } = this.#rules;
    if (!readEvent) return;
    const event = this.#read('readEvent', bytes, (reader) => readEvent(reader, this.#setup));
    const MOST = 256; // a hidden tab draws none
    this.#events = [...this.#events, { moment: tick * MOMENTS_PER_TICK, event }].slice(-MOST);
  }

  /** @type {Game['command']} */
  command(number, view) {
    const command = this.#rules.command(this.#input, this.#viewAt(view, 1));
    const writer = new Writer();
    this.#rules.writeCommand(writer, command);
    const written = writer.done();
    if (written.length > COMMAND_BYTES) {
      throw new Error(`writeCommand wrote ${written.length} bytes, and a command has ${COMMAND_BYTES}`);
    }
    this.#prediction.apply(number, command);
    for (const key of Object.keys(this.#error)) this.#error[key] *= FADE_KEEP;
    const bytes = new Uint8Array(COMMAND_BYTES);
    bytes.set(written);
    return bytes;
  }

  /** Returns what to draw in this frame. @param {Pick<Client, 'view' | 'tickPart' | 'frozen'>} client */
  view({ view, tickPart, frozen }) {
    const due = this.#events.filter(({ moment }) => moment <= view);
    this.#events = this.#events.slice(due.length);
    return { ...this.#viewAt(view, frozen ? 1 : tickPart), events: due.map(({ event }) => event) };
  }

  /** @param {number} view @param {number} tickPart How much of the newest command to show. @returns {View} */
  #viewAt(view, tickPart) {
    const { from, to, part } = this.#states.around(view);
    const state = this.#blend(from, to, part / 256);
    const { own, newest } = this.#prediction;
    if (own) {
      // Only what glides is taken from the last command: the rest is as new as can be.
      const drawn = this.#blend(own, this.#prediction.after(newest - 1), 1 - tickPart);
      for (const [key, error] of Object.entries(this.#error)) drawn[key] += error;
      state.players[this.#seat] = drawn;
    }
    return { setup: this.#setup, state, seat: this.#seat, events: [] };
  }

  /**
   * Returns a copy of from, with each number that glides moved a part of the way to its value in to. In a list, an item
   * glides toward the item with the same id or, without ids, in the same place.
   * @param {any} from @param {any} to @param {number} part @returns {any}
   */
  #blend(from, to, part) {
    if (Array.isArray(from)) {
      const like = (/** @type {any} */ item, /** @type {number} */ i) =>
        (isSame(item, to?.[i]) ? to[i] : item?.id === undefined ? undefined : to?.find?.(isSame.bind(null, item)));
      return from.map((item, i) => this.#blend(item, like(item, i), part));
    }
    if (from?.constructor !== Object) return from;
    const next = isSame(from, to) ? to : from;
    return Object.fromEntries(Object.entries(from).map(([key, value]) => [key,
      typeof value === 'number' && this.#smooth.includes(key) && typeof next[key] === 'number'
        ? value + (next[key] - value) * part
        : this.#blend(value, next[key], part)]));
  }
}

/** Reports whether two are one thing at two times. A new id means a jump. @param {any} a @param {any} b */
function isSame(a, b) {
  return Boolean(a && b) && a.id === b.id;
}
