// Long marks, as labelled bars beside the text and brackets at their edges. An outer mark lies further out.

import { h, showIf } from "../lib/dom.js";
import { touchDevice } from "../lib/finger.js";
import { placed } from "./paint.js";
import { piecesOf } from "./pieces.js";
import { inReadingOrder, isLong } from "./spans.js";
import { stack } from "./tracks.js";
import { uncovered } from "./viewport.js";

/** @import {Extent} from "./offsets.js" */
/** @import {Places} from "./places.js" */
/** @import {Mark} from "./view.js" */

const COLUMN = 22;
const COLUMN_FOR_FINGER = 32;
const NARROWEST_LABELLED = 16;
/** Of the view's width. Beyond it the columns grow narrower. */
const MOST_SHARE = 0.28;
const GAP_TO_TEXT = 14;
/** Between brackets that stand at the same place. */
const BRACKET_STEP = 3;

export class Margin {
  /** @type {Mark[]} The long ones, in reading order. Offsets are code points. */
  marks = [];
  layer = h("div", { className: "margin" });
  /** @type {Map<Mark, number>} */
  #columns = new Map();
  /** @type {Map<Mark, HTMLElement>} An element is kept while it is near, or a click on it could be lost. */
  #drawn = new Map();
  #columnWidth = 0;
  #width = 0;
  #side = "left";
  #root;
  #places;
  #laneNames;

  /**
   * @param {HTMLElement} root
   * @param {Places} places
   * @param {string[]} laneNames
   */
  constructor(root, places, laneNames) {
    this.#root = root;
    this.#places = places;
    this.#laneNames = laneNames;
  }

  /** @param {Mark[]} marks Long and short. */
  setMarks(marks) {
    this.marks = marks.filter(isLong).sort(inReadingOrder);
    const columns = stack(this.marks.map((mark) => ({ mark, lane: mark.lane ?? 0, left: mark.start, right: mark.end })));
    this.#columns = new Map(columns.flatMap(({ claims }, column) => claims.map(({ mark }) => [mark, column])));
  }

  /**
   * Give the columns their room, if they need more or less than they have.
   * @param {(change: () => void) => void} reflow Makes a change after which the text wraps anew.
   */
  fit(reflow) {
    const count = new Set(this.#columns.values()).size;
    if (count) this.#columnWidth = Math.max(3, Math.min(touchDevice.matches ? COLUMN_FOR_FINGER : COLUMN, Math.floor((this.#root.clientWidth * MOST_SHARE) / count)));
    const width = count && count * this.#columnWidth + GAP_TO_TEXT;
    if (width === this.#width) return;
    this.#width = width;
    this.#side = this.#places.isMostlyRightToLeft ? "right" : "left";
    this.layer.className = `margin on-${this.#side}${this.#columnWidth < NARROWEST_LABELLED ? " narrow" : ""}`;
    placed(this.layer, { "--column": this.#columnWidth });
    if (width) this.#root.prepend(this.layer);
    else this.layer.remove();
    reflow(() => placed(this.#root, { [`padding-${this.#side}`]: width }));
  }

  /**
   * @param {Extent} near The part of the text that is laid out. The bars are cut off at its ends.
   * @param {(mark: Mark) => Mark} restyle
   */
  draw(near, restyle) {
    const shown = new Set(this.marks.filter(({ start, end }) => start < near.end && end > near.start));
    for (const [mark, element] of this.#drawn) {
      if (shown.has(mark)) continue;
      element.remove();
      this.#drawn.delete(mark);
    }
    if (!shown.size) return;
    const corner = this.#root.getBoundingClientRect();
    const clear = uncovered()[0];
    // All is measured before anything is moved, so that the page is laid out once.
    const measured = [...shown].map((mark) => ({ mark, ...this.#measure(mark, near, corner) }));
    placed(this.layer, { "--clear": clear });
    for (const { mark, bar, pieces, brackets } of measured) {
      const group = this.#drawn.get(mark) ?? this.layer.appendChild(this.#build(mark));
      this.#drawn.set(mark, group);
      this.#describe(group, restyle(mark));
      placed(group, bar).style.setProperty(this.#side, `${(this.#columns.get(mark) ?? 0) * this.#columnWidth}px`);
      group.querySelectorAll("span.margin-piece").forEach((piece, at) => placed(/** @type {HTMLElement} */ (piece), pieces[at]));
      group.querySelectorAll("span.bracket").forEach((element, at) => {
        const [bracket, place] = [/** @type {HTMLElement} */ (element), brackets[at]];
        showIf(bracket, place);
        if (!place) return;
        bracket.classList.toggle("opens-left", place.opensLeft);
        const column = (this.#columns.get(mark) ?? 0) * this.#columnWidth;
        const left = this.#side === "left" ? column : corner.width - column - this.#columnWidth;
        placed(bracket, { left: place.x - left, top: place.top - bar.top, height: place.height });
      });
    }
  }

  /** @param {string | null} id */
  emphasise(id) {
    for (const [mark, group] of this.#drawn) group.classList.toggle("picked", mark.id === id);
  }

  /**
   * @param {Mark} mark
   * @param {Extent} near
   * @param {DOMRect} corner
   */
  #measure(mark, near, corner) {
    const boxAt = (/** @type {number} */ offset) => this.#places.boxAt(Math.max(near.start, Math.min(near.end - 1, offset)));
    const reach = (/** @type {Extent} */ { start, end }, /** @type {number} */ from) => {
      const top = boxAt(start).top;
      return { top: top - from, height: end <= near.start || start >= near.end ? 0 : boxAt(end - 1).bottom - top };
    };
    const bar = reach(mark, corner.top);
    const brackets = piecesOf(mark).flatMap((piece) =>
      /** @type {const} */ (["start", "end"]).map((edge) => {
        const offset = edge === "start" ? piece.start : piece.end - 1;
        if (offset < near.start || offset >= near.end) return null;
        const [box, opensLeft] = [boxAt(offset), (edge === "start") === this.#places.runsRightToLeft(offset)];
        const inner = this.marks.slice(this.marks.indexOf(mark) + 1).filter((other) => other[edge] === piece[edge] && other.lane === mark.lane);
        const out = 1 + BRACKET_STEP * Math.min(inner.length, 3);
        return { opensLeft, x: (opensLeft ? box.right + out : box.left - out) - corner.left, top: box.top - corner.top, height: box.height };
      }),
    );
    return { bar, brackets, pieces: piecesOf(mark).map((piece) => reach(piece, corner.top + bar.top)) };
  }

  /** @param {Mark} mark */
  #build(mark) {
    const parts = piecesOf(mark).flatMap((_, piece) => ["margin-piece", "bracket", "bracket"].map((className) => h("span", { className, "data-piece": piece })));
    return h("div", { "data-mark": mark.id }, ...parts, h("button", { type: "button", className: "mark-label", tabIndex: -1 }));
  }

  /**
   * @param {HTMLElement} group
   * @param {Mark} mark
   */
  #describe(group, mark) {
    const label = /** @type {HTMLElement} */ (group.lastElementChild);
    const words = [this.#laneNames[mark.lane ?? 0], mark.label, mark.detail].filter(Boolean).join(" · ");
    group.className = `mark color-${mark.color}${mark.incomplete ? " incomplete" : ""}`;
    group.title = label.ariaLabel = mark.description;
    if (label.textContent !== words) label.textContent = words;
  }
}
