// The relations as a list beside the text, which jumps to either end of each.

import { sideBox } from "../editor/side_list.js";
import { counted, fill, grouped, h, keepSelection, scrollWithin, setText, showIf } from "../lib/dom.js";
import { endButton } from "./panel.js";
import { FAR } from "./relating.js";

/** @import {Marking} from "../editor/marking.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Related, Relating} from "./relating.js" */

const PAGE = 30;

/**
 * @param {Relating} relating
 * @param {Marking} marking
 * @param {() => Span | undefined} spanAtHand
 */
export function showList(relating, marking, spanAtHand) {
  /** @type {Record<string, (each: Related) => boolean>} */
  const filters = {
    All: () => true,
    "Of the picked span": ({ from, to }) => [from.id, to.id].includes(spanAtHand()?.id ?? ""),
    "Ends far apart": ({ from, to }) => Math.abs(from.start - to.start) > FAR,
    "Not allowed": ({ isMisfit }) => isMisfit,
  };
  const filter = h("select", { "aria-label": "Relations to list", onchange: () => turnTo(0) }, ...Object.keys(filters).map((name) => h("option", {}, name)));
  const [summary, list, place] = [h("summary"), h("ul"), h("span", { className: "muted small" })];
  const [back, on] = [-1, 1].map((step) => h("button", { className: "quiet", "aria-label": step < 0 ? "Earlier relations" : "Later relations", onclick: () => turnTo(page + step) }, step < 0 ? "‹" : "›"));
  const box = sideBox("relation-list", summary, h("div", { className: "row" }, filter, back, place, on), list);
  box.ontoggle = draw;
  let page = 0;
  /** @type {unknown[]} What the list was drawn for. */
  let drawnFor = [];
  /** @type {Related[]} */
  let shown = [];

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = wanted;
    draw();
    list.scrollTo(0, 0);
  }

  /** @param {Related} each */
  function entry(each) {
    const { id, type, from, to, isMisfit } = each;
    const name = h("span", { className: isMisfit ? "hint" : "muted" }, isMisfit && "⚠ ", h("bdi", {}, type.name), type.symmetric ? " ↔" : " →");
    const picks = h("button", { className: "quiet", title: relating.named(each), onclick: () => relating.goTo(id), onmousedown: keepSelection }, name);
    const [first, second] = [endButton(marking, from, () => relating.goTo(id, "from")), endButton(marking, to, () => relating.goTo(id, "to"))];
    return h("li", { ariaCurrent: each === relating.picked ? "true" : null }, first, picks, second);
  }

  function draw() {
    const { all, picked } = relating;
    const span = spanAtHand();
    const subject = [all, picked, span, page, filter.value, box.open];
    if (subject.every((part, at) => part === drawnFor[at])) return;
    if (all !== drawnFor[0]) {
      const misfits = all.filter(filters["Not allowed"]).length;
      box.hidden = !all.length;
      fill(summary, counted(all.length, "relation"), misfits > 0 && h("span", { className: "hint" }, `, ${misfits} not allowed`));
    }
    const listed = box.open ? all.filter(filters[filter.value]) : [];
    // The list follows what is picked in the text.
    const isNewPick = picked !== drawnFor[1] || span !== drawnFor[2];
    const followed = isNewPick ? listed.findIndex((each) => (picked ? each === picked : filters["Of the picked span"](each))) : -1;
    const pages = Math.ceil(listed.length / PAGE);
    page = subject[3] = followed < 0 ? Math.max(0, Math.min(page, pages - 1)) : Math.floor(followed / PAGE);
    const wanted = listed.slice(page * PAGE, (page + 1) * PAGE);
    const isSame = all === drawnFor[0] && picked === drawnFor[1] && wanted.length === shown.length && wanted.every((each, at) => each === shown[at]);
    [drawnFor, shown] = [subject, wanted];
    if (!isSame) fill(list, ...shown.map(entry), !shown.length && h("li", { className: "muted" }, "None."));
    setText(place, `${page * PAGE + 1}–${page * PAGE + shown.length} of ${grouped(listed.length)}`);
    for (const part of [back, place, on]) showIf(part, pages > 1);
    [back.disabled, on.disabled] = [page === 0, page === pages - 1];
    if (followed >= 0) scrollWithin(list, list.children[followed % PAGE]);
  }

  relating.addEventListener("change", draw);
  marking.addEventListener("change", draw);
  draw();
}
