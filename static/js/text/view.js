// The span renderer that every page with marked text shares. It knows nothing of who made the marks.
// All of the text is in the page, so the browser can find and select in it; but a sheet is laid out
// and its marks are drawn only when it comes near the window. Offsets in and out are code points.

import { h } from "../lib/dom.js";
import { buildLines, indexAt, offsetOf, placeOf } from "./lines.js";
import { Offsets } from "./offsets.js";
import { paint } from "./paint.js";
import { snapped } from "./snap.js";

/** @import {Line} from "./lines.js" */
/** @import {Extent} from "./offsets.js" */

/**
 * @typedef {object} Mark A span as it is drawn.
 * @property {string} id
 * @property {number} start
 * @property {number} end
 * @property {string} label
 * @property {string} description For the tooltip and for screen readers.
 * @property {string} color One of the colours in tokens.css.
 * @property {number} [lane] An index into the view's lane names.
 * @property {boolean} [incomplete]
 *
 * @typedef {Extent & {lines: Line[], element: HTMLElement, layer: HTMLElement, stale: boolean, near: boolean}} Sheet
 * A run of lines that is drawn as one.
 */

const SHEET_LINES = 60;
const SHEET_UNITS = 3000;
const UNITS_A_ROW = 75;

export class TextView {
  /** @type {Map<string, Mark>} In UTF-16 units. */
  #marks = new Map();
  /** @type {WeakMap<Mark, Mark>} */
  #converted = new WeakMap();
  /** @type {string | null} */
  #picked = null;
  #lines;
  #sheets;
  #laneNames;

  /**
   * @param {HTMLElement} root
   * @param {{text: string, laneNames?: string[], onPick?: (id: string) => void}} options
   */
  constructor(root, { text, laneNames = [], onPick }) {
    this.root = root;
    this.offsets = new Offsets(text);
    this.#laneNames = laneNames;
    this.#lines = buildLines(text);
    this.#sheets = buildSheets(this.#lines, text.length);
    root.classList.add("text-view");
    root.classList.toggle("with-lanes", laneNames.length > 0);
    root.style.setProperty("--lanes", String(laneNames.length || 1));
    root.replaceChildren();
    for (const sheet of this.#sheets) root.append(sheet.element);
    root.addEventListener("click", ({ target }) => {
      const id = target instanceof Element && target.closest("[data-mark]")?.getAttribute("data-mark");
      if (id) onPick?.(id);
    });
    this.#watchLayout();
  }

  /**
   * Show these marks. Only the sheets where something differs are drawn again.
   * To change a mark, pass a new object; passing the same object again costs next to nothing.
   * @param {Mark[]} marks
   */
  setMarks(marks) {
    const before = this.#marks;
    this.#marks = new Map();
    for (const given of marks) {
      let mark = this.#converted.get(given);
      if (!mark) this.#converted.set(given, (mark = { ...given, ...this.offsets.toUnits(given) }));
      this.#marks.set(mark.id, mark);
      const old = before.get(mark.id);
      if (old && (old === mark || alike(old, mark))) before.delete(mark.id);
      else this.#invalidate(mark);
    }
    for (const gone of before.values()) this.#invalidate(gone);
    this.#drawNear();
  }

  /** @param {string | null} id The mark to emphasise. */
  setPicked(id) {
    this.#picked = id;
    for (const element of this.root.querySelectorAll(".mark.picked")) element.classList.remove("picked");
    this.#emphasise(this.root);
  }

  /** @param {string} id The mark to scroll to. */
  reveal(id) {
    const mark = this.#marks.get(id);
    if (!mark) return;
    const index = indexAt(this.#sheets, mark.start);
    // With its neighbours drawn too, nothing moves after the jump.
    for (const sheet of this.#sheets.slice(Math.max(0, index - 1), index + 2)) this.#draw(sheet);
    this.root.querySelector(`${selectorOf(id)} .mark-wash`)?.scrollIntoView({ block: "center" });
  }

  /**
   * What the reader has selected in this text, widened to whole words or characters.
   * @param {"words" | "characters"} unit
   * @returns {Extent | null}
   */
  selection(unit) {
    const selected = this.#selectedUnits();
    const extent = selected && snapped(this.offsets.text, selected, unit);
    return extent && this.offsets.toPoints(extent);
  }

  /** The offset at which the reader clicked, if that selected nothing. */
  caret() {
    const selected = this.#selectedUnits();
    return selected && selected.start === selected.end ? this.offsets.toPoints(selected).start : null;
  }

  /** @param {Extent} extent */
  select(extent) {
    const { start, end } = this.offsets.toUnits(extent);
    getSelection()?.setBaseAndExtent(...placeOf(this.#lines, start), ...placeOf(this.#lines, end));
  }

  #selectedUnits() {
    const selection = getSelection();
    if (!selection?.rangeCount || !this.root.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    return {
      start: offsetOf(this.#lines, range.startContainer, range.startOffset),
      end: offsetOf(this.#lines, range.endContainer, range.endOffset),
    };
  }

  #watchLayout() {
    const sheetOf = new Map(this.#sheets.map((sheet) => [/** @type {Element} */ (sheet.element), sheet]));
    const nearness = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const sheet = sheetOf.get(target);
          if (sheet) sheet.near = isIntersecting;
        }
        this.#drawNear();
      },
      { rootMargin: "100% 0px" },
    );
    for (const element of sheetOf.keys()) nearness.observe(element);

    let width = this.root.clientWidth;
    new ResizeObserver(() => {
      if (width === this.root.clientWidth) return;
      width = this.root.clientWidth;
      for (const sheet of this.#sheets) sheet.stale = true;
      requestAnimationFrame(() => this.#drawNear());
    }).observe(this.root);
  }

  /** @param {Extent} units */
  #invalidate({ start, end }) {
    const last = indexAt(this.#sheets, end - 1);
    for (let index = indexAt(this.#sheets, start); index <= last; index++) this.#sheets[index].stale = true;
  }

  #drawNear() {
    for (const sheet of this.#sheets) if (sheet.near) this.#draw(sheet);
  }

  /** @param {Sheet} sheet */
  #draw(sheet) {
    if (!sheet.stale) return;
    sheet.stale = false;
    sheet.element.classList.add("drawn");
    const marks = [...this.#marks.values()].filter((mark) => mark.start < sheet.end && mark.end > sheet.start);
    // While it is measured bare the sheet keeps its height, or a window scrolled to the end would jump.
    sheet.element.style.minHeight = `${sheet.element.offsetHeight}px`;
    paint(this.offsets.text, sheet, marks, this.#laneNames);
    sheet.element.style.minHeight = "";
    this.#emphasise(sheet.layer);
  }

  /** @param {Element} within */
  #emphasise(within) {
    if (this.#picked === null) return;
    for (const element of within.querySelectorAll(selectorOf(this.#picked))) element.classList.add("picked");
  }
}

/** @param {string} id */
function selectorOf(id) {
  return `[data-mark="${CSS.escape(id)}"]`;
}

/**
 * @param {Mark} a
 * @param {Mark} b
 */
function alike(a, b) {
  const fields = /** @type {const} */ (["start", "end", "label", "description", "color", "lane", "incomplete"]);
  return fields.every((field) => a[field] === b[field]);
}

/**
 * @param {Line[]} lines
 * @param {number} textLength
 * @returns {Sheet[]}
 */
function buildSheets(lines, textLength) {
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
    return { start, end, lines: run, element, layer, stale: true, near: index === 0 };
  });
}
