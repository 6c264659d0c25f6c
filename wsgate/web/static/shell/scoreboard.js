import { NO_SEAT } from '../protocol/messages.js';
import { SEAT_COLORS, TEAM_COLORS } from './colors.js';
import { byId, make, mark, nameTag, setText, show } from './dom.js';
import { Evening } from './evening.js';
import { modeOf } from './modes.js';
import { onClick } from './widgets.js';

/** @import { Client } from '../client/client.js' */
/** @import { Scores } from '../protocol/messages.js' */

/** The table of players. When a match is over it is the result screen too. */
export class Scoreboard {
  #panel = byId('scoreboard');
  /** The messages that the table was built from. @type {unknown[]} */
  #sources = [];
  /** A finger cannot be spared to hold it open. */
  #pinned = false;
  #modes;
  #evening = new Evening();

  /** @param {import('./modes.js').Modes} modes */
  constructor(modes) {
    this.#modes = modes;
    onClick('open-scores', () => { this.#pinned = !this.#pinned; });
    document.addEventListener('pointerdown', ({ target }) => {
      // A finger on the table may be scrolling it.
      const keeps = target instanceof Element && target.closest('#open-scores, #scoreboard .panel, dialog');
      if (!keeps) this.#pinned = false;
    });
  }

  /**
   * @param {Client} client @param {import('./address.js').Target} target @param {boolean} asked
   * @param {boolean} playedOut It is a replay at its end, which may come before the match's.
   */
  update(client, target, asked, playedOut) {
    const { scores, pings, room, people } = client;
    // Until a seek to the end has landed, the scores are those of some other time.
    const ended = client.replay ? playedOut && hasLanded(client) : scores?.over === true;
    const shown = asked || this.#pinned || ended;
    show(this.#panel, shown && scores !== undefined);
    const sources = [scores, pings, room, people, client.standings, client.owner, ended];
    if (!shown || !scores || sources.every((source, i) => source === this.#sources[i])) return;
    this.#sources = sources;

    show(byId('result'), ended);
    this.#evening.update(client, target);
    setText(byId('winner'), scores.over ? verdict(scores, client) : 'The match was cut short');
    setText(byId('next-match'), nextMatchText(scores.seconds, room?.paused === true));
    const mode = modeOf(this.#modes, scores.mode);
    setText(byId('match-title'), `${mode.title} · ${room?.arena}`);
    const teams = people?.teams.map(({ name, score }, i) => nameTag(`${name} ${score}`, TEAM_COLORS[i])) ?? [];
    const watching = scores.spectators > 0 ? ` · ${scores.spectators} watching` : '';
    byId('match-aim').replaceChildren(...teams, mode.aim(scores.goal) + watching);
    setText(byId('score-name'), mode.scoreName);
    setText(byId('deaths-name'), mode.deathsName ?? 'Deaths');
    this.#panel.classList.toggle('no-deaths', mode.deathsName === '');
    const place = (/** @type {number} */ seat) => client.placeOf(seat) || Number.MAX_SAFE_INTEGER;
    const leading = [...people?.teams ?? []].sort((a, b) => b.score - a.score);
    const side = (/** @type {number} */ seat) => leading.findIndex((team) => team === client.teamOf(seat));
    const ranked = [...scores.rows].sort((a, b) =>
      side(a.seat) - side(b.seat) || place(a.seat) - place(b.seat) || a.deaths - b.deaths);
    byId('score-rows').replaceChildren(...ranked.map((row) => tableRow(row, client, SEAT_COLORS[row.seat])));
    const watchers = people?.rows.filter(({ seat }) => seat === NO_SEAT) ?? [];
    const inLine = watchers.filter(({ line }) => line > 0).sort((a, b) => a.line - b.line);
    byId('watchers').replaceChildren(...[...inLine, ...watchers.filter(({ line }) => line === 0)].map(watcherTag));
  }
}

/** The result hides the Paused headline, so it tells of a pause. @param {number} seconds @param {boolean} paused */
function nextMatchText(seconds, paused) {
  if (seconds === 0) return 'No next match for now';
  return paused ? 'Paused until the host resumes' : `Next match in ${seconds}`;
}

/** @param {Client} client */
function hasLanded({ progress }) {
  return progress?.paused === true && progress.atMs >= progress.lengthMs;
}

/** @param {import('../protocol/messages.js').Person} person */
function watcherTag({ name, host, line }) {
  return make('li', { className: 'who' }, nameTag(name), host ? mark('host') : '', line ? mark(`${line} in line`) : '');
}

/** @param {Scores} scores @param {Client} client */
export function verdict({ winner, winnerName }, client) {
  const { seat, welcome, self, people } = client;
  if (winner === NO_SEAT) return 'A draw';
  if (people?.teams.length) {
    return client.teamOf(seat)?.name === winnerName ? 'Your team wins' : `Team ${winnerName} wins`;
  }
  // By now the winner's seat may be somebody else's.
  if (winner === seat && winnerName === (self ?? welcome)?.name) return 'You win';
  return `${winnerName} wins`;
}

/** @param {Scores['rows'][number]} row @param {Client} client @param {string} color */
function tableRow({ seat, name, score, deaths, bot, away }, client, color) {
  const marks = Object.entries({ host: seat === client.room?.host, bot, away }).filter(([, is]) => is);
  const ping = client.pings.find((each) => each.seat === seat)?.roundTripMs;
  const row = make('tr', { className: seat === client.seat ? 'own' : '' },
    make('td', { className: 'rank' }, String(client.placeOf(seat) || '–')),
    make('td', {}, make('div', { className: 'who' }, nameTag(name, color), ...marks.map(([word]) => mark(word)))),
    make('td', { className: 'score' }, String(score)),
    make('td', { className: 'deaths' }, String(deaths)),
    make('td', { className: 'ping' }, ping ? `${ping} ms` : '–'));
  row.dataset.seat = String(seat);
  return row;
}
