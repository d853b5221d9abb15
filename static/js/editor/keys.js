// The editor's keyboard. A key is named as in `KeyboardEvent.key`, in lower case, after "mod+" for
// Ctrl or Command and then "shift+".

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

export class Keys {
  /** @type {Map<string, () => void>} */
  #actions = new Map();

  constructor() {
    addEventListener("keydown", (event) => {
      const name = nameOf(event);
      const action = this.#actions.get(name);
      const typing = event.target instanceof Element && event.target.matches(TYPING);
      if (!action || event.isComposing || document.querySelector("dialog[open]")) return;
      if (typing && name !== "mod+enter" && name !== "escape") return;
      event.preventDefault();
      // A key that is held down must not submit one document after another.
      if (!event.repeat || name !== "mod+enter") action();
    });
  }

  /**
   * @param {string} name
   * @param {() => void} action
   */
  bind(name, action) {
    this.#actions.set(name, action);
  }

  /**
   * Give each action a free digit, or none of them if too few are left.
   * @param {(() => void)[]} actions
   * @param {string[]} digits The digits to choose from, in order.
   * @returns {(string | undefined)[]}
   */
  bindDigits(actions, digits = [..."1234567890"]) {
    const free = [...new Set(digits)].filter((digit) => digit.length === 1 && !this.#actions.has(digit));
    if (free.length < actions.length) return [];
    actions.forEach((action, index) => this.bind(free[index], action));
    return free;
  }
}

/** @param {KeyboardEvent} event */
function nameOf({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
  // On a Greek, Cyrillic or Arabic layout, a key counts as the Latin letter in its place.
  const latin = /^[^\p{Script=Latin}\P{L}]$/u.test(key) ? code.match(/^Key(.)$/)?.[1] : undefined;
  const name = (latin ?? key).toLowerCase();
  return (ctrlKey || metaKey) && !altKey ? `mod+${shiftKey ? "shift+" : ""}${name}` : name;
}
