/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Build an element. A prop with a hyphen is an attribute; any other is a property. Strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [props]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  if (children.length) fill(element, ...children);
  return element;
}

/**
 * Replace an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
}

/**
 * Replace an element's children, without touching those that stay in their order.
 * @param {Element} element
 * @param {Element[]} children
 */
export function arrange(element, children) {
  const wanted = new Set(children);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else element.insertBefore(child, next);
  }
}

/**
 * Unlike setting `hidden`, this costs the browser nothing if it changes nothing.
 * @param {Element} element
 * @param {unknown} isShown
 */
export function showIf(element, isShown) {
  element.toggleAttribute("hidden", !isShown);
}

/**
 * Unlike setting `textContent`, this costs the browser nothing if it changes nothing.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no element #${id}.`);
  return element;
}

/**
 * The data in one of Django's `json_script` elements.
 * @param {string} id
 */
export function pageData(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/** A number with commas between its thousands. `toLocaleString` would look its rules up at every call. */
export const grouped = new Intl.NumberFormat("en").format;

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * The element with an id, which must be of a type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typedById(id, type) {
  const element = byId(id);
  if (!(element instanceof type)) throw new Error(`#${id} is no ${type.name}.`);
  return element;
}

/**
 * As a button's `onmousedown`, this keeps it from taking the focus and the selection.
 * @param {Event} event
 */
export function keepSelection(event) {
  event.preventDefault();
}

/** @param {string | undefined} key It is shown beside what it does. Screen readers get it from `aria-keyshortcuts`. */
export function keyCap(key) {
  return key ? h("kbd", { "aria-hidden": true }, key) : undefined;
}

/** @param {string} words They are read out by screen readers, on a page that has an #announcement. */
export function announce(words) {
  byId("announcement").textContent = words;
}

/**
 * Scroll a list until an element in it shows. Unlike `scrollIntoView`, this never scrolls the page.
 * @param {Element} list
 * @param {Element} element
 */
export function scrollWithin(list, element) {
  const [frame, box] = [list.getBoundingClientRect(), element.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom) list.scrollBy(0, box.top - frame.top - Math.max(0, frame.height - box.height) / 2);
}

/**
 * Keep the page's scroll padding as tall as a sticky bar at its top, so that nothing is scrolled to behind the bar.
 * @param {HTMLElement} bar
 */
export function scrollClearOf(bar) {
  const update = () => (document.documentElement.style.scrollPaddingTop = `${getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0}px`);
  new ResizeObserver(update).observe(bar);
  update();
}

let elementIds = 0;

/** An id by which ARIA attributes can refer to an element. */
export function newElementId() {
  return `element-${++elementIds}`;
}
