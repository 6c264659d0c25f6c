import { make } from '../../shell/dom.js';
import { weaponIcon } from '../view/icons.js';
import { tagOf } from './parts.js';

const MAX_LINES = 5;
const LINE_SECONDS = 8;

/** The latest kills. */
export class Feed {
  element = make('ol', { id: 'feed' });
  /** When each line was added. @type {number[]} */
  #times = [];

  clear() {
    this.element.replaceChildren();
    this.#times = [];
  }

  /**
   * @param {number} at In seconds.
   * @param {import('../codec.js').Event & {kind: 'kill'}} kill
   * @param {string} weaponName
   * @param {import('../../protocol/messages.js').Scores | undefined} scores
   * @param {number} own The reader's seat.
   */
  add(at, { seat, victim, weapon, head }, weaponName, scores, own) {
    const means = make('em', { role: 'img', ariaLabel: head ? `${weaponName}, head shot` : weaponName },
      weaponIcon(weapon), head ? make('i', { className: 'head' }) : '');
    this.#times.push(at);
    this.element.append(make('li', { className: own === seat || own === victim ? 'own' : '' },
      seat === victim ? '' : tagOf(scores, seat), means, tagOf(scores, victim)));
  }

  /** @param {number} now */
  expire(now) {
    while (this.#times.length > MAX_LINES || now - this.#times[0] > LINE_SECONDS) {
      this.#times.shift();
      this.element.firstElementChild?.remove();
    }
  }
}
