import { byId, make, show } from './dom.js';
import { isClosed } from './inquiries.js';
import { roomTitle } from './invite.js';
import { storedRooms } from './memory.js';
import { forgetRoom, ownedRooms } from './owned.js';
import { confirmThen } from './widgets.js';

/** The start screen's list of the rooms that this browser owns on its server. */
export class YourRooms {
  #section = byId('your-rooms');
  #server;
  #onChoice;

  /** @param {string} server @param {(code: string) => void} onChoice */
  constructor(server, onChoice) {
    this.#server = server;
    this.#onChoice = onChoice;
    storedRooms.follow(() => this.draw());
  }

  get #rooms() { return ownedRooms().filter(({ server }) => server === this.#server); }

  /** Shows them at once, and drops each that turns out to have closed. */
  refresh() {
    this.draw();
    for (const room of this.#rooms.filter(({ relayed }) => !relayed)) {
      isClosed(room.server, room.token).then((closed) => closed && this.#forget(room));
    }
  }

  focus() { this.#section.querySelector('button')?.focus(); }

  draw() {
    const rooms = this.#rooms;
    show(this.#section, rooms.length > 0);
    byId('owned').replaceChildren(...rooms.map((room) => make('li', { className: 'joined' },
      make('button', { value: room.code, onclick: () => this.#onChoice(room.code) }, roomTitle(room.code)),
      make('button', { ariaLabel: `Forget room ${room.code}`, onclick: () => this.#askToForget(room) }, 'Forget'))));
  }

  /** @param {import('./owned.js').OwnedRoom} room */
  #askToForget(room) {
    confirmThen('This browser will own the room no longer. It stays open for those who are in it.',
      'Forget it', () => this.#forget(room));
  }

  /** @param {import('./owned.js').OwnedRoom} room */
  #forget(room) {
    forgetRoom(room);
    this.draw();
  }
}
