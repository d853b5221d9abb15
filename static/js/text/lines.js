// A text as one element a line, and the way between offsets (UTF-16 units) and places in the DOM.

import { firstIndex } from "./offsets.js";
import { graphemeAt } from "./snap.js";

/** @import {Extent} from "./offsets.js" */
/** @typedef {Extent & {element: HTMLElement}} Line Its extent leaves out the line break. */

// A longer line is shown in parts, so that no single piece of layout is large.
const LONGEST_LINE = 6000;
// Verse and drama: what wraps from a deeply indented line should not jut out to its left.
const INDENTED = /^ {8}\P{L}*[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u;
// The browser adjusts every range at each change to the page until it is collected, so one serves for all.
const range = new Range();

/**
 * @param {string} text
 * @returns {Line[]}
 */
export function buildLines(text) {
  /** @type {Line[]} */
  const lines = [];
  const add = (/** @type {number} */ start, /** @type {number} */ end) => {
    const element = document.createElement("div");
    const content = text.slice(start, end);
    element.className = INDENTED.test(content) ? "line indented" : content.trim() ? "line" : "line blank";
    element.append(content);
    lines.push({ start, end, element });
  };
  let start = 0;
  for (const lineBreak of text.matchAll(/\r\n|[\n\r\v\f\u0085\u2028\u2029]|$/g)) {
    while (lineBreak.index - start > LONGEST_LINE) {
      const afterSpace = text.slice(start, start + LONGEST_LINE).lastIndexOf(" ") + 1;
      const cut = afterSpace ? start + afterSpace : graphemeAt(text, start + LONGEST_LINE).start;
      add(start, cut);
      start = cut;
    }
    add(start, lineBreak.index);
    start = lineBreak.index + lineBreak[0].length;
  }
  return lines;
}

/**
 * The index of the line, or run of lines, that holds an offset.
 * @param {Extent[]} parts
 * @param {number} offset
 */
export function indexAt(parts, offset) {
  return Math.max(0, firstIndex(parts.length, (index) => parts[index].start > offset) - 1);
}

/**
 * @param {Line[]} lines
 * @param {number} offset
 * @returns {[Node, number]}
 */
export function placeOf(lines, offset) {
  const { start, element } = lines[indexAt(lines, offset)];
  let rest = offset - start;
  for (const node of element.childNodes) {
    if (!(node instanceof Text)) continue;
    if (rest <= node.length) return [node, rest];
    rest -= node.length;
  }
  return [element, element.childNodes.length];
}

/**
 * The offset of any place in the page; one outside the lines counts as the nearest edge before it.
 * @param {Line[]} lines
 * @param {Node} node
 * @param {number} position
 */
export function offsetOf(lines, node, position) {
  range.setStart(node, position);
  range.collapse(true);
  const line = lines[firstIndex(lines.length, (index) => range.comparePoint(lines[index].element, 0) > 0) - 1];
  if (!line) return 0;
  if (!line.element.contains(node)) return line.end;
  range.setStart(line.element, 0);
  return line.start + range.toString().length;
}

/**
 * @param {Line} line
 * @param {number} offset
 * @param {Element} element It must hold no text.
 */
export function insertAt(line, offset, element) {
  range.setStart(...placeOf([line], offset));
  range.collapse(true);
  range.insertNode(element);
}

/**
 * The boxes on screen of a stretch of one line.
 * @param {Line} line
 * @param {Extent} extent
 */
export function boxesOf(line, { start, end }) {
  range.setStart(...placeOf([line], start));
  range.setEnd(...placeOf([line], end));
  const boxes = [...range.getClientRects()];
  const wide = boxes.filter((box) => box.width > 0);
  return wide.length ? wide : boxes.slice(-1);
}
