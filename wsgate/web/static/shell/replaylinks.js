import { fill, make, show } from './dom.js';

/**
 * Fills an element with links to watch and to download the room's last match, or hides it if there is none.
 * @param {HTMLElement} element @param {string} label That of the first link.
 * @param {import('../client/client.js').Client} client @param {import('./address.js').Target} target
 */
export function showReplayLinks(element, label, { standings }, target) {
  // Only the ID is taken from the server, which may be a stranger's program behind a relay.
  const replay = /\/replay\/([a-z0-9]{16})$/.exec(standings?.replay ?? '')?.[1];
  show(element, replay !== undefined);
  if (!replay) return;
  const page = `${target.publicServer || target.server}/replay/${replay}`;
  // Each opens in a tab of its own, or a refusal to download would take the player out of the room.
  fill(element, [page], () => [[label, page], ['Download it', `${page}/file`]]
    .map(([text, href]) => Object.assign(make('a', {}, text), { href, target: '_blank' })));
}
