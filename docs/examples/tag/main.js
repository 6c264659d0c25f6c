import { MAX_SEATS, play } from './sallyport.js';

/** @typedef {{x: number, y: number}} Place */

/** @param {number} n @param {number} least @param {number} most */
const clamp = (n, least, most) => Math.min(Math.max(n, least), most);

play({
  name: 'tag',
  title: 'Tag',
  tagline: 'You score for each second that you are not it.',
  scoreName: 'Seconds',
  deathsName: 'Tagged',
  keys: {
    up: ['KeyW', 'ArrowUp'], left: ['KeyA', 'ArrowLeft'], down: ['KeyS', 'ArrowDown'], right: ['KeyD', 'ArrowRight'],
  },

  readSetup: (r) => ({ width: r.u16(), height: r.u16(), radius: r.u8(), speed: r.u8() }),
  readState: (r) => ({
    it: r.u8(),
    waiting: r.bool(),
    players: Array.from({ length: MAX_SEATS }, () => {
      const [seated, x, y] = [r.bool(), r.u16(), r.u16()];
      return seated ? { x, y } : null;
    }),
  }),
  command: (input) => ({ across: input.axis('left', 'right'), down: input.axis('up', 'down') }),
  writeCommand: (w, { across, down }) => w.u8(across).u8(down),

  step(player, { across, down }, { setup: { width, height, radius, speed }, state, seat }) {
    const stride = seat === state.it ? speed + 1 : speed;
    player.x = clamp(player.x + stride * across, radius, width - radius);
    player.y = clamp(player.y + stride * down, radius, height - radius);
  },

  size: ({ width, height }) => [width, height],
  draw(pen, { setup: { width, height, radius }, state, seat, names, colors }) {
    pen.fillStyle = '#161a33';
    pen.fillRect(0, 0, width, height);
    Object.assign(pen, { font: '28px system-ui', textAlign: 'center', lineWidth: 8 });
    state.players.forEach((/** @type {Place | null} */ player, /** @type {number} */ i) => {
      if (!player) return;
      pen.beginPath();
      pen.arc(player.x, player.y, radius, 0, 2 * Math.PI);
      pen.fillStyle = colors[i];
      pen.fill();
      pen.strokeStyle = state.waiting ? '#fff6' : '#fff';
      if (i === state.it) pen.stroke();
      const label = (i === seat ? 'You' : names[i]) + (i === state.it ? ': it!' : '');
      pen.fillText(label, player.x, player.y < 3 * radius ? player.y + 2.2 * radius : player.y - 1.5 * radius);
    });
  },
});
