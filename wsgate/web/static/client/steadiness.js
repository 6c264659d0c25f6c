// A port of match/client/steadiness.go, which gives the reason for each constant. Times are in milliseconds.

import { MOMENTS_PER_TICK } from '../protocol/messages.js';

const UNSTEADY_LATE = 3 * MOMENTS_PER_TICK;
const FIRST_CALM = 10_000;
const LONGEST_CALM = 160_000;
const FORGIVEN_AFTER = 60_000;

/** Says whether a link is fit for the fast rate. */
export class Steadiness {
  #steadyAt = 0;
  #calm = 0;

  /** Takes how late a snapshot was, and reports whether the link is steady. @param {number} now @param {number} late */
  observe(now, late) {
    if (late >= UNSTEADY_LATE) {
      if (now >= this.#steadyAt + FORGIVEN_AFTER) this.#calm = 0;
      if (now >= this.#steadyAt) this.#calm = Math.min(Math.max(2 * this.#calm, FIRST_CALM), LONGEST_CALM);
      this.#steadyAt = now + this.#calm;
    }
    return now >= this.#steadyAt;
  }
}
