import { parseJson } from './settings.js';

/**
 * Something that a player can do.
 * @typedef {object} Action
 * @property {string} name
 * @property {string} label
 * @property {readonly string[]} keys The defaults: KeyboardEvent codes, Mouse0 to Mouse4, WheelUp or WheelDown.
 */

/**
 * How a game is played.
 * @typedef {object} Scheme
 * @property {readonly Action[]} actions
 * @property {readonly (readonly [actions: string[], does: string])[]} help The few that a newcomer needs.
 * @property {readonly string[]} settings Those that it heeds, of the ones that not every game does.
 * @property {import('./touch.js').Layout} touch
 */

/** How many keys an action can have. */
export const SLOTS = 2;

/** What every game has. @type {readonly Action[]} */
export const SHELL_ACTIONS = [
  { name: 'scores', label: 'Scores', keys: ['Tab'] },
  { name: 'seat', label: 'Take a seat, or start', keys: ['Enter', 'NumpadEnter'] },
  { name: 'chat', label: 'Chat', keys: ['KeyT'] },
  { name: 'ready', label: 'Ready, in a warm-up', keys: ['KeyR'] },
];

/** The menu's key, the button that drags the view, and the keys of the browser's own shortcuts. */
const RESERVED = /^(Escape|Mouse2|(Control|Alt|Meta|OS)(Left|Right)|F\d+)$/;

/** @param {unknown} code @returns {code is string} */
export function isBindable(code) {
  return typeof code === 'string' && /^[A-Z]\w{1,23}$/.test(code) && !RESERVED.test(code);
}

/** Which keys do what in one game. A key does one thing at most. */
export class Keymap {
  #note;
  /** By action. An empty slot is ''. @type {Map<string, string[]>} */
  #keys = new Map();

  /**
   * @param {Scheme} scheme
   * @param {{read: () => string, write: (text: string) => void, follow?: (changed: () => void) => void}} note
   *   Where it is kept, and other tabs change it.
   */
  constructor(scheme, note) {
    this.scheme = scheme;
    this.actions = [...scheme.actions, ...SHELL_ACTIONS];
    this.#note = note;
    this.#load();
    note.follow?.(() => this.#load());
  }

  /** @param {string} action */
  keysOf(action) { return this.#keys.get(action) ?? []; }

  /** @param {string} code */
  actionOf(code) { return this.actions.find(({ name }) => code !== '' && this.keysOf(name).includes(code)); }

  /**
   * Puts a key, or '', into a slot. Returns the other action that has lost the key, if any has.
   * @param {string} action @param {number} slot @param {string} code
   */
  bind(action, slot, code) {
    this.#load();
    const loser = this.actionOf(code);
    this.#put(action, slot, code);
    this.#note.write(JSON.stringify(Object.fromEntries(this.#keys)));
    return loser?.name === action ? undefined : loser;
  }

  reset() {
    this.#note.write('');
    this.#load();
  }

  /** The player's choices go over the defaults, so an action that is new to them never takes a key of theirs. */
  #load() {
    const stored = Object(parseJson(this.#note.read()));
    const slots = Array.from({ length: SLOTS }, (_, slot) => slot);
    this.#keys = new Map(this.actions.map(({ name, keys }) => [name, slots.map((slot) => keys[slot] ?? '')]));
    for (const { name } of this.actions.filter((action) => Array.isArray(stored[action.name]))) {
      for (const slot of slots) {
        const code = stored[name][slot];
        if (code === '' || isBindable(code)) this.#put(name, slot, code);
      }
    }
  }

  /** @param {string} action @param {number} slot @param {string} code */
  #put(action, slot, code) {
    for (const keys of this.#keys.values()) if (keys.includes(code)) keys[keys.indexOf(code)] = '';
    this.keysOf(action)[slot] = code;
  }
}
