// Makes a game that has only its rules and a way to draw into one that the shell can offer.

import { Predicted } from '../client/predicted.js';
import { MAX_SEATS } from '../protocol/messages.js';
import { SEAT_COLORS } from './colors.js';
import { fitCanvas, make, watchSize } from './dom.js';

/** @import { Client } from '../client/client.js' */
/** @import { Rules, View } from '../client/predicted.js' */
/** @import { Input } from './input.js' */

/**
 * @typedef {object} Looks docs/games.md explains each part.
 * @property {string} name
 * @property {string} [title]
 * @property {string} [scoreName]
 * @property {string} [deathsName]
 * @property {(goal: number) => string} [aim]
 * @property {boolean} [hasBots]
 * @property {string[]} [modes]
 * @property {Record<string, string[]>} [keys]
 * @property {(setup: any) => [number, number]} size
 * @property {(pen: CanvasRenderingContext2D, view: View & Extras) => void} draw
 */
/** @typedef {{names: string[], colors: string[], now: number, client: Client}} Extras */
/** @typedef {Rules & Looks} SimpleGame */

/** A game with these four actions gets a stick on a phone, and one line of help for them. */
const STICK = { up: 'up', left: 'left', down: 'down', right: 'right' };
const BUTTON_ICONS = ['M12 5a7 7 0 1 0 0 14a7 7 0 0 0 0-14', 'M6 6h12v12H6z', 'M12 5l8 14H4z'];

const capitalized = (/** @type {string} */ word) => word.charAt(0).toUpperCase() + word.slice(1);

/** @param {SimpleGame} game @returns {import('./stage.js').Offer} */
export function offerOf(game) {
  for (const part of ['name', 'readState', 'command', 'writeCommand', 'size', 'draw']) {
    if (!(part in game)) throw new Error(`the game that is given to play has no ${part}`);
  }
  const { name, modes = [name], scoreName = 'Score', deathsName = '', hasBots = false } = game;
  const aim = game.aim ?? ((goal) => (goal > 0 ? `first to ${goal}` : 'most points win'));
  const titleOf = (/** @type {string} */ mode) => (mode === name && game.title) || capitalized(mode);
  return {
    name,
    scheme: schemeOf(game.keys ?? {}),
    modes: new Map(modes.map((mode) =>
      [mode, { title: titleOf(mode), scoreName, deathsName, aim, hasOwnGoal: false, hasBots }])),
    Playable: class extends Simple {
      /** @param {HTMLElement} root @param {Input} input */
      constructor(root, input) { super(game, root, input); }
    },
  };
}

/** @param {Record<string, string[]>} keys @returns {import('./keymap.js').Scheme} */
function schemeOf(keys) {
  const actions = Object.keys(keys).map((name) => ({ name, label: capitalized(name), keys: keys[name] }));
  const steers = Object.keys(STICK).every((name) => name in keys);
  const others = actions.filter(({ name }) => !steers || !(name in STICK));
  /** @type {[string[], string][]} */
  const help = others.map(({ name, label }) => [[name], label]);
  if (steers) help.unshift([Object.keys(STICK), 'Move']);
  const playing = others.slice(0, BUTTON_ICONS.length)
    .map(({ name, label }, i) => ({ action: name, label, icon: BUTTON_ICONS[i] }));
  const touchHelp = [steers && 'Your left thumb moves you.', ...playing.map(({ label }, i) => `${'○□△'[i]} ${label}.`)];
  return {
    actions, help, settings: [],
    touch: {
      help: touchHelp.filter(Boolean).join(' '), dragGain: 1, stick: steers ? STICK : undefined, playing, watching: [],
    },
  };
}

/** Draws a game on a canvas, scaled to fit the window. */
class Simple extends Predicted {
  /** @type {SimpleGame} */
  #game;
  /** @type {Input} */
  #input;
  #canvas = make('canvas', { id: 'field' });
  #size = watchSize(this.#canvas);
  /** @type {View | undefined} */
  #drawn;
  /** From the game's units to the canvas's CSS pixels. */
  #placing = new DOMMatrix();

  /** @param {SimpleGame} game @param {HTMLElement} root @param {Input} input */
  constructor(game, root, input) {
    const controls = {
      held: (/** @type {string} */ action) => input.takeTap(action) || input.held(action),
      pressed: (/** @type {string} */ action) => input.takeTap(action),
      axis: (/** @type {string} */ less, /** @type {string} */ more) => input.takeAxis(less, more),
      /** @type {{x: number, y: number} | undefined} */
      pointer: undefined,
    };
    super(game, controls);
    [this.#game, this.#input] = [game, input];
    root.append(this.#canvas);
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove'])) {
      document.addEventListener(type, ({ clientX, clientY }) => {
        const { left, top } = this.#canvas.getBoundingClientRect();
        const { x, y } = this.#placing.inverse().transformPoint({ x: clientX - left, y: clientY - top });
        controls.pointer = { x, y };
      });
    }
  }

  /** @param {number} now @param {Client} client */
  draw(now, client) {
    const view = this.#drawn = this.view(client);
    if (client.frozen) this.#input.discard();
    const { width, height } = this.#size();
    const pen = fitCanvas(this.#canvas, width, height);
    if (!pen) return;
    const [across, down] = this.#game.size(view.setup);
    const scale = Math.min(width / across, height / down);
    this.#placing = new DOMMatrix([scale, 0, 0, scale, (width - across * scale) / 2, (height - down * scale) / 2]);
    const names = Array.from({ length: MAX_SEATS }, (_, seat) =>
      client.scores?.rows.find((row) => row.seat === seat)?.name ?? '');
    pen.save();
    pen.transform(scale, 0, 0, scale, this.#placing.e, this.#placing.f);
    this.#game.draw(pen, { ...view, names, colors: SEAT_COLORS, now, client });
    pen.restore();
  }

  readout() { return { corrections: this.corrections, setup: this.#drawn?.setup, state: this.#drawn?.state }; }
}
