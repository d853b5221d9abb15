// The span renderer that every page with marked text shares. It knows nothing of who made the marks.
// All of the text is in the page, so the browser can find and select in it; but a sheet is laid out
// and its marks are drawn only when it comes near the window. Offsets in and out are code points.

import { h } from "../lib/dom.js";
import { touchDevice } from "../lib/finger.js";
import { markAt } from "./aim.js";
import { Setting } from "./layout.js";
import { buildLines, indexAt } from "./lines.js";
import { Margin } from "./margin.js";
import { firstIndex, Offsets } from "./offsets.js";
import { restyled } from "./overlays.js";
import { paint, placed } from "./paint.js";
import { piecesOf, reshaped, sameShape } from "./pieces.js";
import { Places } from "./places.js";
import { buildQuires, buildSheets, farOnes, rest } from "./sheets.js";
import { neighbour } from "./snap.js";
import { isLong } from "./spans.js";
import { uncovered } from "./viewport.js";

/** @import {Layout} from "./layout.js" */
/** @import {Extent} from "./offsets.js" */
/** @import {Canvas, MarkedRow, Overlay} from "./overlays.js" */
/** @import {Sheet} from "./sheets.js" */

/**
 * @typedef {object} Mark A span as it is drawn.
 * @property {string} id
 * @property {number} start
 * @property {number} end
 * @property {[number, number][]} [pieces]
 * @property {string} label
 * @property {string} [detail] What the margin and the outline say after the label.
 * @property {string} description For the tooltip and for screen readers.
 * @property {string} color One of the colours in tokens.css.
 * @property {number} [lane] An index into the view's lane names.
 * @property {number} [share] If it stands for several people, the share of them who gave it.
 * @property {boolean} [incomplete]
 * @property {boolean} [given] Its words cannot be changed.
 * @property {boolean} [inMargin] The view sets it.
 */

export class TextView {
  /** @type {Map<string, Mark>} In UTF-16 units. */
  #marks = new Map();
  /** @type {Mark[]} As they were last given. */
  #given = [];
  /** @type {string | null} */
  #picked = null;
  #pickedPiece = 0;
  #hasHandles = false;
  /** @type {Set<Sheet>} */
  #emphasised = new Set();
  #sheets;
  #margin;
  #overlays;
  #setting;
  #sizes;

