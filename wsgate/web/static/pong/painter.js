import { ONE } from '../client/fixed.js';
import { MOMENTS_PER_TICK as TICK, NO_SEAT, TICK_RATE } from '../protocol/messages.js';
import { SEAT_COLORS } from '../shell/colors.js';
import { FIRST_BUMPER, FIRST_SIDE } from './codec.js';
import { MIDDLE, dot, resized, same } from './court.js';
import { countOf } from './effects.js';
import { THICKNESS } from './layout.js';

/** @import { Vec } from './court.js' */
/** @import { Picture, Predictor } from './predictor.js' */

/**
 * All that a frame shows.
 * @typedef {Picture & {now: number, predictor: Predictor, effects: import('./effects.js').Effects,
 *   layout: import('./layout.js').Layout}} Scene
 */

/** Each theme's accent, and its floor at the middle and at the rim. They are paler or darker than any seat's colour. */
const THEMES = new Map([
  ['garden', { accent: '#9fe3b4', middle: '#15333a', rim: '#0e1a2b' }],
  ['desert', { accent: '#ffc98a', middle: '#38262e', rim: '#19152a' }],
  ['industrial', { accent: '#9ccdf5', middle: '#1a2d55', rim: '#101733' }],
]);
const PLAIN_THEME = { accent: '#a9adc9', middle: '#232a4d', rim: '#12152c' };
const WALL = '#4a5182';
const NIGHT = '#0b0d1c';
const WHITE = '#ffffff';

// In the court's units.
const LINE = 50;
/** No map has a bumper this near the middle. */
const SERVE_RING = 850;
/** How far a player's colour reaches into the court. */
const GLOW_DEPTH = 1700;
/** A ball that was missed has faded away this far out. */
const FADE_DEPTH = 2500;

/** In serve rings. */
const COUNTDOWN_SIZE = 2.2;
const TRAIL_TICKS = 12;
const HIT_SECONDS = 0.35;
const GOAL_SECONDS = 0.9;
const SPARKS = 14;
const TURN = 2 * Math.PI;

/** @param {string} color As #rrggbb. @param {number} opacity */
const faded = (color, opacity) => color + Math.round(opacity * 255).toString(16).padStart(2, '0');

/** Draws the court and what moves on it, in the court's own units. */
export class Painter {
  #pen;
  /** Whoever asks for less motion gets no trail, rings or sparks. */
  #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.#pen = pen;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const pen = this.#pen;
    const { layout, predictor, table } = scene;
    const theme = THEMES.get(predictor.setup.theme) ?? PLAIN_THEME;
    pen.save();
    pen.translate(layout.middle.x, layout.middle.y);
    pen.rotate(layout.turn);
    pen.scale(layout.scale, layout.scale);
    pen.lineCap = pen.lineJoin = 'round';
    this.#floor(scene, theme);
    for (const side of layout.sides.keys()) if (!table.guarded(side)) this.#onSide(scene, side, this.#wall);
    for (const side of layout.sides.keys()) if (table.guarded(side)) this.#onSide(scene, side, this.#paddle);
    this.#bumpers(scene, theme);
    if (!this.#reducedMotion.matches) this.#bursts(scene, theme.accent);
    this.#serve(scene);
    if (countOf(scene) === 0) this.#ball(scene);
    pen.restore();
  }

  /** @param {Scene} scene @param {typeof PLAIN_THEME} theme */
  #floor(scene, { accent, middle, rim }) {
    const pen = this.#pen;
    const { corners, sides } = scene.layout;
    const light = pen.createRadialGradient(0, 0, 0, 0, 0, sides[0].distance * 1.2);
    light.addColorStop(0, middle);
    light.addColorStop(1, rim);
    this.#outline(corners);
    pen.fillStyle = light;
    pen.fill();
    for (const side of scene.table.posts.keys()) this.#onSide(scene, side, this.#glow);

