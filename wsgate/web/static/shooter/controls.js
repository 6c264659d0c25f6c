import { settings } from '../shell/settings.js';
import { Button } from './codec.js';
import { fromRadians, within } from './units.js';

/** A full turn in about 2,900 counts of the mouse. */
const RADIANS_PER_PIXEL = 0.0022;
/** The arrows turn slowly at first, so that a tap can aim, and reach full speed when held. In radians a second. */
const SLOW_TURN = 0.7;
const FAST_TURN = 3;
const TURN_RAMP_SECONDS = 0.35;
/** Up and down there is only a sixth of a turn to cover. */
const LOOK_RATE = 0.7;
/** A finger's pixel counts for this many of a mouse's, so that a swipe of a thumb's reach is a quarter turn. */
const LOOK_GAIN = 3;

/** In the order of their numbers. */
const WEAPONS = ['Pistol', 'Machine gun', 'Shotgun', 'Double barrel', 'Plasma rifle', 'Rocket launcher', 'Saw'];

const NEXT_ICON = 'M9 5l7 7-7 7';
const PREVIOUS_ICON = 'M15 5l-7 7 7 7';

/** @type {import('../shell/keymap.js').Scheme} */
export const SCHEME = {
  actions: [
    { name: 'forward', label: 'Forward', keys: ['KeyW'] },
    { name: 'back', label: 'Back', keys: ['KeyS'] },
    { name: 'left', label: 'Step left', keys: ['KeyA'] },
    { name: 'right', label: 'Step right', keys: ['KeyD'] },
    { name: 'fire', label: 'Fire', keys: ['Mouse0', 'Space'] },
    { name: 'next', label: 'Next weapon or player', keys: ['KeyE', 'WheelDown'] },
    { name: 'previous', label: 'Previous weapon or player', keys: ['KeyQ', 'WheelUp'] },
    ...WEAPONS.map((label, i) => ({ name: `weapon${i + 1}`, label, keys: [`Digit${i + 1}`] })),
    { name: 'turnLeft', label: 'Turn left', keys: ['ArrowLeft'] },
    { name: 'turnRight', label: 'Turn right', keys: ['ArrowRight'] },
    { name: 'lookUp', label: 'Look up', keys: ['ArrowUp'] },
    { name: 'lookDown', label: 'Look down', keys: ['ArrowDown'] },
    { name: 'overview', label: 'View from above', keys: ['KeyM'] },
  ],
  help: [[['forward', 'left', 'back', 'right'], 'Move'], [['fire'], 'Fire'], [['previous', 'next'], 'Change weapon']],
  settings: ['sensitivity', 'fov', 'invert'],
  touch: {
    help: 'Your left thumb moves. Drag on the right to look. The big button fires, and the arrows change weapon.',
    dragGain: LOOK_GAIN,
    stick: { left: 'left', right: 'right', up: 'forward', down: 'back' },
    playing: [
      { action: 'fire', label: 'Fire', icon: 'M12 2v6m0 8v6M2 12h6m8 0h6M12 5a7 7 0 100 14 7 7 0 000-14' },
      { action: 'previous', label: 'Previous weapon', icon: PREVIOUS_ICON },
      { action: 'next', label: 'Next weapon', icon: NEXT_ICON },
    ],
    watching: [
      { action: 'overview', label: 'View from above', icon: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14m6-12v14' },
      { action: 'previous', label: 'Previous player', icon: PREVIOUS_ICON },
      { action: 'next', label: 'Next player', icon: NEXT_ICON },
    ],
  },
};

/** @typedef {{weapon: number, ready: readonly number[]}} Arms The one in hand, and those that can be chosen, rising. */

/** Turns actions into a view and commands. The view follows every frame, and a command takes it as it is. */
export class Controls {
  // In radians.
  yaw = 0;
  pitch = 0;
  maxPitch = 0;

  #input;
  #turningSeconds = 0;

  /** @param {import('../shell/input.js').Input} input */
  constructor(input) {
    this.#input = input;
  }

  /** Follows the mouse, and the arrows over some time. @param {number} seconds */
  look(seconds) {
    const turn = this.#input.takeAxis('turnLeft', 'turnRight');
    const rate = SLOW_TURN + (FAST_TURN - SLOW_TURN) * Math.min(this.#turningSeconds / TURN_RAMP_SECONDS, 1);
    this.#turningSeconds = turn === 0 ? 0 : this.#turningSeconds + seconds;
    this.yaw += turn * rate * seconds;
    this.pitch += this.#input.takeAxis('lookDown', 'lookUp') * LOOK_RATE * seconds;
    this.#followMouse();
  }

  #followMouse() {
    const { x, y } = this.#input.takeMotion();
    const gain = RADIANS_PER_PIXEL * settings.sensitivity;
    const yaw = this.yaw + x * gain;
    this.yaw = yaw - 2 * Math.PI * Math.floor(yaw / (2 * Math.PI));
    this.pitch = within(this.pitch + (settings.invert ? y : -y) * gain, this.maxPitch);
  }

  /** Reports whether an action has been tapped since it was last asked about. @param {string} action */
  take(action) { return this.#input.takeTap(action); }

  /** @param {Arms} arms @returns {import('./codec.js').Command} */
  command(arms) {
    const input = this.#input;
    this.#followMouse();
    return {
      forward: input.takeAxis('back', 'forward'),
      strafe: input.takeAxis('left', 'right'),
      yaw: fromRadians(this.yaw) & 0xffff,
      pitch: fromRadians(this.pitch),
      buttons: (input.held('fire') ? Button.TRIGGER : 0) | (this.take('fire') ? Button.PRESS : 0),
      weapon: this.#choice(arms),
    };
  }

  /** Returns the weapon to change to, or 0. @param {Arms} arms */
  #choice({ weapon, ready }) {
    const named = WEAPONS.map((_, i) => i + 1).filter((id) => this.take(`weapon${id}`) && ready.includes(id));
    const step = Number(this.take('next')) - Number(this.take('previous'));
    if (step > 0) return ready.find((id) => id > weapon) ?? ready[0] ?? 0;
    if (step < 0) return ready.filter((id) => id < weapon).at(-1) ?? ready.at(-1) ?? 0;
    return named[0] ?? 0;
  }
}
