import { Action, Feature, NO_SEAT } from '../protocol/messages.js';
import { byId, fill, make, nameTag, show } from './dom.js';
import { showReplayLinks } from './replaylinks.js';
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
    this.#client = client;
    const { standings, self, owner } = client;
    const rows = standings?.rows ?? [];
    const own = self?.name;
    this.#showVote(client);
    show(byId('evening'), rows.length > 0);
    show(byId('reset-standings'), owner !== undefined);
    fill(byId('standing-rows'), [JSON.stringify(rows), own], () => rows.map(({ name, matches, wins, score }, i) =>
      make('tr', { className: name === own ? 'own' : '' },
        make('td', { className: 'rank' }, String(i + 1)),
        make('td', {}, make('div', { className: 'who' }, nameTag(name))),
        ...[matches, wins, score].map((count) => make('td', {}, String(count))))));
    showReplayLinks(byId('replay-links'), 'Watch the replay', client, target);
  }

  /** @param {Client} client */
  #showVote(client) {
    const { room, people, self, scores } = client;
    const open = client.has(Feature.PEOPLE) && scores?.over === true && scores.seconds > 0;
    const hasChoice = room !== undefined && room.arenas.length > 1;
    show(byId('vote'), open && hasChoice);
    if (!open || !hasChoice) return;
    const arenas = room.arenas.map(({ name }) => name)
      .sort((a, b) => Number(b === room.arena) - Number(a === room.arena));
    const votes = arenas.map((arena) => people?.rows.filter(({ vote }) => vote === arena).length ?? 0);
    const disabled = client.seat === NO_SEAT && !self?.line;
    const choice = (/** @type {string} */ arena) => make('button', {
      value: arena, disabled,
      onclick: () => this.#client?.control(Action.VOTE, this.#client.self?.vote === arena ? '' : arena),
    }, arena === room.arena ? `${arena} again` : arena);
    fill(byId('vote'), [arenas, room.arena, disabled], () => [make('h3', {}, 'Vote'), ...arenas.map(choice)]);
    // The buttons stay, or one that was replaced under the pointer would lose its click.
    byId('vote').querySelectorAll('button').forEach((button, i) => {
      button.ariaPressed = String(button.value === self?.vote);
      button.dataset.votes = votes[i] > 0 ? String(votes[i]) : '';
    });
  }
}
