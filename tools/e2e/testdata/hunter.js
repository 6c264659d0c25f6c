// Plays like a person with a keyboard and a mouse: walks to the other player and shoots until it is told to stop.
// It reads only what the page draws, and acts only through input events.
{
  const RADIANS_PER_PIXEL = 0.0022;
  const held = new Set();
  let lastKnown;

  function key(code, down) {
    if (down === held.has(code)) return;
    held[down ? 'add' : 'delete'](code);
    document.body.dispatchEvent(new KeyboardEvent(down ? 'keydown' : 'keyup', { code, bubbles: true }));
  }

  // Returns the middle of the next cell on the shortest way, and how many cells that way has.
  function nextStep({ width, cells }, from, to) {
    const index = (p) => Math.floor(p.y) * width + Math.floor(p.x);
    const toward = new Map([[index(to), { next: index(to), length: 0 }]]);
    for (const [cell, { length }] of toward) {
      for (const beside of [cell - 1, cell + 1, cell - width, cell + width]) {
        if (cells[beside] < 128 && !toward.has(beside)) toward.set(beside, { next: cell, length: length + 1 });
      }
    }
    const { next, length } = toward.get(index(from));
    return { x: (next % width) + 0.5, y: Math.floor(next / width) + 0.5, length };
  }

  function play() {
    const { self, others: [other], hints: [hint], arena } = window.sallyport;
    lastKnown = other ?? hint ?? lastKnown;
    if (!self || !lastKnown) return;
    const step = nextStep(arena, self, lastKnown);
    const near = other !== undefined && step.length <= 1;
    const goal = near ? other : step;
    const bearing = Math.atan2(goal.y - self.y, goal.x - self.x) - self.yaw;
    const turn = Math.atan2(Math.sin(bearing), Math.cos(bearing));
    const movementX = Math.max(-250, Math.min(250, Math.round(turn / RADIANS_PER_PIXEL)));
    document.dispatchEvent(new MouseEvent('mousemove', { movementX, buttons: 2 }));
    key('KeyW', !near && Math.abs(turn) < 0.6);
    key('Space', near && Math.abs(turn) < 0.1 && other.health > 0);
  }

  let hunting = true;
  requestAnimationFrame(function frame() {
    if (!hunting) return;
    play();
    requestAnimationFrame(frame);
  });
  window.stopHunting = () => {
    hunting = false;
    for (const code of held) key(code, false);
  };
}
