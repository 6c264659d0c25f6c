import { storedSettings } from './memory.js';

const DEGREE = Math.PI / 180;

/** The least and the most of each number. Past 120 degrees, what lies at the sides is stretched out of shape. */
export const RANGES = { sensitivity: [0.1, 4], fov: [60 * DEGREE, 120 * DEGREE], volume: [0, 1] };

/**
 * Reads what was stored. Whatever is missing or damaged takes its default, and the rest is kept.
 * @param {string} text
 */
export function parseSettings(text) {
  const stored = Object(parseJson(text));
  /** @param {keyof RANGES} name @param {number} usual */
  const number = (name, usual) =>
    (typeof stored[name] === 'number' ? Math.min(Math.max(stored[name], RANGES[name][0]), RANGES[name][1]) : usual);
  return {
    /** A factor on how fast the view turns. */
    sensitivity: number('sensitivity', 1),
    /** Pushing forward looks down. */
    invert: stored.invert === true,
    /** Across the view, in radians. */
    fov: number('fov', 90 * DEGREE),
    volume: number('volume', 0.8),
    showNetwork: stored.showNetwork === true,
    hideChat: stored.hideChat === true,
    /** For somebody who streams: no room's code or link is on the screen, or in the address bar. */
    hideCode: stored.hideCode === true,
  };
}

/** Returns undefined for what is not JSON. @param {string} text @returns {unknown} */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The player's settings. They may change between any two frames. */
export const settings = parseSettings(storedSettings.read());

storedSettings.follow(() => Object.assign(settings, parseSettings(storedSettings.read())));

/** Keeps whatever else another tab has changed meanwhile. @param {Partial<typeof settings>} changes */
export function changeSettings(changes) {
  storedSettings.write(JSON.stringify(Object.assign(settings, parseSettings(storedSettings.read()), changes)));
}