  /**
   * @param {HTMLElement} root
   * @param {{text: string, layout?: Layout | null, laneNames?: string[], overlays?: Overlay[], onPick?: (id: string, piece: number) => void}} options
   */
  constructor(root, { text, layout, laneNames = [], overlays = [], onPick }) {
    this.#overlays = [...overlays];
    this.root = root;
    this.offsets = new Offsets(text);
    this.laneNames = laneNames;
    const lines = buildLines(text);
    this.#setting = layout && new Setting(layout, this.offsets);
    this.#sheets = buildSheets(lines, text.length);
    this.places = new Places(root, lines, this.offsets);
    this.#margin = new Margin(root, this.places, laneNames);
    root.classList.add("text-view");
    root.classList.toggle("with-lanes", laneNames.length > 0);
    root.style.setProperty("--lanes", String(laneNames.length || 1));
    root.replaceChildren(...buildQuires(this.#sheets));
    root.addEventListener("click", ({ target }) => {
      const { markId, piece } = markAt(/** @type {Element} */ (target));
      if (markId) onPick?.(markId, piece);
    });
    this.#watchNearness();
    this.#sizes = this.#watchSize();
  }

  /** The marks in the margin, in reading order. */
  get longMarks() {
    return this.#margin.marks;
  }

  /**
   * Show these marks. Only the sheets where something differs are drawn again.
   * To change a mark, pass a new object; the same objects in the same order cost next to nothing.
   * @param {Mark[]} marks
   */
  setMarks(marks) {
    const [replaced, fresh] = differingParts(this.#given, marks);
    this.#given = [...marks];
    const gone = new Map(replaced.map(({ id }) => [id, /** @type {Mark} */ (this.#marks.get(id))]));
    for (const given of fresh) {
      const [old, mark] = [gone.get(given.id), this.#inUnits(given)];
      this.#marks.set(mark.id, mark);
      gone.delete(mark.id);
      if (old && alike(old, mark)) continue;
      this.#invalidate(mark);
      if (old) this.#invalidate(old);
    }
    for (const mark of gone.values()) {
      this.#marks.delete(mark.id);
      this.#invalidate(mark);
    }
    if (fresh.some(isLong) || replaced.some(isLong)) {
      this.#margin.setMarks(marks);
      this.#margin.fit((change) => this.#reflow(change));
      return this.#drawNear();
    }
    for (const sheet of this.#sheets) if (sheet.near) this.#draw(sheet);
    // Observing anew has the margin's bars follow in this frame, once the page is laid out anyway.
    this.#sizes.unobserve(this.root);
    this.#sizes.observe(this.root);
  }

  /** @param {Overlay} overlay */
  addOverlay(overlay) {
    this.#overlays.push(overlay);
    for (const sheet of this.#sheets) sheet.stale = true;
    // Overlays that are added together are drawn once.
    queueMicrotask(() => this.#drawNear());
  }

  /** @param {Extent[]} [extents] Where an overlay has something else to show. Without them, everywhere. */
  redraw(extents) {
    if (extents) for (const extent of extents) this.#invalidate(this.offsets.toUnits(extent));
    else for (const sheet of this.#sheets) sheet.stale = true;
    this.#drawNear();
  }

  /** @param {string | null} id The mark to emphasise. With handles, the edges of one of its pieces can be dragged. */
  setPicked(id, { handles = false, piece = 0 } = {}) {
    this.#margin.emphasise(id);
    this.#pickedPiece = piece;
    this.#picked = id;
    this.#hasHandles = handles;
    for (const { layer } of this.#emphasised) {
      for (const element of layer.querySelectorAll(".picked")) element.classList.remove("picked");
      for (const element of layer.querySelectorAll(".handle")) element.remove();
    }
    this.#emphasised.clear();
    const mark = id === null ? undefined : this.#marks.get(id);
    for (const sheet of mark ? this.#sheetsUnder(mark) : []) if (!sheet.stale) this.#emphasise(sheet);
  }

  /** @param {string} id The mark to scroll to. */
  reveal(id) {
    const mark = this.#marks.get(id);
    if (mark) this.revealOffset(this.offsets.toPoints(mark).start);
  }

  /**
   * Scroll until an offset shows, clear of the page's sticky bars. With `atTop`, it becomes the first to show.
   * With `withLanes`, the annotators' lanes under its row show too, as far as the window allows.
   * @param {number} offset
   */
  revealOffset(offset, { atTop = false, withLanes = false } = {}) {
    const index = indexAt(this.#sheets, this.offsets.toUnits({ start: offset, end: offset }).start);
    // With its neighbours drawn too, nothing moves after the jump.
    this.#drawAround(index);
    const box = this.places.boxAt(offset);
    const [top, bottom] = uncovered();
    const below = box.height * (withLanes ? 1 + this.laneNames.length : 1);
    const spare = Math.max(box.height, (bottom - top - below) / 2);
    if (atTop) scrollBy(0, box.top - top - box.height / 2);
    else if (box.top < top || box.bottom + below > bottom) scrollBy(0, box.top - top - spare);
  }

  /** The first offset that shows. */
  get firstShown() {
    const [top] = uncovered();
    const below = (/** @type {number} */ index) => this.#sheets[index].element.getBoundingClientRect().bottom > top;
    const sheet = this.#sheets[firstIndex(this.#sheets.length - 1, below)];
    return this.places.firstBelow(this.offsets.toPoints(sheet), top);
  }

  #watchNearness() {
    const sheetOf = new Map(this.#sheets.map((sheet) => [/** @type {Element} */ (sheet.element), sheet]));
    const nearness = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const sheet = sheetOf.get(target);
          if (sheet) sheet.near = isIntersecting;
        }
        rest(farOnes(entries));
        this.#drawNear();
      },
      { rootMargin: "100% 0px" },
    );
    // Each sheet that is watched costs time in every frame, so only those of nearby quires are.
    const quires = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          for (const element of target.children) {
            nearness[isIntersecting ? "observe" : "unobserve"](element);
            const sheet = sheetOf.get(element);
            if (sheet && !isIntersecting) sheet.near = false;
          }
        }
        // The sheets are no longer watched, or never were, so they rest with their quire.
        rest(farOnes(entries).flatMap((quire) => [quire, ...quire.children]));
        this.#drawNear();
      },
      { rootMargin: "200% 0px" },
    );
    for (const quire of this.root.children) quires.observe(quire);
  }

  #watchSize() {
    let width = this.root.clientWidth;
    // A laptop that is folded into a tablet gets larger letters and rows at the same width.
    let isForFinger = touchDevice.matches;
    const sizes = new ResizeObserver(() => {
      if (!this.root.isConnected) return;
      // The text grows as the browser lays more of it out, and the bars go with it.
      if (width === this.root.clientWidth && isForFinger === touchDevice.matches) return this.#drawMargin();
      [width, isForFinger] = [this.root.clientWidth, touchDevice.matches];
      for (const sheet of this.#sheets) sheet.stale = true;
      requestAnimationFrame(() => {
        this.#margin.fit((change) => this.#reflow(change));
        this.#drawNear();
      });
    });
    sizes.observe(this.root);
    return sizes;
  }

  /**
   * @param {Mark} given
   * @returns {Mark}
   */
  #inUnits(given) {
    const { start, end } = this.offsets.toUnits(given);
    const mark = { ...given, start, end, inMargin: isLong(given) };
    return given.pieces ? reshaped(mark, piecesOf(given).map((piece) => this.offsets.toUnits(piece))) : mark;
  }

  /** @param {() => void} change It alters the width of the text. The first row that shows stays where it is. */
  #reflow(change) {
    const kept = this.root.getBoundingClientRect().top < 0 ? this.firstShown : null;
    const top = kept === null ? 0 : this.places.boxAt(kept).top;
    change();
    for (const sheet of this.#sheets) sheet.stale = true;
    if (kept === null) return;
    this.#drawAround(indexAt(this.#sheets, this.offsets.toUnits({ start: kept, end: kept }).start));
    this.#drawNear();
    scrollBy(0, this.places.boxAt(kept).top - top);
  }

  /** @param {number} index */
  #drawAround(index) {
    for (const sheet of this.#sheets.slice(Math.max(0, index - 3), index + 4)) this.#draw(sheet);
  }

  /** @param {Extent} units */
  #sheetsUnder({ start, end }) {
    return this.#sheets.slice(indexAt(this.#sheets, start), indexAt(this.#sheets, Math.max(start, end - 1)) + 1);
  }

  /** @param {Extent} units */
  #invalidate(units) {
    for (const sheet of this.#sheetsUnder(units)) sheet.stale = true;
  }

  #drawNear() {
    for (const sheet of this.#sheets) if (sheet.near) this.#draw(sheet);
    this.#drawMargin();
  }

  #drawMargin() {
    const near = this.#sheets.filter((sheet) => sheet.near);
    const units = { start: near[0]?.start ?? 0, end: near.at(-1)?.end ?? 0 };
    this.#margin.draw(this.offsets.toPoints(units), (mark) => restyled(mark, this.#overlays));
    this.#margin.emphasise(this.#picked);
    for (const overlay of this.#overlays) overlay.tag?.(this.#margin.layer);
  }

  /** @param {Sheet} sheet */
  #draw(sheet) {
    for (const element of [sheet.element, sheet.element.parentElement]) element?.classList.toggle("drawn", true);
    if (!sheet.stale) return;
    sheet.stale = false;
    this.#setting?.style(sheet);
    const touches = (/** @type {Extent} */ { start, end }) => start < sheet.end && end > sheet.start;
    const firstWord = (/** @type {Mark} */ mark) => reshaped(mark, [neighbour(this.offsets.text, mark.start, 1, "words") ?? mark]);
    /** @type {Mark[]} */
    const touching = [];
    this.#marks.forEach((mark) => touches(mark) && touching.push(mark));
    const marks = touching.map((mark) => (mark.inMargin ? firstWord(mark) : mark)).filter(touches);
    const canvas = this.#canvas(sheet);
    // While it is measured bare the sheet keeps its height, or a window scrolled to the end would jump.
    sheet.element.style.minHeight = `${sheet.element.offsetHeight}px`;
    const roomAbove = (/** @type {MarkedRow[]} */ rows) => {
      const wishes = this.#overlays.map((overlay) => overlay.roomAbove?.({ ...canvas, rows }) ?? []);
      return rows.map((_, at) => Math.max(0, ...wishes.map((wish) => wish[at] ?? 0)));
    };
    const rows = paint(this.offsets.text, sheet, marks.map((mark) => restyled(mark, this.#overlays)), this.laneNames, roomAbove);
    sheet.element.style.minHeight = "";
    this.#setting?.shade(sheet);
    for (const overlay of this.#overlays) {
      overlay.tag?.(sheet.layer);
      overlay.draw?.({ ...canvas, rows });
    }
    this.#emphasise(sheet);
  }

  /**
   * @param {Sheet} sheet
   * @returns {Omit<Canvas, "rows">}
   */
  #canvas(sheet) {
    const { offsetLeft: left, offsetWidth } = sheet.lines[0].element;
    const boxAt = (/** @type {number} */ offset) => {
      const [box, corner] = [this.places.boxAt(offset), sheet.element.getBoundingClientRect()];
      return new DOMRect(box.left - corner.left, box.top - corner.top, box.width, box.height);
    };
    return { ...this.offsets.toPoints(sheet), left, right: left + offsetWidth, layer: sheet.layer, boxAt };
  }

  /** @param {Sheet} sheet */
  #emphasise(sheet) {
    const mark = this.#picked === null ? undefined : this.#marks.get(this.#picked);
    if (!mark || mark.end <= sheet.start || mark.start >= sheet.end) return;
    this.#emphasised.add(sheet);
    for (const element of sheet.layer.querySelectorAll(`[data-mark="${CSS.escape(mark.id)}"]`)) element.classList.add("picked");
    // Handles are measured when the tools have made their changes too, so that the page is laid out once for all.
    if (this.#hasHandles) queueMicrotask(() => this.#addHandles(sheet));
  }

  /** @param {Sheet} sheet */
  #addHandles(sheet) {
    const mark = this.#picked === null ? undefined : this.#marks.get(this.#picked);
    if (!mark || !this.#hasHandles || !this.#emphasised.has(sheet) || sheet.layer.querySelector(".handle")) return;
    const piece = piecesOf(mark)[this.#pickedPiece] ?? piecesOf(mark)[0];
    const points = this.offsets.toPoints(piece);
    const edges = /** @type {const} */ ([["start", piece.start, points.start], ["end", piece.end - 1, points.end - 1]]);
    const handles = edges
      .filter(([, unit]) => sheet.start <= unit && unit < sheet.end)
      .map(([edge, , offset]) => {
        const [box, corner] = [this.places.boxAt(offset), sheet.element.getBoundingClientRect()];
        const x = (edge === "start") === this.places.runsRightToLeft(offset) ? box.right : box.left;
        const handle = h("span", { className: `handle color-${restyled(mark, this.#overlays).color}`, title: `Drag the ${edge}`, "data-edge": edge });
        return placed(handle, { left: x - corner.left, top: box.top - corner.top });
      });
    sheet.layer.append(...handles);
  }
}

/**
 * Two lists without the beginning and the end that they share.
 * @param {Mark[]} a
 * @param {Mark[]} b
 */
function differingParts(a, b) {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}

/**
 * @param {Mark} a
 * @param {Mark} b
 */
function alike(a, b) {
  const fields = /** @type {const} */ (["label", "description", "color", "lane", "share", "incomplete", "given"]);
  return sameShape(a, b) && fields.every((field) => a[field] === b[field]);
}
