// Draws one sheet's marks: a wash behind the words, and a labelled bar in a track under them.
// Marks lie over the text and never in it, so letters join, wrap and copy as if they were not there.

import { arrange, h } from "../lib/dom.js";
import { insertAt } from "./lines.js";
import { measureRows, offsetInside } from "./measure.js";
import { RIGHT_TO_LEFT } from "./places.js";
import { stack } from "./tracks.js";

/** @import {Part, Row} from "./measure.js" */
/** @import {MarkedRow} from "./overlays.js" */
/** @import {Sheet} from "./sheets.js" */
/** @import {Mark} from "./view.js" */
/** @typedef {ReturnType<typeof claimFor>} Bar */
/** @typedef {{looks: string, build: () => HTMLElement}} Figure Two with the same `looks` would be built alike. */

const LABEL_PADDING = 10;
/** The length of the dotted line that says that a span goes on in another row. */
const TAIL = 18;
const GAP_UNDER_STACK = 8;
const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
/** @type {WeakMap<HTMLElement, Map<string, HTMLElement>>} Each layer's figures, by their looks. */
const shownIn = new WeakMap();

/**
 * @param {string} text
 * @param {Sheet} sheet
 * @param {Mark[]} marks In UTF-16 units. One that is in the margin gets an anchor and no bar.
 * @param {string[]} laneNames
 * @param {(rows: MarkedRow[]) => number[]} roomAbove
 * @returns {MarkedRow[]}
 */
export function paint(text, sheet, marks, laneNames, roomAbove) {
  removeRoom(sheet);
  if (!marks.length) {
    show(sheet.layer, []);
    return [];
  }
  const layer = getComputedStyle(sheet.layer);
  ruler.font = `${layer.fontWeight} ${layer.fontSize} ${layer.fontFamily}`;
  const trackHeight = parseFloat(layer.lineHeight);
  const fontSize = parseFloat(getComputedStyle(sheet.element).fontSize);
  const width = sheet.element.clientWidth;
  const nearestFirst = marks.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0) || a.end - a.start - (b.end - b.start) || a.start - b.start);
  const rows = measureRows(text, sheet, nearestFirst);
  const markedRows = rows.map(({ top, height, parts }) => {
    const wordsHeight = Math.min(height, Math.round(fontSize * 1.3));
    const wordsTop = top + (height - wordsHeight) / 2;
    const anchors = parts.map(({ mark, begun, boxes: [{ left, right }] }) => ({ id: mark.id, first: begun[0] === 0, left, right }));
    return { anchors, top: wordsTop, bottom: wordsTop + wordsHeight };
  });
  const wanted = roomAbove(markedRows);
  /** @type {Figure[]} */
  const drawing = [];
  let added = 0;
  const rooms = rows.map((row, at) => {
    const [words, above] = [markedRows[at], Math.ceil(wanted[at] ?? 0)];
    words.top += added + above;
    words.bottom += added + above;
    const wordsHeight = words.bottom - words.top;
    // Where marks share a row, a bare bar would not say which one it continues.
    const parts = row.parts.filter(({ mark }) => !mark.inMargin);
    const rightToLeft = parts.some(({ mark }) => mark.pieces) && RIGHT_TO_LEFT.test(text.slice(row.line.start, row.line.end));
    const crowded = stack(parts.map((part) => claimFor(part, false, width, rightToLeft))).length > 1;
    const tracks = stack(parts.map((part) => claimFor(part, part.first || part.begun.length > 0 || crowded, width, rightToLeft)));
    tracks.forEach(({ lane, claims }, index) => {
      const top = words.bottom + index * trackHeight;
      if (laneNames.length && lane !== tracks[index - 1]?.lane) {
        const name = laneNames[lane];
        drawing.push({ looks: `${top} ${name}`, build: () => placed(h("span", { className: "lane-name", title: name }, name), { top }) });
      }
      for (const bar of claims) {
        drawing.push({ looks: JSON.stringify([bar, top, words.top, wordsHeight]), build: () => drawBar(bar, top, words.top, wordsHeight) });
      }
    });
    // One track fits between the rows as they are, so a first mark moves nothing.
    const gap = tracks.length > 1 ? GAP_UNDER_STACK : 0;
    const below = Math.max(0, Math.ceil(wordsHeight + tracks.length * trackHeight + gap - row.height));
    added += above + below;
    const needsStrut = (above > 0 && !row.isFirst) || (below > 0 && !row.isLast);
    return { row, above, below, inside: needsStrut ? offsetInside(text, sheet, row) : 0 };
  });
  for (const room of rooms) makeRoom(room);
  show(sheet.layer, drawing);
  return markedRows;
}

