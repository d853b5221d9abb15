// The categories, as buttons above the text.

import { byId, fill, h, keepSelection, keyCap } from "../lib/dom.js";

/** @import {Entry} from "./menu.js" */
/** @import {Tools} from "./tools.js" */

/** @param {Tools} tools */
export function showPalette({ marking, keys, keymap, menu }) {
  const categories = [...marking.categories.values()];
  if (!categories.length) return;
  /** @type {Entry[]} */
  const entries = categories.map((category) => {
    const { id, name, color, definition } = category;
    return { noun: "category", name, color, detail: definition, key: keymap.categories.get(id), choose: () => marking.categorise(category) };
  });
  const buttons = entries.map(({ name, color, detail, key, choose }) => {
    if (key) keys.bind(key, choose);
    const props = { className: `category color-${color}`, title: detail, onclick: choose, onmousedown: keepSelection };
    return h("button", { ...props, "aria-keyshortcuts": key ?? "" }, h("bdi", {}, name), keyCap(key));
  });
  menu.sources.push(() => entries);
  const find = { className: "quiet", hidden: entries.length < 2, onclick: () => menu.open(entries), onmousedown: keepSelection, "aria-keyshortcuts": "Enter" };
  fill(byId("palette"), h("button", find, "Find a category"), ...buttons);

  const draw = () =>
    buttons.forEach((button, index) => {
      button.setAttribute("aria-current", String(categories[index].id === marking.picked?.category));
      button.setAttribute("aria-pressed", String(categories[index] === marking.active));
    });
  marking.addEventListener("change", draw);
  draw();
}
