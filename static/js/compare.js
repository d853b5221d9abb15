// A read-only text with everyone's spans, one lane an annotator.

import { byId, counted, h, pageData } from "./lib/dom.js";
import { inReadingOrder, markOf, stepped } from "./text/spans.js";
import { TextView } from "./text/view.js";

/** @import {Span} from "./text/spans.js" */
/** @import {Mark} from "./text/view.js" */

/**
 * @type {{text: string, categories: {id: string, name: string, color: string}[],
 *   lanes: {name: string, spans: Span[]}[]}}
 */
const { text, categories, lanes } = pageData("comparison");

const body = h("div");
const position = h("span", { className: "muted", role: "status" });
const detail = h("span", { className: "passage-detail" });
const stepper = (/** @type {string} */ label, /** @type {1 | -1} */ step) =>
  h("button", { type: "button", onclick: () => go(step) }, label);
const bar = h("div", { className: "passage-bar" }, stepper("Previous passage", -1), stepper("Next passage", 1), position, detail);
byId("comparison-text").replaceChildren(bar, body);

const view = new TextView(body, { text, laneNames: lanes.map((lane) => lane.name), onPick: pick });
const categoryOf = new Map(categories.map((category) => [category.id, category]));
const marks = lanes
  .flatMap(({ name, spans }, lane) =>
    spans.map((span) => {
      const mark = markOf(span, categoryOf.get(span.category), view.offsets);
      return { ...mark, lane, id: `${lane}:${span.id}`, description: `${name} · ${mark.description}` };
    }),
  )
  .sort(inReadingOrder);
const passages = passagesOf(marks);
let current = -1;

document.documentElement.style.scrollPadding = "80px 0 128px";
view.setMarks(marks);
position.textContent = passages.length ? counted(passages.length, "marked passage") : "Nobody marked anything.";
for (const button of bar.querySelectorAll("button")) button.hidden = !passages.length;

/**
 * Marks that overlap, directly or through others, make one passage.
 * @param {Mark[]} ordered
 */
function passagesOf(ordered) {
  /** @type {Mark[][]} */
  const found = [];
  let end = 0;
  for (const mark of ordered) {
    if (mark.start >= end) found.push([]);
    found.at(-1)?.push(mark);
    end = Math.max(end, mark.end);
  }
  return found;
}

/** @param {string} id */
function pick(id) {
  current = passages.findIndex((passage) => passage.some((mark) => mark.id === id));
  const markers = new Set(passages[current].map((mark) => mark.lane)).size;
  position.textContent = `Passage ${current + 1} of ${passages.length}, marked by ${markers} of ${lanes.length}`;
  detail.textContent = marks.find((mark) => mark.id === id)?.description ?? "";
  view.setPicked(id);
}

/** @param {1 | -1} step */
function go(step) {
  const [{ id }] = passages[stepped(current, step, passages.length)];
  pick(id);
  view.reveal(id);
}
