import { MOMENTS_PER_TICK, TICK_RATE } from '../protocol/messages.js';
import { play } from '../shell/audio.js';
import { Actors } from './actors.js';
import { Struck } from './codec.js';
import { Pickups, describeItem } from './pickups.js';
import { Projectiles } from './projectiles.js';
import { Radar } from './radar.js';
import { SOUNDS, WEAPON_SOUNDS } from './sounds.js';
import { SpatialSound } from './spatialsound.js';
import { toCells } from './units.js';

/** @import { Client } from '../client/client.js' */
/** @import { Player } from './actors.js' */
/** @import { Event } from './codec.js' */
/** @import { OwnShot, Predictor } from './predictor.js' */
/** @import { Scene } from './view/scene.js' */

/**
 * All that one frame shows. The eyes are the player from whose place it is drawn; there is none from above.
 * @typedef {Pick<Scene, 'now' | 'pickups' | 'projectiles' | 'effects'>
 *   & {players: Player[], eyes: Player | undefined, tracers: import('./actors.js').Tracer[], radar: Radar}} Frame
 */

/**
 * An event that waits for its turn. The cause of a hurt or a kill is the shot or the burst that came before it.
 * @typedef {{event: Exclude<Event, {kind: 'hint'}>, moment: number, arrivedAt: number, urgent: boolean,
 *   cause?: Cue}} Cue
 */

/** An event that has waited longer for a frame is history, and makes no flash and no sound. */
const STALE_SECONDS = 0.5;
/** More events than eight players can cause in that time. The oldest makes way. */
const MAX_CUES = 256;
/** Where a pickup vanishes, in cells above the floor. */
const PICKUP_HEIGHT = 0.25;

/** Turns one match's snapshots and events into frames, sounds and marks on the HUD, each at its right moment. */
export class Playback {
  #predictor;
  #hud;
  #actors = new Actors();
  #projectiles;
  #pickups;
  #sound;
  #radar;
  /** @type {Cue[]} */
  #cues = [];
  /** @type {Cue | undefined} */
  #cause;
  /** The player's own since the last frame. @type {OwnShot[]} */
  #shots = [];

  // Of the frame that is being made.
  #now = 0;
  #time = 0;
  /** @type {Player[]} */
  #players = [];
  #followed = 0;

  /** @param {Predictor} predictor @param {import('./hud/hud.js').Hud} hud */
  constructor(predictor, hud) {
    this.#predictor = predictor;
    this.#hud = hud;
    this.#projectiles = new Projectiles(predictor.setup);
    this.#pickups = new Pickups(predictor.setup.arena);
    this.#radar = new Radar(predictor.setup.arena);
    this.#sound = new SpatialSound(predictor.setup.arena);
  }

  /** Takes a shot of the player's own, as predicted. @param {OwnShot} shot */
  fire(shot) {
    this.#shots.push(shot);
    if (shot.course) this.#projectiles.predict(shot.weapon, shot.course);
  }

