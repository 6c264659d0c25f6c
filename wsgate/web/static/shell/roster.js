import { Action, Feature, NO_SEAT } from '../protocol/messages.js';
import { SEAT_COLORS } from './colors.js';
import { byId, fill, make, mark, nameTag } from './dom.js';
import { confirmThen } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** The menu's list of who plays and watches. Anybody can hide a person's chat there, and the owner can do more. */
export class Roster {
  #hidden;
  /** @type {Client | undefined} */
  #client;

  /** @param {Set<number>} hidden The IDs of those whose chat is hidden. */
  constructor(hidden) { this.#hidden = hidden; }

  /** @param {Client} client */
  update(client) {
    this.#client = client;
    const { people, scores, self, seat: ownSeat, owner } = client;
    const everybody = people?.rows ?? scores?.rows.map((row) => ({ ...row, id: 0, muted: false, line: 0 })) ?? [];
    const rows = everybody.map(({ id, seat, name, bot, muted, line }) => ({
      id, seat, name, bot, muted, line, own: self ? id === self.id : seat === ownSeat, hidden: this.#hidden.has(id),
      otherTeam: client.teamOf(seat) && client.teamOf(seat + 1)?.name,
    })).sort((a, b) => a.seat - b.seat);
    const chat = client.has(Feature.PEOPLE) && client.isOn('chat');
    // Scores come every second, and a button that is replaced under the pointer loses its click.
    fill(byId('roster'), [JSON.stringify(rows), chat, Boolean(owner)], () => rows.map((row) => {
      const { id, seat, name, muted, hidden, line, otherTeam } = row;
      const other = !row.bot && !row.own;
      const buttons = [
        owner && other && this.#button('Remove', name, () => this.#kick(name)),
        owner && other && chat &&
          this.#controlButton(muted ? 'Unmute' : 'Mute', name, muted ? Action.UNMUTE : Action.MUTE, name),
        owner && !row.bot && otherTeam &&
          this.#controlButton(`To ${otherTeam}`, name, Action.MOVE_TO_TEAM, `${name} ${otherTeam}`),
        other && chat && this.#button(hidden ? 'Show chat' : 'Hide chat', name, () => this.#toggle(id)),
      ].filter((button) => button instanceof HTMLElement);
      const words = [row.bot && 'bot', row.own && 'you', seat === NO_SEAT && (line ? `${line} in line` : 'watching')];
      return make('li', {},
        make('div', { className: 'who' }, nameTag(name, SEAT_COLORS[seat]),
          ...words.map((word) => (word ? mark(word) : ''))),
        make('div', {}, ...buttons));
    }));
  }

  /** @param {string} label @param {string} name @param {() => void} onclick */
  #button(label, name, onclick) { return make('button', { ariaLabel: `${label} ${name}`, onclick }, label); }

  /** @param {string} label @param {string} name @param {number} action @param {string} argument */
  #controlButton(label, name, action, argument) {
    return this.#button(label, name, () => this.#client?.control(action, argument));
  }

  /** @param {number} id */
  #toggle(id) { if (!this.#hidden.delete(id)) this.#hidden.add(id); }

  /** @param {string} name */
  #kick(name) {
    confirmThen(`Remove ${name} from the room? They can come back unless you lock it.`, 'Remove',
      () => this.#client?.control(Action.KICK, name));
  }
}
