// A codebook's questions beside the text. Those in dispute are listed, and the rest are folded away.

import { announce, byId, counted, fill, h, keepSelection, keyCap, scrollWithin } from "../lib/dom.js";
import { nameOf, TYPING } from "../lib/keys.js";
import { shownValue } from "../lib/values.js";
import { chooserFor } from "./choosers.js";
import { history, named, stateAndActions, stateOf } from "./parts.js";

/** @import {Tools} from "../editor/tools.js" */
/** @import {Question} from "../editor/work.js" */
/** @import {Case} from "./case.js" */
/** @import {Cases} from "./cases.js" */
/** @import {Gold} from "./gold.js" */

// A narrow window has no room beside the text. sheet.css has the same query.
const narrow = matchMedia("(max-width: 56rem)");

/**
 * @param {{gold: Gold, cases: Cases, tools: Tools, questions: Question[], longestValue: number, onExample: (item: Case) => void}} parts
 */
export function showDisputes({ gold, cases, tools, questions, longestValue, onExample }) {
  const { marking, keymap } = tools;
  const taken = new Set(keymap.categories.values());
  const rows = questions.flatMap((question) => gold.cases.filter((item) => item.question === question.id).map((item) => rowFor(question, item)));
  let isUnfolded = false;
  const count = h("span", { className: "muted small" });
  const fold = h("button", { className: "quiet fold", onclick: toggleFold, onmousedown: keepSelection, "aria-keyshortcuts": "=" });
  const list = h("div", { className: "sheet-list" }, ...rows.map(({ element }) => element));
  const sheet = h("section", { id: "sheet", className: "disputes", "aria-label": "Questions" }, h("div", { className: "sheet-head row" }, h("h2", {}, "Questions"), count), list, fold);
  const place = () => byId(narrow.matches ? "dock" : "guideline-pane").before(sheet);
  narrow.addEventListener("change", place);
  place();
  byId("main").classList.add("with-sheet");
  byId("sheet-keys").hidden = false;
  byId("label-keys").hidden = true;

  /**
   * @param {Question} question
   * @param {Case} item
   */
  function rowFor(question, item) {
    const give = (/** @type {Case["verdict"]["label"]} */ label, how = { stay: false }) => cases.accept({ span: null, label }, how);
    const chooser = chooserFor({ question, item, give, isFree: (key) => !taken.has(key), tools, longestValue });
    const [summary, above, below] = [h("bdi"), h("div"), h("div", { className: "row state" })];
    const header = h("button", { onclick: () => cases.goTo(item), onmousedown: keepSelection }, h("bdi", { title: question.name }, question.name), summary);
    const notes = [item.leftEmpty.length > 0 && `Left empty by ${named(item.leftEmpty)}.`, item.unasked.length > 0 && `Not shown to ${named(item.unasked)}.`];
    const body = h(
      "div",
      { className: "body" },
      question.prompt ? h("p", { className: "prompt", dir: "auto" }, question.prompt) : null,
      above,
      chooser.element,
      notes.some(Boolean) && h("p", { className: "muted small" }, notes.filter(Boolean).join(" ")),
      below,
    );
    const element = h("div", { id: `answer-${question.id}`, className: question.shown_if ? "question follow-up" : "question" }, header, body);
    return { question, item, chooser, element, header, summary, above, below, body };
  }

  function toggleFold() {
    isUnfolded = !isUnfolded;
    draw();
  }

  /** @param {Case} item Whether the votes decide it, or it is free text that nobody has to choose. */
  function isFolded({ isOpen, isAdjudicated, verdict }) {
    return !isOpen && !isAdjudicated && !verdict.earlier;
  }

  function draw() {
    const asked = rows.filter(({ item }) => item.isAsked);
    for (const { question, item, chooser, element, header, summary, above, below, body } of rows) {
      const isCurrent = item === cases.atHand;
      element.hidden = !item.isAsked || (isFolded(item) && !isUnfolded && !isCurrent);
      element.classList.toggle("current", isCurrent);
      body.hidden = !isCurrent;
      header.ariaExpanded = String(isCurrent);
      Object.assign(summary, summaryOf(item));
      if (!isCurrent) continue;
      fill(above, ...history(item, cases, ({ label }) => [h("bdi", {}, shownValue(label ?? ""))]));
      // For a set, "no label" would be taken for "None of these", which is an answer.
      fill(below, ...stateAndActions(item, { cases, noun: question.kind === "choice" ? "label" : "answer", onExample }));
      chooser.show();
      announce(`${question.name}: ${stateOf(item)}`);
    }
    const open = asked.filter(({ item }) => item.isOpen).length;
    count.textContent = open ? `${open} to decide` : "None to decide";
    const folded = asked.filter(({ item }) => isFolded(item));
    const texts = folded.filter(({ item }) => !item.verdict.decided_by).length;
    const what = [folded.length > texts && `${folded.length - texts} agreed`, texts > 0 && counted(texts, "free text")].filter(Boolean).join(" and ");
    fill(fold, `${isUnfolded ? "Hide" : "Show"} ${what}`, keyCap("="));
    fold.hidden = !folded.length;
    fold.ariaExpanded = String(isUnfolded);
    list.hidden = rows.every(({ element }) => element.hidden);
    const current = rows.find(({ item }) => item === cases.atHand);
    if (current) scrollWithin(list, current.element);
  }

  /** @param {KeyboardEvent} event A question's keys come before the page's, unless they are meant for words or a field. */
  function onKey(event) {
    const [row, key, { target }] = [rows.find(({ item }) => item === cases.atHand), nameOf(event), event];
    if (document.querySelector("dialog[open]") || !(target instanceof Element)) return;
    if (key === "mod+enter") row?.chooser.commit?.();
    if (target.matches(`${TYPING}, select, [role=listbox]`) || (key === "enter" && target.matches("a, summary, button"))) return;
    const action = key === "=" ? toggleFold : !(marking.selected && marking.categories.size) && row?.chooser.actionOf(key);
    if (!action) return;
    if (event.repeat || action() !== false) event.preventDefault();
    else event.stopPropagation();
  }

  addEventListener("keydown", onKey, { capture: true });
  cases.onDifference(draw);
}

/** @param {Case} item */
function summaryOf({ verdict: { label, decided_by }, isAdjudicated, isOpen, options }) {
  if (decided_by) return { className: isAdjudicated ? "given" : "muted", textContent: label === null ? "no answer" : shownValue(label) };
  return { className: isOpen ? "undecided" : "muted", textContent: isOpen ? "open" : counted(options.length, "text") };
}
