// Where offsets are on screen, and what the reader has selected. Offsets in and out are code points.

import { boxesOf, indexAt, offsetOf, placeOf } from "./lines.js";
import { firstIndex } from "./offsets.js";
import { graphemeAt, neighbour, snapped } from "./snap.js";

/** @import {Line} from "./lines.js" */
/** @import {Extent, Offsets} from "./offsets.js" */
/** @import {Unit} from "./snap.js" */

export const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export class Places {
  #root;
  #lines;
  #offsets;
  /** Asking the browser for its selection makes it lay the page out, which is spared while the answer is known. */
  #isUnselected = false;

  /**
   * @param {HTMLElement} root
   * @param {Line[]} lines
   * @param {Offsets} offsets
   */
  constructor(root, lines, offsets) {
    this.#root = root;
    this.#lines = lines;
    this.#offsets = offsets;
    this.#noteUnselected();
  }

  /**
   * What the reader has selected in this text, widened to whole words or characters.
   * @param {Unit} unit
   */
  selection(unit) {
    const selected = this.#selectedUnits();
    const units = selected && snapped(this.#offsets.text, selected, unit);
    return units && this.#offsets.toPoints(units);
  }

  /**
   * A stretch widened to whole words or characters, or null if it holds none.
   * @param {Extent} extent
   * @param {Unit} unit
   */
  snapped(extent, unit) {
    const units = snapped(this.#offsets.text, this.#offsets.toUnits(extent), unit);
    return units && this.#offsets.toPoints(units);
  }

  /** Whether the selection was made from its end towards its start. */
  get backwards() {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
    if (!anchorNode || !focusNode) return false;
    return offsetOf(this.#lines, focusNode, focusOffset ?? 0) < offsetOf(this.#lines, anchorNode, anchorOffset ?? 0);
  }

  /** The offset at which the reader clicked, if that selected nothing. */
  caret() {
    const selected = this.#selectedUnits();
    return selected && selected.start === selected.end ? this.#offsets.toPoints(selected).start : null;
  }

  /** @param {Extent} extent */
  select(extent, backwards = false) {
    const { start, end } = this.#offsets.toUnits(extent);
    const [anchor, focus] = backwards ? [end, start] : [start, end];
    this.#isUnselected = false;
    getSelection()?.setBaseAndExtent(...placeOf(this.#lines, anchor), ...placeOf(this.#lines, focus));
  }

  unselect() {
    getSelection()?.removeAllRanges();
    this.#noteUnselected();
  }

  /** @param {Extent} extent */
  rangeOf(extent) {
    const { start, end } = this.#offsets.toUnits(extent);
    const range = new Range();
    range.setStart(...placeOf(this.#lines, start));
    range.setEnd(...placeOf(this.#lines, end));
    return range;
  }

  /**
   * The box of the character at an offset, in the window.
   * @param {number} offset
   */
  boxAt(offset) {
    const at = this.#unitOf(offset);
    const line = this.#lines[indexAt(this.#lines, at)];
    const { start, end } = graphemeAt(this.#offsets.text, Math.max(line.start, Math.min(at, line.end - 1)));
    return boxesOf(line, { start, end: Math.min(end, line.end) }).at(-1) ?? line.element.getBoundingClientRect();
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  offsetUnder({ clientX, clientY }) {
    const range = document.caretRangeFromPoint?.(clientX, clientY);
    const place = range ? { offsetNode: range.startContainer, offset: range.startOffset } : document.caretPositionFromPoint(clientX, clientY);
    if (!place || !this.#root.contains(place.offsetNode)) return null;
    const at = offsetOf(this.#lines, place.offsetNode, place.offset);
    return this.#offsets.toPoints({ start: at, end: at }).start;
  }

  /**
   * The first offset of a stretch that lies below a height in the window.
   * @param {Extent} extent
   * @param {number} y
   */
  firstBelow({ start, end }, y) {
    return start + firstIndex(end - start, (index) => this.boxAt(start + index).top > y);
  }

  /**
   * The word or character that begins at or after an offset, or ends at or before it.
   * @param {number} offset
   * @param {1 | -1} step
   * @param {Unit} unit
   */
  beside(offset, step, unit) {
    const found = neighbour(this.#offsets.text, this.#unitOf(offset), step, unit);
    return found && this.#offsets.toPoints(found);
  }

  /**
   * The word in the row above or below that is nearest to an offset.
   * @param {number} offset
   * @param {1 | -1} step
   */
  inNextRow(offset, step) {
    const from = this.boxAt(offset);
    /** @type {{word: Extent, box: DOMRect} | null} */
    let best = null;
    let word = this.beside(offset, step, "words");
    for (; word; word = this.beside(step > 0 ? word.end : word.start, step, "words")) {
      const box = this.boxAt(word.start);
      if (sameRow(box, from)) continue;
      if (best && !sameRow(box, best.box)) break;
      if (!best || Math.abs(box.left - from.left) < Math.abs(best.box.left - from.left)) best = { word, box };
    }
    return best?.word ?? null;
  }

  /** Whether most of the text's first words run from right to left. */
  get isMostlyRightToLeft() {
    const words = this.#offsets.text.slice(0, 5000).match(/\p{L}+/gu) ?? [];
    return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length;
  }

  /** @param {number} offset Whether the line that holds it runs from right to left. */
  inRightToLeftLine(offset) {
    const { start, end } = this.#lines[indexAt(this.#lines, this.#unitOf(offset))];
    return RIGHT_TO_LEFT.test(this.#offsets.text.slice(start, end));
  }

  /** @param {number} offset Whether the letters from there on run from right to left. */
  runsRightToLeft(offset) {
    const at = this.#unitOf(offset);
    const letter = this.#offsets.text.slice(at, at + 2);
    return /^\p{L}/u.test(letter) ? RIGHT_TO_LEFT.test(letter) : this.inRightToLeftLine(offset);
  }

  /** @param {number} offset */
  #unitOf(offset) {
    return this.#offsets.toUnits({ start: offset, end: offset }).start;
  }

  #noteUnselected() {
    this.#isUnselected = true;
    queueMicrotask(() => (this.#isUnselected = false));
  }

  #selectedUnits() {
    const selection = getSelection();
    if (this.#isUnselected || !selection?.rangeCount || !this.#root.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    return {
      start: offsetOf(this.#lines, range.startContainer, range.startOffset),
      end: offsetOf(this.#lines, range.endContainer, range.endOffset),
    };
  }
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function sameRow(a, b) {
  return Math.abs(a.top + a.bottom - b.top - b.bottom) < Math.max(a.height, b.height);
}
