import { play } from '../shell/audio.js';
import { sees } from './ray.js';
import { SOUNDS } from './sounds.js';

/** @import { Player } from './actors.js' */
/** @import { Place } from './units.js' */

/** At this many cells a sound is half as loud. */
const HALF_LOUD_CELLS = 5;
/** A wall leaves this much of a sound, and nothing of it above this pitch. */
const THROUGH_WALL = 0.55;
const WALL_CUTOFF_HZ = 700;
/** Even a sound from one side reaches the other ear. */
const WIDEST_PAN = 0.85;
/** From above there is no distance: the whole fight is heard, at this level. */
const OVERHEAD_GAIN = 0.3;
/** Three a second at a run. */
const CELLS_PER_FOOTSTEP = 1.5;
/** The server hides a player who is further off behind a wall. */
const FOOTSTEP_CELLS = 6;
const OWN_FOOTSTEP_GAIN = 0.45;

/**
 * Says how a sound from a place reaches a listener, or someone above the arena. Lengths are in cells.
 * @param {import('./codec.js').Setup['arena']} arena @param {(Place & {yaw: number}) | undefined} listener
 * @param {Place} from @returns {import('../shell/audio.js').Placing}
 */
export function placing(arena, listener, from) {
  if (!listener) return { gain: OVERHEAD_GAIN, pan: WIDEST_PAN * Math.min((2 * from.x) / arena.width - 1, 1) };
  const [dx, dy] = [from.x - listener.x, from.y - listener.y];
  const distance = Math.hypot(dx, dy);
  const gain = HALF_LOUD_CELLS / (HALF_LOUD_CELLS + distance);
  const pan = (WIDEST_PAN * (dy * Math.cos(listener.yaw) - dx * Math.sin(listener.yaw))) / Math.max(distance, 1);
  return sees(arena, listener, from) ? { gain, pan } : { gain: gain * THROUGH_WALL, pan, cutoffHz: WALL_CUTOFF_HZ };
}

/** Plays sounds as they are heard from where the picture is drawn. */
export class SpatialSound {
  #arena;
  /** @type {Player | undefined} */
  #listener;
  /** By seat, each player as they were last drawn. @type {Player[]} */
  #before = [];

  /** @param {import('./codec.js').Setup['arena']} arena */
  constructor(arena) { this.#arena = arena; }

  /** @param {import('../shell/audio.js').Sound} sound @param {Place} from */
  hear(sound, from) { play(sound, placing(this.#arena, this.#listener, from)); }

  /**
   * Moves to a frame's listener, and plays what has no event: footsteps, respawns and a change of weapon.
   * @param {Player | undefined} listener @param {Player[]} players
   * @param {boolean} fresh The last frame was a moment ago, and not before the tab was hidden.
   */
  follow(listener, players, fresh) {
    this.#listener = listener;
    for (const player of players) {
      const before = this.#before[player.seat];
      this.#before[player.seat] = player;
      if (!fresh || !before || !player.health) continue;
      if (player.life !== before.life && player.shield) this.hear(SOUNDS.respawn, player);
      else if (player === listener && player.weapon !== before.weapon) play(SOUNDS.draw);
      else if (footsteps(player) > footsteps(before)) this.#footstep(player);
    }
  }

  /** @param {Player} player */
  #footstep(player) {
    const listener = this.#listener;
    if (player === listener) play(SOUNDS.footstep, { gain: OWN_FOOTSTEP_GAIN });
    else if (listener && Math.hypot(player.x - listener.x, player.y - listener.y) < FOOTSTEP_CELLS) {
      this.hear(SOUNDS.footstep, player);
    }
  }
}

/** @param {Player} player */
function footsteps({ stride }) {
  return Math.floor(stride / CELLS_PER_FOOTSTEP);
}
