import { byId, make, setText } from './dom.js';
import { wheelCode } from './input.js';
import { SLOTS, isBindable } from './keymap.js';
import { keyName } from './keynames.js';
import { lastName } from './memory.js';
import { limitToName, checkName } from './names.js';
import { RANGES, changeSettings, settings } from './settings.js';
import { onClick } from './widgets.js';

/** Each slider's steps in one unit of its setting, and how a number of them reads. */
const SLIDERS = /** @type {const} */ ([
  ['sensitivity', 20, (/** @type {number} */ steps) => `${(steps / 20).toFixed(2)}×`],
  ['fov', 180 / Math.PI, (/** @type {number} */ degrees) => `${degrees}°`],
  ['volume', 100, (/** @type {number} */ percent) => `${percent}%`],
]);

const BOXES = /** @type {const} */ ([
  ['invert', 'invert'], ['show-network', 'showNetwork'], ['hide-chat', 'hideChat'], ['hide-code', 'hideCode'],
]);

const KEYS_HINT = 'Choose a slot to change its key.';

/** The screen for the settings. There is one, which the start screen and the menu each borrow. */
export class Preferences {
  #form = byId('preferences');
  #name = byId('own-name', HTMLInputElement);
  #nameProblem = byId('own-name-problem');
  #hint = byId('keys-hint');
  /** @type {import('./keymap.js').Keymap | undefined} */
  #keymap;
  /** Ends the wait for a key. @type {AbortController | undefined} */
  #waiting;

  /** @param {(name: string) => void} onName @param {(problem: string) => void} onBadName */
  constructor(onName, onBadName) {
    for (const [name, scale] of SLIDERS) {
      const slider = byId(name, HTMLInputElement);
      [slider.min, slider.max] = RANGES[name].map((n) => String(Math.round(n * scale)));
      slider.addEventListener('input', () => this.#change({ [name]: slider.valueAsNumber / scale }));
    }
    for (const [id, name] of BOXES) {
      const box = byId(id, HTMLInputElement);
      box.addEventListener('change', () => this.#change({ [name]: box.checked }));
    }
    limitToName(this.#name);
    this.#name.addEventListener('input', () => setText(this.#nameProblem, checkName(this.#name.value).problem ?? ''));
    // This may be the click that closes the settings, so a refusal is also told where it will still be seen.
    this.#name.addEventListener('change', () => {
      const checked = checkName(this.#name.value);
      if (checked.problem !== undefined) {
        onBadName(`Your name stays as it was. ${checked.problem}`);
        return;
      }
      this.#name.value = checked.name;
      onName(checked.name);
    });
    onClick('reset-keys', () => {
      this.#keymap?.reset();
      this.#showKeys('The keys are as they first were.');
    });
  }

  /** @param {HTMLElement} parent @param {import('./keymap.js').Keymap} keymap */
  showIn(parent, keymap, name = lastName.read()) {
    parent.append(this.#form);
    this.#keymap = keymap;
    this.#name.value = name;
    setText(this.#nameProblem, '');
    this.#showValues();
    for (const element of this.#form.querySelectorAll('[data-setting]')) {
      element.toggleAttribute('hidden', !keymap.scheme.settings.includes(element.getAttribute('data-setting') ?? ''));
    }
    byId('keys').replaceChildren(...keymap.actions.map((action) => make('li', {},
      make('span', {}, action.label),
      ...Array.from({ length: SLOTS }, (_, slot) => {
        const button = make('button', { name: action.name, value: String(slot) });
        button.addEventListener('click', () => this.#awaitKey(button, action));
        return button;
      }))));
    this.#showKeys(KEYS_HINT);
  }

  /** @param {Partial<typeof settings>} changes */
  #change(changes) {
    changeSettings(changes);
    this.#showValues();
  }

  #showValues() {
    for (const [name, scale, format] of SLIDERS) {
      const steps = Math.round(settings[name] * scale);
      byId(name, HTMLInputElement).valueAsNumber = steps;
      setText(byId(`${name}-value`), format(steps));
    }
    for (const [id, name] of BOXES) byId(id, HTMLInputElement).checked = settings[name];
  }

  /** @param {string} hint */
  #showKeys(hint) {
    this.#waiting?.abort();
    setText(this.#hint, hint);
    for (const button of byId('keys').querySelectorAll('button')) {
      const keys = this.#keymap?.keysOf(button.name) ?? [];
      setText(button, keyName(keys[Number(button.value)]) || '–');
      button.className = keys.some(Boolean) ? '' : 'unbound';
    }
  }

  /** @param {HTMLButtonElement} button @param {import('./keymap.js').Action} action */
  #awaitKey(button, action) {
    this.#showKeys(`Press a key for “${action.label}”, or click or scroll on the slot. Backspace clears it.`);
    setText(button, 'Press…');
    button.className = 'primary';
    this.#waiting = new AbortController();
    const options = { capture: true, passive: false, signal: this.#waiting.signal };
    /** @param {Event} event @param {string} code */
    const take = (event, code) => {
      if (!button.offsetParent || (event instanceof MouseEvent && event.target !== button)) {
        this.#showKeys(KEYS_HINT);
        return;
      }
      event.preventDefault();
      event.stopPropagation();
      const doubleClick = event.type === 'click' && /** @type {MouseEvent} */ (event).detail > 1;
      if (!doubleClick) this.#bind(action.name, Number(button.value), code);
    };
    // The main button is taken by its click, which would otherwise start the wait again.
    window.addEventListener('click', (event) => take(event, 'Mouse0'), options);
    window.addEventListener('mouseup', (event) => event.button > 0 && take(event, `Mouse${event.button}`), options);
    window.addEventListener('wheel', (event) => event.deltaY !== 0 && take(event, wheelCode(event)), options);
    window.addEventListener('keydown', (event) => event.repeat || take(event, event.code), options);
    button.blur(); // or the release of Space would click it
  }

  /** @param {string} action @param {number} slot @param {string} code */
  #bind(action, slot, code) {
    if (code === 'Escape') {
      this.#showKeys(KEYS_HINT);
    } else if (isBindable(code)) {
      const loser = this.#keymap?.bind(action, slot, code === 'Backspace' ? '' : code);
      this.#showKeys(loser ? `${keyName(code)} was taken from “${loser.label}”.` : KEYS_HINT);
    } else {
      setText(this.#hint, 'That one is the browser’s or the page’s. Press another.');
    }
  }
}
