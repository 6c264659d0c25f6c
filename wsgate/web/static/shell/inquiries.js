// What the page asks a server outside its WebSocket, where no relay's host can answer.

import { plain } from '../protocol/wire.js';

/** How long a player is kept waiting for the cause of a failure. */
const TIMEOUT_MS = 3000;
/** A foreign page, too many from one address, and a server that is stopping. */
const REFUSING_STATUSES = [403, 429, 503];
const MAX_CAUSE_LENGTH = 255;
const NO_UPGRADE = 'The server is up, but a proxy in front of it, or on your network, does not pass WebSockets on: '
  + 'it must forward the Upgrade header.';

/** @param {string} url */
function ask(url) {
  return fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(TIMEOUT_MS) });
}

/**
 * Returns what a node lists as its server's nodes, unchecked, or undefined if it gave no answer.
 * @param {string} node @returns {Promise<unknown>}
 */
export async function askForNodes(node) {
  try {
    return (await (await ask(`${node}/nodes`)).json()).nodes;
  } catch {
    return undefined;
  }
}

/**
 * A browser hides why an upgrade failed, so the cause is asked for apart.
 * @param {string} node @param {boolean} watch
 */
export async function askWhy(node, watch) {
  const unreachable = `The server at ${new URL(node).host} cannot be reached.`;
  try {
    const answer = await ask(`${node}/admission${watch ? '?watch=1' : ''}`);
    if (answer.ok) return NO_UPGRADE;
    // A page of HTML comes from a proxy, and is no sentence for the player.
    const isText = answer.headers.get('Content-Type')?.startsWith('text/plain');
    return isText && REFUSING_STATUSES.includes(answer.status)
      ? plain((await answer.text()).slice(0, MAX_CAUSE_LENGTH)).trim() : unreachable;
  } catch {
    return unreachable;
  }
}
