/** @type {import('../shell/modes.js').Modes} */
export const MODES = new Map([
  ['deathmatch', { title: 'Deathmatch', scoreName: 'Frags', aim: (goal) => `first to ${goal}`, hasBots: true }],
  ['gunrace', { title: 'Gun race', scoreName: 'Steps', aim: (n) => `a kill with each of ${n} weapons`, hasBots: true }],
  ['teams', { title: 'Teams', scoreName: 'Frags', aim: (goal) => `first team to ${goal}`, hasBots: true }],
]);
