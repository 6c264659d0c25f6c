import { Action, MAX_CHAT_BYTES, MAX_SEATS, SKILLS } from '../protocol/messages.js';
import { byId, setText, show } from './dom.js';
import { modeOf } from './modes.js';
import { showSettings } from './rules.js';
import { settings } from './settings.js';
import { Choice, confirmThen, copyOnClick, limitBytes, onClick, onNumber, onSubmit } from './widgets.js';

/** @import { Client } from '../client/client.js' */
/** @import { Room } from '../protocol/messages.js' */

const LIMITS = /** @type {const} */ (['frags', 'minutes']);

/** The parts of the menu that are the owner's alone. They show what the server says, never what was clicked. */
export class OwnerMenu {
  #modes;
  #mode = new Choice('mode', (mode) => this.#set('mode', mode));
  #bots = new Choice('bots', (bots) => this.#set('bots', bots));
  #skill = new Choice('skill', (skill) => this.#set('skill', skill));
  #said = byId('said', HTMLInputElement);
  #secretsShown = false;
  /** @type {Client | undefined} */
  #client;
  /** @type {Room | undefined} */
  #room;
  /** @type {Client['settings'] | undefined} */
  #settings;

  /** @param {import('./modes.js').Modes} modes */
  constructor(modes) {
    this.#modes = modes;
    for (const key of LIMITS) {
      const field = byId(`limit-${key}`, HTMLInputElement);
      onNumber(field, (limit) => this.#setLimit(key, limit));
      field.addEventListener('blur', () => { this.#room = undefined; });
    }
    onClick('lock', () => this.#client?.control(this.#client.room?.locked ? Action.UNLOCK : Action.LOCK));
    limitBytes(this.#said, MAX_CHAT_BYTES);
    onSubmit('say-form', () => {
      this.#client?.control(Action.SAY, this.#said.value);
      this.#said.value = '';
    });
    copyOnClick('copy-host-link', () => this.#client?.owner?.hostLink ?? '');
    copyOnClick('copy-claim', () => this.#client?.owner?.claim ?? '');
    onClick('reveal', () => { this.#secretsShown = !this.#secretsShown; });
    onClick('rekey', () => confirmThen('The old link and command will stop working, and whoever used them will own ' +
      'the room no longer.', 'Make a new token', () => this.#client?.control(Action.REKEY)));
  }

  hideSecrets() { this.#secretsShown = false; }

  /** @param {Client} client */
  update(client) {
    const { room, owner } = client;
    this.#client = client;
    if (room && room !== this.#room) this.#showRules(room);
    if (client.settings !== this.#settings) showSettings(client.settings, (key, value) => this.#set(key, value));
    this.#settings = client.settings;
    show(byId('claim-row'), Boolean(owner?.claim));
    setText(byId('reveal'), this.#secretsShown ? 'Hide the token' : 'Show the token');
    // Only the token at the end is hidden: where each leads must be seen before it is copied.
    for (const [id, secret = ''] of Object.entries({ 'host-link': owner?.hostLink, claim: owner?.claim })) {
      const masked = settings.hideCode ? 'Hidden' : secret.replace(/[0-9a-f]{32}$/i, '•'.repeat(8));
      setText(byId(id), this.#secretsShown ? secret : masked);
    }
  }

  /** @param {string} key @param {string} value */
  #set(key, value) { this.#client?.control(Action.SET, `${key} ${value}`); }

  /** @param {typeof LIMITS[number]} key @param {number} limit */
  #setLimit(key, limit) {
    const { scores, room, people } = this.#client ?? {};
    const sides = people?.teams.length ? people.teams : scores?.rows ?? [];
    const set = () => this.#set(key, String(limit));
    const ends = scores && room && !scores.over &&
      (key === 'frags' ? sides.some(({ score }) => score >= limit) : scores.seconds <= (room.minutes - limit) * 60);
    if (ends) confirmThen('The match is past that limit, and will end at once.', 'End the match', set);
    else set();
  }

  /** @param {Room} room */
  #showRules(room) {
    this.#room = room;
    this.#mode.set(room.modes.map((mode) => [mode, modeOf(this.#modes, mode).title]), room.mode);
    // Filling up to one player is the same as having no bots.
    const counts = Array.from({ length: MAX_SEATS - 1 }, (_, i) => String(i + 2));
    this.#bots.set(['0', ...counts].map((n) => [n, n === '0' ? 'None' : n]), String(room.bots > 1 ? room.bots : 0));
    setText(byId('frags-name'), modeOf(this.#modes, room.mode).scoreName);
    this.#skill.set(SKILLS.map((skill) => [skill, skill]), room.skill);
    for (const key of LIMITS) {
      const field = byId(`limit-${key}`, HTMLInputElement);
      field.defaultValue = String(room[key]);
      if (field !== document.activeElement) field.value = field.defaultValue;
    }
    // An older server, or a host behind a relay, may send no Settings.
    if (!this.#client?.settings.length) show(byId('frags-rule'), !modeOf(this.#modes, room.mode).hasOwnGoal);
    setText(byId('lock'), room.locked ? 'Unlock the room' : 'Lock the room');
    setText(byId('lock-state'), room.locked ? 'Nobody new can come in.' : 'Anybody with the code can come in.');
  }
}
