// Making, picking, changing and deleting spans in the text.

import { h } from "../lib/dom.js";
import { inReadingOrder, markOf, stepped } from "../text/spans.js";
import { TextView } from "../text/view.js";
import { flagIdOf, flagMarks } from "./flags.js";
import { missingAttributes, newId, recategorised } from "./work.js";

/** @import {Extent} from "../text/offsets.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Category, Operation, Scheme} from "./work.js" */

/** Fires "change" when the spans, the picked span, the active category or the hint change; "made" for a new span. */
export class Marking extends EventTarget {
  /** What to tell an annotator whose last key or click could do nothing. */
  hint = "";
  /** @type {Category | undefined} Whatever is selected is marked with it. */
  active;
  /** @type {(flagId: string) => void} */
  onFlagPicked = () => {};
  /** @type {string | null} */
  #pickedId = null;
  /** The active category made the picked span, so a category's key switches the active one and spares the span. */
  #pickedInPassing = false;
  /** @type {WeakMap<Span, Mark>} A span is replaced, never changed, so its mark can be kept. */
  #marks = new WeakMap();
  #desk;

  /**
   * @param {HTMLElement} root
   * @param {Scheme} scheme
   * @param {Desk} desk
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
    desk.shows(["work"], () => this.#draw());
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
      this.#pickedInPassing = category === this.active;
      this.dispatchEvent(new Event("made"));
    } else if (this.picked && !this.#pickedInPassing) {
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
    if (this.picked && this.#mayEdit()) this.#desk.perform({ type: "delete_span", id: this.picked.id });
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
    if (!this.selected && (!this.picked || this.#pickedInPassing)) this.active = undefined;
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
    this.#pickedInPassing = false;
    this.view.setPicked(id, { handles: this.#desk.work.editable });
    this.#say("");
  }

  /** @param {Span} span If the same span is there already, that one is picked instead. */
  #put(span) {
    const twin = [...this.#desk.work.spans.values()].find(
      (other) => other.start === span.start && other.end === span.end && other.category === span.category,
    );
    getSelection()?.removeAllRanges();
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
    const onPick = (/** @type {string} */ id) => {
      const flagId = flagIdOf(id);
      if (flagId) this.onFlagPicked(flagId);
      else this.pickAlone(id);
    };
    return new TextView(body, { text: this.#desk.assignment.text, onPick });
  }

  #draw() {
    const { spans, flags } = this.#desk.work;
    this.view.setMarks([...Array.from(spans.values(), (span) => this.#markFor(span)), ...flagMarks(flags.values())]);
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
