// The menu in which a category or a label is found by typing, so that each can be reached however many there are.

import { byId, fill, h, keyCap, typedById } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { matching } from "../lib/matching.js";
import { stepped } from "../text/spans.js";
import { shownCommands } from "./commands.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Marking} from "./marking.js" */

/**
 * @typedef {object} Entry
 * @property {"category" | "label" | "type" | "chain" | "segment" | "command"} noun
 * @property {string} name
 * @property {string} detail A category's definition, or a label's question. It is searched too.
 * @property {string} [color]
 * @property {string} [key]
 * @property {() => void} choose
 */

export class Menu {
  /** @type {(() => Entry[])[]} What Enter offers, before the commands. */
  sources = [];
  #dialog = typedById("menu", HTMLDialogElement);
  #input = typedById("menu-query", HTMLInputElement);
  #list = byId("menu-options");
  /** @type {Entry[]} */
  #matches = [];
  #index = 0;
  /** @type {(entry?: Entry) => void} */
  #close = () => {};
  #marking;

  /**
   * @param {Marking} marking
   * @param {Keys} keys
   */
  constructor(marking, keys) {
    this.#marking = marking;
    keys.bind("enter", () => this.open([...this.sources, shownCommands].flatMap((source) => source())), { when: "in text" });
    this.#dialog.onkeydown = (event) => this.#onKey(event);
    this.#dialog.onclick = (event) => event.target === this.#dialog && this.#close();
  }

  /**
   * @param {Entry[]} entries
   * @param {{about?: string, fromTyped?: (typed: string) => Entry}} [more] A heading, and a last entry made of what is typed.
   */
  open(entries, { about, fromTyped } = {}) {
    if (!entries.length) return;
    const nouns = [...new Set(entries.map(({ noun }) => noun))];
    // The menu takes the selection away, so it is read first and put back afterwards.
    const { selected, picked, tapped, view } = this.#marking;
    const words = nouns.includes("category") && (selected ?? picked);
    this.#close = (entry) => {
      this.#dialog.close();
      this.#marking.focus();
      if (selected && !tapped) view.places.select(selected);
      entry?.choose();
    };
    this.#input.oninput = () => {
      const typed = this.#input.value;
      this.#show([...matching(entries, typed), ...(fromTyped && typed.trim() ? [fromTyped(typed)] : [])], nouns.join(" or "));
    };
    this.#input.value = "";
    this.#input.placeholder = this.#input.ariaLabel = this.#dialog.ariaLabel = `Find a ${nouns.join(" or ")}`;
    byId("menu-words").textContent = about ?? (words ? view.offsets.excerpt(words) : "");
    // With the focus in the field, the on-screen keyboard would cover the list.
    this.#list.autofocus = byFinger();
    // As a modal dialog it would have the browser restyle all of a long text, on opening and again on closing.
    // So the style sheet covers the page, and Tab is held here.
    this.#dialog.show();
    this.#show(entries, "");
  }

  /**
   * @param {Entry[]} matches
   * @param {string} noun
   */
  #show(matches, noun) {
    this.#matches = matches;
    const options = matches.map((entry, at) =>
      h(
        "li",
        { id: `menu-option-${at}`, role: "option", onclick: () => this.#close(entry) },
        h("bdi", { className: entry.color ? `chip color-${entry.color}` : "" }, entry.name),
        keyCap(entry.key),
        h("span", { className: "muted small", dir: "auto" }, entry.detail),
      ),
    );
    fill(this.#list, ...options);
    byId("no-match").textContent = matches.length ? "" : `No ${noun} matches.`;
    this.#highlight(0);
  }

  /** @param {number} at */
  #highlight(at) {
    const options = [...this.#list.children];
    this.#index = at;
    options.forEach((option, other) => option.setAttribute("aria-selected", String(other === at)));
    options[at]?.scrollIntoView({ block: "nearest" });
    this.#input.setAttribute("aria-activedescendant", options[at]?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Tab") {
      event.preventDefault();
      this.#input.focus();
    }
    if (!["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") this.#close();
    else if (!this.#matches.length || (event.repeat && event.key === "Enter")) return;
    else if (event.key === "Enter") this.#close(this.#matches[this.#index]);
    else this.#highlight(stepped(this.#index, event.key === "ArrowDown" ? 1 : -1, this.#matches.length));
  }
}