    // Lines part each player's ground from the next one's.
    const classic = scene.table.posts.length === 2;
    for (const end of classic ? [-1, 1].map((way) => ({ x: way * sides[0].half, y: 0 })) : corners) {
      this.#line(resized(end, SERVE_RING), end, LINE, faded(accent, 0.13));
    }
    this.#ring(MIDDLE, SERVE_RING, LINE, faded(accent, 0.25));
  }

  /**
   * Draws something as if its side were at the bottom, with the middle of its edge at 0, 0.
   * @param {Scene} scene @param {number} side @param {(scene: Scene, side: number) => void} paint
   */
  #onSide(scene, side, paint) {
    const { angle, distance } = scene.layout.sides[side];
    this.#pen.save();
    this.#pen.rotate(angle);
    this.#pen.translate(0, distance);
    paint.call(this, scene, side);
    this.#pen.restore();
  }

  /** A player's colour on the floor, which flares at a goal. @param {Scene} scene @param {number} side */
  #glow(scene, side) {
    const pen = this.#pen;
    const { layout: { sides }, table } = scene;
    const color = SEAT_COLORS[table.posts[side].seat];
    const flare = flash(scene, FIRST_SIDE + side, true);
    if (!color || (!table.guarded(side) && flare === 0)) return;
    const depth = GLOW_DEPTH * (1 + 1.5 * flare);
    const glow = pen.createLinearGradient(0, 0, 0, -depth);
    glow.addColorStop(0, faded(color, (table.guarded(side) ? 0.2 : 0) + 0.55 * flare));
    glow.addColorStop(1, faded(color, 0));
    // It ends where the next side's begins, and in the classic court at the walls.
    const { half, distance } = sides[side];
    const inner = table.posts.length === 2 ? half : half * (1 - depth / distance);
    this.#outline([{ x: -half, y: 0 }, { x: half, y: 0 }, { x: inner, y: -depth }, { x: -inner, y: -depth }]);
    pen.fillStyle = glow;
    pen.fill();
  }

  /** @param {Scene} scene @param {number} side */
  #wall(scene, side) {
    const { half } = scene.layout.sides[side];
    const width = THICKNESS * 0.6;
    for (const color of [WALL, faded(WHITE, 0.5 * flash(scene, FIRST_SIDE + side))]) {
      this.#line({ x: -half, y: width / 2 }, { x: half, y: width / 2 }, width, color);
    }
  }

  /** @param {Scene} scene @param {number} side */
  #paddle(scene, side) {
    const { half, perUnit } = scene.layout.sides[side];
    const color = SEAT_COLORS[scene.table.posts[side].seat];
    const [x, y] = [scene.paddles[side] * perUnit, THICKNESS / 2];
    const reach = Math.max(scene.predictor.setup.tuning.paddleHalf * perUnit - y, 0);
    const [left, right] = [{ x: x - reach, y }, { x: x + reach, y }];
    const struck = flash(scene, FIRST_SIDE + side);
    this.#line({ x: -half, y: 0 }, { x: half, y: 0 }, LINE, faded(color, 0.55));
    this.#line(left, right, THICKNESS * (1.7 + struck), faded(color, 0.18));
    this.#line(left, right, THICKNESS, color);
    this.#line(left, right, THICKNESS, faded(WHITE, 0.9 * struck));
    if (side === scene.side) this.#line(left, right, THICKNESS / 4, faded(WHITE, 0.85));
  }

  /** @param {Scene} scene @param {typeof PLAIN_THEME} theme */
  #bumpers(scene, { accent, rim }) {
    const { bumpers } = scene.predictor.setup;
    const track = faded(accent, 0.08);
    for (const { from, to } of bumpers.filter(({ rate }) => rate !== 0)) {
      if (same(from, to)) this.#ring(MIDDLE, Math.hypot(from.x, from.y), 3 * LINE, track);
      else this.#line(from, to, 4 * LINE, track);
    }
    bumpers.forEach(({ radius }, i) => {
      const at = scene.bumpers[i];
      const struck = flash(scene, FIRST_BUMPER + i);
      this.#disc(at, radius + 3 * LINE * (1 + struck), faded(accent, 0.1 + 0.2 * struck));
      this.#disc(at, radius, accent);
      this.#disc(at, Math.max(radius - 2 * LINE, 0), faded(rim, 0.92 - 0.7 * struck));
      this.#disc(at, radius * 0.4, faded(accent, 0.5 + 0.5 * struck));
    });
  }

  /** A ring spreads from each impact, and sparks from a goal. @param {Scene} scene @param {string} accent */
  #bursts({ effects, now, table }, accent) {
    for (const { at, touch, goal, since } of effects.impacts) {
      const age = (now - since) / (goal ? GOAL_SECONDS : HIT_SECONDS);
      if (age >= 1) continue;
      const side = touch - FIRST_SIDE;
      const color = faded(((goal || table.guarded(side)) && SEAT_COLORS[table.posts[side]?.seat]) || accent, 1 - age);
      const radius = (goal ? 3400 : 1100) * (1 - (1 - age) ** 3);
      this.#ring(at, radius, 2 * LINE * (1 - age), color);
      for (let i = 0; goal && i < SPARKS; i++) {
        const angle = (i * TURN) / SPARKS + since;
        const far = radius * (0.7 + (i % 3) * 0.3);
        const spark = (/** @type {number} */ length) =>
          ({ x: at.x + Math.cos(angle) * length, y: at.y + Math.sin(angle) * length });
        this.#line(spark(far * (0.7 + 0.3 * age)), spark(far), 2 * LINE, color);
      }
    }
  }

  /** While the ball rests, an arrow shows where it will go. @param {Scene} scene */
  #serve(scene) {
    const { ball: { rest, velocity }, layout } = scene;
    if (rest === 0) return;
    const pen = this.#pen;
    const count = countOf(scene);
    pen.save();
    if (count > 0) {
      pen.scale(COUNTDOWN_SIZE, COUNTDOWN_SIZE);
      this.#disc(MIDDLE, SERVE_RING, faded(NIGHT, 0.8));
    }
    pen.save();
    pen.rotate(Math.atan2(velocity.y, velocity.x));
    for (const y of [-220, 220]) this.#line({ x: SERVE_RING + 260, y }, { x: SERVE_RING + 500, y: 0 }, 2 * LINE, WHITE);
    pen.beginPath();
    pen.arc(0, 0, SERVE_RING, 0, (TURN * (((rest - 1) % TICK_RATE) + 1)) / TICK_RATE);
    pen.stroke();
    pen.restore();
    pen.rotate(-layout.turn);
    pen.scale(SERVE_RING / 100, SERVE_RING / 100);
    Object.assign(pen, { font: '800 140px system-ui, sans-serif', textAlign: 'center', fillStyle: WHITE });
    if (count > 0) pen.fillText(String(count), 0, 50);
    pen.restore();
  }

  /** @param {Scene} scene */
  #ball({ ball, moment, predictor, effects, table }) {
    const radius = predictor.setup.tuning.ballRadius;
    const color = effects.striker === NO_SEAT ? WHITE : SEAT_COLORS[effects.striker];
    const beyond = Math.max(0, ...table.court.map(({ outward, distance }) => dot(ball.at, outward) / ONE - distance));
    this.#pen.globalAlpha = Math.max(1 - beyond / FADE_DEPTH, 0);
    this.#pen.lineCap = 'butt';
    const hasTrail = ball.rest === 0 && !this.#reducedMotion.matches;
    // The trail goes through the ball's places at whole ticks, so that it turns where the ball did.
    for (let back = 0, from = ball.at; back < TRAIL_TICKS && hasTrail; back++) {
      const earlier = predictor.ballAt((ball.time - back) * TICK);
      const left = 1 - (back + (moment % TICK) / TICK) / TRAIL_TICKS;
      this.#line(from, earlier.at, 1.8 * radius * left, faded(color, 0.55 * left));
      if (earlier.rest > 0) break;
      from = earlier.at;
    }
    this.#disc(ball.at, radius * 1.7, faded(color, 0.16));
    this.#disc(ball.at, radius, WHITE);
  }

  /** @param {readonly Vec[]} corners */
  #outline(corners) {
    this.#pen.beginPath();
    for (const { x, y } of corners) this.#pen.lineTo(x, y);
  }

  /** @param {Vec} from @param {Vec} to @param {number} lineWidth @param {string} strokeStyle */
  #line(from, to, lineWidth, strokeStyle) {
    this.#outline([from, to]);
    Object.assign(this.#pen, { lineWidth, strokeStyle }).stroke();
  }

  /** @param {Vec} at @param {number} radius @param {number} lineWidth @param {string} strokeStyle */
  #ring({ x, y }, radius, lineWidth, strokeStyle) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, TURN);
    Object.assign(this.#pen, { lineWidth, strokeStyle }).stroke();
  }

  /** @param {Vec} at @param {number} radius @param {string} fillStyle */
  #disc({ x, y }, radius, fillStyle) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, TURN);
    Object.assign(this.#pen, { fillStyle }).fill();
  }
}

/**
 * Returns how brightly a side or a bumper still shines from the latest hit or goal on it, from 1 down to 0.
 * @param {Scene} scene @param {number} touch
 */
function flash({ effects, now }, touch, goal = false) {
  const latest = effects.impacts.filter((impact) => impact.touch === touch && impact.goal === goal).at(-1);
  return latest ? Math.max(1 - (now - latest.since) / (goal ? GOAL_SECONDS : HIT_SECONDS), 0) ** 2 : 0;
}
