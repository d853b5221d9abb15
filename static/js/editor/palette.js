// The categories, as buttons above the text.

import { byId, fill, h } from "../lib/dom.js";

/** @import {Keys} from "./keys.js" */
/** @import {Marking} from "./marking.js" */

/**
 * @param {Marking} marking
 * @param {Keys} keys
 */
export function showPalette(marking, keys) {
  const categories = [...marking.categories.values()];
  for (const category of categories) if (category.key) keys.bind(category.key, () => marking.categorise(category));
  const buttons = categories.map((category) => {
    const choose = () => marking.categorise(category);
    const key = category.key || keys.bindDigits([choose])[0];
    const props = {
      className: `category color-${category.color}`,
      title: category.definition,
      onclick: choose,
      // Keeps the words selected.
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
      "aria-keyshortcuts": key ?? "",
    };
    return h("button", props, h("bdi", {}, category.name), key && h("kbd", { "aria-hidden": true }, key));
  });
  fill(byId("palette"), ...buttons);
  marking.addEventListener("change", () => {
    const current = marking.picked?.category;
    buttons.forEach((button, index) => button.setAttribute("aria-current", String(categories[index].id === current)));
  });
}
