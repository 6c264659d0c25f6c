import { NORMAL_SPEED, Remote, SPEEDS } from '../client/remote.js';
import { inviteLink } from './address.js';
import { setMuted } from './audio.js';
import { byId, clockText, setText, show } from './dom.js';
import { copyOnClick, onClick, showChoice } from './widgets.js';

/** @import { Client } from '../client/client.js' */

/** About one fight. */
const SKIP_MS = 5000;
/** What was under way where a seek lands is told all at once, and has been drawn within this time. */
const LANDING_MS = 300;

/** The bar under a replay, and its keys. */
export class Transport {
  remote = new Remote();

  #bar = byId('transport');
  #toggle = byId('play-pause');
  #slider = byId('seek', HTMLInputElement);
  #seeking = byId('seeking');
  #dragging = false;
  /** As the server has it. */
  #link = '';
  /** @type {Client['welcome']} */
  #welcome;
  #landedAt = 0;
  /** What the bar was last drawn from. */
  #shown = '';

  /** @param {import('./address.js').Target} target @param {import('./input.js').Input} input */
  constructor(target, input) {
    const { remote } = this;
    document.title = 'Replay · Sallyport';
    document.body.toggleAttribute('data-replay', true);
    onClick('play-pause', () => remote.toggle());
    onClick('watch-again', () => remote.toggle());
    onClick('next-speed', () => { remote.speed = SPEEDS[(SPEEDS.indexOf(remote.speed) + 1) % SPEEDS.length]; });
    copyOnClick('copy-replay', () => inviteLink(new URL(location.href), target, this.#link));
    this.#slider.addEventListener('input', () => remote.seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener('pointerdown', () => { this.#dragging = true; });
    for (const end of ['pointerup', 'pointercancel']) window.addEventListener(end, () => { this.#dragging = false; });
    // Ahead of the game, which has its own uses for these keys.
    window.addEventListener('keydown', (event) => {
      if (!input.enabled || event.ctrlKey || event.metaKey || event.altKey || !this.#press(event)) return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  /** @param {number} now @param {Client} client */
  update(now, client) {
    this.remote.update(now, client);
    this.#link = client.room?.invite ?? '';
    if (client.welcome !== this.#welcome) {
      this.#welcome = client.welcome;
      this.#landedAt = now;
    }
    setMuted(client.fastForwarding || now - this.#landedAt < LANDING_MS);

    setText(this.#seeking, client.loading ? `Seeking: ${client.loading.percent}%` : '');

    const { atMs, lengthMs, speed, playing, atEnd } = this.remote;
    const wanted = [atMs, lengthMs, speed, playing, this.#dragging].join();
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    show(this.#bar, true);
    const playLabel = atEnd ? 'Watch again' : 'Play';
    this.#toggle.ariaLabel = playing ? 'Pause' : playLabel;
    showChoice(byId('speeds'), SPEEDS.map((each) => [String(each), speedText(each)]), String(speed),
      (chosen) => { this.remote.speed = Number(chosen); });
    setText(byId('next-speed'), speedText(speed));
    this.#showPosition(atMs, lengthMs);
  }

  /** @param {number} atMs @param {number} lengthMs */
  #showPosition(atMs, lengthMs) {
    const slider = this.#slider;
    const [at, length] = [atMs, lengthMs].map((ms) => clockText(Math.floor(ms / 1000)));
    setText(byId('replay-at'), at);
    setText(byId('replay-length'), length);
    slider.max = String(lengthMs);
    if (!this.#dragging) slider.valueAsNumber = atMs;
    slider.ariaValueText = `${at} of ${length}`;
    slider.style.setProperty('--played', String(slider.valueAsNumber / (lengthMs || 1)));
  }

  /** Reports whether the key is one of the bar's. @param {KeyboardEvent} event */
  #press({ code, repeat }) {
    const { remote } = this;
    const step = SPEEDS.indexOf(remote.speed);
    switch (code) {
      case 'Space': if (!repeat) remote.toggle(); break;
      case 'ArrowLeft': remote.seek(remote.atMs - SKIP_MS); break;
      case 'ArrowRight': remote.seek(remote.atMs + SKIP_MS); break;
      case 'Home': remote.seek(0); break;
      case 'End': remote.seek(remote.lengthMs); break;
      case 'ArrowDown': remote.speed = SPEEDS[step - 1] ?? remote.speed; break;
      case 'ArrowUp': remote.speed = SPEEDS[step + 1] ?? remote.speed; break;
      default: return false;
    }
    return true;
  }
}

/** @param {number} percent */
function speedText(percent) {
  return `${percent / NORMAL_SPEED}×`;
}
