/** @type {[string, string, string, (goal: number) => string][]} */
const ROWS = [
  ['deathmatch', 'Deathmatch', 'Frags', (goal) => `first to ${goal}`],
  ['gunrace', 'Gun race', 'Steps', (goal) => `a kill with each of ${goal} weapons`],
  ['teams', 'Teams', 'Frags', (goal) => `first team to ${goal}`],
];

/** @type {import('../shell/modes.js').Modes} */
export const MODES = new Map(ROWS.map(([name, title, scoreName, aim]) =>
  [name, { title, scoreName, aim, hasOwnGoal: name === 'gunrace', hasBots: true }]));
