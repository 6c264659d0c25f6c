import { MAX_SEATS } from '../../protocol/messages.js';
import { fill, make, show, watchSize } from '../../shell/dom.js';
import { tagFacts, tagOf } from './parts.js';

/** In cells: a little over the head. */
const NAME_HEIGHT = 0.9;

/** The names over the players in sight. */
export class Names {
  #renderer;
  #labels = Array.from({ length: MAX_SEATS }, () => make('li', { hidden: true }));
  element = make('ul', { id: 'names' }, ...this.#labels);
  #size = watchSize(this.element);

  /** @param {import('../view/renderer.js').Renderer} renderer */
  constructor(renderer) { this.#renderer = renderer; }

  /**
   * @param {import('../playback.js').Frame} frame
   * @param {import('../../protocol/messages.js').Scores | undefined} scores
   */
  update({ players, eyes }, scores) {
    this.#labels.forEach((label, seat) => {
      const player = eyes && players.find((other) => other.seat === seat && other !== eyes && other.health > 0);
      const spot = player && this.#renderer.project(player.x, player.y, NAME_HEIGHT);
      const seen = spot?.visible && spot.x > 0 && spot.x < 1 && spot.y > 0 && spot.y < 1;
      show(label, Boolean(seen));
      if (!seen) return;
      fill(label, tagFacts(scores, seat), () => [tagOf(scores, seat)]);
      const { width, height } = this.#size();
      label.style.translate = `${(spot.x * width).toFixed(1)}px ${(spot.y * height).toFixed(1)}px`;
    });
  }
}
