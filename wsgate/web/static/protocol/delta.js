// A port of the receiving half of protocol/delta.go.

import { Reader, check } from './wire.js';

const MAX_WORDS = 128;
/** A miss of each class takes this many nibbles. */
const CLASS_NIBBLES = [0, 1, 2, 4];

/** What a connection remembers of its latest Snapshots, to turn a Delta back into one. */
export class DeltaCodec {
  /** The latest Snapshot message, with a spare byte to fill its last word. */
  #whole = new Uint8Array(1 + 2 * MAX_WORDS);
  #words = new DataView(this.#whole.buffer, 1);
  #steps = new Uint16Array(MAX_WORDS);
  /** Its size after the type; 0 before the first. */
  #size = 0;

  /** Starts over from a Snapshot that came whole. @param {Uint8Array} snapshot */
  reset(snapshot) {
    this.#size = snapshot.length > this.#whole.length ? 0 : snapshot.length - 1;
    this.#whole.fill(0).set(snapshot.subarray(0, 1 + this.#size));
    this.#steps.fill(0);
  }

  /** Returns the Snapshot message that a Delta stands for, valid until the next call. @param {Uint8Array} delta */
  expand(delta) {
    check(this.#size > 0, 'no Snapshot came before it');
    const r = new Reader(delta.subarray(1));
    const count = Math.ceil(this.#size / 2);
    const classes = r.bytes(Math.ceil(count / 4));
    let bits = 0;
    let nibbles = 0;
    for (let i = 0; i < count; i++) {
      const n = CLASS_NIBBLES[(classes[i >> 2] >> ((i & 3) * 2)) & 3];
      for (; nibbles < n; nibbles += 2) bits |= r.u8() << (4 * nibbles);
      if (n > 0) this.#steps[i] += (bits << (32 - 4 * n)) >> (32 - 4 * n);
      bits >>= 4 * n;
      nibbles -= n;
      this.#words.setUint16(2 * i, this.#words.getUint16(2 * i, true) + this.#steps[i], true);
    }
    check(bits === 0, 'stray bits follow the last field');
    return r.done(this.#whole.subarray(0, 1 + this.#size));
  }
}
