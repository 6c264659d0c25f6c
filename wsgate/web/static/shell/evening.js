import { Action, Feature, NO_SEAT } from '../protocol/messages.js';
import { inviteLink } from './address.js';
import { byId, fill, make, nameTag, show } from './dom.js';
import { confirmThen, onClick } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** What goes beside a match's result: the vote on the next, the replay of this one, and the standings. */
export class Evening {
  /** @type {Client | undefined} */
  #client;

  constructor() {
    onClick('reset-standings', () => confirmThen('Start the standings afresh?', 'Reset',
      () => this.#client?.control(Action.RESET_STANDINGS)));
  }

  /** @param {Client} client @param {import('./address.js').Target} target */
  update(client, target) {
    const { standings, scores, owner } = this.#client = client;
    const rows = standings?.rows ?? [];
    this.#showVote(client);
    show(byId('evening'), rows.length > 0);
    show(byId('reset-standings'), owner !== undefined);
    fill(byId('standing-rows'), [JSON.stringify(rows)], () => rows.map(({ name, matches, wins, score }, i) =>
      make('tr', {}, ...[String(i + 1), make('div', { className: 'who' }, nameTag(name)), String(matches), String(wins),
        String(score)].map((cell) => make('td', {}, cell)))));

    // Only the ID is taken from the server, which may be a stranger's program behind a relay.
    const replay = /\/replay\/([a-z0-9]{16})$/.exec(standings?.replay ?? '')?.[1];
    show(byId('replay-links'), replay !== undefined && (scores?.over === true || client.people?.waiting === true));
    if (!replay) return;
    const page = new URL(location.href);
    byId('watch-replay', HTMLAnchorElement).href = inviteLink(page, { ...target, replay }, '');
    byId('fetch-replay', HTMLAnchorElement).href = `${target.publicServer || target.server}/replay/${replay}/file`;
  }

  /** @param {Client} client */
  #showVote(client) {
    const { room, people, self, scores } = client;
    const open = client.has(Feature.PEOPLE) && scores?.over === true && scores.seconds > 0;
    show(byId('vote'), open);
    if (!open || !room) return;
    const arenas = room.arenas.map(({ name }) => name).sort((a, b) => Number(b === room.arena) - Number(a === room.arena));
    const votes = arenas.map((arena) => people?.rows.filter(({ vote }) => vote === arena).length ?? 0);
    const disabled = client.seat === NO_SEAT && !self?.line;
    fill(byId('vote'), [arenas, disabled], () => arenas.map((arena) => make('button', {
      value: arena, disabled,
      onclick: () => this.#client?.control(Action.VOTE, this.#client.self?.vote === arena ? '' : arena),
    }, arena === room.arena ? `${arena} again` : arena)));
    // The buttons stay, or one that was replaced under the pointer would lose its click.
    byId('vote').querySelectorAll('button').forEach((button, i) => {
      button.ariaPressed = String(button.value === self?.vote);
      button.dataset.votes = votes[i] > 0 ? String(votes[i]) : '';
    });
  }
}
