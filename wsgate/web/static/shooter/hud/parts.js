// What the HUD's panels share.

import { rowOf } from '../../protocol/messages.js';
import { SEAT_COLORS } from '../../shell/colors.js';
import { make, nameTag } from '../../shell/dom.js';

/** @import { Scores } from '../../protocol/messages.js' */

/**
 * Makes a player's name in their colour, with a mark if they are a bot.
 * @param {Scores | undefined} scores @param {number} seat
 */
export function tagOf(scores, seat) {
  const row = rowOf(scores, seat);
  const tag = nameTag(row?.name ?? 'someone', SEAT_COLORS[seat]);
  if (row?.bot) tag.append(make('small', { className: 'bot' }, 'bot'));
  return tag;
}

/** The facts that a tag is made of. @param {Scores | undefined} scores @param {number} seat */
export function tagFacts(scores, seat) {
  const row = rowOf(scores, seat);
  return [SEAT_COLORS[seat], row?.name, row?.bot];
}

/** @type {WeakMap<HTMLElement, Animation>} */
const flashes = new WeakMap();

/** Shows an element at full strength, and fades it. @param {HTMLElement} element @param {number} ms */
export function flash(element, ms) {
  flashes.get(element)?.cancel(); // or a flood of events would pile them up
  flashes.set(element, element.animate({ opacity: [1, 1, 0] }, ms));
}
