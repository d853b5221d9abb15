// Lines are gathered in sheets. A sheet is laid out, and its marks are drawn, as one.
// Sheets are gathered in quires, so that a change makes the browser go over few neighbours at either level.

import { h } from "../lib/dom.js";

/** @import {Line} from "./lines.js" */
/** @import {Extent} from "./offsets.js" */
/** @typedef {Extent & {lines: Line[], element: HTMLElement, layer: HTMLElement, stale: boolean, near: boolean}} Sheet */

const SHEET_LINES = 10;
const SHEET_UNITS = 600;
const QUIRE_SHEETS = 30;
const UNITS_A_ROW = 75;

/**
 * @param {Line[]} lines
 * @param {number} textLength
 * @returns {Sheet[]}
 */
export function buildSheets(lines, textLength) {
  /** @type {Line[][]} */
  const runs = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && run.length < SHEET_LINES && line.start - run[0].start < SHEET_UNITS) run.push(line);
    else runs.push([line]);
  }
  return runs.map((run, index) => {
    const [start, end] = [run[0].start, runs[index + 1]?.[0].start ?? textLength];
    const layer = h("div", { className: "marks" });
    const element = h("div", { className: "sheet" }, ...run.map((line) => line.element), layer);
    element.style.setProperty("--rows", String(Math.ceil(Math.max(run.length * 0.75, (end - start) / UNITS_A_ROW))));
    return { start, end, lines: run, element, layer, stale: true, near: index < 3 };
  });
}

/** @param {Sheet[]} sheets */
export function buildQuires(sheets) {
  return Array.from({ length: Math.ceil(sheets.length / QUIRE_SHEETS) }, (_, index) => {
    const elements = sheets.slice(index * QUIRE_SHEETS, (index + 1) * QUIRE_SHEETS).map((sheet) => sheet.element);
    const rows = elements.reduce((sum, { style }) => sum + Number(style.getPropertyValue("--rows")), 0);
    const quire = h("div", { className: "quire" }, ...elements);
    quire.style.setProperty("--rows", String(rows));
    return quire;
  });
}

/** @param {IntersectionObserverEntry[]} entries */
export function farOnes(entries) {
  return entries.filter(({ isIntersecting }) => !isIntersecting).map(({ target }) => target);
}

/**
 * Let the browser skip the sheets or quires that have left the window, or each frame would cost more the more
 * has been read. They keep their marks and their height, so nothing moves.
 * @param {Element[]} elements
 */
export function rest(elements) {
  const far = /** @type {HTMLElement[]} */ (elements.filter((element) => element.matches(".drawn")));
  const heights = far.map((element) => element.getBoundingClientRect().height);
  far.forEach((element, at) => {
    element.style.containIntrinsicHeight = `${heights[at]}px`;
    element.classList.remove("drawn");
  });
}
