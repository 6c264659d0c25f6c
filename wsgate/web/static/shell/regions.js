// All that is shown over a game lies in one of the regions of regions.css, which cannot overlap.

import { byId } from './dom.js';

/** The window has no space for the warm-up's panel beside the game. */
const cramped = matchMedia('(max-width: 899px), (max-aspect-ratio: 3 / 2)');

/**
 * Puts elements of the game in play into a region or, with none, into the grid itself.
 * @param {'left' | 'text' | 'prompt' | 'bar' | ''} region @param {HTMLElement[]} elements
 */
export function place(region, ...elements) {
  for (const element of elements) element.toggleAttribute('data-of-game', true);
  byId(region ? `region-${region}` : 'regions').append(...elements);
}

export function removePlaced() {
  for (const element of document.querySelectorAll('[data-of-game]')) element.remove();
}

/** Chooses the layout for what is on show. Call it once a frame. */
export function layOut() {
  const shows = (/** @type {string} */ id) => !byId(id).hidden;
  const screen = ['menu', 'scoreboard', ...(cramped.matches ? ['gathering'] : [])].find(shows) ??
    (document.querySelector('#regions > #game-page') ? 'game-page' : '');
  const { dataset } = byId('room');
  if (dataset.screen === screen) return;
  dataset.screen = screen;
  // The strip above a game's HTML shows one message at a time, so the teams' scores leave it for a row of their own.
  byId(screen === 'game-page' ? 'region-text' : 'countdown').after(byId('team-scores'));
}
