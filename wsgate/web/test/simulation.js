// Runs before the page's own scripts, and takes time and the network out of the browser's hands. rig_test.go drives it.

(() => {
  const realNow = performance.now.bind(performance);
  let now = 0;
  let frameAt = 0;
  let frameCallbacks = [];
  let timersMade = 0;
  const timers = new Map();
  const sockets = [];
  const outbox = [];

  const addTimer = (run, ms, every) => {
    timers.set(++timersMade, { at: now + ms, run, every });
    return timersMade;
  };
  let began = 0;
  performance.now = () => now + (globalThis.simulation.timed ? realNow() - began : 0);
  globalThis.requestAnimationFrame = (callback) => frameCallbacks.push(callback);
  globalThis.setTimeout = (run, ms) => addTimer(run, ms, 0);
  globalThis.setInterval = (run, ms) => addTimer(run, ms, ms);
  globalThis.clearTimeout = globalThis.clearInterval = (id) => timers.delete(id);

  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 0;

    constructor(url) {
      this.number = sockets.push(this) - 1;
      outbox.push({ socket: this.number, dial: new URL(url).pathname });
    }

    send(msg) { outbox.push({ socket: this.number, msg: btoa(String.fromCharCode(...msg)) }); }

    close() { this.readyState = 3; }
  };

  function deliver({ socket: number, event, msg }) {
    const socket = sockets[number];
    if (event === 'open') socket.readyState = WebSocket.OPEN;
    socket[`on${event}`]?.({ data: Uint8Array.from(atob(msg ?? ''), (char) => char.charCodeAt(0)).buffer });
  }

  function frame() {
    frameAt = Math.max(frameAt, now) + 1000 / globalThis.simulation.hertz;
    addTimer(frame, frameAt - now, 0);
    if (globalThis.simulation.hidden) return;
    const callbacks = frameCallbacks;
    frameCallbacks = [];
    for (const callback of callbacks) callback(now);
    globalThis.simulation.afterFrame?.(now);
  }
  addTimer(frame, 0, 0);

  globalThis.simulation = {
    hertz: 60,
    hidden: false,
    /** Nothing runs, and whatever has come due meanwhile runs once afterwards. */
    frozen: false,
    /** The real time that the page's scripts have taken. */
    busyMs: 0,
    /** Whether the page can see that time pass. */
    timed: false,

    /** Runs the page up to a time, with what the network brings on the way, and returns what the page sent. */
    advance(until, arrivals) {
      for (const arrival of arrivals) addTimer(() => deliver(arrival), Math.max(arrival.at - now, 0), 0);
      while (!this.frozen) {
        const [id, timer] = [...timers].reduce((first, next) => (next[1].at < first[1].at ? next : first));
        if (timer.at > until) break;
        now = Math.max(now, timer.at);
        if (timer.every) timer.at = now + timer.every;
        else timers.delete(id);
        began = realNow();
        timer.run();
        this.busyMs += realNow() - began;
      }
      now = until;
      return outbox.splice(0);
    },
  };
})();
