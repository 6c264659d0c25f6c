import { Action, NoticeKind, Reason } from '../protocol/messages.js';
import { fromHex, toHex } from '../protocol/wire.js';
import { notesOn } from './memory.js';
import { forgetRoom, isToken, keepRoom, ownedRoom } from './owned.js';

/** @import { Client } from '../client/client.js' */

const DEAD_LINK = 'That host link does not work: it is cut short, or the room has a new one.';

/** @type {number[]} */
const LOCKED_OUT = [Reason.LOCKED, Reason.BANNED];

/** The name and the tokens with which a visit gets in, and back in. */
export class Credentials {
  #target;
  #name;
  /** The host token whose answer is awaited, and whether it went in the Hello. */
  #shown = { token: '', inHello: false };
  /** @type {Client['welcome']} */
  #welcome;
  /** @type {Client['owner']} */
  #owner;

  /** @param {import('./address.js').Target} target Its code may be filled in later. @param {string} name */
  constructor(target, name) {
    this.#target = target;
    this.#name = name;
  }

  get #notes() { return notesOn(this.#target); }

  /** One that came to this tab in a link is tried before the one that the browser has kept. */
  get #hostToken() { return this.#notes.hostToken.read() || (ownedRoom(this.#target)?.token ?? ''); }

  get hasSeat() { return this.#notes.seatToken.read() !== ''; }

  /** @returns {import('../protocol/messages.js').Hello} */
  hello() {
    const token = this.hasSeat || !isToken(this.#hostToken) ? '' : this.#hostToken;
    this.#shown = { token, inHello: token !== '' };
    this.#welcome = this.#owner = undefined;
    return { name: this.#name, token: fromHex(token || this.#notes.seatToken.read()) };
  }

  /** Presents the host token, if there is one. @param {Client} client */
  claim(client) {
    const token = this.#hostToken;
    this.#shown = { token, inHello: false };
    if (token && !isToken(token)) this.#drop(client);
    else if (token) client.control(Action.CLAIM, token);
  }

  /** @param {string} name @param {Client} client */
  rename(name, client) {
    this.#name = name;
    this.#notes.name.write(name);
    client.control(Action.RENAME, name);
  }

  /** Keeps what the next connection will need. Call it after each message. @param {Client} client */
  note(client) {
    const { welcome, owner } = client;
    if (welcome && welcome !== this.#welcome) this.#noteSeat(client, welcome);
    if (owner !== this.#owner) this.#noteOwner(owner);
    // The answer to a Hello's token comes before the first snapshot, and that to a Control before any other refusal.
    const refused = client.notices.at(-1)?.kind === NoticeKind.REFUSED && !this.#shown.inHello;
    if (!this.#shown.token || !(refused || (this.#shown.inHello && client.started))) return;
    if (refused) client.notices.pop();
    this.#drop(client);
  }

  /** @param {Client} client @param {import('../protocol/messages.js').Welcome} welcome */
  #noteSeat(client, welcome) {
    const notes = this.#notes;
    const first = !this.#welcome;
    this.#welcome = welcome;
    if (first && !this.#shown.inHello) this.claim(client);
    // A seat token brings back the name that went with it.
    if (first && this.hasSeat && notes.name.read() !== this.#name) this.rename(this.#name, client);
    notes.name.write(this.#name);
    notes.seatToken.write(toHex(welcome.token));
  }

  /** @param {Client['owner']} owner */
  #noteOwner(owner) {
    const { server, code } = this.#target;
    if (owner) {
      keepRoom({ server, code, token: owner.hostToken, relayed: !owner.claim });
      this.#notes.hostToken.write(owner.hostToken);
      this.#shown.token = '';
    } else if (this.#owner) {
      forgetRoom({ server, code, token: this.#owner.hostToken });
    }
    this.#owner = owner;
  }

  /** Forgets a dead host token, which would count as a wrong guess at every rejoin. @param {Client} client */
  #drop(client) {
    forgetRoom({ ...this.#target, token: this.#shown.token });
    if (!this.#hostToken && !client.owner) client.notify({ kind: NoticeKind.REFUSED, text: DEAD_LINK });
    this.claim(client);
  }

  /**
   * Learns from a refusal. It returns whether to try again at once, and what else there is to tell the player.
   * @param {number} reason
   */
  refused(reason) {
    const notes = this.#notes;
    const { token, inHello } = this.#shown;
    // The seat is another tab's now, or nobody's, and neither trying again nor a reload should take it back.
    if (reason === Reason.REPLACED || reason === Reason.KICKED) notes.seatToken.write('');
    if (reason === Reason.KICKED) notes.name.write('');
    if (reason === Reason.NO_ROOM) forgetRoom({ ...this.#target, token: this.#hostToken });
    if (!LOCKED_OUT.includes(reason) || !isToken(this.#hostToken)) return { again: false, more: '' };
    // A host token gets past a lock and a ban, so the token that was shown is one that the server does not know.
    if (inHello) forgetRoom({ ...this.#target, token });
    else notes.seatToken.write('');
    return { again: isToken(this.#hostToken), more: DEAD_LINK };
  }
}
