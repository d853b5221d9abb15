// Making, picking, changing and deleting spans in the text.

import { counted, h } from "../lib/dom.js";
import { pieceAt, piecesOf, reshaped, withPiece } from "../text/pieces.js";
import { inReadingOrder, markOf, stepped } from "../text/spans.js";
import { TextView } from "../text/view.js";
import { isIncomplete, newId, recategorised, twinAmong } from "./work.js";

/** @import {Extent} from "../text/offsets.js" */
/** @import {Overlay} from "../text/overlays.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */
/** @import {Category, Operation, Relation, Scheme} from "./work.js" */

/**
 * @typedef {object} Surface What spans are marked on: an annotator's desk, or a document's gold.
 * @property {string} text
 * @property {import("../text/layout.js").Layout | null} [layout]
 * @property {string[]} [laneNames]
 * @property {{spans: Map<string, Span>, relations?: Map<string, Relation>, editable: boolean}} work
 * @property {Mark[]} otherMarks Drawn beside the spans, and not for editing.
 * @property {(operation: Operation, how?: {typed: boolean}) => void} perform
 * @property {(span: Span) => string | undefined} [objectionTo] Why a new span cannot be added, if it cannot.
 * @property {(type: string, listener: () => void) => void} addEventListener For "open" and "work".
 */

/** @typedef {{isHolding: boolean}} Holder A tool that can hold something other than a span, such as a relation or a gap. */

const NONE_CAN_BE_ADDED = "The spans are given, so none can be added. Flag what is missing.";

/**
 * Fires "change" when the spans, the picked span, the active category or the note change, and "categorised" when a
 * span has been made or given another category. "marked" comes before that, with the words that were marked.
 */
