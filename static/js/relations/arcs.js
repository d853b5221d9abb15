// Draws links between marks as labelled arcs above the words. It knows nothing of who made them.

import { h } from "../lib/dom.js";
import { placed } from "../text/paint.js";
import { LONG } from "../text/spans.js";
import { layOut } from "./layout.js";

/** @import {Canvas, MarkedRow, Overlay} from "../text/overlays.js" */
/** @import {Shape} from "../text/pieces.js" */
/** @import {TextView} from "../text/view.js" */
/** @import {Run} from "./layout.js" */

/**
 * @typedef {object} Link A relation as it is drawn.
 * @property {string} id Its label has this as `data-link`.
 * @property {Shape & {id: string}} from With the id of a mark.
 * @property {Shape & {id: string}} to
 * @property {string} label
 * @property {boolean} [symmetric]
 * @property {string} [look] A class for its line and label, such as "misfit" or "tentative".
 * @property {string} [remark] It ends the tooltip.
 */

const LABEL_PADDING = 12;
/** Under the lowest level, for the arrowheads. */
const FOOT_ROOM = 9;
const HEAD_ROOM = 3;
const LANE_SPACING = 6;
const CORNER = 5;
const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

export class Arcs {
  /** @type {Map<string, Link>} */
  #links = new Map();
  /** @type {Map<string, Link[]>} By the id of either end. */
  #byMark = new Map();
  /** @type {Map<string, Element[]>} What has been drawn for each link. */
  #drawn = new Map();
  /** @type {Map<string, string>} */
  #emphasis = new Map();
  /** @type {WeakMap<MarkedRow[], {runs: Run<Link>[][], step: number}>} */
  #plans = new WeakMap();
  /** @type {TextView | undefined} The view that the links belong to. */
  #view;
  #host;

