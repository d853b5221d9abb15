// Setting and removing boundaries, and going from gap to gap. A gap is at hand instead of a span or a selection.

import { announce } from "../lib/dom.js";
import { firstIndex } from "../text/offsets.js";
import { uncovered } from "../text/viewport.js";

/** @import {Marking, Surface} from "../editor/marking.js" */
/** @import {BoundaryTask} from "../editor/work.js" */

/** @typedef {Surface & {gaps: number[], work: {boundaries: Map<string, number>}}} DividedSurface */

// A title or an initial has a gap after it, since it might end a sentence. It seldom does, unless it is “I”.
const ENDS_IN_TITLE = /(?<![\p{L}\p{N}.'’])(?:Mrs?|Ms|Messrs|Dr|Prof|St|Rev|Capt|Col|Mme|Mlle|Hr|Fr|Sra?|(?!I)\p{Lu})\.[^\S\r\n]*(?:\r?\n)?$/u;

/** Fires "change" when the boundaries or the gap at hand change. */
export class Dividing extends EventTarget {
  /** @type {number[]} The boundaries in order. It is replaced when they change. */
  all = [];
  /** @type {number | undefined} */
  gap;
  #marking;
  #surface;

  /**
   * @param {Marking} marking
   * @param {DividedSurface} surface
   * @param {BoundaryTask} task
   */
  constructor(marking, surface, task) {
    super();
    this.#marking = marking;
    this.#surface = surface;
    this.task = task;
    surface.addEventListener("open", () => {
      this.gap = undefined;
      this.all = [];
    });
    surface.addEventListener("work", () => this.#read());
    const yieldToWords = () => this.gap !== undefined && (marking.picked || marking.selected) && this.letGo();
    marking.addEventListener("change", yieldToWords);
    document.addEventListener("selectionchange", yieldToWords);
    marking.whenOtherHolds(this, () => this.letGo());
    this.#read();
  }

  get isHolding() {
    return this.gap !== undefined;
  }

  /** The gap at hand, or else the one before the unit in which words are selected, picked or clicked. */
  get target() {
    const { selected, picked, view } = this.#marking;
    if (this.gap !== undefined) return this.gap;
    const here = (selected ?? picked)?.start ?? view.places.caret();
    let gap = here === null ? undefined : this.gapBefore(here);
    while (gap !== undefined && !this.has(gap) && this.#followsTitle(gap)) gap = this.gapBefore(gap - 1);
    return gap;
  }

  /** @param {number} gap */
  #followsTitle(gap) {
    const { offsets } = this.#marking.view;
    const { end } = offsets.toUnits({ start: gap, end: gap });
    return this.task.unit === "sentence" && ENDS_IN_TITLE.test(offsets.text.slice(Math.max(0, end - 16), end));
  }

  /** Where each segment begins, and how many units it has. */
  get segments() {
    const [starts, { gaps }] = [[0, ...this.all], this.#surface];
    const unitsBefore = [...starts.map((start) => countUpTo(gaps, start)), gaps.length + 1];
    return starts.map((start, at) => ({ start, units: unitsBefore[at + 1] - unitsBefore[at] }));
  }

  /** @param {number} offset The first unit has no gap before it. */
  gapBefore(offset) {
    const { gaps } = this.#surface;
    return /** @type {number | undefined} */ (gaps[countUpTo(gaps, offset) - 1]);
  }

  /** @param {number} offset The number of its segment, from 1. */
  segmentAt(offset) {
    return countUpTo(this.all, offset) + 1;
  }

  /** @param {number} offset */
  has(offset) {
    return this.#surface.work.boundaries.has(String(offset));
  }

  /** @param {number} offset */
  wordsAt(offset, longest = 40) {
    const { offsets } = this.#marking.view;
    const end = this.all[countUpTo(this.all, offset)] ?? offsets.toPoints({ start: 0, end: offsets.text.length }).end;
    const words = offsets.excerpt({ start: offset, end: Math.min(end, offset + 4 * longest) }, 4 * longest).trim();
    return [...words].length > longest ? `${[...words].slice(0, longest).join("").trimEnd()}…` : words;
  }

  /** @param {number} offset */
  told(offset) {
    const words = `“${this.wordsAt(offset)}”`;
    return this.has(offset) ? `${this.task.name} ${this.segmentAt(offset)} begins at ${words}` : `there is no boundary before ${words}`;
  }

  toggle(offset = this.target) {
    const marking = this.#marking;
    if (!marking.mayEdit()) return;
    if (offset === undefined) return marking.tell(this.#surface.gaps.length ? `Go to a gap between two ${this.task.unit}s first.` : this.#whyNoGap);
    this.#surface.perform({ type: this.has(offset) ? "delete_boundary" : "put_boundary", offset });
    this.hold(offset);
    marking.tell(this.has(offset) ? `${this.told(offset)}.` : `Removed the boundary before “${this.wordsAt(offset)}”.`);
  }

  /** @param {1 | -1} step */
  stepGap(step) {
    if (!this.#step(this.#surface.gaps, step) && !this.#surface.gaps.length) this.#marking.tell(this.#whyNoGap);
  }

  /** @param {1 | -1} step */
  stepBoundary(step) {
    if (!this.#step(this.all, step)) this.#marking.tell(`There is no ${step > 0 ? "later" : "earlier"} boundary.`);
  }

  /** @param {1 | -1} step To the gap in the row above or below. Only tokens are short enough for that to differ from a step. */
  stepRow(step) {
    const word = this.task.unit === "token" && this.#isInSight && this.#marking.view.places.inNextRow(Number(this.gap), step);
    const gap = word ? this.gapBefore(word.start) : undefined;
    if (gap === undefined || gap === this.gap) this.stepGap(step);
    else this.goTo(gap);
  }

  /** @param {number} offset */
  goTo(offset) {
    this.hold(offset);
    // What stands before the gap shows too, since the boundary depends on both sides.
    this.#marking.view.revealOffset(Math.max(0, this.#marking.view.offsets.withSpaceAround({ start: offset, end: offset }).start - 1));
    this.#marking.view.revealOffset(offset);
    announce(this.told(offset));
  }

  /** @param {number} start */
  goToSegment(start) {
    if (start) return this.goTo(start);
    this.hold(undefined);
    this.#marking.view.revealOffset(0);
  }

  /** @param {number | undefined} offset */
  hold(offset) {
    if (offset !== undefined) this.#marking.heldBy(this);
    this.#marking.pickAlone(null);
    this.#marking.focus();
    this.gap = offset;
    this.dispatchEvent(new Event("change"));
  }

  letGo() {
    if (this.gap === undefined) return;
    this.gap = undefined;
    this.dispatchEvent(new Event("change"));
  }

  get #whyNoGap() {
    return `This text is one ${this.task.unit}, so it has no place for a boundary.`;
  }

  get #isInSight() {
    if (this.gap === undefined) return false;
    const [box, [top, bottom]] = [this.#marking.view.places.boxAt(this.gap), uncovered()];
    return box.bottom > top && box.top < bottom;
  }

  /**
   * From the place at hand, or from the top of the window if that has been scrolled away.
   * @param {number[]} offsets
   * @param {1 | -1} step
   */
  #step(offsets, step) {
    const { selected, picked, view } = this.#marking;
    const here = this.#isInSight ? Number(this.gap) : ((selected ?? picked)?.start ?? view.places.caret() ?? view.firstShown) + (step > 0 ? 0 : 1);
    const found = offsets[step > 0 ? countUpTo(offsets, here) : countUpTo(offsets, here - 1) - 1];
    if (found !== undefined) this.goTo(found);
    return found !== undefined;
  }

  #read() {
    const all = [...this.#surface.work.boundaries.values()].sort((a, b) => a - b);
    if (all.length !== this.all.length || all.some((offset, at) => offset !== this.all[at])) this.all = all;
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * @param {number[]} offsets In order.
 * @param {number} last
 */
function countUpTo(offsets, last) {
  return firstIndex(offsets.length, (at) => offsets[at] > last);
}
