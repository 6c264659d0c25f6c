// What moves on a plan of the arena. The pen's unit is the cell.

import { SEAT_COLORS, shapeOf } from '../../shell/colors.js';
import { itemIcon } from '../view/icons.js';
import { isRocket } from '../view/projectiles.js';

/** @import { Player } from '../actors.js' */
/** @import { Place } from '../units.js' */
/** @typedef {CanvasRenderingContext2D} Pen */

const INK = '#0b0d1c';
const TEXT = '#f3f0e8';
const FIRE = '#ffb238';
const PLASMA = '#7fdcff';
const TURN = 2 * Math.PI;
/** Each kind of effect is a disc that spreads to this radius as it fades. */
const EFFECTS = {
  spark: { color: '#ffe6a8', radius: 0.16, seconds: 0.3 },
  blood: { color: '#ff3b3b', radius: 0.45, seconds: 0.4 },
  plasma: { color: PLASMA, radius: 0.5, seconds: 0.35 },
  explosion: { color: FIRE, radius: 2, seconds: 0.6 },
  pickup: { color: TEXT, radius: 0.8, seconds: 0.4 },
};
const TRAIL_SECONDS = 0.09;
const MUZZLE_FLASH_SECONDS = 0.08;
/** The cone that shows which way a player looks: half its angle, and its length in the player's radii. */
const CONE = { spread: 0.5, length: 5.5 };

/** @param {Pen} pen @param {Place} at @param {number} radius @param {string} color */
function disc(pen, { x, y }, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** @param {Pen} pen @param {Place} from @param {Place} to @param {number} width @param {string} color */
function line(pen, from, to, width, color) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineCap: 'round' });
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

/** @param {Pen} pen @param {Player} player @param {number} radius */
export function drawCone(pen, { x, y, yaw, seat }, radius) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius * CONE.length);
  light.addColorStop(0, `${SEAT_COLORS[seat]}90`);
  light.addColorStop(1, `${SEAT_COLORS[seat]}00`);
  pen.fillStyle = light;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, radius * CONE.length, yaw - CONE.spread, yaw + CONE.spread);
  pen.fill();
}

/** @param {Pen} pen @param {Player} player @param {number} radius @param {boolean} ringed */
export function drawPlayer(pen, player, radius, ringed) {
  const color = SEAT_COLORS[player.seat];
  if (player.health === 0) {
    const { x, y } = player;
    const arm = radius * 0.6;
    for (const dy of [-arm, arm]) line(pen, { x: x - arm, y: y - dy }, { x: x + arm, y: y + dy }, arm * 0.7, color);
    return;
  }
  const barrel = radius * 1.7;
  const muzzle = { x: player.x + Math.cos(player.yaw) * barrel, y: player.y + Math.sin(player.yaw) * barrel };
  if (player.shield) disc(pen, player, radius * 1.7, `${PLASMA}60`);
  line(pen, player, muzzle, radius * 0.9, INK);
  disc(pen, player, radius * 1.25, ringed ? TEXT : INK);
  line(pen, player, muzzle, radius * 0.45, TEXT);
  disc(pen, player, radius, color);
  // One side's marks are rings, for whoever cannot tell the colours apart.
  if (shapeOf(color) === '▲') disc(pen, player, radius * 0.45, INK);
  if (player.firedAgo < MUZZLE_FLASH_SECONDS) disc(pen, muzzle, radius * 0.7, FIRE);
}

/** @param {Pen} pen @param {import('../radar.js').Hint} hint @param {number} radius That of a player's mark. */
export function drawHint(pen, hint, radius) {
  const color = SEAT_COLORS[hint.seat];
  pen.globalAlpha = Math.min(2 * hint.strength, 1) / (hint.within ? 2 : 1);
  disc(pen, hint, Math.max(radius, (hint.within * 2) / 3), color);
  pen.globalAlpha = 1;
}

/**
 * Writes a player's name and health over them.
 * @param {Pen} pen @param {Player} player @param {string} name @param {number} radius
 * @param {number} size The letters' height.
 */
export function drawLabel(pen, { x, y, health, seat }, name, radius, size) {
  name = `${shapeOf(SEAT_COLORS[seat])} ${name}`.trim();
  // Browsers round a font to whole pixels before they scale it, so the label is drawn in units of its own.
  const unit = size / 12;
  pen.save();
  pen.transform(unit, 0, 0, unit, x, y - radius * 1.5);
  Object.assign(pen, {
    font: '700 12px system-ui, sans-serif', textAlign: 'center', lineJoin: 'round', lineWidth: 3, strokeStyle: INK,
    fillStyle: TEXT,
  });
  // A name at the edge moves in, rather than be cut off.
  const half = pen.measureText(name).width / 2 + 2;
  const { a: scale, e: column } = pen.getTransform();
  const shift = Math.min(Math.max(0, half - column / scale), (pen.canvas.width - column) / scale - half);
  pen.strokeText(name, shift, -9);
  pen.fillText(name, shift, -9);
  line(pen, { x: -13, y: -3 }, { x: 13, y: -3 }, 5, INK);
  line(pen, { x: -13, y: -3 }, { x: -13 + 26 * Math.min(health / 100, 1), y: -3 }, 2.5, SEAT_COLORS[seat]);
  pen.restore();
}

/** @type {Map<number, HTMLCanvasElement>} */
const icons = new Map();

/** @param {Pen} pen @param {import('../view/scene.js').Pickup} pickup */
export function drawPickup(pen, pickup) {
  const icon = icons.get(pickup.item) ?? itemIcon(pickup.item);
  icons.set(pickup.item, icon);
  const weapon = icon.width > icon.height;
  const [width, height] = weapon ? [1.5, (1.5 * icon.height) / icon.width] : [0.65, 0.65];
  if (weapon) disc(pen, pickup, 0.55, `${FIRE}48`);
  pen.drawImage(icon, pickup.x - width / 2, pickup.y - height / 2, width, height);
}

/** Draws shots, projectiles and where they end. @param {Pen} pen @param {import('../playback.js').Frame} frame */
export function drawFire(pen, { tracers, projectiles, effects }) {
  pen.save();
  pen.globalCompositeOperation = 'lighter';
  for (const { seat, from, to, strength } of tracers) {
    pen.globalAlpha = strength * 0.8;
    line(pen, from, to, 0.06, SEAT_COLORS[seat]);
  }
  for (const effect of effects) {
    const { color, radius, seconds } = EFFECTS[effect.kind];
    const left = 1 - effect.age / seconds;
    if (left <= 0) continue;
    pen.globalAlpha = left * 0.7;
    disc(pen, effect, radius * (1 - 0.7 * left * left), color);
    disc(pen, effect, radius * 0.45 * left, color);
  }
  pen.globalAlpha = 0.9;
  for (const projectile of projectiles) {
    const { x, y, vx, vy, age } = projectile;
    const back = Math.min(age, TRAIL_SECONDS);
    const rocket = isRocket(projectile);
    line(pen, projectile, { x: x - vx * back, y: y - vy * back }, 0.1, `${rocket ? FIRE : PLASMA}90`);
    disc(pen, projectile, rocket ? 0.2 : 0.14, rocket ? FIRE : PLASMA);
  }
  pen.restore();
}
