// The arena from above, without anything that moves. The pen's unit is the cell.

import { solid } from '../move.js';

/** @typedef {Record<'floor' | 'paving' | 'inlay' | 'wall' | 'cover' | 'landmark', string>} Palette */

/** Dark, so that the players' colours stand out. @type {Map<string, Palette>} */
const PALETTES = new Map(Object.entries({
  garden: {
    floor: '#1b3229', paving: '#2c3a40', inlay: '#27495a', wall: '#77858c', cover: '#46795a', landmark: '#8fc6d8',
  },
  desert: {
    floor: '#382b27', paving: '#44352f', inlay: '#57303a', wall: '#a98a68', cover: '#87573c', landmark: '#4fb0b0',
  },
  industrial: {
    floor: '#1f2433', paving: '#292f42', inlay: '#463f2b', wall: '#6b7694', cover: '#85643f', landmark: '#d0703a',
  },
}));
const Cell = Object.freeze({ PAVING: 1, INLAY: 2, LAMP: 3, COVER: 130, PILLAR: 131, LANDMARK: 132 });
/** @type {Map<number, keyof Palette>} */
const FLOOR_COLORS = new Map([[Cell.PAVING, 'paving'], [Cell.INLAY, 'inlay']]);
/** @type {Map<number, keyof Palette>} */
const WALL_COLORS = new Map([[Cell.COVER, 'cover'], [Cell.LANDMARK, 'landmark']]);
const LAMP_RADIUS = 2.6;
/** How far a wall's shadow falls, down and to the right, and how wide its lit and shaded rims are. */
const SHADOW = 0.25;
const RIM = 0.125;

/** @param {CanvasRenderingContext2D} pen @param {import('../codec.js').Setup['arena']} arena */
export function drawFloorplan(pen, arena) {
  const { theme, width, cells } = arena;
  const palette = /** @type {Palette} */ (PALETTES.get(theme) ?? PALETTES.get('garden'));
  const all = Array.from(cells, (cell, i) => ({ cell, x: i % width, y: Math.floor(i / width) }));
  const walls = all.filter(({ x, y }) => solid(arena, x, y));
  /** @param {string | CanvasGradient} color @param {[number, number, number, number]} rectangle */
  const paint = (color, ...rectangle) => {
    pen.fillStyle = color;
    pen.fillRect(...rectangle);
  };

  for (const { cell, x, y } of all) {
    paint(palette[FLOOR_COLORS.get(cell) ?? 'floor'], x, y, 1, 1);
    if ((x + y) % 2 === 0) paint('#ffffff06', x, y, 1, 1);
  }
  for (const { x, y } of all.filter(({ cell }) => cell === Cell.LAMP)) {
    const glow = pen.createRadialGradient(x + 0.5, y + 0.5, 0, x + 0.5, y + 0.5, LAMP_RADIUS);
    glow.addColorStop(0, '#ffd9a038');
    glow.addColorStop(1, '#ffd9a000');
    paint(glow, x + 0.5 - LAMP_RADIUS, y + 0.5 - LAMP_RADIUS, 2 * LAMP_RADIUS, 2 * LAMP_RADIUS);
  }
  for (const { x, y } of walls) paint('#0005', x + SHADOW, y + SHADOW, 1, 1);
  for (const { cell, x, y } of walls) {
    paint(palette[WALL_COLORS.get(cell) ?? 'wall'], x, y, 1, 1);
    if (cell === Cell.PILLAR) paint('#fff3', x + 0.25, y + 0.25, 0.5, 0.5);
    if (!solid(arena, x, y - 1)) paint('#fff4', x, y, 1, RIM);
    if (!solid(arena, x - 1, y)) paint('#fff3', x, y, RIM, 1);
    if (!solid(arena, x, y + 1)) paint('#0005', x, y + 1 - RIM, 1, RIM);
    if (!solid(arena, x + 1, y)) paint('#0004', x + 1 - RIM, y, RIM, 1);
  }
}
