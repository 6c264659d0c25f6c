import { Action, NO_SEAT } from '../protocol/messages.js';
import { OPEN_CODE, inviteLink } from './address.js';
import { byId, make, mark, nameTag, setText, show } from './dom.js';
import { copyOnClick, onClick } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** The panel beside a game that has yet to begin: who is here, how to invite more, and the host's word to start. */
export class Gathering {
  #panel = byId('gathering');
  #invite = byId('gathering-invite', HTMLInputElement);
  #begin = byId('begin', HTMLButtonElement);
  #input;
  /** @type {Client | undefined} */
  #client;
  /** @type {Client['scores']} */
  #listed;

  /** @param {import('./input.js').Input} input */
  constructor(input) {
    this.#input = input;
    onClick('begin', () => this.#client?.control(Action.RESUME));
    copyOnClick('gathering-copy', () => this.#invite.value);
  }

  /**
   * @param {Client} client
   * @param {import('./address.js').Target} target
   * @param {import('./stage.js').Presentation} game
   */
  update(client, target, { gathering, colors }) {
    const { room, scores, seat, hosts: hosting, hostName: host = 'the host' } = client;
    this.#client = client;
    show(this.#panel, gathering === true);
    if (!gathering || !room || !scores) return;
    const alone = scores.rows.length < 2;
    const awaited = alone ? 'A round needs a second player.' : hosting ? '' : `Waiting for ${host} to start.`;
    setText(byId('gathering-title'), room.code === OPEN_CODE ? 'Open match' : `Room ${room.code}`);
    setText(byId('awaited'), awaited);
    const invite = inviteLink(new URL(location.href), target, room.invite);
    if (this.#invite.value !== invite) this.#invite.value = invite;
    this.#list(scores, colors);

    show(this.#begin, hosting);
    this.#begin.disabled = alone;
    // For a spectator the same key takes a seat.
    setText(byId('begin-key'), seat === NO_SEAT ? '' : this.#input.keyOf('seat'));
    if (hosting && seat !== NO_SEAT && this.#input.takeTap('seat')) this.#begin.click();
  }

  /** @param {import('../protocol/messages.js').Scores} scores @param {readonly string[]} colors */
  #list(scores, colors) {
    if (scores === this.#listed) return;
    this.#listed = scores;
    byId('gathered').replaceChildren(...scores.rows.map(({ seat, name, bot }) =>
      make('li', {}, nameTag(name, colors[seat]), bot ? mark('bot') : '')));
  }
}
