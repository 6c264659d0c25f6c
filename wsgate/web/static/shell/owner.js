import { Action, MAX_CHAT_BYTES } from '../protocol/messages.js';
import { byId, setText, show } from './dom.js';
import { settings } from './settings.js';
import { copyOnClick, limitBytes, onClick, onSubmit } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** The owner's word to everybody, the state of the lock, and the host token. */
export class OwnerMenu {
  #said = byId('said', HTMLInputElement);
  #secretsShown = false;
  /** @type {Client | undefined} */
  #client;

  constructor() {
    limitBytes(this.#said, MAX_CHAT_BYTES);
    onSubmit('say-form', () => {
      this.#client?.control(Action.SAY, this.#said.value);
      this.#said.value = '';
    });
    copyOnClick('copy-host-link', () => this.#client?.owner?.hostLink ?? '');
    copyOnClick('copy-claim', () => this.#client?.owner?.claim ?? '');
    onClick('reveal', () => { this.#secretsShown = !this.#secretsShown; });
  }

  hideSecrets() { this.#secretsShown = false; }

  /** @param {Client} client */
  update(client) {
    const { room, owner } = client;
    this.#client = client;
    setText(byId('lock-state'), room?.locked ? 'Nobody new can come in.' : 'Anybody with the code can come in.');
    show(byId('claim-row'), Boolean(owner?.claim));
    setText(byId('reveal'), this.#secretsShown ? 'Hide the token' : 'Show the token');
    // Only the token at the end is hidden: where each leads must be seen before it is copied.
    for (const [id, secret = ''] of Object.entries({ 'host-link': owner?.hostLink, claim: owner?.claim })) {
      const masked = settings.hideCode ? 'Hidden' : secret.replace(/[0-9a-f]{32}$/i, '•'.repeat(8));
      setText(byId(id), this.#secretsShown ? secret : masked);
    }
  }
}