  /** @param {{view: TextView, addOverlay: (overlay: Overlay) => void}} host Such as a `Marking`. */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Link[]} links Only the sheets where a link differs are drawn again. */
  set(links) {
    const [{ view }, isFirst] = [this.#host, !this.#view];
    const old = view === this.#view ? this.#links : new Map();
    if (view !== this.#view) this.#drawn.clear();
    this.#view = view;
    this.#links = new Map(links.map((link) => [link.id, link]));
    this.#byMark = new Map();
    for (const link of links) {
      for (const { id } of [link.from, link.to]) (this.#byMark.get(id) ?? this.#byMark.set(id, []).get(id))?.push(link);
    }
    if (isFirst) return this.#host.addOverlay({ roomAbove: (canvas) => this.#plan(canvas), draw: (canvas) => this.#draw(canvas) });
    const changed = [...links, ...old.values()].filter(({ id }) => !alike(old.get(id), this.#links.get(id)));
    if (changed.length) view.redraw(changed.flatMap(({ from, to }) => [from, to]).map(({ start, end }) => ({ start, end: Math.min(end, start + LONG) })));
  }

  /** @param {string} markId */
  linksOf(markId) {
    return this.#byMark.get(markId) ?? [];
  }

  /** @param {Map<string, "lit" | "picked">} emphasis By the id of a link. */
  emphasise(emphasis) {
    const ids = [...this.#emphasis.keys(), ...emphasis.keys()];
    this.#emphasis = emphasis;
    for (const id of ids) for (const element of this.#drawn.get(id) ?? []) this.#dress(element, id);
  }

  /**
   * @param {Element} element
   * @param {string} id
   */
  #dress(element, id) {
    for (const name of ["lit", "picked"]) element.classList.toggle(`arc-${name}`, this.#emphasis.get(id) === name);
  }

  /** @param {Canvas} canvas */
  #plan(canvas) {
    const view = this.#view;
    const links = new Set(canvas.rows.flatMap(({ anchors }) => anchors.flatMap(({ id }) => this.linksOf(id))));
    // A new document is drawn once before its links are set.
    if (view !== this.#host.view || !links.size) return [];
    const style = getComputedStyle(canvas.layer);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const step = parseFloat(style.lineHeight) + 1;
    const widthOf = (/** @type {Run<Link>} */ run) => Math.ceil(ruler.measureText(this.#labelOf(run)).width) + LABEL_PADDING;
    const runs = layOut([...links], canvas, { lanes: lanesBeside(view, canvas), widthOf });
    this.#plans.set(canvas.rows, { runs, step });
    return runs.map((own) => (own.length ? FOOT_ROOM + HEAD_ROOM + step * (1 + Math.max(...own.map(({ level }) => level))) : 0));
  }

  /** @param {Run<Link>} run */
  #labelOf({ link, isStub, more, feet: [{ end }] }) {
    if (more) return `${more} more`;
    if (!isStub) return link.label;
    const [here, there] = end === "from" ? [link.from, link.to] : [link.to, link.from];
    const words = this.#host.view.offsets.excerpt(there, 18);
    return `\u2068${link.label}\u2069 ${link.symmetric ? "↔" : end === "from" ? "→" : "←"} “\u2068${words}\u2069” ${there.start < here.start ? "↑" : "↓"}`;
  }

  /** @param {Canvas} canvas */
  #draw({ rows, layer }) {
    const plan = this.#plans.get(rows);
    if (!plan) return;
    const heightOf = (/** @type {Run<Link>} */ { row, level }) => Math.round(rows[row].top - FOOT_ROOM - (level + 0.5) * plan.step) + 0.5;
    const runs = plan.runs.flat();
    for (const link of new Set(runs.map((run) => run.link))) {
      const own = runs.filter((run) => run.link === link);
      const strokes = own[0].lane === undefined ? own.map((run) => [run]) : [own];
      const line = strokes.map((stroke) => rounded(cornersOf(stroke, rows, heightOf))).join("");
      const heads = own.flatMap(({ feet, row, more }) => feet.filter(({ end }) => end === "to" && !link.symmetric && !more).map(({ x }) => `M${x + 0.5} ${rows[row].top}l-3.5 -6h7z`));
      const picture = svg("svg", { "aria-hidden": "true" }, svg("path", { class: "halo", d: line }), svg("path", { d: line }), svg("path", { class: "head", d: heads.join("") }));
      const labels = own.filter(({ width }) => width).map((run) => this.#label(run, heightOf(run) - (plan.step - 2) / 2));
      const arc = h("div", { className: `arc ${link.look ?? ""}` }, picture, ...labels);
      this.#dress(arc, link.id);
      this.#drawn.set(link.id, [...(this.#drawn.get(link.id) ?? []).filter(({ isConnected }) => isConnected), arc]);
      layer.append(arc);
    }
  }

  /**
   * @param {Run<Link>} run
   * @param {number} top
   */
  #label(run, top) {
    const { link, isStub, more, feet, labelLeft: left, width } = run;
    const [from, to] = [link.from, link.to].map((end) => `“${this.#host.view.offsets.excerpt(end, 40)}”`);
    const ends = link.symmetric ? `${from} and ${to}` : `${from} to ${to}`;
    const title = more ? `${more} more relations` : [`${link.label}: ${ends}`, link.remark].filter(Boolean).join(". ");
    const picks = more ? { "data-mark": feet[0].anchor.id } : { "data-link": link.id };
    return placed(h("span", { className: "arc-label", role: "button", title, ariaLabel: isStub ? null : title, ...picks }, this.#labelOf(run)), { left, top, width });
  }
}

/**
 * @param {Link | undefined} a
 * @param {Link | undefined} b
 */
function alike(a, b) {
  const ends = /** @type {const} */ (["from", "to"]);
  const fields = /** @type {const} */ (["label", "symmetric", "look", "remark"]);
  if (!a || !b) return false;
  return fields.every((name) => a[name] === b[name]) && ends.every((end) => a[end].id === b[end].id && a[end].start === b[end].start && a[end].end === b[end].end && a[end].pieces === b[end].pieces);
}

/**
 * The lanes in the paper's padding. The bars of long spans and the names of annotators come first.
 * @param {TextView} view
 * @param {Canvas} canvas
 */
function lanesBeside({ root, longMarks, laneNames }, { left, right }) {
  if (longMarks.length) return [];
  const padding = parseFloat(getComputedStyle(root.parentElement ?? root).paddingRight);
  const distances = Array.from({ length: Math.floor(padding / LANE_SPACING) - 1 }, (_, at) => (at + 1) * LANE_SPACING);
  return distances.flatMap((distance) => (laneNames.length ? [right + distance] : [right + distance, left - distance]));
}

/**
 * @param {Run<Link>[]} stroke One run, or the two that a lane joins.
 * @param {MarkedRow[]} rows
 * @param {(run: Run<Link>) => number} heightOf
 */
function cornersOf(stroke, rows, heightOf) {
  const legs = stroke.flatMap((run) =>
    run.feet.map(({ x }) => {
      const onward = run.lane ?? (run.isStub ? run.labelLeft + run.width / 2 : undefined);
      return [[x + 0.5, rows[run.row].top], [x + 0.5, heightOf(run)], ...(onward === undefined ? [] : [[onward + 0.5, heightOf(run)]])];
    }),
  );
  return [...legs[0], ...(legs[1]?.reverse() ?? [])];
}

/** @param {number[][]} points A line through them, with round corners. */
function rounded(points) {
  const toward = (/** @type {number[]} */ [x, y], /** @type {number[]} */ [toX, toY]) => {
    const share = Math.min(0.5, CORNER / Math.hypot(toX - x, toY - y));
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  const corners = points.slice(1, -1).map((point, at) => `L${toward(point, points[at])}Q${point} ${toward(point, points[at + 2])}`);
  return `M${points[0]}${corners.join("")}L${points.at(-1)}`;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...Element} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
