// The shooter's payloads, as docs/protocol.md lays them out. Whatever is later used as an index is checked here.

import { MAX_SEATS, readSeat } from '../protocol/messages.js';
import { Reader, Writer, check } from '../protocol/wire.js';
import { CELL, QUARTER_TURN, within } from './units.js';

const MIN_SIDE = 3;
const MAX_SIDE = 64;
const MAX_PICKUPS = 64;
const MAX_WEAPONS = 7;
const MAX_PELLETS = 16;
const AMMO_KINDS = 4;
const COARSE_BITS = 8;
/** The floor is drawn by dividing by the height of the eye. */
const MIN_EYE = CELL / 16;

export const Button = Object.freeze({ TRIGGER: 1, PRESS: 2 });
export const Struck = Object.freeze({ NOTHING: 0, ARENA: 1, PLAYER: 2 });

/** @typedef {Record<'forward' | 'strafe' | 'yaw' | 'pitch' | 'buttons' | 'weapon', number>} Command */
/** @typedef {ReturnType<typeof decodeSetup>} Setup */
/** @typedef {ReturnType<typeof decodeState>} State */
/** @typedef {ReturnType<typeof readFigure>} Figure */
/** @typedef {ReturnType<typeof readPredicted>} Predicted */
/** @typedef {NonNullable<ReturnType<typeof decodeEvent>>} Event */

/** @param {Command} c */
export function packCommand(c) {
  return new Writer().u8(c.forward).u8(c.strafe).u16(c.yaw).u16(c.pitch).u8(c.buttons).u8(c.weapon).done();
}

/** @param {Reader} r */
function readCoarse(r) {
  return r.u16() << COARSE_BITS;
}

/** @param {Reader} r */
function readPoint(r) {
  return { x: readCoarse(r), y: readCoarse(r), z: readCoarse(r) };
}

/** @param {Reader} r */
function readExactPoint(r) {
  return { x: r.i32(), y: r.i32(), z: r.i32() };
}

/** @param {Uint8Array} bytes */
export function decodeSetup(bytes) {
  const r = new Reader(bytes);
  const theme = r.label();
  const width = r.within(MIN_SIDE, MAX_SIDE);
  const height = r.within(MIN_SIDE, MAX_SIDE);
  const arena = {
    theme, width, height, cells: r.bytes(width * height),
    pickups: r.list(MAX_PICKUPS, () => ({ x: r.within(0, width - 1), y: r.within(0, height - 1), item: r.u8() })),
  };
  const tuning = {
    speed: r.u16(), glide: r.u8(), radius: r.u16(), eye: r.u16(), neck: r.u16(), crown: r.u16(), headRadius: r.u16(),
    maxPitch: r.u16(), drawTicks: r.u8(),
  };
  check(tuning.maxPitch <= QUARTER_TURN / 2, 'players may look too far up');
  check(tuning.eye >= MIN_EYE, "players' eyes are on the floor");
  check(tuning.radius > 0 && tuning.radius <= CELL / 2, 'players do not fit a cell');
  const weapons = r.list(MAX_WEAPONS, () => ({
    name: r.label(), ammo: r.within(0, AMMO_KINDS - 1), cost: r.u8(), cooldown: r.u8(), damage: r.u8(),
    pellets: r.within(1, MAX_PELLETS), spread: r.u16(), range: readCoarse(r), speed: r.u16(), splash: readCoarse(r),
  }));
  check(weapons.length > 0, 'there are no weapons');
  return r.done({ arena, tuning, weapons });
}

/** @param {Reader} r @param {Setup} setup */
function readWeapon(r, setup) {
  return r.within(1, setup.weapons.length);
}

/**
 * @template {import('./units.js').Place} T
 * @param {Setup} setup
 * @param {T} player
 */
function inArena({ arena }, player) {
  const { x, y } = player;
  check(x >= 0 && y >= 0 && x < arena.width * CELL && y < arena.height * CELL, 'a player is outside the arena');
  return player;
}

/** Reads a player as everybody sees them. @param {Reader} r @param {Setup} setup */
function readFigure(r, setup) {
  const seen = inArena(setup, { x: readCoarse(r), y: readCoarse(r), yaw: r.u16(), pitch: r.i16(), health: r.u8() });
  const bits = r.u8();
  const weapon = bits & 0b111;
  check(weapon >= 1 && weapon <= setup.weapons.length, 'a weapon is unknown');
  // A spectator looks through these eyes, and straight up the horizon is infinitely far off.
  const pitch = within(seen.pitch, setup.tuning.maxPitch);
  return { ...seen, pitch, weapon, shield: (bits & 0b1000) !== 0, life: bits >> 4 };
}

/** Reads the part of a player that follows from their commands alone. @param {Reader} r @param {Setup} setup */
function readPredicted(r, setup) {
  return inArena(setup, {
    x: r.i32(), y: r.i32(), vx: r.i16(), vy: r.i16(),
    weapon: readWeapon(r, setup), cooldown: r.u8(), shots: r.u8(), owned: r.u8(), rounds: [...r.bytes(AMMO_KINDS)],
  });
}

/** The figures are by seat, with null for one who is left out. @param {Uint8Array} bytes @param {Setup} setup */
export function decodeState(bytes, setup) {
  const r = new Reader(bytes);
  const time = r.u32();
  const gone = r.u64();
  const present = r.u16();
  const figures = Array.from({ length: MAX_SEATS }, (_, seat) => (present & (1 << seat) ? readFigure(r, setup) : null));
  const own = r.more() ? { predicted: readPredicted(r, setup), facing: r.u16(), respawnIn: r.u8() } : null;
  return r.done({ time, gone, figures, own });
}

/** Returns null for a kind from a newer server. @param {Uint8Array} bytes @param {Setup} setup */
export function decodeEvent(bytes, setup) {
  const r = new Reader(bytes);
  switch (r.u8()) {
    case 1:
      return r.done(/** @type {const} */ ({
        kind: 'shot', seat: readSeat(r), weapon: readWeapon(r, setup),
        impacts: r.list(MAX_PELLETS, () => ({ ...readPoint(r), struck: r.within(0, Struck.PLAYER) })),
      }));
    case 2:
      return r.done(/** @type {const} */ ({
        kind: 'launch', id: r.u16(), seat: readSeat(r), weapon: readWeapon(r, setup), time: r.u32(),
        from: readExactPoint(r), velocity: readExactPoint(r),
      }));
    case 3:
      return r.done(/** @type {const} */ ({
        kind: 'burst', id: r.u16(), weapon: readWeapon(r, setup), at: readPoint(r),
      }));
    case 4:
      return r.done(/** @type {const} */ ({
        kind: 'hurt', victim: readSeat(r), seat: readSeat(r), damage: r.u8(), head: r.bool(),
      }));
    case 5:
      return r.done(/** @type {const} */ ({
        kind: 'kill', victim: readSeat(r), seat: readSeat(r), weapon: readWeapon(r, setup), head: r.bool(),
      }));
    case 6:
      return r.done(/** @type {const} */ ({
        kind: 'pickup', seat: readSeat(r), index: r.within(0, setup.arena.pickups.length - 1),
      }));
    case 7:
      return r.done(/** @type {const} */ ({
        kind: 'hint', seat: readSeat(r),
        column: r.within(0, setup.arena.width - 1), row: r.within(0, setup.arena.height - 1), within: r.u8(),
      }));
    default:
      return null;
  }
}