/**
 * Let a layer hold these figures and nothing else. Those that it has already stay, and need no style, layout or paint.
 * @param {HTMLElement} layer
 * @param {Figure[]} figures
 */
function show(layer, figures) {
  const before = shownIn.get(layer);
  const now = new Map(figures.map(({ looks, build }) => [looks, before?.get(looks) ?? build()]));
  shownIn.set(layer, now);
  arrange(layer, [...now.values()]);
}

/** @param {Sheet} sheet */
function removeRoom(sheet) {
  for (const { element } of sheet.lines) {
    for (const side of ["padding-top", "padding-bottom"]) element.style.removeProperty(side);
    for (const strut of [...element.children]) strut.remove();
    if (element.childNodes.length > 1) element.normalize();
  }
}

/**
 * @param {Part} part
 * @param {boolean} labelled
 * @param {number} sheetWidth
 * @param {boolean} rightToLeft
 */
function claimFor(part, labelled, sheetWidth, rightToLeft) {
  const left = Math.min(...part.boxes.map((box) => box.left));
  const right = Math.max(...part.boxes.map((box) => box.right));
  const [label, count] = [labelOf(part), part.mark.pieces?.length ?? 1];
  const [first, last] = [part.boxes[0].piece, part.boxes[part.boxes.length - 1].piece];
  const tails = [first > 0 && part.begun.includes(first), last < count - 1 && part.ended.includes(last)];
  const [leftTail, rightTail] = (rightToLeft ? tails.reverse() : tails).map((has) => (has ? TAIL : 0));
  const wanted = labelled ? Math.ceil(ruler.measureText(label).width) + LABEL_PADDING : 0;
  const labelWidth = Math.min(wanted, sheetWidth / 2);
  const labelLeft = Math.min(left, sheetWidth - labelWidth);
  const room = { left: Math.min(labelLeft, left - leftTail), right: Math.max(right, labelLeft + labelWidth) + rightTail };
  const link = last > first || leftTail || rightTail ? { left: left - leftTail, width: (rightTail ? room.right : right) - left + leftTail } : null;
  return { part, lane: part.mark.lane ?? 0, label, labelLeft, labelWidth, link, ...room };
}

/** @param {Part} part Where a row has only some of a span's pieces, the label says which. */
function labelOf({ mark: { label, pieces }, boxes }) {
  const [first, last] = [boxes[0].piece + 1, boxes[boxes.length - 1].piece + 1];
  return !pieces || last - first + 1 === pieces.length ? label : `${label} ${first}${last > first ? `–${last}` : ""}/${pieces.length}`;
}

/**
 * @param {Bar} bar
 * @param {number} top
 * @param {number} wordsTop
 * @param {number} wordsHeight
 */
function drawBar({ part: { mark, first, begun, boxes }, label, labelLeft, labelWidth, link }, top, wordsTop, wordsHeight) {
  const group = h("div", { className: `mark color-${mark.color}`, title: mark.description, "data-mark": mark.id });
  group.classList.toggle("incomplete", Boolean(mark.incomplete));
  group.classList.toggle("given-span", Boolean(mark.given));
  if (mark.share) {
    group.classList.add("shared");
    group.style.setProperty("--share", String(mark.share));
  }
  if (link) group.append(placed(h("span", { className: "mark-link" }), { ...link, top }));
  for (const box of boxes) {
    const across = { left: box.left, width: box.right - box.left };
    group.append(
      placed(h("span", { className: "mark-wash", "data-piece": box.piece }), { ...across, top: wordsTop, height: wordsHeight }),
      placed(h("span", { className: "mark-bar", "data-piece": box.piece }), { ...across, top }),
    );
  }
  if (labelWidth) {
    const className = (mark.pieces ? begun.length : first) ? "mark-label" : "mark-label continued";
    const button = h("button", { type: "button", className, tabIndex: -1, "aria-label": mark.description, "data-piece": boxes[0].piece }, label);
    group.append(placed(button, { left: labelLeft, top, width: labelWidth }));
  }
  return group;
}

/**
 * Push a row away from its neighbours. Within a line, an empty element that is raised or lowered does that.
 * @param {{row: Row, above: number, below: number, inside: number}} room
 */
function makeRoom({ row: { line, isFirst, isLast }, above, below, inside }) {
  const strut = (/** @type {number} */ raised) => insertAt(line, inside, placed(h("span", { className: "strut" }), { "vertical-align": raised }));
  if (above && isFirst) line.element.style.paddingTop = `${above}px`;
  else if (above) strut(above);
  if (below && isLast) line.element.style.paddingBottom = `${below}px`;
  else if (below) strut(-below);
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} pixels
 */
export function placed(element, pixels) {
  for (const [name, value] of Object.entries(pixels)) element.style.setProperty(name, `${value}px`);
  return element;
}
