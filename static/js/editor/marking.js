// Making, picking, changing and deleting spans in the text.

import { h } from "../lib/dom.js";
import { inReadingOrder, markOf, stepped } from "../text/spans.js";
import { TextView } from "../text/view.js";
import { missingAttributes, newId, recategorised, twinAmong } from "./work.js";

/** @import {Extent} from "../text/offsets.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */
/** @import {Category, Operation, Scheme} from "./work.js" */

/**
 * @typedef {object} Surface What spans are marked on: an annotator's desk, or a document's gold.
 * @property {string} text
 * @property {string[]} [laneNames]
 * @property {{spans: Map<string, Span>, editable: boolean}} work
 * @property {Mark[]} otherMarks Drawn beside the spans, and not for editing.
 * @property {(operation: Operation) => void} perform
 * @property {(type: string, listener: () => void) => void} addEventListener For "open" and "work".
 */

/** Fires "change" when the spans, the picked span, the active category or the hint change; "made" for a new span. */
export class Marking extends EventTarget {
  /** What to tell an annotator whose last key or click could do nothing. */
  hint = "";
  /** @type {Category | undefined} Whatever is selected is marked with it. */
  active;
  /** @type {(markId: string) => void} */
  onOtherPicked = () => {};
  /** @type {string | null} */
  #pickedId = null;
  /** @type {WeakMap<Span, Mark>} A span is replaced, never changed, so its mark can be kept. */
  #marks = new WeakMap();
  #desk;

  /**
   * @param {HTMLElement} root
   * @param {Scheme} scheme
   * @param {Surface} desk
   */
  constructor(root, scheme, desk) {
    super();
    this.root = root;
    this.#desk = desk;
    this.snap = scheme.snap;
    /** What the present selection is widened to. */
    this.unit = scheme.snap;
    this.categories = new Map(scheme.categories.map((category) => [category.id, category]));
    this.view = this.#newView();
    desk.addEventListener("open", () => {
      this.view = this.#newView();
      this.#pickedId = null;
    });
    desk.addEventListener("work", () => this.#draw());
    this.#draw();
  }

  get picked() {
    return this.#pickedId === null ? undefined : this.#desk.work.spans.get(this.#pickedId);
  }

  get selected() {
    return this.view.places.selection(this.unit);
  }

  get ordered() {
    return [...this.#desk.work.spans.values()].sort(inReadingOrder);
  }

  /**
   * Mark the selected words, or else change the picked span, or else switch the active category.
   * @param {Category} category
   */
  categorise(category, extent = this.selected) {
    if (!this.#mayEdit()) return;
    if (extent) {
      this.#put(recategorised({ id: newId(), ...extent, category: category.id }, category));
      // Left picked, it would be changed by the key that is meant to switch the active category.
      if (category === this.active && !category.attributes.length) {
        this.pick(null);
        this.view.places.select({ start: extent.end, end: extent.end });
      }
      this.dispatchEvent(new Event("made"));
    } else if (selectsElsewhere()) {
      this.#say("Select words in the text first.");
    } else if (this.picked) {
      this.#put(recategorised(this.picked, category));
    } else {
      this.active = category === this.active ? undefined : category;
      this.pick(null);
    }
  }

  /** @param {Extent} extent Where the picked span is to lie. */
  resize(extent) {
    if (this.picked && this.#mayEdit()) this.#put({ ...this.picked, ...extent });
  }

  deletePicked() {
    if (this.picked && !selectsElsewhere() && this.#mayEdit()) this.#desk.perform({ type: "delete_span", id: this.picked.id });
  }

  /** @param {1 | -1} step From the picked span, or else from the selection or the top of the window. */
  step(step) {
    const spans = this.ordered;
    let index = spans.findIndex((span) => span.id === this.#pickedId);
    if (index < 0) {
      const here = this.selected?.start ?? this.view.firstShown;
      index = spans.findIndex((span) => span.start >= here) - (step > 0 ? 1 : 0);
    }
    if (spans.length) this.goTo(spans[stepped(Math.max(index, -1), step, spans.length)].id);
  }

  /** @param {string} id */
  goTo(id) {
    this.pickAlone(id);
    this.view.reveal(id);
  }

  /** @param {Operation | null} operation What an undo or redo did. */
  follow(operation) {
    if (operation?.type === "put_span") this.goTo(operation.span.id);
  }

  dismiss() {
    if (!this.selected && !this.picked) this.active = undefined;
    this.pickAlone(null);
  }

  /** @param {string | null} id */
  pickAlone(id) {
    getSelection()?.removeAllRanges();
    this.pick(id);
  }

  /** @param {string | null} id */
  pick(id) {
    this.#pickedId = id;
    this.view.setPicked(id, { handles: this.#desk.work.editable });
    this.#say("");
  }

  /** @param {Span} span If the same span is there already, that one is picked instead. */
  #put(span) {
    const twin = twinAmong(this.#desk.work.spans.values(), span);
    getSelection()?.removeAllRanges();
    // First, or the span that is let go would be emphasised once more as its sheet is drawn.
    this.view.setPicked(null);
    if (!twin) this.#desk.perform({ type: "put_span", span });
    this.pick((twin ?? span).id);
  }

  #mayEdit() {
    if (!this.#desk.work.editable) this.#say("Reopen this document to change it.");
    return this.#desk.work.editable;
  }

  /** @param {string} hint */
  #say(hint) {
    this.hint = hint;
    this.dispatchEvent(new Event("change"));
  }

  #newView() {
    const body = h("div");
    this.root.replaceChildren(body);
    const onPick = (/** @type {string} */ id) => (this.#desk.work.spans.has(id) ? this.pickAlone(id) : this.onOtherPicked(id));
    return new TextView(body, { text: this.#desk.text, laneNames: this.#desk.laneNames, onPick });
  }

  #draw() {
    const { work, otherMarks } = this.#desk;
    this.view.setMarks(Array.from(work.spans.values(), (span) => this.#markFor(span)).concat(otherMarks));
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

/** Something is selected that could not be marked, so a key must not fall back on the picked span. */
function selectsElsewhere() {
  return getSelection()?.isCollapsed === false;
}
