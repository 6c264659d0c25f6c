import { MOMENTS_PER_TICK } from '../protocol/messages.js';

/** Half a second of snapshots at the fast rate, which is more than any view lags. */
const TIMELINE_SIZE = 32;
/** How many ticks the view goes past the newest snapshot. A longer guess is more often wrong than right. */
export const MAX_AHEAD = 12;

/**
 * Keeps a game's latest states, to draw between them.
 * @template State
 */
export class Timeline {
  /** @type {{moment: number, state: State}[]} */
  #entries = [];

  /** Records the state after tick, which is later than any before it. @param {number} tick @param {State} state */
  add(tick, state) {
    if (this.#entries.push({ moment: tick * MOMENTS_PER_TICK, state }) > TIMELINE_SIZE) this.#entries.shift();
  }

  /**
   * Lets change alter the states before the newest, going back for as long as it returns true.
   * @param {(state: State) => boolean} change
   */
  revise(change) {
    this.#entries.slice(0, -1).reverse().every(({ state }) => change(state));
  }

  newest() {
    return this.#entries.at(-1)?.state;
  }

  /**
   * Returns the states on either side of a moment, and how far it lies from one to the other, in 1/256. Outside what
   * is known, both are the nearest. The timeline must not be empty.
   * @param {number} at
   */
  around(at) {
    const entries = this.#entries;
    const next = entries.findIndex(({ moment }) => moment > at);
    if (next <= 0) {
      const { state } = entries[next === 0 ? 0 : entries.length - 1];
      return { from: state, to: state, part: 0 };
    }
    const from = entries[next - 1];
    const to = entries[next];
    return { from: from.state, to: to.state, part: Math.floor(((at - from.moment) * 256) / (to.moment - from.moment)) };
  }

  /**
   * Is for carrying the newest state on. It returns the state before that one, the span between the two, and how far a
   * moment lies past the newest, up to MAX_AHEAD. That is 0 if it does not, or if there is no state to go by.
   * @param {number} at
   */
  beyond(at) {
    const last = this.#entries[this.#entries.length - 1];
    const previous = this.#entries.at(-2) ?? last;
    const span = last.moment - previous.moment;
    const ahead = span > 0 ? Math.min(Math.max(at - last.moment, 0), MAX_AHEAD * MOMENTS_PER_TICK) : 0;
    return { before: previous.state, span, ahead };
  }
}
