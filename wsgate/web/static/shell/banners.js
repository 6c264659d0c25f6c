import { Action, MAX_SEATS, NO_SEAT, NoticeKind } from '../protocol/messages.js';
import { byId, clockText, make, setText, show } from './dom.js';
import { keyName } from './keynames.js';
import { settings } from './settings.js';
import { onClick } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** A notice stays long enough to be noticed in a fight, and then read slowly. */
const NOTICE_MS = 5000;
const NOTICE_MS_PER_LETTER = 60;
/** More would cover the view. */
const MAX_NOTICES = 3;
/** The clock turns red for the last of these. */
const CLOSING_SECONDS = 30;
/** Figures that change every frame cannot be read. */
const NETWORK_EVERY_MS = 500;

/** @type {Map<number, string>} */
const SENDERS = new Map([[NoticeKind.SAID, 'Host'], [NoticeKind.SERVER, 'Server']]);

/** What the room has to say over any game: the clock, the pause, notices, hints and the state of the network. */
export class Banners {
  #clock = byId('clock');
  #paused = byId('paused');
  #badLink = byId('bad-link');
  #alone = byId('alone');
  #lockPrompt = byId('lock-prompt');
  #takeSeat = byId('take-seat');
  #seatKey = byId('seat-key');
  #network = byId('network');
  #input;
  /** @type {{element: HTMLElement, until: number}[]} */
  #notices = [];
  #networkAt = -Infinity;
  /** @type {Client | undefined} */
  #client;

  /** @param {import('./input.js').Input} input */
  constructor(input) {
    this.#input = input;
    onClick('take-seat', () => this.#client?.control(Action.PLAY));
  }

  /** @param {number} now @param {Client} client @param {import('./stage.js').Presentation} game */
  update(now, client, game) {
    const { scores, room, frozen, seat } = client;
    this.#client = client;
    const seconds = scores && !scores.over ? scores.seconds : 0;
    setText(this.#clock, clockText(seconds));
    this.#clock.classList.toggle('closing', seconds <= CLOSING_SECONDS);
    show(this.#clock, scores?.over === false);
    show(this.#paused, room?.paused === true);
    show(this.#badLink, client.badLink && !client.replay);
    show(this.#alone, !frozen && seat !== NO_SEAT && scores?.rows.length === 1);
    show(this.#lockPrompt, !frozen && this.#input.awaitsLock);
    if (!client.replay) this.#offerSeat(client);
    this.#showNotices(now, client);
    this.#showNetwork(now, client, game);
  }

  /** A bot always makes way, and a player who is away may. @param {Client} client */
  #offerSeat(client) {
    const watching = client.seat === NO_SEAT;
    if (this.#input.takeTap('seat') && watching) client.control(Action.PLAY);
    show(this.#takeSeat, watching && client.scores?.rows.filter(({ bot, away }) => !bot && !away).length !== MAX_SEATS);
    if (watching) setText(this.#seatKey, keyName(this.#input.keymap?.keysOf('seat').find(Boolean) ?? ''));
  }

  /** @param {number} now @param {Client} client */
  #showNotices(now, client) {
    for (const { kind, text } of client.notices.splice(0)) {
      const sender = SENDERS.get(kind);
      const element = make('p', { className: 'pill' }, ...(sender ? [make('b', {}, sender)] : []), text);
      element.dataset.from = sender?.toLowerCase() ?? '';
      byId('notices').append(element);
      this.#notices.push({ element, until: now + NOTICE_MS + text.length * NOTICE_MS_PER_LETTER });
    }
    while (this.#notices.length > MAX_NOTICES || this.#notices[0]?.until < now) this.#notices.shift()?.element.remove();
  }

  /** @param {number} now @param {Client} client @param {import('./stage.js').Presentation} game */
  #showNetwork(now, client, game) {
    show(this.#network, settings.showNetwork);
    if (!settings.showNetwork || !client.started || now - this.#networkAt < NETWORK_EVERY_MS) return;
    this.#networkAt = now;
    const [ping, delay] = [client.roundTripMs, client.viewDelayMs].map(Math.round);
    const { corrections } = game.readout(client);
    setText(this.#network, `ping ${ping} ms · view delay ${delay} ms · corrections ${corrections}`);
  }
}
