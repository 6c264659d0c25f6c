/** How many pixels a frame may have, whatever the canvas's shape. Each is about a quarter more than the last. */
const RESOLUTIONS = [512 * 288, 576 * 324, 640 * 360, 720 * 405, 800 * 450, 896 * 504];
const FIRST = 2;

/** What the picture may take of the 4 ms that a whole frame's script may. */
const BUDGET_MS = 3;
/** A step up costs a quarter more, and must leave room for a busier scene, or the size would keep changing. */
const SPARE_MS = BUDGET_MS / 1.5;
/** Frames between decisions: enough that a coarse timer evens out, and a glance at the sky decides nothing. */
const FRAMES = 120;
/** A slower frame was interrupted, or was being compiled. It counts as this. */
const LONGEST_MS = 2 * BUDGET_MS;

/** Chooses the resolution: as fine as this machine can draw within the budget. */
export class Governor {
  #level = FIRST;
  #frames = 0;
  #totalMs = 0;

  get pixels() { return RESOLUTIONS[this.#level]; }

  /** @param {number} ms What a frame took to draw. */
  record(ms) {
    this.#totalMs += Math.min(ms, LONGEST_MS);
    if (++this.#frames < FRAMES) return;
    const meanMs = this.#totalMs / FRAMES;
    this.#frames = this.#totalMs = 0;
    if (meanMs > BUDGET_MS) this.#level = Math.max(this.#level - 1, 0);
    // A timer that never moves says nothing about the machine.
    else if (meanMs > 0 && meanMs < SPARE_MS) this.#level = Math.min(this.#level + 1, RESOLUTIONS.length - 1);
  }
}
