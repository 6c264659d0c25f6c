import { within } from '../client/fixed.js';

/** A key moves the paddle slowly at first, so that a tap can aim, and faster each tick. In paddle units a tick. */
const SLOW_MOVE = 40;
const FAST_MOVE = 220;
const MOVE_GAIN = 18;

/** @type {import('../shell/keymap.js').Scheme} */
export const SCHEME = {
  actions: [
    { name: 'left', label: 'Left', keys: ['KeyA', 'ArrowLeft'] },
    { name: 'right', label: 'Right', keys: ['KeyD', 'ArrowRight'] },
    { name: 'up', label: 'Up', keys: ['KeyW', 'ArrowUp'] },
    { name: 'down', label: 'Down', keys: ['KeyS', 'ArrowDown'] },
  ],
  help: [[['up', 'left', 'down', 'right'], 'Move, as does the mouse']],
  settings: [],
  touch: { help: 'Drag anywhere, and your paddle goes along.', dragGain: 1, playing: [], watching: [] },
};

/** Turns keys, the mouse and a finger into how far the paddle should move. Whichever was used last has it. */
export class Controls {
  #input;
  /** Where the mouse or a finger has sent the paddle. @type {number | undefined} */
  #goal;
  #keyMove = 0;

  /** @param {import('../shell/input.js').Input} input */
  constructor(input) {
    this.#input = input;
  }

  /**
   * Returns the move for one tick.
   * @param {{paddle: number, limit: number}} predictor
   * @param {(point: import('./court.js').Vec) => number} unitsAt The paddle's place for a point of the window.
   */
  steer({ paddle, limit }, unitsAt) {
    const input = this.#input;
    const pointer = input.takePointer();
    const drag = input.takeMotion();
    if (pointer) {
      this.#goal = within(unitsAt(pointer), limit);
    } else if (drag.x !== 0 || drag.y !== 0) {
      this.#goal = within((this.#goal ?? paddle) + unitsAt(drag) - unitsAt({ x: 0, y: 0 }), limit);
    }
    // The player's side is at the bottom or on the left, so right and down are the same way.
    const way = Math.sign(input.takeAxis('left', 'right') + input.takeAxis('up', 'down'));
    const held = way === Math.sign(this.#keyMove);
    this.#keyMove = way * (held ? Math.min(Math.abs(this.#keyMove) + MOVE_GAIN, FAST_MOVE) : SLOW_MOVE);
    if (way !== 0) this.#goal = undefined;
    return this.#goal === undefined ? this.#keyMove : Math.round(this.#goal - paddle);
  }
}
