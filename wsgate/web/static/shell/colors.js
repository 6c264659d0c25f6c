/** They are more vivid than anything in an arena, so that a player stands out in all of them. */
const OWN_COLORS = ['#ff3b3b', '#3d9bff', '#ffe11f', '#b45cff', '#1fe8e0', '#ff66c4', '#5cff3c', '#f4f6ff'];
/** Each goes with a shape, for whoever cannot tell them apart. */
export const TEAM_COLORS = ['#ff4034', '#3a96ff', '#ffe020', '#5aff3a'];
const TEAM_SHAPES = ['▲', '●', '■', '◆'];

/** Each seat's colour in the match in play. */
export const SEAT_COLORS = [...OWN_COLORS];

/** @param {number} teams How many play, or 0. */
export function colorSeats(teams) {
  OWN_COLORS.forEach((own, seat) => { SEAT_COLORS[seat] = teams > 0 ? TEAM_COLORS[seat % teams] : own; });
}

/** Returns the shape of the team that has a colour, or ''. @param {string} color */
export function shapeOf(color) {
  return TEAM_SHAPES[TEAM_COLORS.indexOf(color)] ?? '';
}
