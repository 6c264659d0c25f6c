import { FIRST_WALL } from '../../protocol/messages.js';

const WALL_KINDS = 5;
const FLOOR_KINDS = 4;
export const LAMP = 3;

/** An arena's cells, sorted into the kinds that a theme draws. A cell of an unknown kind is the plainest one. */
export class Grid {
  /** @param {import('./scene.js').Arena} arena */
  constructor({ width, height, cells }) {
    this.width = width;
    this.height = height;
    this.floors = cells.map((cell) => (cell < FLOOR_KINDS ? cell : 0));
    this.walls = Int8Array.from(cells, (cell) => {
      if (cell < FIRST_WALL) return -1;
      return cell < FIRST_WALL + WALL_KINDS ? cell - FIRST_WALL : 0;
    });
  }

  /** @param {number} column @param {number} row */
  contains(column, row) {
    return column >= 0 && row >= 0 && column < this.width && row < this.height;
  }

  /** The kind of wall in a cell, from 0, or -1 for floor. @param {number} column @param {number} row */
  wallAt(column, row) {
    return this.contains(column, row) ? this.walls[row * this.width + column] : 0;
  }
}

/** Walks a line through the grid, cell by cell. Distances are in lengths of its direction. */
export class Ray {
  column = 0;
  row = 0;
  /** How far along it entered this cell, and whether by a step along x. */
  distance = 0.5;
  alongX = false;
  dx = 0.5;
  dy = 0.5;
  nextX = 0.5;
  nextY = 0.5;

  /** @param {number} x @param {number} y @param {number} dx @param {number} dy */
  start(x, y, dx, dy) {
    this.column = Math.floor(x) | 0;
    this.row = Math.floor(y) | 0;
    this.dx = dx;
    this.dy = dy;
    this.nextX = dx === 0 ? Infinity : (this.column + (dx > 0 ? 1 : 0) - x) / dx;
    this.nextY = dy === 0 ? Infinity : (this.row + (dy > 0 ? 1 : 0) - y) / dy;
  }

  step() {
    this.alongX = this.nextX < this.nextY;
    if (this.alongX) {
      this.distance = this.nextX;
      this.nextX += Math.abs(1 / this.dx);
      this.column += this.dx > 0 ? 1 : -1;
    } else {
      this.distance = this.nextY;
      this.nextY += Math.abs(1 / this.dy);
      this.row += this.dy > 0 ? 1 : -1;
    }
  }

  /** Whether it goes one whole length from its start without entering a wall. @param {Grid} grid */
  arrives(grid) {
    for (this.step(); this.distance < 1; this.step()) {
      if (grid.wallAt(this.column, this.row) >= 0) return false;
    }
    return true;
  }
}
