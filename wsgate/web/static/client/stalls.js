// A port of match/client/stalls.go, which gives the reason for each constant. Times are in milliseconds.

const STALL_AFTER = 100;
const BAD_STALLS = 3;
const BAD_WINDOW = 10_000;
const LONG_STALL = 500;

/** Watches a link for the sign that tells the player that it is bad. */
export class Stalls {
  /** When the last news came. */
  #movedAt = 0;
  #applied = 0;
  /** The present stall has been counted. */
  #counted = false;
  /** When each of the latest stalls stops counting, oldest first. */
  #forget = Array.from({ length: BAD_STALLS }, () => 0);
  #now = 0;

  get bad() { return this.#now - this.#movedAt >= LONG_STALL || this.#now < this.#forget[0]; }

  /**
   * Takes a snapshot.
   * @param {number} now @param {number} applied @param {boolean} waiting There are commands that it could have applied.
   */
  observe(now, applied, waiting) {
    if (applied !== this.#applied || applied === 0 || !waiting) {
      this.#movedAt = now;
      this.#counted = false;
    }
    this.#applied = applied;
  }

  /** Looks at the link once a frame. A gap between two frames is the player's machine. @param {number} now */
  advance(now) {
    if (now - this.#now >= STALL_AFTER) this.#movedAt = now;
    this.#now = now;
    if (now - this.#movedAt < STALL_AFTER || this.#counted) return;
    this.#forget = [...this.#forget.slice(1), now + BAD_WINDOW];
    this.#counted = true;
  }
}
