import { make } from './dom.js';

/** Returns a line for each of the few keys that a newcomer needs. @param {import('./input.js').Input} input */
export function helpLines(input) {
  const lines = [...input.keymap?.scheme.help ?? [], /** @type {const} */ ([['scores'], 'Scores'])];
  return lines.map(([actions, does]) => {
    const keys = actions.map((action) => input.keyOf(action)).filter(Boolean);
    return make('li', {}, ...keys.map((key) => make('kbd', {}, key)), does);
  });
}
