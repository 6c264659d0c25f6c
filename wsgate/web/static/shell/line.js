// The way from watching to a seat, which is through a line when the room is full.

import { Action, MAX_SEATS } from '../protocol/messages.js';

/** @import { Client } from '../client/client.js' */

/** Returns the label of a spectator's button. @param {Client} client */
export function seatOffer({ scores, self }) {
  if (self?.line) return `Number ${self.line} in line · Leave it`;
  // A bot makes way, and a player who is away may.
  const full = scores?.rows.filter(({ bot, away }) => !bot && !away).length === MAX_SEATS;
  return full ? 'Get in line' : 'Take a seat';
}

/** Does what that label says. @param {Client} client */
export function takeSeatOffer(client) {
  client.control(client.self?.line ? Action.WATCH : Action.PLAY);
}
