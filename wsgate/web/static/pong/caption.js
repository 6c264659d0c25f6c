import { NO_SEAT, rowOf } from '../protocol/messages.js';
import { MIN_PLAYERS, Phase } from './codec.js';

/** A goal is told for as long as it takes to serve again, and a little more. */
const GOAL_SECONDS = 2.2;

/**
 * Returns a line on what has just happened, on what a drop costs, or on why the player has no paddle. It may be empty.
 * @param {import('./painter.js').Scene} scene
 * @param {import('../client/client.js').Client} client
 */
export function captionOf({ now, phase, table, side, effects: { goal } }, { seat, scores, replay, self }) {
  const left = table.posts.filter(({ lives }) => lives > 0);
  const playing = left.filter((post) => post.seat !== NO_SEAT).length;
  if (phase >= Phase.PLAYING && left.length > playing) {
    return playing < MIN_PLAYERS ? 'A player has dropped out, and has 5 s to come back or lose the round'
      : 'A player has dropped out: each ball at their wall costs them a life';
  }
  const victim = goal && rowOf(scores, goal.victim)?.name;
  if (victim && now - goal.since < GOAL_SECONDS) {
    const scorer = rowOf(scores, goal.scorer)?.name;
    if (table.guarded(table.sideOf(goal.victim))) {
      return scorer ? `${scorer} scores against ${victim}` : `${victim} lets it through`;
    }
    if (goal.victim !== seat) return `${victim} is out`;
  }
  if (seat === NO_SEAT) return replay || self?.line ? '' : 'You are watching';
  if (side < 0) return 'You play the next round';
  return table.guarded(side) ? '' : 'You are out until the next round';
}
