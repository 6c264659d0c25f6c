// Small behaviours that several screens share.

import { byteLength } from '../protocol/wire.js';
import { byId, make, setText } from './dom.js';

const COPIED_MS = 1500;

/** @param {string} id @param {() => void} act */
export function onClick(id, act) {
  byId(id).addEventListener('click', act);
}

/** @param {string} id @param {() => void} act */
export function onSubmit(id, act) {
  byId(id).addEventListener('submit', (event) => {
    event.preventDefault();
    act();
  });
}

/** Makes a button copy a text, which need not be on show. @param {string} id @param {() => string} text */
export function copyOnClick(id, text) {
  const button = byId(id);
  const label = button.textContent ?? '';
  onClick(id, async () => {
    setText(button, (await copy(text(), button)) ? 'Copied' : 'Refused');
    setTimeout(() => setText(button, label), COPIED_MS);
  });
}

/** @param {string} text @param {HTMLElement} button */
async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http has no clipboard API, but whatever is selected can be copied.
    const field = make('input', { className: 'invisible', readOnly: true, value: text });
    button.after(field);
    field.select();
    const copied = document.execCommand('copy');
    field.remove();
    button.focus();
    return copied;
  }
}

/** Asks before doing what cannot be undone. @param {string} question @param {string} yes @param {() => void} act */
export function confirmThen(question, yes, act) {
  const dialog = byId('confirm', HTMLDialogElement);
  setText(byId('confirm-text'), question);
  setText(byId('confirm-yes'), yes);
  byId('confirm-yes').onclick = act;
  dialog.showModal();
}

/**
 * Calls back with a number that has been typed into a field, if it is a new one. Escape puts the old one back.
 * @param {HTMLInputElement} field Its defaultValue is the one in force. @param {(value: number) => void} take
 */
export function onNumber(field, take) {
  field.addEventListener('keydown', ({ code }) => {
    if (code === 'Escape') field.value = field.defaultValue;
  });
  field.addEventListener('change', () => {
    if (field.value !== field.defaultValue && field.reportValidity()) take(field.valueAsNumber);
  });
}

/** Makes a form refuse a field's text if it is too long. @param {HTMLInputElement} field @param {number} most */
export function limitBytes(field, most) {
  field.addEventListener('input', () => field.setCustomValidity(
    byteLength(field.value) > most ? `A message can have at most ${most} bytes.` : ''));
}

/** A row of buttons, of which one is chosen. */
export class Choice {
  #row;
  #values = '';

  /** @param {string} id @param {(value: string) => void} onChoice */
  constructor(id, onChoice) {
    this.#row = byId(id);
    this.#row.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLButtonElement && target.ariaPressed !== 'true') onChoice(target.value);
    });
  }

  /** @param {[value: string, label: string][]} options @param {string} chosen */
  set(options, chosen) {
    // Buttons that stay keep the focus.
    if (JSON.stringify(options) !== this.#values) {
      this.#values = JSON.stringify(options);
      this.#row.replaceChildren(...options.map(([value, label]) => make('button', { value, type: 'button' }, label)));
    }
    for (const button of this.#row.querySelectorAll('button')) button.ariaPressed = String(button.value === chosen);
  }
}
