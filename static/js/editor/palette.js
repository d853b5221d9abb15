// The categories, as buttons above the text.

import { byId, fill, h, keepSelection } from "../lib/dom.js";
import { categoryMenu } from "./menu.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Marking} from "./marking.js" */

/**
 * @param {Marking} marking
 * @param {Keys} keys
 */
export function showPalette(marking, keys) {
  const categories = [...marking.categories.values()];
  if (!categories.length) return;
  for (const category of categories) if (category.key) keys.bind(category.key, () => marking.categorise(category));
  const buttons = categories.map((category) => {
    const choose = () => marking.categorise(category);
    const key = category.key || keys.bindFree([choose])[0];
    const props = {
      className: `category color-${category.color}`,
      title: category.definition,
      onclick: choose,
      onmousedown: keepSelection,
      "aria-keyshortcuts": key ?? "",
    };
    return h("button", props, h("bdi", {}, category.name), key && h("kbd", { "aria-hidden": true }, key));
  });

  const ask = categoryMenu(categories);
  const openMenu = async () => {
    // The menu takes the selection away, so it is read first.
    const { selected, picked, view } = marking;
    const about = selected ?? picked;
    const category = await ask(about ? view.offsets.excerpt(about) : "");
    marking.root.focus({ preventScroll: true });
    if (category) marking.categorise(category, selected);
    else if (selected) view.places.select(selected);
  };
  const menuProps = { className: "quiet", onclick: openMenu, onmousedown: keepSelection, "aria-keyshortcuts": "Enter" };
  fill(byId("palette"), h("button", menuProps, "Find a category"), ...buttons);
  keys.bind("enter", openMenu, { when: "in text" });
  keys.bind(" ", () => (marking.active && marking.selected ? marking.categorise(marking.active) : false), { when: "in text" });

  const draw = () =>
    buttons.forEach((button, index) => {
      button.setAttribute("aria-current", String(categories[index].id === marking.picked?.category));
      button.setAttribute("aria-pressed", String(categories[index] === marking.active));
    });
  marking.addEventListener("change", draw);
  draw();
}
