import { Action } from '../protocol/messages.js';

/** @import { Client } from './client.js' */

/** In percent. */
export const SPEEDS = [50, 100, 200, 400, 800];
export const NORMAL_SPEED = 100;

/** A server takes 4 Controls a second after a burst of 16. Half the burst is left for a network that bunches them. */
const CONTROL_EVERY_MS = 250;
const BURST = 8;
/** Times are rounded down to ticks, so a seek to the end aims beyond it. */
const OVERSHOOT_MS = 1000;

/**
 * A replay's remote control. It holds what the viewer wants, and brings each connection to that as fast as a server
 * allows. A request that a newer one replaces before its turn is never sent.
 */
export class Remote {
  /** Where the replay is, or is about to be. */
  atMs = 0;
  lengthMs = 0;
  speed = NORMAL_SPEED;
  /** A new connection has yet to reach where the last one was. */
  catchingUp = false;

  #paused = false;
  #mustSeek = false;
  /** The Welcome that a seek under way will replace. @type {Client['welcome']} */
  #leaving;
  /** @type {Client | undefined} */
  #client;
  #told = { paused: false, speed: NORMAL_SPEED };
  /** When the Controls sent so far will have been paid for. */
  #paidAt = 0;

  get atEnd() { return this.lengthMs > 0 && this.atMs >= this.lengthMs; }

  get playing() { return !this.#paused && !this.atEnd; }

  /** Pauses or plays; at the end, from the start. */
  toggle() {
    this.#paused = this.playing;
    if (this.atEnd) this.seek(0);
  }

  /** @param {number} ms */
  seek(ms) {
    this.atMs = Math.min(Math.max(Math.round(ms), 0), this.lengthMs);
    this.#mustSeek = true;
  }

  /** Call it once a frame. @param {number} now @param {Client} client */
  update(now, client) {
    if (client !== this.#client) this.#adopt(client);
    const { progress, welcome } = client;
    if (progress && welcome !== this.#leaving) {
      this.#leaving = undefined;
      this.lengthMs = progress.lengthMs;
      if (!this.#mustSeek) {
        this.atMs = progress.atMs;
        this.catchingUp = false;
      }
    }
    while (this.#paidAt - now < BURST * CONTROL_EVERY_MS && this.#sendNext(client)) {
      this.#paidAt = Math.max(this.#paidAt, now) + CONTROL_EVERY_MS;
    }
  }

  /** Every connection begins at the start, playing. @param {Client} client */
  #adopt(client) {
    this.#client = client;
    this.#told = { paused: false, speed: NORMAL_SPEED };
    this.#leaving = undefined;
    this.#mustSeek = this.catchingUp = this.atMs > 0;
  }

  /** Reports whether there was anything to send. @param {Client} client */
  #sendNext(client) {
    const told = this.#told;
    if (this.#mustSeek && !this.#leaving) {
      this.#mustSeek = false;
      this.#leaving = client.welcome;
      client.control(Action.SEEK, String(this.atEnd ? this.lengthMs + OVERSHOOT_MS : this.atMs));
    } else if (told.paused !== this.#paused) {
      told.paused = this.#paused;
      client.control(told.paused ? Action.PAUSE : Action.RESUME);
    } else if (told.speed !== this.speed) {
      told.speed = this.speed;
      client.control(Action.SPEED, String(told.speed));
    } else {
      return false;
    }
    return true;
  }
}
