// The page of results: the table, and each match with its replay.

import { MODES as PONG_MODES } from '../pong/modes.js';
import { ownServer } from '../shell/address.js';
import { readCatalog } from '../shell/catalog.js';
import { byId, clockText, make, nameWith, setText, show } from '../shell/dom.js';
import { modeOf } from '../shell/modes.js';
import { showStandings } from '../shell/standings.js';
import { MODES } from '../shooter/modes.js';

/** @import { Standing } from '../shell/standings.js' */

/**
 * @typedef {object} Played
 * @property {string} id
 * @property {string} mode
 * @property {string} arena
 * @property {string} ended
 * @property {number} seconds
 * @property {{name: string, score: number}[]} [teams]
 * @property {{name: string, score: number, bot: boolean, place?: number, team?: string}[]} players
 */

const page = new URL(location.href);
const modes = new Map([...MODES, ...PONG_MODES]);

/** @param {Played} played */
function cardOf({ id, mode, arena, ended, seconds, teams = [], players }) {
  const when = new Date(ended).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const teamScores = teams.map((team) => `${team.name} ${team.score}`);
  const title = [modeOf(modes, mode).title, arena !== 'default' && arena, ...teamScores];
  const placed = players.filter(({ place }) => place).map(({ name, score, bot, place, team }) => make('li', {},
    make('span', { className: 'rank' }, `${place}.`), nameWith('div', name, undefined, [bot && 'bot', team ?? false]),
    String(score)));
  return make('li', { className: 'panel' },
    make('header', {}, make('h3', {}, title.filter(Boolean).join(' · ')),
      make('p', {}, `${when} · ${clockText(seconds)}`)),
    make('ol', {}, ...placed),
    Object.assign(make('a', { className: 'button' }, 'Watch the replay'), { href: `${ownServer(page)}/replay/${id}` }));
}

async function showResults() {
  const [response] = await Promise.all([fetch(`${page.pathname}/data`), readCatalog(modes)]);
  if (!response.ok) {
    setText(byId('problem'), await response.text());
    return;
  }
  /** @type {{title?: string, rule: string, standings: Standing[], matches: Played[], warning?: string}} */
  const { title, rule, standings, matches, warning } = await response.json();
  if (title) setText(byId('title'), document.title = title);
  setText(byId('problem'), warning ?? (matches.length > 0 ? '' : 'No match has ended yet.'));
  show(byId('table'), standings.length > 0);
  showStandings(byId('standings'), standings, standings.some(({ tonight }) => tonight));
  setText(byId('rule'), rule);
  byId('matches').replaceChildren(...matches.map(cardOf));
}

showResults().catch(() => setText(byId('problem'), 'The server did not answer. Reload the page to try again.'));
