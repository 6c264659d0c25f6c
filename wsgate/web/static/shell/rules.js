import { byId, make, show } from './dom.js';
import { onNumber } from './widgets.js';

/** @import { Setting } from '../protocol/messages.js' */

/** Those that the menu shows in a way of its own. It takes their values from Room, which every server sends. */
const BUILT_IN = new Set(['mode', 'arena', 'frags', 'minutes', 'bots', 'skill']);

const TITLES = new Map([
  ['warmup', 'Warm-up'], ['rotate', 'Take turns'], ['handover', 'Guests host in my absence'],
]);

/**
 * Brings the owner's form into line with the server's table of settings: it gives each field the table's range, hides
 * those that the mode ignores, and adds a field for each setting that the page has none for.
 * @param {Setting[]} settings
 * @param {(key: string, value: string) => void} set
 */
export function showSettings(settings, set) {
  for (const { key, heeded, least, most } of settings.filter(({ key }) => BUILT_IN.has(key))) {
    const rule = document.getElementById(`${key}-rule`);
    if (rule) show(rule, heeded);
    Object.assign(rule?.querySelector('input') ?? {}, { min: least, max: most });
  }
  const others = settings.filter(({ key, heeded }) => heeded && !BUILT_IN.has(key));
  const fields = byId('more-rules');
  const shown = JSON.stringify(others);
  if (fields.dataset.shown === shown) return; // a field that is replaced loses what is being typed in it
  fields.dataset.shown = shown;
  fields.replaceChildren(...others.map((setting) => fieldFor(setting, (value) => set(setting.key, value))));
}

/** @param {Setting} setting @param {(value: string) => void} set */
function fieldFor({ key, value, least, most, choices }, set) {
  if (choices.length > 0) {
    const buttons = choices.map((choice) =>
      make('button', { ariaPressed: String(choice === value), onclick: () => set(choice) }, choice));
    return make('div', { className: choices.length > 2 ? 'wide' : 'pair' }, make('h3', {}, TITLES.get(key) ?? key),
      make('div', { className: 'choice' }, ...buttons));
  }
  const input = make('input', { type: 'number', min: String(least), max: String(most), required: true });
  input.defaultValue = value;
  onNumber(input, (number) => set(String(number)));
  return make('div', {}, make('label', {}, key, input));
}
