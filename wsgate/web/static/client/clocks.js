// A port of match/client/clocks.go, which gives the reason for each constant. Times are in milliseconds.

import { MOMENTS_PER_TICK, TICK_RATE } from '../protocol/messages.js';
import { within } from './fixed.js';

const RESERVE = 2;
const SPARE = 1;
const ADJUST_DIVISOR = 25;
const MIN_TRIM_AFTER = 120;
const MAX_TRIM_AFTER = 960;
const MAX_CATCH_UP = 8;

/**
 * Says how many commands are due: 60 a second, whatever the frame rate. Its rate varies, to keep at the server the
 * reserve that the link's jitter needs and no more.
 */
export class CommandClock {
  /** In ticks. After advance it is how far the present lies from the last command to the next. */
  owed = 0;

  #running = false;
  #last = 0;
  #made = 0;
  /** In ticks, still to be gained or, if negative, shed. */
  #adjustment = 0;
  /** The first command that shows the whole of the last adjustment. */
  #settledAt = 0;
  #lowest = 0;
  #watched = 0;
  #trimAfter = 0;

  /**
   * Returns the commands due by now. Time spent not playing is not owed: the server's queue waits too.
   * @param {number} now
   * @param {boolean} playing
   */
  advance(now, playing) {
    const elapsed = ((now - this.#last) * TICK_RATE) / 1000;
    this.#last = now;
    if (!playing) return 0;
    const adjusted = within(this.#adjustment, elapsed / ADJUST_DIVISOR);
    this.owed += elapsed + adjusted;
    this.#adjustment -= adjusted;
    const restart = !this.#running || this.owed >= MAX_CATCH_UP + 1;
    if (restart) {
      this.#running = true;
      this.owed = 1 + RESERVE;
      this.#adjustment = 0;
      this.#settledAt = this.#made + 1;
      this.#watched = 0;
    }
    const due = Math.floor(this.owed);
    this.owed -= due;
    this.#made += due;
    if (adjusted !== 0 && !restart) this.#settledAt = this.#made + 1;
    return due;
  }

  /** Takes a snapshot's report of the queue. @param {number} applied @param {number} depth @param {number} span */
  observe(applied, depth, span) {
    if (!this.#running || this.#adjustment !== 0 || applied < this.#settledAt) return;
    if (this.#watched === 0 || depth < this.#lowest) this.#lowest = depth;
    this.#watched += span;
    this.#trimAfter = Math.max(this.#trimAfter, MIN_TRIM_AFTER);
    if (depth < SPARE) this.#trimAfter = Math.min(this.#trimAfter * 4, MAX_TRIM_AFTER);
    else if (this.#watched < this.#trimAfter) return;
    else if (this.#lowest > SPARE + 1) this.#trimAfter >>= 1;
    this.#adjustment = SPARE - this.#lowest;
    this.#watched = 0;
  }
}

const START_VIEW_DELAY = 6 * MOMENTS_PER_TICK;
const MIN_VIEW_DELAY = 4 * MOMENTS_PER_TICK;
const MIN_FAST_VIEW_DELAY = 1.5 * MOMENTS_PER_TICK;
const MAX_VIEW_DELAY = 10 * MOMENTS_PER_TICK;
const ROUGH_WINDOW = 300;
const MAX_SLEW = MOMENTS_PER_TICK / 32;
const RESET_EARLY = 6 * MOMENTS_PER_TICK;
const RESET_LATE = 30 * MOMENTS_PER_TICK;
const OWN_STALL_MS = 100;

/** @param {number} ms */
function momentOf(ms) {
  return Math.floor((ms * TICK_RATE * MOMENTS_PER_TICK) / 1000);
}

/** Follows the times at which snapshots arrive, and turns them into a steady moment to draw. */
export class ViewClock {
  delay = START_VIEW_DELAY;
  shown = 0;
  newest = 0;
  /** The ticks that the newest snapshot stands for: 1 at the fast rate, and otherwise 2. */
  span = 0;

  #set = false;
  /** From the local clock to the tick that is arriving. */
  #offset = 0;
  /** How late the latest snapshot was, in this window and in the one before. */
  #latest = [0, START_VIEW_DELAY - MIN_VIEW_DELAY];
  #watched = 0;
  #ranAt = 0;
  /** When the client's last own stall ended. */
  #resumedAt = 0;

  /** @param {number} now */
  #run(now) {
    if (now - this.#ranAt >= OWN_STALL_MS) this.#resumedAt = now;
    this.#ranAt = now;
  }

  /** Takes a snapshot's arrival, and returns how late the link made it. @param {number} now @param {number} tick */
  observe(now, tick) {
    this.#run(now);
    const late = momentOf(now) + this.#offset - tick * MOMENTS_PER_TICK;
    const first = !this.#set;
    this.#set = true;
    this.span = Math.min((tick - this.newest) >>> 0, 2);
    this.newest = tick;
    const reset = first || late < -RESET_EARLY || late > RESET_LATE;
    this.#offset -= reset ? late : this.#slew(Math.trunc((late * this.span) / 16));
    return first ? 0 : Math.min(late, momentOf(now - this.#resumedAt));
  }

  /**
   * Moves the delay toward what covers the latest of the recent snapshots.
   * @param {number} late @param {boolean} staysFast The fast rate, if the snapshots come at it, is not about to end.
   */
  adapt(late, staysFast) {
    this.#watched += this.span;
    if (this.#watched >= ROUGH_WINDOW) {
      this.#latest = [0, this.#latest[0]];
      this.#watched = 0;
    }
    this.#latest[0] = Math.max(this.#latest[0], late);
    const least = staysFast && this.span === 1 ? MIN_FAST_VIEW_DELAY : MIN_VIEW_DELAY;
    this.delay += this.#slew(Math.min(least + Math.max(...this.#latest), MAX_VIEW_DELAY) - this.delay);
  }

  /** @param {number} by */
  #slew(by) { return within(by, MAX_SLEW * this.span); }

  /** Never goes back, and never past the tick limit. @param {number} now @param {number} limit */
  advance(now, limit) {
    this.#run(now);
    this.shown = Math.max(this.shown, Math.min(momentOf(now) + this.#offset - this.delay, limit * MOMENTS_PER_TICK));
  }
}
