import { OPEN_CODE, inviteLink } from './address.js';
import { byId } from './dom.js';
import { settings } from './settings.js';
import { copyOnClick } from './widgets.js';

/** @param {string} code */
export function roomTitle(code) {
  return code === OPEN_CODE ? 'Open match' : settings.hideCode ? 'Your room' : `Room ${code}`;
}

/** A field that shows the invite link, unless the player has hidden it, and a button that copies it in any case. */
export class InviteField {
  link = '';
  #field;

  /** @param {string} fieldId @param {string} buttonId */
  constructor(fieldId, buttonId) {
    this.#field = byId(fieldId, HTMLInputElement);
    copyOnClick(buttonId, () => this.link);
  }

  /** @param {import('./address.js').Target} target @param {string} fromServer */
  update(target, fromServer) {
    this.link = inviteLink(new URL(location.href), target, fromServer);
    const shown = settings.hideCode ? 'The link is hidden' : this.link;
    if (this.#field.value !== shown) this.#field.value = shown;
  }
}
