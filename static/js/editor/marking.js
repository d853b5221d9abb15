// Making, picking, changing and deleting spans in the text.

import { inReadingOrder, markOf, stepped } from "../text/spans.js";
import { TextView } from "../text/view.js";
import { missingAttributes, newId, recategorised } from "./work.js";

/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */
/** @import {Store} from "./store.js" */
/** @import {Category, Operation, Scheme} from "./work.js" */

/** Fires "change" when the spans, the picked span or the hint change. */
export class Marking extends EventTarget {
  /** What to tell an annotator whose last key or click could do nothing. */
  hint = "";
  /** @type {string | null} */
  #pickedId = null;
  /** @type {WeakMap<Span, Mark>} A span is replaced, never changed, so its mark can be kept. */
  #marks = new WeakMap();
  #unit;
  #store;

  /**
   * @param {HTMLElement} root
   * @param {string} text
   * @param {Scheme} scheme
   * @param {Store} store
   */
  constructor(root, text, scheme, store) {
    super();
    this.#store = store;
    this.#unit = scheme.snap;
    this.categories = new Map(scheme.categories.map((category) => [category.id, category]));
    this.view = new TextView(root, { text, onPick: (id) => this.#pickAlone(id) });
    store.addEventListener("work", () => this.#draw());
    this.#draw();
    root.addEventListener("mousedown", (down) => {
      if (down.button !== 0 || (down.target instanceof Element && down.target.closest(".mark"))) return;
      const finish = (/** @type {MouseEvent} */ up) => {
        this.#unit = up.altKey || down.altKey ? "characters" : scheme.snap;
        this.#afterPointing();
      };
      if (this.categories.size) addEventListener("mouseup", finish, { once: true });
      // A press inside the old selection should start a new one, not drag the words away.
      if (down.detail === 1 && !down.shiftKey) getSelection()?.removeAllRanges();
    });
  }

  get picked() {
    return this.#pickedId === null ? undefined : this.#store.work.spans.get(this.#pickedId);
  }

  get ordered() {
    return [...this.#store.work.spans.values()].sort(inReadingOrder);
  }

  /**
   * Mark the selected words, or else change the picked span.
   * @param {Category} category
   */
  categorise(category) {
    if (!this.#store.work.editable) return this.#say("Reopen this document to change it.");
    const extent = this.view.selection(this.#unit);
    const span = extent ? { id: newId(), ...extent, category: category.id } : this.picked;
    if (!span) return this.#say(`Select some words first, then choose “${category.name}”.`);
    const twin = [...this.#store.work.spans.values()].find(
      (other) => other.start === span.start && other.end === span.end && other.category === category.id,
    );
    if (!twin) this.#store.perform({ type: "put_span", span: recategorised(span, category) });
    this.#pickAlone((twin ?? span).id);
  }

  deletePicked() {
    if (this.picked && this.#store.work.editable) this.#store.perform({ type: "delete_span", id: this.picked.id });
  }

  /** @param {1 | -1} step */
  step(step) {
    const spans = this.ordered;
    const index = spans.findIndex((span) => span.id === this.#pickedId);
    if (spans.length) this.goTo(spans[stepped(index, step, spans.length)].id);
  }

  /** @param {string} id */
  goTo(id) {
    this.#pickAlone(id);
    this.view.reveal(id);
  }

  /** @param {Operation | null} operation What an undo or redo did. */
  follow(operation) {
    if (operation?.type === "put_span") this.goTo(operation.span.id);
  }

  dismiss() {
    this.#pickAlone(null);
  }

  #afterPointing() {
    const extent = this.view.selection(this.#unit);
    if (extent) this.view.select(extent);
    const caret = this.view.caret();
    // A click picks the innermost span there; each further click, the next one out.
    const under = this.ordered.filter((span) => caret !== null && span.start <= caret && caret <= span.end).reverse();
    const index = under.findIndex((span) => span.id === this.#pickedId);
    this.#pick(under.length ? under[stepped(index, 1, under.length)].id : null);
  }

  /** @param {string | null} id */
  #pickAlone(id) {
    getSelection()?.removeAllRanges();
    this.#pick(id);
  }

  /** @param {string | null} id */
  #pick(id) {
    this.#pickedId = id;
    this.view.setPicked(id);
    this.#say("");
  }

  /** @param {string} hint */
  #say(hint) {
    this.hint = hint;
    this.dispatchEvent(new Event("change"));
  }

  #draw() {
    this.view.setMarks(Array.from(this.#store.work.spans.values(), (span) => this.#markFor(span)));
    this.#say("");
  }

  /** @param {Span} span */
  #markFor(span) {
    let mark = this.#marks.get(span);
    if (!mark) {
      const category = this.categories.get(span.category);
      mark = { ...markOf(span, category, this.view.offsets), incomplete: missingAttributes(span, category).length > 0 };
      this.#marks.set(span, mark);
    }
    return mark;
  }
}