  /**
   * What happens to the player shows as soon as it is known. The rest waits for the moment at which the others are
   * drawn, so that a flash comes from where the gun is.
   * @param {number} arrivedAt In seconds. @param {number} tick @param {Event} event
   */
  receive(arrivedAt, tick, event) {
    if (event.kind === 'hint') {
      this.#radar.note(arrivedAt, event);
      return;
    }
    if (event.kind === 'kill') this.#radar.forget(event.victim);
    const own = this.#predictor.seat;
    /** @type {Cue} */
    const cue = { event, moment: tick * MOMENTS_PER_TICK, arrivedAt, urgent: false };
    if (event.kind === 'launch') this.#projectiles.launch(event, event.seat === own);
    if (event.kind === 'burst') this.#projectiles.burst(event);
    if (event.kind === 'shot' || event.kind === 'burst') this.#cause = cue;
    if (event.kind === 'pickup') cue.urgent = event.seat === own;
    if (event.kind === 'hurt' || event.kind === 'kill') {
      cue.cause = this.#cause;
      cue.urgent = event.victim === own;
      if (cue.urgent && cue.cause?.event.kind === 'burst') cue.cause.urgent = true;
    }
    if (this.#cues.push(cue) > MAX_CUES) this.#cues.shift();
  }

  /**
   * Returns everybody: the others in the recent past, the player in the predicted present.
   * @param {number} now @param {Client} client
   */
  players(now, { view, tickPart }) {
    const predictor = this.#predictor;
    const figures = predictor.figures(view);
    if (predictor.self) {
      const { weapon } = predictor.predicted;
      figures[predictor.seat] = { ...predictor.self, ...predictor.camera(tickPart), weapon };
    }
    return figures.flatMap((figure, seat) => (figure ? [this.#actors.pose(now, seat, figure)] : []));
  }

  /**
   * @param {number} now @param {Client} client @param {Player[]} players
   * @param {number} followed The seat from whose eyes it is drawn.
   * @returns {Frame}
   */
  frame(now, client, players, followed) {
    const { time, gone } = this.#predictor.world(client.view);
    const fresh = now - this.#now < STALE_SECONDS;
    this.#now = now;
    this.#time = time;
    this.#players = players;
    this.#followed = followed;
    const eyes = this.#player(followed);
    this.#sound.follow(eyes, players, fresh);
    const projectiles = this.#projectiles.advance(time);
    for (const shot of this.#shots.splice(0)) this.#showOwnShot(shot);
    this.#showCues(client);
    const pickups = this.#pickups.present(now, client.view, gone);
    return { now, players, eyes, projectiles, pickups, radar: this.#radar, ...this.#actors.traces(now) };
  }

  /** @param {number} seat */
  #player(seat) { return this.#players.find((player) => player.seat === seat); }

  /** Returns a player who has fired, or where they were heard if they are hidden. @param {number} seat */
  #gunOf(seat) { return this.#player(seat) ?? this.#radar.lastHeard(seat); }

  /** @param {Client} client */
  #showCues(client) {
    for (const cue of this.#cues.splice(0)) {
      const { event, moment, arrivedAt } = cue;
      // The player's own projectile may reach its end ahead of the view.
      const landed = event.kind === 'burst' && !this.#projectiles.flying(event.id);
      if (moment > client.view && !cue.urgent && !landed) {
        this.#cues.push(cue);
        continue;
      }
      const age = Math.max((client.view - moment) / MOMENTS_PER_TICK / TICK_RATE, this.#now - arrivedAt);
      if (event.kind === 'kill') this.#hud.addKill(this.#now - age, event, client);
      if (age < STALE_SECONDS && !client.fastForwarding) this.#show(cue, client);
    }
  }

  /** @param {Cue} cue @param {Client} client */
  #show({ event, moment, cause }, client) {
    const own = this.#predictor.seat;
    switch (event.kind) {
      case 'shot':
        if (event.seat !== own) this.#showShot(event.seat, event.weapon, event.impacts);
        break;
      case 'launch':
        // One that was in the air before the player came has long left its gun.
        if (event.seat !== own && this.#time - event.time < STALE_SECONDS * TICK_RATE) {
          this.#showShot(event.seat, event.weapon, []);
        }
        break;
      case 'burst':
        this.#projectiles.remove(event.id);
        this.#showImpact(this.#predictor.setup.weapons[event.weapon - 1].splash > 0 ? 'explosion' : 'plasma', event.at);
        break;
      case 'hurt': this.#showHurt(event, event.seat === own && cause?.event.kind === 'shot'); break;
      case 'kill': this.#showKill(event, cause?.event, client); break;
      default: this.#showPickup(event, moment);
    }
  }

  /** @param {OwnShot} shot */
  #showOwnShot({ weapon, hits }) {
    const shielded = (/** @type {OwnShot['hits'][number]} */ hit) =>
      hit.struck === Struck.PLAYER && this.#player(hit.victim)?.shield;
    const impacts = hits.map((hit) => (shielded(hit) ? { ...hit, struck: Struck.ARENA } : hit));
    this.#showShot(this.#predictor.seat, weapon, impacts);
    const wounds = impacts.filter(({ struck }) => struck === Struck.PLAYER);
    if (wounds.length > 0) this.#markHit(wounds.some(({ head }) => head));
  }

  /** @param {number} seat @param {number} weapon @param {(import('./units.js').Point & {struck: number})[]} impacts */
  #showShot(seat, weapon, impacts) {
    const shooter = this.#player(seat);
    const gun = this.#gunOf(seat);
    if (shooter) this.#actors.fire(this.#now, shooter, impacts.map(toCells));
    if (gun) this.#sound.hear(WEAPON_SOUNDS[weapon - 1], gun);
    for (const [struck, kind] of /** @type {const} */ ([[Struck.ARENA, 'spark'], [Struck.PLAYER, 'blood']])) {
      // A spray of pellets lands as one sound.
      impacts.filter((impact) => impact.struck === struck).forEach((at, i) => this.#showImpact(kind, at, i === 0));
    }
  }

  /** @param {'spark' | 'blood' | 'plasma' | 'explosion'} kind @param {import('./units.js').Point} at In units. */
  #showImpact(kind, at, heard = true) {
    this.#actors.addEffect(this.#now, kind, toCells(at));
    if (heard) this.#sound.hear(SOUNDS[kind], toCells(at));
  }

  /** @param {boolean} head */
  #markHit(head) {
    this.#hud.markHit(head);
    play(head ? SOUNDS.headHit : SOUNDS.hit);
  }

  /** @param {Event & {kind: 'hurt'}} hurt @param {boolean} foreseen It was marked when the shot was fired. */
  #showHurt({ seat, victim, head }, foreseen) {
    this.#actors.at(victim).hurtAt = this.#now;
    if (victim === this.#followed) {
      this.#hud.markWound(this.#now, seat === victim ? undefined : this.#gunOf(seat));
      play(SOUNDS.hurt);
    } else if (seat === this.#followed && !foreseen) {
      this.#markHit(head);
    }
  }

  /** @param {Event & {kind: 'kill'}} kill @param {Event | undefined} cause @param {Client} client */
  #showKill({ seat, victim }, cause, { scores }) {
    const struckAt = cause?.kind === 'burst' ? cause.at
      : cause?.kind === 'shot' && cause.impacts.find(({ struck }) => struck === Struck.PLAYER);
    const body = this.#player(victim) ?? (struckAt && toCells(struckAt));
    if (body) this.#sound.hear(SOUNDS.death, body);
    if (seat !== this.#predictor.seat || seat === victim) return;
    this.#hud.markFrag(victim, scores);
    play(scores?.mode === 'gunrace' ? SOUNDS.stepUp : SOUNDS.kill);
  }

  /** @param {Event & {kind: 'pickup'}} pickup @param {number} moment */
  #showPickup({ seat, index }, moment) {
    const { x, y, item } = this.#pickups.take(index, moment);
    const { kind, name } = describeItem(this.#predictor.setup, item);
    this.#sound.hear(SOUNDS[kind], { x, y });
    if (seat === this.#followed) this.#hud.markPickup(item, name);
    else this.#actors.addEffect(this.#now, 'pickup', { x, y, z: PICKUP_HEIGHT });
  }
}
