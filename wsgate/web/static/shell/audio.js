// A small synthesizer for every game. A sound is data: layers of plain waves and filtered noise, each dying away.

import { settings } from './settings.js';

/**
 * @typedef {object} Layer
 * @property {'sine' | 'triangle' | 'square' | 'sawtooth' | 'lowpass' | 'bandpass' | 'highpass'} shape A wave, or the
 *   filter through which noise goes.
 * @property {number} fromHz The wave's pitch or the filter's, which glides.
 * @property {number} toHz
 * @property {number} seconds
 * @property {number} gain
 * @property {number} delay In seconds.
 */

/** @typedef {readonly Layer[]} Sound */
/** @typedef {{gain?: number, pan?: number, cutoffHz?: number}} Placing Pan goes from -1, the left, to 1. */

/** More at once are noise. When all are in use, a louder sound takes the place of the faintest. */
const MAX_VOICES = 24;
/** Copies of a sound that start within this time are heard as one, only louder. So many of them are played. */
const TOGETHER_SECONDS = 0.05;
const MAX_TOGETHER = 3;
/** Leaves room for several loud sounds at once before the limiter has to act. */
const HEADROOM = 0.45;
/** Long enough not to click. */
const ATTACK_SECONDS = 0.003;
/** An exponential ramp never reaches zero; this share of a layer's gain is as good as silent. */
const SILENT = 0.004;
const NOISE_SECONDS = 2;
const FILTERS = ['lowpass', 'bandpass', 'highpass'];

/**
 * @param {Layer['shape']} shape @param {number} fromHz @param {number} toHz @param {number} seconds
 * @param {number} gain @returns {Layer}
 */
export function layer(shape, fromHz, toHz, seconds, gain, delay = 0) {
  return { shape, fromHz, toHz, seconds, gain, delay };
}

/**
 * Returns notes that follow each other and ring on.
 * @param {Layer['shape']} shape @param {number[]} pitchesHz @param {number} apartSeconds @param {number} gain
 */
export function notes(shape, pitchesHz, apartSeconds, gain) {
  return pitchesHz.map((hz, i) => layer(shape, hz, hz, apartSeconds * 4, gain, i * apartSeconds));
}

/** Plays sounds into a context, live or offline. */
export class Mixer {
  #context;
  #noise;
  #limiter;
  #master;
  /** @type {{sound: Sound, start: number, end: number, gain: number, output: AudioNode}[]} */
  #voices = [];

  /** @param {BaseAudioContext} context */
  constructor(context) {
    this.#context = context;
    this.#noise = context.createBuffer(1, context.sampleRate * NOISE_SECONDS, context.sampleRate);
    this.#noise.copyToChannel(Float32Array.from({ length: this.#noise.length }, () => Math.random() * 2 - 1), 0);
    this.#limiter = new DynamicsCompressorNode(context, { threshold: -9, knee: 3, ratio: 20, attack: 0 });
    this.#master = new GainNode(context);
    this.#limiter.connect(this.#master).connect(context.destination);
  }

  /** @param {Sound} sound @param {Placing} placing */
  play(sound, { gain = 1, pan = 0, cutoffHz } = {}) {
    const context = this.#context;
    // The limiter makes up some of what it takes, and so comes near full scale.
    this.#master.gain.value = settings.volume * 0.85;
    const start = context.currentTime;
    const together = this.#voices.filter((voice) => voice.sound === sound && start - voice.start < TOGETHER_SECONDS
      && voice.gain >= gain);
    if (settings.volume === 0 || together.length >= MAX_TOGETHER || !this.#makeRoom(gain)) return;
    const input = new GainNode(context, { gain: gain * HEADROOM });
    const filtered = cutoffHz ? input.connect(new BiquadFilterNode(context, { frequency: cutoffHz })) : input;
    const output = filtered.connect(new StereoPannerNode(context, { pan }));
    output.connect(this.#limiter);
    const end = Math.max(...sound.map((part) => this.#startLayer(part, start + part.delay, input)));
    this.#voices.push({ sound, start, end, gain, output });
  }

  /** Reports whether there is a voice for a sound. @param {number} gain */
  #makeRoom(gain) {
    const now = this.#context.currentTime;
    const left = (/** @type {{start: number, end: number, gain: number}} */ voice) =>
      (voice.gain * (voice.end - now)) / (voice.end - voice.start);
    const voices = this.#voices.sort((a, b) => left(a) - left(b));
    while (voices[0]?.end <= now || (voices.length === MAX_VOICES && left(voices[0]) < gain)) {
      voices.shift()?.output.disconnect();
    }
    return voices.length < MAX_VOICES;
  }

  /** Returns when it ends. @param {Layer} part @param {number} start @param {AudioNode} destination */
  #startLayer({ shape, fromHz, toHz, seconds, gain }, start, destination) {
    const context = this.#context;
    const end = start + seconds;
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(gain, start + ATTACK_SECONDS)
      .exponentialRampToValueAtTime(gain * SILENT, end);
    const pitched = FILTERS.includes(shape)
      ? new BiquadFilterNode(context, { type: /** @type {BiquadFilterType} */ (shape), frequency: fromHz })
      : new OscillatorNode(context, { type: /** @type {OscillatorType} */ (shape), frequency: fromHz });
    pitched.frequency.setValueAtTime(fromHz, start).exponentialRampToValueAtTime(toHz, end);
    pitched.connect(envelope).connect(destination);
    if (pitched instanceof OscillatorNode) {
      pitched.start(start);
      pitched.stop(end);
    } else {
      const noise = new AudioBufferSourceNode(context, { buffer: this.#noise, loop: true });
      noise.connect(pitched);
      noise.start(start, Math.random() * NOISE_SECONDS, seconds); // so that no two shots are quite alike
    }
    return end;
  }
}

/** @type {{context: AudioContext, mixer: Mixer} | undefined} */
let device;
let muted = false;

function openDevice() {
  if (navigator.userActivation?.hasBeenActive === false) return; // Escape is no gesture
  try {
    if (!device) {
      const context = new AudioContext();
      device = { context, mixer: new Mixer(context) };
    }
    if (device.context.state !== 'running') device.context.resume().catch(() => {});
  } catch {
    // Without Web Audio or a device for it, the game is silent.
  }
}

/** A browser lets sound start only from a gesture. Opening the device is slow, so it does not wait for a shot. */
export function unlockAudio() {
  for (const gesture of ['mousedown', 'touchend', 'keydown']) document.addEventListener(gesture, openDevice, true);
  if (navigator.userActivation?.hasBeenActive) openDevice();
}

/** While it is on, no sound starts. @param {boolean} on */
export function setMuted(on) {
  muted = on;
}

/**
 * Plays a sound now or never: one that waited for the device would come in a burst with all the others.
 * @param {Sound} sound @param {Placing} [placing]
 */
export function play(sound, placing) {
  if (!muted && device?.context.state === 'running') device.mixer.play(sound, placing);
}
