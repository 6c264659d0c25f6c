// The rooms that this browser owns. Their host tokens outlast the tab, or closing it could lock an owner out.

import { notesOn, storedRooms } from './memory.js';
import { parseJson } from './settings.js';

/** As many as a server has, unless its operator says otherwise. The oldest goes first. */
const MAX_ROOMS = 16;

/**
 * @typedef {object} OwnedRoom
 * @property {string} server
 * @property {string} code
 * @property {string} token
 * @property {boolean} [relayed] Its token may be that of a host behind a relay, which the server cannot be asked about.
 */

/** @param {unknown} text @returns {text is string} */
export function isToken(text) {
  return typeof text === 'string' && /^[0-9a-f]{32}$/i.test(text);
}

/** Returns them all, the latest first. @returns {OwnedRoom[]} */
export function ownedRooms() {
  const stored = parseJson(storedRooms.read());
  return (Array.isArray(stored) ? stored : []).filter((room) => isToken(room?.token) && typeof room.code === 'string');
}

/** @param {{server: string, code: string}} target */
export function ownedRoom({ server, code }) {
  return ownedRooms().find((room) => room.server === server && room.code === code);
}

/** @param {OwnedRoom} room */
export function keepRoom(room) {
  const others = ownedRooms().filter(({ server, code }) => server !== room.server || code !== room.code);
  storedRooms.write(JSON.stringify([room, ...others].slice(0, MAX_ROOMS)));
}

/** Forgets a host token, in this tab and in the browser. @param {OwnedRoom} room */
export function forgetRoom({ server, code, token }) {
  const { hostToken } = notesOn({ server, code, watch: false });
  if (hostToken.read() === token) hostToken.write('');
  storedRooms.write(JSON.stringify(ownedRooms().filter((room) => room.token !== token)));
}
