// The menu in which a category is found by typing.

import { byId, fill, h, typedById } from "../lib/dom.js";
import { stepped } from "../text/spans.js";

/** @import {Category} from "./work.js" */

/** @param {string} text Without case and accents. */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * @param {Category[]} categories
 * @returns {(words: string) => Promise<Category | undefined>} Opens the menu and waits for the choice.
 */
export function categoryMenu(categories) {
  const dialog = typedById("category-menu", HTMLDialogElement);
  const input = typedById("category-query", HTMLInputElement);
  const list = byId("category-options");
  let [matches, index] = [categories, 0];
  /** @type {(category?: Category) => void} */
  let settle = () => {};

  /** @param {Category} [category] */
  function choose(category) {
    dialog.close();
    settle(category);
  }

  function filter() {
    const query = plain(input.value.trim());
    const rank = (/** @type {Category} */ { name, definition }) =>
      [plain(name) === query, plain(name).startsWith(query), plain(name).includes(query), plain(definition).includes(query)].indexOf(true);
    matches = categories.filter((category) => rank(category) >= 0).sort((a, b) => rank(a) - rank(b));
    const options = matches.map((category, at) =>
      h(
        "li",
        { id: `category-option-${at}`, role: "option", onclick: () => choose(category) },
        h("span", { className: `chip color-${category.color}` }, category.name),
        category.key && h("kbd", { "aria-hidden": true }, category.key),
        h("span", { className: "muted small", dir: "auto" }, category.definition),
      ),
    );
    fill(list, ...options);
    byId("no-category").textContent = matches.length ? "" : "No category matches.";
    highlight(0);
  }

  /** @param {number} at */
  function highlight(at) {
    index = at;
    [...list.children].forEach((option, other) => option.setAttribute("aria-selected", String(other === at)));
    list.children[at]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  input.oninput = filter;
  input.onkeydown = (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") choose();
    else if (!matches.length || event.repeat && event.key === "Enter") return;
    else if (event.key === "Enter") choose(matches[index]);
    else highlight(stepped(index, event.key === "ArrowDown" ? 1 : -1, matches.length));
  };
  dialog.onclick = (event) => event.target === dialog && choose();
  dialog.onclose = () => dialog.open || settle();
  return (words) =>
    new Promise((resolve) => {
      settle = resolve;
      input.value = "";
      byId("category-words").textContent = words;
      dialog.showModal();
      filter();
    });
}
