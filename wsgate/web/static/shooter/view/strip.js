import * as raster from './frame.js';

// Constants, for speed: see frame.js.
const { OPAQUE, blend, within } = raster;

/**
 * A texel under a light and behind haze.
 * @param {number} texel @param {number} red @param {number} green @param {number} blue The light, in 1/65536.
 * @param {number} haze A pixel to add, for which the light leaves room.
 */
export function lit(texel, red, green, blue, haze) {
  const color = (Math.imul(texel & 255, red) >> 16) | ((Math.imul((texel >> 8) & 255, green) >> 8) & 0xff00) |
    (Math.imul((texel >> 16) & 255, blue) & 0xff0000);
  return (texel >>> 24 === 0 ? (color + haze) | 0 : blend((color + haze) | 0, texel, texel >>> 24)) | OPAQUE;
}

/** A pen that copies one column of a wall's texture down one column of the frame. */
export class Strip {
  /** @type {Int32Array} */
  texels = new Int32Array(0);
  /** Where the texture's column starts, and its length. A texture has at most 65536 texels. */
  foot = 0;
  rows = 0;
  /** The next row of the frame, its height in the texture, and the drop from row to row, both in 1/65536 texel. */
  row = 0;
  v = 0;
  step = 0;
  haze = 0;
  #light = 0;

  /**
   * Draws down to a row, while the light changes evenly from that of the last call.
   * @param {import('./frame.js').Frame} frame @param {number} column @param {number} end @param {number} light
   */
  drawTo({ pixels, stride }, column, end, light) {
    const { texels, foot, rows, row, step, haze } = this;
    let red = (this.#light & 255) << 8;
    let green = this.#light & 0xff00;
    let blue = (this.#light >> 16) << 8;
    this.#light = light;
    if (end <= row) return;
    const count = (end - row) | 0;
    const redStep = ((((light & 255) << 8) - red) / count) | 0;
    const greenStep = (((light & 0xff00) - green) / count) | 0;
    const blueStep = ((((light >> 16) << 8) - blue) / count) | 0;
    // Only the two ends can fall outside the texture, so keeping them inside spares the loops a check for each pixel.
    const highest = (rows << 16) - 1;
    const first = within(this.v, highest);
    const last = within((this.v - Math.imul(step, count - 1)) | 0, highest);
    const drop = count > 1 ? ((first - last) / (count - 1)) | 0 : 0;
    this.v = (this.v - Math.imul(step, count)) | 0;
    this.row = end;

    // Each `| 0` spares the loops a check for overflow.
    const stop = (end * stride) | 0;
    let i = (row * stride + column) | 0;
    let v = ((foot << 16) + first) | 0;
    if ((redStep | greenStep | blueStep) === 0) {
      for (; i < stop; i = (i + stride) | 0) {
        pixels[i] = lit(texels[v >>> 16], red, green, blue, haze);
        v = (v - drop) | 0;
      }
      return;
    }
    for (; i < stop; i = (i + stride) | 0) {
      pixels[i] = lit(texels[v >>> 16], red, green, blue, haze);
      v = (v - drop) | 0;
      red = (red + redStep) | 0;
      green = (green + greenStep) | 0;
      blue = (blue + blueStep) | 0;
    }
  }
}
