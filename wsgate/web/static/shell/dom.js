// Text reaches the page through these functions alone, and always as text.

import { shapeOf } from './colors.js';

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * What an element can be made with. None of it is read as markup.
 * @typedef {Pick<HTMLInputElement, 'id' | 'className' | 'hidden' | 'ariaLabel' | 'tabIndex' | 'title' | 'onclick'
 *   | 'role' | 'name' | 'value' | 'readOnly' | 'width' | 'height' | 'ariaPressed' | 'type' | 'required'
 *   | 'disabled'>} Properties
 */

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Properties>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * It is cheap when nothing changes, so it can be called every frame.
 * @param {HTMLElement} element @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLElement} element @param {boolean} shown */
export function show(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

/** @type {WeakMap<HTMLElement, string>} */
const filledFor = new WeakMap();

/**
 * Gives an element new children, unless it was last filled for the same facts. It can be called every frame.
 * @param {HTMLElement} element @param {unknown[]} facts @param {() => (Node | string)[]} children
 */
export function fill(element, facts, children) {
  const key = facts.join('\n');
  if (filledFor.get(element) === key) return;
  filledFor.set(element, key);
  element.replaceChildren(...children());
}

/** Returns whole seconds as minutes and seconds. @param {number} seconds */
export function clockText(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** Makes a person's name, marked with their colour if they have one. @param {string} name @param {string} [color] */
export function nameTag(name, color = 'var(--line)') {
  const tag = make('span', { className: 'name' }, make('bdi', {}, name));
  tag.style.setProperty('--seat', color);
  if (shapeOf(color)) tag.dataset.shape = shapeOf(color);
  return tag;
}

/**
 * Makes an element with a name, and after it a small mark for each word that is given.
 * @param {'div' | 'li'} tag @param {string} name @param {string} [color] @param {(string | false)[]} words
 */
export function nameWith(tag, name, color, words = []) {
  const marks = words.map((word) => (word ? make('span', { className: 'mark' }, word) : ''));
  return make(tag, { className: 'who' }, nameTag(name, color), ...marks);
}

/**
 * Returns a way to learn an element's size in CSS pixels. Asking the element itself in each frame would make the
 * browser lay the page out there and then, so it is asked only when it has changed or has just been hidden.
 * @param {Element} element
 */
export function watchSize(element) {
  const size = { width: 0, height: 0 };
  const measure = () => Object.assign(size, { width: element.clientWidth, height: element.clientHeight });
  new ResizeObserver(measure).observe(element);
  return () => (size.width === 0 ? measure() : size);
}

/**
 * Empties a canvas, with a pixel for each of the screen's. Returns its pen, which draws in CSS pixels, if it has any.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function fitCanvas(canvas, width, height) {
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (across === 0 || down === 0) return null;
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext('2d');
  pen?.setTransform(across / width, 0, 0, down / height, 0, 0);
  pen?.clearRect(0, 0, width, height);
  return pen;
}
