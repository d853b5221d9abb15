import { h } from "../lib/dom.js";
import { checkbox, choice, lines, list, newId, text } from "./fields.js";

/**
 * @param {any} scheme
 * @param {string[]} colors
 */
export function categoryList(scheme, colors) {
  /** @type {any[]} */
  const categories = scheme.categories;
  return list(categories, {
    noun: "a category",
    create: () => ({
      id: newId(),
      name: "",
      key: "",
      color: colors.find((color) => !categories.some((other) => other.color === color)) ?? colors[0],
      attributes: [],
    }),
    editor: (category, tools) => categoryEditor(category, tools, categories, colors),
  });
}

/**
 * @param {any} category
 * @param {HTMLElement} tools
 * @param {any[]} categories
 * @param {string[]} colors
 */
function categoryEditor(category, tools, categories, colors) {
  const name = text("Category name", category, "name", { required: true, maxLength: 150 });
  const key = text("Key", category, "key", { maxLength: 1 });
  const keyInput = /** @type {HTMLInputElement} */ (key.querySelector("input"));
  Object.assign(keyInput, { pattern: "[a-z0-9]", title: "One letter or digit that marks a selection" });
  keyInput.addEventListener("input", () => (category.key = keyInput.value = keyInput.value.toLowerCase()));
  name.addEventListener("change", () => {
    const letters = category.name.toLowerCase().match(/[a-z]/g) ?? [];
    const isFree = (/** @type {string} */ letter) => !categories.some((other) => other.key === letter);
    keyInput.value = category.key ||= letters.find(isFree) ?? "";
  });
  const paint = () => (part.className = `draft-part color-${category.color}`);
  const color = choice("Colour", category, "color", colors.map((value) => [value, value]), paint);
  const part = h(
    "div",
    {},
    h("div", { className: "row" }, name, key, color, tools),
    text("Definition", category, "definition", { rows: 2 }),
    h(
      "details",
      {},
      h("summary", {}, "Examples and attributes"),
      h(
        "div",
        { className: "columns" },
        lines("Examples", category, "examples", "One a line. Put [brackets] round the span."),
        lines("Not examples", category, "counterexamples", "One a line: what looks like it, but is not."),
      ),
      attributeList(category),
    ),
  );
  paint();
  return part;
}

/** @param {any} category */
function attributeList(category) {
  const kinds = [
    ["choice", "A choice"],
    ["boolean", "Yes or no"],
    ["text", "Free text"],
  ];
  return list(category.attributes, {
    noun: "an attribute",
    create: () => ({ name: "", kind: "choice", choices: [], required: false }),
    editor(attribute, tools) {
      const choices = lines("Choices", attribute, "choices", "One a line.");
      const showChoices = () => (choices.hidden = attribute.kind !== "choice");
      showChoices();
      const name = text("Attribute name", attribute, "name", { required: true, maxLength: 150 });
      const kind = choice("Answer", attribute, "kind", kinds, showChoices);
      const head = h("div", { className: "row" }, name, kind, checkbox("Required", attribute, "required"), tools);
      return h("div", { className: "draft-part" }, head, choices);
    },
  });
}
