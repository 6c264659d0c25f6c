import { Action, Feature, MAX_CHAT_BYTES } from '../protocol/messages.js';
import { SEAT_COLORS } from './colors.js';
import { byId, make, nameTag, show } from './dom.js';
import { settings } from './settings.js';
import { limitBytes, onClick, onSubmit } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** So many lines are kept, to be read again while typing. Each shows by itself for a while. */
const MAX_LINES = 30;
const FRESH_MS = 12_000;

/** For a thumb, in the middle of a game. */
const PHRASES = ['Hi!', 'Nice one', 'Wait for me', 'Again?', 'Good game'];

/** What people say to each other, and the field in which the player does. */
export class Chat {
  /** The IDs of those whom the player does not want to read. @type {Set<number>} */
  hidden = new Set();

  #box = byId('chat');
  #log = byId('chat-log');
  #form = byId('chat-form');
  #field = byId('chat-text', HTMLInputElement);
  #input;
  /** @type {Client | undefined} */
  #client;
  /** @type {{element: HTMLElement, from: number, until: number}[]} */
  #lines = [];

  /** @param {import('./input.js').Input} input */
  constructor(input) {
    this.#input = input;
    limitBytes(this.#field, MAX_CHAT_BYTES);
    byId('phrases').append(...PHRASES.map((phrase) =>
      make('button', { type: 'button', onclick: () => this.#send(phrase) }, phrase)));
    onClick('open-chat', () => this.#set(!input.typing));
    onSubmit('chat-form', () => this.#send(this.#field.value));
    this.#field.addEventListener('keydown', (event) => {
      if (event.code !== 'Escape' || event.isComposing) return;
      event.stopPropagation(); // or the menu would open
      this.#set(false);
    });
    document.addEventListener('pointerdown', ({ target }) => {
      if (input.typing && !(target instanceof Element && target.closest('#chat, #open-chat'))) this.#set(false);
    });
  }

  /** @param {number} now @param {Client} client */
  update(now, client) {
    this.#client = client;
    const available = client.has(Feature.PEOPLE) && client.isOn('chat') && !settings.hideChat;
    show(byId('open-chat'), available);
    show(this.#box, available);
    if (this.#input.takeTap('chat') && available) this.#set(true);
    if (this.#input.typing && !(available && this.#input.enabled)) this.#set(false);
    for (const { from, name, text } of client.chat.splice(0)) {
      const seat = client.people?.rows.find(({ id }) => id === from)?.seat ?? -1;
      const element = make('li', { className: 'pill' }, nameTag(name, SEAT_COLORS[seat]), ' ', make('bdi', {}, text));
      this.#lines.push({ element, from, until: now + FRESH_MS });
      this.#log.prepend(element);
    }
    while (this.#lines.length > MAX_LINES) this.#lines.shift()?.element.remove();
    for (const { element, from, until } of this.#lines) {
      show(element, available && !this.hidden.has(from) && (now < until || this.#input.typing));
    }
  }

  /** @param {boolean} open */
  #set(open) {
    this.#input.setTyping(open);
    show(this.#form, open);
    this.#box.classList.toggle('open', open);
    // On a phone the keyboard would come up over the phrases.
    if (open && !this.#input.byTouch) this.#field.focus();
  }

  /** @param {string} text */
  #send(text) {
    if (text.trim()) this.#client?.control(Action.CHAT, text);
    if (text === this.#field.value) this.#field.value = '';
    this.#set(false);
  }
}
