import { Action } from '../protocol/messages.js';
import { byId, fill, make, nameWith, show } from './dom.js';
import { showReplayLinks } from './replaylinks.js';

/** @import { Client } from '../client/client.js' */

/**
 * Shows what goes beside a match's result: the vote on the next, the replay of this one, and the standings.
 * @param {Client} client @param {import('./address.js').Target} target
 */
export function showEvening(client, target) {
  const rows = client.standings?.rows ?? [];
  const own = client.self?.id;
  showVote(client);
  show(byId('evening'), rows.length > 0);
  fill(byId('standing-rows'), [JSON.stringify(rows), own], () => rows.map(({ id, name, matches, wins, score }, i) =>
    make('tr', { className: id === own ? 'own' : '' },
      make('td', { className: 'rank' }, String(i + 1)),
      make('td', {}, nameWith('div', name)),
      ...[matches, wins, score].map((count) => make('td', {}, String(count))))));
  showReplayLinks(byId('replay-links'), 'Watch the replay', client, target);
}

/** @param {Client} client */
function showVote(client) {
  const { room, people, self, scores } = client;
  const open = self && room && room.arenas.length > 1 && scores?.over && scores.seconds > 0;
  show(byId('vote'), Boolean(open));
  if (!open) return;
  const arenas = room.arenas.map(({ name }) => name)
    .sort((a, b) => Number(b === room.arena) - Number(a === room.arena));
  // The buttons stay, or one that was replaced under the pointer would lose its click.
  fill(byId('vote'), [arenas, room.arena], () => [make('h3', {}, 'Vote'),
    ...arenas.map((value) => make('button', { value }, value === room.arena ? `${value} again` : value))]);
  for (const button of byId('vote').querySelectorAll('button')) {
    const chosen = button.value === self.vote;
    button.disabled = self.noVote;
    button.ariaPressed = String(chosen);
    button.dataset.votes = String(people.rows.filter(({ vote }) => vote === button.value).length || '');
    button.onclick = () => client.control(Action.VOTE, chosen ? '' : button.value);
  }
}
