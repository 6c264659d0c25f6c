/** Two seconds of commands, which is longer than any round trip worth playing over. */
const REMEMBERED = 128;

/**
 * Applies the player's commands to their own part of the game at once, and again whenever the server says otherwise.
 * @template Own, Command
 */
export class Prediction {
  /** The number of the last command. */
  newest = 0;

  #step;
  /** @type {Command[]} */
  #commands = [];
  /** @type {Own[]} */
  #results = [];

  /** @param {(own: Own, command: Command) => Own} step It must leave own as it is. */
  constructor(step) { this.#step = step; }

  /** After the newest command. */
  get own() { return this.#results[this.newest % REMEMBERED]; }

  /** Takes the server's word, without any later command. */
  set own(own) { this.#results[this.newest % REMEMBERED] = own; }

  get lastCommand() { return this.#commands[this.newest % REMEMBERED]; }

  /** Returns what was predicted for a command, unless that is too long ago. @param {number} number */
  after(number) { return this.newest - number < REMEMBERED ? this.#results[number % REMEMBERED] : undefined; }

  /** @param {number} number @param {Command} command */
  apply(number, command) {
    const result = this.#step(this.own, command);
    this.newest = number;
    this.#commands[number % REMEMBERED] = command;
    this.own = result;
  }

  /**
   * Takes the server's result for a command, and applies the later ones to that.
   * @param {number} applied @param {Own} server
   * @param {(result: Own, earlier: Own) => Own} [amend] May keep something of what was predicted for a command before.
   */
  rebase(applied, server, amend) {
    let result = server;
    const first = Math.max(applied, this.newest - REMEMBERED) + 1;
    this.#results[(first - 1) % REMEMBERED] = result;
    for (let number = first; number <= this.newest; number++) {
      const slot = number % REMEMBERED;
      result = this.#step(result, this.#commands[slot]);
      result = amend?.(result, this.#results[slot]) ?? result;
      this.#results[slot] = result;
    }
  }
}
