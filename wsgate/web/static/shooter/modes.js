/** @type {import('../shell/modes.js').Modes} */
export const MODES = new Map([
  ['deathmatch', { title: 'Deathmatch', scoreName: 'Frags', aim: (goal) => `first to ${goal}`, hasOwnGoal: false }],
  ['gunrace', {
    title: 'Gun race', scoreName: 'Steps', aim: (goal) => `a kill with each of ${goal} weapons`, hasOwnGoal: true,
  }],
  ['teams', { title: 'Teams', scoreName: 'Frags', aim: (goal) => `first team to ${goal}`, hasOwnGoal: false }],
]);
