/** Keeps the screen on. Where the browser cannot or will not, it does nothing. */
export class WakeLock {
  #wanted = false;
  /** @type {WakeLockSentinel | undefined} */
  #held;
  #asking = false;

  constructor() {
    // A browser lets go when the tab is hidden, and may grant the lock only just after a tap.
    for (const event of ['visibilitychange', 'pointerup']) document.addEventListener(event, () => this.#update());
  }

  /** @param {boolean} wanted */
  want(wanted) {
    this.#wanted = wanted;
    this.#update();
  }

  async #update() {
    if (this.#asking) return;
    if (this.#wanted && !document.hidden && (!this.#held || this.#held.released)) {
      this.#asking = true;
      this.#held = await navigator.wakeLock?.request('screen').catch(() => undefined);
      this.#asking = false;
    }
    if (!this.#wanted) this.#held?.release();
  }
}
