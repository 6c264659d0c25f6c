import { sees } from './ray.js';

/** @import { Player } from './actors.js' */

/** A shot gives a player away for this long. */
const HEARD_SECONDS = 1;
/** After this long with nobody in sight the map shows everybody, so that no match turns into a search. */
const REVEAL_SECONDS = 3;

/** Decides whom a player's map shows. Bots go by the same rule. */
export class Radar {
  #arena;
  #sawAt = -Infinity;

  /** @param {import('./codec.js').Setup['arena']} arena */
  constructor(arena) { this.#arena = arena; }

  /** @param {number} now In seconds. @param {Player} self @param {Player[]} players */
  sweep(now, self, players) {
    const others = players.filter((player) => player !== self && player.health > 0);
    const inSight = others.filter((other) => sees(this.#arena, self, other));
    if (inSight.length > 0) this.#sawAt = now;
    const revealed = now - this.#sawAt >= REVEAL_SECONDS;
    return [...others.filter((other) => revealed || inSight.includes(other) || other.firedAgo < HEARD_SECONDS), self];
  }
}
