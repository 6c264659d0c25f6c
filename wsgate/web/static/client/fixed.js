// The arithmetic that games need beyond + and ×, in integers. A port of match/internal/fixed.

/** The sine of a quarter turn, and the length of a unit vector. */
export const ONE = 1 << 14;
export const QUARTER_TURN = 1 << 14;
export const HALF_TURN = 1 << 15;

/** An odd polynomial, since two libraries' sines need not agree. @param {number} angle In 1/65536 turn. */
export function sin(angle) {
  let z = angle & (HALF_TURN - 1);
  if (z > QUARTER_TURN) z = HALF_TURN - z;
  const q = (z * z) >> 14;
  const s = (z * (25736 - ((q * (10582 - ((q * (1301 - ((q * 71) >> 14))) >> 14))) >> 14))) >> 14;
  return angle & HALF_TURN ? -s | 0 : s;
}

/** @param {number} angle */
export function cos(angle) {
  return sin(angle + QUARTER_TURN);
}

/** Divides as Go does: toward zero, and never to -0. @param {number} a @param {number} b */
export function div(a, b) {
  return Math.trunc(a / b) + 0;
}

/** Keeps a value from -limit to limit. @param {number} value @param {number} limit */
export function within(value, limit) {
  return Math.min(Math.max(value, -limit), limit);
}

/** Returns the square root, rounded down. @param {number} n From 0 to 2^53. */
export function sqrt(n) {
  const root = Math.floor(Math.sqrt(n));
  return root * root > n ? root - 1 : root;
}
