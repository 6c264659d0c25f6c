import { MAX_SEATS } from '../../protocol/messages.js';
import { make, show } from '../../shell/dom.js';
import { flash } from './parts.js';

/** @import { Player } from '../actors.js' */

/** @typedef {Pick<Player, 'seat' | 'x' | 'y'>} Attacker */

/** Long enough to turn toward it. */
const ARC_SECONDS = 1.4;

/** Shows that the player is hurt, and from where: an arc for each attacker, which turns as the player does. */
export class Wounds {
  #redEdges = make('div', { id: 'wound' });
  #arcs = Array.from({ length: MAX_SEATS }, () => (
    { element: make('div', { className: 'arc', hidden: true }), x: 0, y: 0, at: -Infinity }));
  elements = [this.#redEdges, ...this.#arcs.map(({ element }) => element)];

  /** @param {number} now @param {Attacker | undefined} attacker */
  add(now, attacker) {
    flash(this.#redEdges, 450);
    if (attacker) Object.assign(this.#arcs[attacker.seat], { x: attacker.x, y: attacker.y, at: now });
  }

  /** @param {number} now @param {Player | undefined} eyes */
  update(now, eyes) {
    for (const { element, x, y, at } of this.#arcs) {
      const left = 1 - (now - at) / ARC_SECONDS;
      const shown = eyes !== undefined && eyes.health > 0 && left > 0;
      show(element, shown);
      if (!shown) continue;
      element.style.opacity = String(Math.min(2 * left, 1));
      element.style.rotate = `${Math.atan2(y - eyes.y, x - eyes.x) - eyes.yaw}rad`;
    }
  }
}
