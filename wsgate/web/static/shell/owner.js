import { Action, MAX_SEATS, SKILLS } from '../protocol/messages.js';
import { byId, make, nameTag, setText, show } from './dom.js';
import { modeOf } from './modes.js';
import { showSettings } from './rules.js';
import { Choice, confirmThen, copyOnClick, onClick, onSubmit } from './widgets.js';

/** @import { Client } from '../client/client.js' */
/** @import { Room, Scores } from '../protocol/messages.js' */

const MAX_SAID_BYTES = 200;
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
  #roster = '';

  /** @param {import('./modes.js').Modes} modes */
  constructor(modes) {
    this.#modes = modes;
    for (const key of LIMITS) {
      const field = byId(`limit-${key}`, HTMLInputElement);
      field.addEventListener('change', () => field.reportValidity() && this.#set(key, String(field.valueAsNumber)));
      field.addEventListener('blur', () => { this.#room = undefined; });
    }
    onClick('lock', () => this.#client?.control(this.#client.room?.locked ? Action.UNLOCK : Action.LOCK));
    this.#said.addEventListener('input', () => {
      const tooLong = new TextEncoder().encode(this.#said.value).length > MAX_SAID_BYTES;
      this.#said.setCustomValidity(tooLong ? `A message can have at most ${MAX_SAID_BYTES} bytes.` : '');
    });
    onSubmit('say-form', () => {
      this.#client?.control(Action.SAY, this.#said.value);
      this.#said.value = '';
    });
    onSubmit('kick-form', () => this.#kick(byId('kicked', HTMLInputElement).value));
    copyOnClick('copy-host-link', () => this.#client?.owner?.hostLink ?? '');
    copyOnClick('copy-claim', () => this.#client?.owner?.claim ?? '');
    onClick('reveal', () => { this.#secretsShown = !this.#secretsShown; });
    onClick('rekey', () => confirmThen('The old link and command will stop working, and whoever used them will own ' +
      'the room no longer.', 'Make a new token', () => this.#client?.control(Action.REKEY)));
  }

  hideSecrets() { this.#secretsShown = false; }

  /** @param {Client} client @param {readonly string[]} colors */
  update(client, colors) {
    const { room, scores, owner } = client;
    this.#client = client;
    if (room && room !== this.#room) this.#showRules(room);
    if (client.settings !== this.#settings) showSettings(client.settings, (key, value) => this.#set(key, value));
    this.#settings = client.settings;
    if (scores) this.#showRoster(scores, client.seat, colors);
    show(byId('claim-row'), Boolean(owner?.claim));
    setText(byId('reveal'), this.#secretsShown ? 'Hide the token' : 'Show the token');
    // Only the token at the end is hidden: where each leads must be seen before it is copied.
    for (const [id, secret = ''] of Object.entries({ 'host-link': owner?.hostLink, claim: owner?.claim })) {
      setText(byId(id), this.#secretsShown ? secret : secret.replace(/[0-9a-f]{32}$/i, '•'.repeat(8)));
    }
  }

  /** @param {string} key @param {string} value */
  #set(key, value) { this.#client?.control(Action.SET, `${key} ${value}`); }

  /** @param {string} name */
  #kick(name) {
    confirmThen(`Remove ${name} from the room? They can come back unless you lock it.`, 'Remove',
      () => this.#client?.control(Action.KICK, name));
  }

  /** @param {Room} room */
  #showRules(room) {
    this.#room = room;
    this.#mode.set(room.modes.map((mode) => [mode, modeOf(this.#modes, mode).title]), room.mode);
    // Filling up to one player is the same as having no bots.
    const counts = Array.from({ length: MAX_SEATS - 1 }, (_, i) => String(i + 2));
    this.#bots.set(['0', ...counts].map((n) => [n, n === '0' ? 'None' : n]), String(room.bots > 1 ? room.bots : 0));
    this.#skill.set(SKILLS.map((skill) => [skill, skill]), room.skill);
    for (const key of LIMITS) {
      const field = byId(`limit-${key}`, HTMLInputElement);
      if (field !== document.activeElement) field.value = String(room[key]);
    }
    // An older server, or a host behind a relay, may send no Settings.
    if (!this.#client?.settings.length) show(byId('frags-rule'), !modeOf(this.#modes, room.mode).hasOwnGoal);
    setText(byId('lock'), room.locked ? 'Unlock the room' : 'Lock the room');
    setText(byId('lock-state'), room.locked ? 'Nobody new can come in.' : 'Anybody with the code can come in.');
  }

  /** @param {Scores} scores @param {number} ownSeat @param {readonly string[]} colors */
  #showRoster({ rows, spectators }, ownSeat, colors) {
    show(byId('kick-form'), spectators > 0);
    setText(byId('watchers'), `${spectators} watching`);
    // Scores come every second, and a button that is replaced under the pointer loses its click.
    const roster = JSON.stringify([ownSeat, rows.map(({ seat, name, bot }) => [seat, name, bot])]);
    if (roster === this.#roster) return;
    this.#roster = roster;
    byId('roster').replaceChildren(...rows.map(({ seat, name, bot }) => make('li', {},
      nameTag(name, colors[seat]),
      bot || seat === ownSeat
        ? make('span', { className: 'mark' }, bot ? 'bot' : 'you')
        : make('button', { ariaLabel: `Remove ${name}`, onclick: () => this.#kick(name) }, 'Remove'))));
  }
}
