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
  fill(element, ...children);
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

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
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

/** @param {Event} event For `onmousedown`, so that a button takes neither the focus nor the selection. */
export function keepSelection(event) {
  event.preventDefault();
}

/**
 * Keep the page's scroll padding as tall as its sticky bars, so that nothing is scrolled to behind them.
 * @param {HTMLElement} top
 * @param {HTMLElement} [bottom]
 */
export function scrollClearOf(top, bottom) {
  const covered = (/** @type {HTMLElement | undefined} */ bar) => (bar && getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0);
  const update = () => (document.documentElement.style.scrollPadding = `${covered(top)}px 0 ${covered(bottom)}px`);
  const sizes = new ResizeObserver(update);
  sizes.observe(top);
  if (bottom) sizes.observe(bottom);
  update();
}
