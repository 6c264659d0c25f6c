// Where the court and its labels go on a screen. Lengths on the screen are in CSS pixels.

import { SIDE_END } from './court.js';

/** @import { Side, Vec } from './court.js' */

/** Of a wall and of a paddle, in the court's units. */
export const THICKNESS = 380;
/** The room for a name above its lives, and around it, in ems. */
export const LABEL = { width: 8, height: 2.5, gap: 0.6 };
/** Around everything, in ems. */
const MARGIN = 0.5;
/** Level names read better than slanted ones, and are worth a court that is smaller by so much. */
const LEVEL_LABELS_WORTH = 0.86;
/** Pixels to a unit: a court would fill any screen before this. */
const MAX_SCALE = 1;

/** @param {Vec} v @param {number} angle @param {number} scale */
function rotated({ x, y }, angle, scale = 1) {
  const [sin, cos] = [Math.sin(angle) * scale, Math.cos(angle) * scale];
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

/** Returns the angle that brings a side from the bottom to where it is. @param {Side} side */
const angleOf = ({ outward }) => Math.atan2(-outward.x, outward.y);

/** Fits a court to a screen, with one side at the bottom or, for the classic court in a wide window, on the left. */
export class Layout {
  /**
   * @param {readonly Side[]} court
   * @param {{players: number, own: number, ballRadius: number}} game Own is the side to turn to the player.
   * @param {{width: number, height: number, em: number, headroom: number}} screen The headroom is kept free.
   */
  constructor(court, { players, own, ballRadius }, screen) {
    this.screen = screen;
    this.turn = (players === 2 && screen.width > screen.height ? Math.PI / 2 : 0) - angleOf(court[own]);
    /** The sides as they are drawn, which is where the ball's edge touches them. Angles are the court's own. */
    this.sides = court.map((side) => ({
      angle: angleOf(side), distance: side.distance + ballRadius,
      half: side.half + ballRadius * Math.tan(Math.PI / Math.max(court.length, 3)), perUnit: side.half / SIDE_END,
    }));
    this.corners = [...this.sides].sort((a, b) => a.angle - b.angle)
      .map(({ angle, distance, half }) => rotated({ x: half, y: distance }, angle));

    const [level, slanted] = [true, false].map((isLevel) => this.#fit(players, isLevel));
    const { scale, middle, labels } = level.scale >= slanted.scale * LEVEL_LABELS_WORTH ? level : slanted;
    /** Pixels to one of the court's units. */
    this.scale = scale;
    /** Where the middle of the court is. */
    this.middle = middle;
    /** By side: each one's centre, from the middle, its slant, and the end that it keeps to: -1, 0 or 1. */
    this.labels = labels;
  }

  /** @param {Vec} at In the court. */
  toScreen(at) {
    const { x, y } = rotated(at, this.turn, this.scale);
    return { x: this.middle.x + x, y: this.middle.y + y };
  }

  /** Returns the place on a side, in paddle units, that is level with a point. @param {number} side @param {Vec} at */
  unitsAt(side, { x, y }) {
    const { angle, perUnit } = this.sides[side];
    return rotated({ x: x - this.middle.x, y: y - this.middle.y }, -this.turn - angle).x / this.scale / perUnit;
  }

  /** Finds the largest scale at which everything fits, by halving. @param {number} players @param {boolean} level */
  #fit(players, level) {
    let fits = MAX_SCALE / 1000;
    let tooLarge = MAX_SCALE;
    while (tooLarge > fits * 1.002) {
      const scale = (fits + tooLarge) / 2;
      if (this.#arrange(players, level, scale).fits) fits = scale;
      else tooLarge = scale;
    }
    return this.#arrange(players, level, fits);
  }

  /** @param {number} players @param {boolean} level @param {number} scale */
  #arrange(players, level, scale) {
    const { width, height, em, headroom } = this.screen;
    const [halfWidth, halfHeight] = [(LABEL.width * em) / 2, (LABEL.height * em) / 2];
    const labels = this.sides.slice(0, players).map(({ angle, distance }) => {
      const out = rotated({ x: 0, y: 1 }, angle + this.turn);
      const clearance = level ? Math.abs(out.x) * halfWidth + Math.abs(out.y) * halfHeight : halfHeight;
      const away = (distance + THICKNESS) * scale + LABEL.gap * em + clearance;
      const slant = level ? 0 : Math.atan(Math.tan(angle + this.turn)); // never upside down
      return { x: out.x * away, y: out.y * away, slant, align: level ? Math.sign(Math.round(-2 * out.x)) : 0 };
    });
    const points = this.corners.map((corner) => rotated(corner, this.turn, scale * 1.04));
    for (const { x, y, slant } of labels) {
      for (const [across, down] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
        const corner = rotated({ x: across * halfWidth, y: down * halfHeight }, slant);
        points.push({ x: x + corner.x, y: y + corner.y });
      }
    }
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, right] = [Math.min(...xs) - MARGIN * em, Math.max(...xs) + MARGIN * em];
    const [top, bottom] = [Math.min(...ys) - MARGIN * em - headroom, Math.max(...ys) + MARGIN * em];
    const middle = { x: (width - left - right) / 2, y: (height - top - bottom) / 2 };
    return { scale, middle, labels, fits: right - left <= width && bottom - top <= height };
  }
}
