// A page's keyboard. A key is named as in `KeyboardEvent.key`, in lower case, after whichever apply of
// "mod+" (Ctrl or Command), "alt+" and "shift+". A sign or digit is just itself, however it is typed.

import { standIn } from "./layouts.js";

export const TYPING = "textarea, input:not([type=radio], [type=checkbox])";
/** The elements that keep a key for themselves while they have the focus, by the binding's `when`. */
const OWNERS = {
  always: ":not(*)",
  "not searching": "[type=search]",
  "not typing": TYPING,
  "in text": "textarea, input, select, a, summary, button:not(.mark-label), aside",
};

/**
 * @typedef {object} Options
 * @property {keyof typeof OWNERS} [when] By default a key works everywhere but in a text field.
 * @property {boolean} [repeats] Whether holding the key down does it again.
 * @typedef {() => unknown} Action It returns false to leave the key to the browser.
 */

/** @type {Set<string>} The keys that do something on this page. */
const boundNames = new Set();

export class Keys {
  /** @type {Map<string, Options & {action: Action}>} */
  #bindings = new Map();
  /** @type {(Options & {name: string, action: Action})[]} */
  #firsts = [];

  constructor() {
    addEventListener("keydown", (event) => {
      const name = nameOf(event);
      /** @type {(Options & {action: Action} | undefined)[]} */
      const bindings = [...this.#firsts.filter((first) => first.name === name && (first.repeats || !event.repeat)), this.#bindings.get(name)];
      for (const binding of bindings) {
        if (!binding || event.defaultPrevented || document.querySelector("dialog[open]")) return;
        const { action, when = "not typing", repeats = false } = binding;
        if (event.target instanceof Element && event.target.matches(OWNERS[when])) continue;
        if ((event.repeat && !repeats) || action() !== false) event.preventDefault();
      }
    });
  }

  /**
   * @param {string} name
   * @param {Action} action
   * @param {Options} [options]
   */
  bind(name, action, options) {
    boundNames.add(name);
    this.#bindings.set(name, { ...options, action });
  }

  /**
   * Try an action before the key's usual one, which follows only if this one returns false.
   * @param {string} name
   * @param {Action} action
   * @param {Options} [options]
   */
  bindFirst(name, action, options) {
    boundNames.add(name);
    this.#firsts.push({ ...options, name, action });
  }

  /** @param {string} name Whether the key has a usual action. */
  has(name) {
    return this.#bindings.has(name);
  }
}

/** @param {KeyboardEvent} event */
export function nameOf(event) {
  const { ctrlKey, metaKey, altKey, shiftKey, target } = event;
  const isText = !ctrlKey && !metaKey && target instanceof Element && target.matches(TYPING);
  const name = ((isText ? undefined : standIn(event, boundNames)) ?? event.key ?? "").toLowerCase();
  // Some layouts type signs with Ctrl and Alt together.
  if (/^[^a-z]$/.test(name) && name !== " " && !(altKey && !ctrlKey && /\d/.test(name))) return (ctrlKey || metaKey) && !altKey ? `mod+${name}` : name;
  return `${ctrlKey || metaKey ? "mod+" : ""}${altKey ? "alt+" : ""}${shiftKey ? "shift+" : ""}${name}`;
}