export class Marking extends EventTarget {
  /** A sentence for the person at work, such as why their last key did nothing. It lasts until the next change. */
  note = "";
  /** How many spans lack a category or a required attribute. */
  incomplete = 0;
  /** @type {Category | undefined} Whatever is selected is marked with it. */
  active;
  /** @type {Extent | undefined} Words selected by tapping. A touch screen would hide or drop a selection of the browser's. */
  tapped;
  /** @type {"fixed" | "edges" | undefined} Set in a round to whose given spans none can be added. */
  given;
  /** @type {(markId: string) => void} */
  onOtherPicked = () => {};
  /** @type {((span: Span) => void) | undefined} Stores each new span, for a tool that adds to it in the same step. */
  addSpan;
  /** @type {string | null} */
  #pickedId = null;
  #pieceIndex = 0;
  /** While a span is stored, "change" waits until it is picked too, so that the tools are drawn once. */
  #isPutting = false;
  /** @type {WeakMap<Span, Mark>} A span is replaced and never changed, so its mark can be kept. */
  #marks = new WeakMap();
  /** @type {Map<string, Span>} Each span as it was under an earlier category, by its id and that category's. */
  #asItWas = new Map();
  /** @type {Overlay[]} */
  #overlays = [];
  /** @type {Holder[]} */
  #holders = [];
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
      this.tapped = undefined;
      // Imported spans have the same ids in every document.
      this.#asItWas.clear();
    });
    desk.addEventListener("work", () => this.#draw());
    this.#draw();
  }

  /** @param {Overlay} overlay It draws in this document and in each that is opened later. */
  addOverlay(overlay) {
    this.#overlays.push(overlay);
    this.view.addOverlay(overlay);
  }

  get picked() {
    return this.#pickedId === null ? undefined : this.#desk.work.spans.get(this.#pickedId);
  }

  /** The piece of the picked span whose edges can be moved. Most spans are their own only piece. */
  get piece() {
    return this.picked && (piecesOf(this.picked)[this.#pieceIndex] ?? piecesOf(this.picked)[0]);
  }

  get selected() {
    return this.view.places.selection(this.unit) ?? this.tapped ?? null;
  }

  /** Whether there is nothing to let go of. */
  get isIdle() {
    return !(this.selected || this.picked || this.active || this.#holders.some((tool) => tool.isHolding));
  }

  get ordered() {
    return [...this.#desk.work.spans.values()].sort(inReadingOrder);
  }

  /**
   * Mark the selected words, or else change the picked span, or else switch the active category.
   * @param {Category} category
   */
  categorise(category) {
    if (!this.mayEdit()) return;
    const { selected, picked } = this;
    if (selected) {
      this.mark(category, selected);
    } else if (selectsElsewhere()) {
      this.tell("Select words in the text first.");
    } else if (picked) {
      this.#recategorise(picked, category);
    } else if (this.given) {
      this.tell(this.given === "edges" ? "Pick a span first." : NONE_CAN_BE_ADDED);
    } else {
      this.active = category === this.active ? undefined : category;
      this.pick(null);
    }
  }

  /**
   * Mark words. If they are marked with this category already, that span is picked.
   * @param {Category} category
   * @param {Extent} extent
   * @returns {string | undefined} The id of the span, if one was made.
   */
  mark(category, extent, id = newId()) {
    if (!this.mayEdit()) return;
    const span = { id, ...extent, category: category.id, attributes: {} };
    const twin = twinAmong(this.#desk.work.spans.values(), span);
    const objection = !twin && (this.given ? NONE_CAN_BE_ADDED : this.#desk.objectionTo?.(span));
    if (objection) return void this.tell(objection);
    if (twin) this.pickAlone(twin.id);
    else this.#put(span, this.addSpan);
    // If the span stayed picked, the key that is meant to switch the active category would change the span.
    if (category === this.active && !category.attributes.length) {
      this.pick(null);
      this.view.places.select({ start: extent.end, end: extent.end });
    }
    this.dispatchEvent(new CustomEvent("marked", { detail: extent }));
    this.dispatchEvent(new Event("categorised"));
    return this.#desk.work.spans.has(id) ? id : undefined;
  }

  /** @param {Extent} extent Where the picked span, or its piece at hand, is to lie. */
  resize(extent) {
    if (this.picked) this.reshape(this.picked, this.#piecesWith(this.picked, extent), extent.start);
  }

  /**
   * Give a span other words, and pick it.
   * @param {Span} span
   * @param {Extent[]} pieces
   * @param {number} at An offset in the piece that is to be at hand.
   */
  reshape(span, pieces, at) {
    if (!this.mayEdit()) return;
    if (span.fixed) return this.tell("This span was given, so its words cannot be changed.");
    const changed = reshaped(span, pieces);
    if (this.#change(changed) && changed.pieces) this.pick(span.id, Math.max(0, pieceAt(changed, at)));
  }

  /** @param {Extent} extent Whether the picked span, if it lay there, would be the same as another span. */
  wouldRepeat(extent) {
    const twin = this.picked && twinAmong(this.#desk.work.spans.values(), reshaped(this.picked, this.#piecesWith(this.picked, extent)));
    return Boolean(twin) && twin !== this.picked;
  }

  /** @param {Span} span How a note refers to it, such as: Person “Ada”. */
  named(span) {
    return `${this.categories.get(span.category)?.name ?? "The span"} “${this.view.offsets.excerpt(span, 40)}”`;
  }

  deletePicked() {
    if (this.picked?.fixed) return this.tell("This span was given, so it cannot be deleted. Flag it if it is wrong.");
    const { picked } = this;
    if (!picked || selectsElsewhere() || !this.mayEdit()) return;
    const count = () => this.#desk.work.relations?.size ?? 0;
    const before = count();
    this.#desk.perform({ type: "delete_span", id: picked.id });
    if (count() < before) this.tell(`Deleted ${this.named(picked)} and its ${counted(before - count(), "relation")}. Undo brings all back.`);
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

  /** Go back to the text, with nothing selected, picked or active. */
  dismiss() {
    this.focus();
    this.active = undefined;
    this.pickAlone(null);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /**
   * @param {string | null} id
   * @param {number} [piece]
   */
  pickAlone(id, piece) {
    this.view.places.unselect();
    this.pick(id, piece);
  }

  /** @param {string} id Of a span, or of one of the other marks. */
  pickMark(id, piece = 0) {
    if (this.#desk.work.spans.has(id)) this.pickAlone(id, piece);
    else this.onOtherPicked(id);
  }

  /** @param {Extent} extent */
  selectTapped(extent) {
    this.pickAlone(null);
    this.tapped = extent;
    this.tell("");
  }

  /** @param {string | null} id */
  pick(id, piece = id === this.#pickedId ? this.#pieceIndex : 0) {
    this.#pieceIndex = piece;
    this.tapped = undefined;
    this.#pickedId = id;
    this.view.setPicked(id, { piece, handles: this.#desk.work.editable && !this.picked?.fixed });
    this.tell("");
  }

  /** @param {Holder} tool It has taken hold of something. "held" tells the other tools to let go. */
  heldBy(tool) {
    this.dispatchEvent(new CustomEvent("held", { detail: tool }));
  }

  /**
   * @param {Holder} tool
   * @param {() => unknown} letGo
   */
  whenOtherHolds(tool, letGo) {
    this.#holders.push(tool);
    this.addEventListener("held", (event) => /** @type {CustomEvent} */ (event).detail !== tool && letGo());
  }

  /** Whether the work can be changed. If it cannot, the person is told why. */
  mayEdit() {
    if (!this.#desk.work.editable) this.tell("Reopen this document to change it.");
    return this.#desk.work.editable;
  }

  /** @param {string} note */
  tell(note) {
    this.note = note;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * A span that returns to a category gets back the attributes that it had there, so a wrong key loses nothing.
   * @param {Span} span
   * @param {Category} category
   */
  #recategorise(span, category) {
    if (span.fixed === "span") return this.tell("This span was given, so its category cannot be changed. Flag it if it is wrong.");
    this.#asItWas.set(`${span.id} ${span.category}`, span);
    const changed = recategorised(span, category);
    const attributes = { ...this.#asItWas.get(`${span.id} ${category.id}`)?.attributes, ...changed.attributes };
    if (this.#change({ ...changed, attributes })) this.dispatchEvent(new Event("categorised"));
  }

  /**
   * Give the picked span other edges or another category, unless it would then repeat another span. It stays picked.
   * @param {Span} span
   * @returns {boolean} Whether the picked span is now as asked.
   */
  #change(span) {
    const twin = twinAmong(this.#desk.work.spans.values(), span);
    if (!twin) this.#put(span);
    else this.pickAlone(span.id);
    if (twin && twin.id !== span.id) this.tell(`${this.named(twin)} is marked already, so this span stays as it is.`);
    return !twin || twin.id === span.id;
  }

  /**
   * @param {Span} span
   * @param {Extent} extent It takes the place of the piece at hand.
   */
  #piecesWith(span, extent) {
    return withPiece(piecesOf(span).filter((piece) => piece !== this.piece), extent, (between) => this.view.offsets.isBlank(between));
  }

  /**
   * @param {Span} span
   * @param {(span: Span) => void} store
   */
  #put(span, store = () => this.#desk.perform({ type: "put_span", span })) {
    this.view.places.unselect();
    // The emphasis goes first, or the span that is let go would get it once more as its sheet is drawn.
    this.view.setPicked(null);
    this.#isPutting = true;
    try {
      store(span);
    } finally {
      this.#isPutting = false;
    }
    this.pick(span.id);
  }

  #newView() {
    const body = h("div");
    this.root.replaceChildren(body);
    return new TextView(body, { text: this.#desk.text, layout: this.#desk.layout, laneNames: this.#desk.laneNames, overlays: this.#overlays, onPick: (id, piece) => this.pickMark(id, piece) });
  }

  #draw() {
    const { work, otherMarks } = this.#desk;
    /** @type {Mark[]} */
    const marks = [];
    work.spans.forEach((span) => marks.push(this.#markFor(span)));
    this.incomplete = marks.reduce((count, mark) => count + Number(mark.incomplete), 0);
    this.view.setMarks(marks.concat(otherMarks));
    if (!this.#isPutting) this.tell("");
  }

  /** @param {Span} span */
  #markFor(span) {
    let mark = this.#marks.get(span);
    if (!mark) {
      const category = this.categories.get(span.category);
      mark = { ...markOf(span, category, this.view.offsets), incomplete: isIncomplete(span, category), given: Boolean(span.fixed) };
      if (span.fixed) mark.description += "; given";
      this.#marks.set(span, mark);
    }
    return mark;
  }
}

/** Whether something is selected that cannot be marked. A key must not then fall back on the picked span. */
function selectsElsewhere() {
  return getSelection()?.isCollapsed === false;
}
