import { rowOf } from '../../protocol/messages.js';
import { make, watchSize } from '../../shell/dom.js';
import { drawFloorplan } from './floorplan.js';
import { drawCone, drawFire, drawHint, drawLabel, drawPickup, drawPlayer } from './marks.js';

/** @import { Player } from '../actors.js' */
/** @import { Setup } from '../codec.js' */

/** A player's mark has this radius in cells, or this one in CSS pixels if that is larger. */
const MARK_CELLS = 0.32;
const MARK_PX = 3.5;
const LABEL_PX = { least: 10, perCell: 0.5 };
/** A click or a finger this near a player chooses them. */
const REACH_PX = 32;
/** More pixels than this to a CSS pixel cost time, and show nothing more. */
const MAX_DENSITY = 2;

/** The arena from above, as large as its canvas allows: the corner map, or a spectator's whole view. */
export class Plan {
  /** @type {Setup | undefined} */
  setup;

  #pen;
  #cssSize;
  #floorplan = make('canvas', {});
  /** What the floorplan was drawn for. @type {unknown[]} */
  #fitted = [];
  /** Where the arena lies on the canvas, in its pixels, and how many of those make a cell and a CSS pixel. */
  #layout = { left: 0, top: 0, cell: 1, density: 1 };
  /** @type {Player[]} */
  #shown = [];

  /** @param {string} id */
  constructor(id) {
    this.canvas = make('canvas', { id });
    this.#pen = penOf(this.canvas);
    this.#cssSize = watchSize(this.canvas);
  }

  /**
   * Draws the arena with some players and hints, and no more.
   * @param {{players: Player[], hints: import('../radar.js').Hint[]}} known @param {Player} eyes
   */
  drawKnown({ players, hints }, eyes) {
    if (!this.#begin(players)) return;
    for (const hint of hints) drawHint(this.#pen, hint, this.#radius);
    drawCone(this.#pen, eyes, this.#radius * 1.4);
    for (const player of players) drawPlayer(this.#pen, player, this.#radius, player === eyes);
  }

  /**
   * Draws everything.
   * @param {import('../playback.js').Frame} frame
   * @param {import('../../protocol/messages.js').Scores | undefined} scores
   */
  draw(frame, scores) {
    if (!this.#begin(frame.players)) return;
    const pen = this.#pen;
    const radius = this.#radius;
    const living = frame.players.filter(({ health }) => health > 0);
    for (const pickup of frame.pickups) drawPickup(pen, pickup);
    for (const player of living) drawCone(pen, player, radius);
    drawFire(pen, frame);
    for (const player of frame.players) drawPlayer(pen, player, radius, false);
    const size = Math.max(LABEL_PX.perCell, LABEL_PX.least * this.#cellsPerPx);
    for (const player of living) {
      const row = rowOf(scores, player.seat);
      if (row) drawLabel(pen, player, row.bot ? `${row.name} · bot` : row.name, radius, size);
    }
  }

  /** Returns the seat of the player who is drawn at a point, in CSS pixels. @param {number} x @param {number} y */
  seatAt(x, y) {
    const { left, top, cell, density } = this.#layout;
    const missPx = (/** @type {Player} */ player) =>
      Math.hypot((left + player.x * cell) / density - x, (top + player.y * cell) / density - y);
    return this.#shown.filter((player) => missPx(player) <= REACH_PX).sort((a, b) => missPx(a) - missPx(b)).at(0)?.seat;
  }

  get #cellsPerPx() { return this.#layout.density / this.#layout.cell; }

  get #radius() { return Math.max(MARK_CELLS, MARK_PX * this.#cellsPerPx); }

  /**
   * Lays down the floorplan, and leaves the pen in cells. It reports whether there is anywhere to draw.
   * @param {Player[]} players
   */
  #begin(players) {
    const { setup } = this;
    const { width: clientWidth, height: clientHeight } = this.#cssSize();
    if (!setup || clientWidth === 0 || clientHeight === 0) return false;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const wanted = [setup, clientWidth, clientHeight, density];
    if (wanted.some((fact, i) => fact !== this.#fitted[i])) {
      this.#fit(setup.arena, Math.ceil(clientWidth * density), Math.ceil(clientHeight * density), density);
      this.#fitted = wanted;
    }
    const pen = this.#pen;
    const { left, top, cell } = this.#layout;
    pen.resetTransform();
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    pen.drawImage(this.#floorplan, left, top, setup.arena.width * cell, setup.arena.height * cell);
    pen.setTransform(cell, 0, 0, cell, left, top);
    this.#shown = players;
    return true;
  }

  /** @param {Setup['arena']} arena @param {number} width @param {number} height @param {number} density */
  #fit(arena, width, height, density) {
    const cell = Math.min(width / arena.width, height / arena.height);
    Object.assign(this.canvas, { width, height });
    this.canvas.style.setProperty('--shape', `${arena.width} / ${arena.height}`);
    this.#layout = { left: (width - arena.width * cell) / 2, top: (height - arena.height * cell) / 2, cell, density };
    // With a whole number of pixels to a cell, no seams show between cells.
    const whole = Math.ceil(cell);
    Object.assign(this.#floorplan, { width: arena.width * whole, height: arena.height * whole });
    const pen = penOf(this.#floorplan);
    pen.scale(whole, whole);
    drawFloorplan(pen, arena);
  }
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}
