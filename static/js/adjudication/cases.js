// The case at hand: what the annotators said, the keys that decide it, and the way to the next.

import { byId, counted, fill, h, keepSelection } from "../lib/dom.js";
import { markOf, stepped } from "../text/spans.js";

/** @import {Marking} from "../editor/marking.js" */
/** @import {Question} from "../editor/work.js" */
/** @import {Case, Gold, Option} from "./gold.js" */

const MOST_NAMES = 3;

export class Cases {
  /** @type {Case | undefined} */
  current;
  #gold;
  #marking;
  #questions;
  #onExample;

  /**
   * @param {Gold} gold
   * @param {Marking} marking
   * @param {Question[]} questions
   * @param {(item: Case) => void} onExample
   */
  constructor(gold, marking, questions, onExample) {
    this.#gold = gold;
    this.#marking = marking;
    this.#questions = new Map(questions.map((question) => [question.id, question]));
    this.#onExample = onExample;
    gold.otherMarks = gold.cases.flatMap((item) => item.options.flatMap((option) => this.#marksOf(item, option)));
    gold.dispatchEvent(new Event("work"));
    marking.onOtherPicked = (id) => this.goTo(gold.cases.find((item) => id.startsWith(`${item.id}:`)));
    marking.addEventListener("change", () => {
      this.current = gold.cases.find(({ id }) => id === marking.picked?.id) ?? this.current;
      this.#draw();
    });
  }

  /** @param {Case | undefined} item */
  goTo(item) {
    this.current = item;
    this.#marking.pickAlone(item?.span ? item.id : null);
    if (item && !item.question) this.#marking.view.revealOffset(item.start);
  }

  /** @param {1 | -1} step */
  step(step) {
    const cases = this.#gold.cases.filter((item) => item === this.current || item.decided_by !== "withdrawn");
    if (cases.length) this.goTo(cases[stepped(this.current ? cases.indexOf(this.current) : -1, step, cases.length)]);
  }

  /** The next open case, going round; with none left, stay. */
  toOpen() {
    const { cases } = this.#gold;
    const from = this.current ? cases.indexOf(this.current) : 0;
    this.goTo([...cases.slice(from), ...cases].find((item) => !item.decided_by) ?? this.current ?? cases[0]);
  }

  /**
   * @param {number} index Into the options of the case at hand.
   * @param {{stay?: boolean}} [how] Stay on the case, to edit the span.
   */
  accept(index, { stay = false } = {}) {
    const option = this.current && this.#optionsOf(this.current)[index];
    if (!this.current || !option || !this.#gold.work.editable) return;
    this.#gold.decide(this.current, option);
    if (stay) this.goTo(this.current);
    else this.toOpen();
  }

  reject() {
    if (!this.current || !this.#gold.work.editable) return;
    this.#gold.reject(this.current);
    this.toOpen();
  }

  /**
   * For a question, every label in the guideline's order, so that a key always means the same.
   * @param {Case} item
   * @returns {Option[]}
   */
  #optionsOf({ question, options }) {
    const labels = this.#questions.get(question)?.labels;
    return labels?.map((label) => options.find((option) => option.label === label) ?? { label, span: null, annotators: [] }) ?? options;
  }

  /**
   * @param {Case} item
   * @param {Option} option
   */
  #marksOf(item, { span, annotators }) {
    if (!span) return [];
    const mark = markOf({ ...span, id: "" }, this.#marking.categories.get(span.category), this.#marking.view.offsets);
    return annotators.map((name) => {
      const lane = this.#gold.laneNames.lastIndexOf(name);
      return { ...mark, lane, id: `${item.id}:${lane}`, description: `${name} · ${mark.description}` };
    });
  }

  /**
   * @param {Case} item
   * @param {Option} option
   * @param {number} index
   */
  #button(item, { span, label, annotators }, index) {
    const category = span && this.#marking.categories.get(span.category);
    const values = Object.entries(span?.attributes ?? {}).map(([name, value]) => `${name}: ${value}`);
    const isGold = Boolean(item.decided_by) && label === item.label && JSON.stringify(span) === JSON.stringify(item.span);
    const who = annotators.length > MOST_NAMES ? counted(annotators.length, "annotator") : annotators.join(", ");
    return h(
      "button",
      { className: "choice", onclick: () => this.accept(index), onmousedown: keepSelection, "aria-pressed": isGold },
      index < 9 && h("kbd", {}, String(index + 1)),
      category ? h("span", { className: `chip color-${category.color}` }, category.name) : h("bdi", {}, label),
      span && h("q", { dir: "auto" }, this.#marking.view.offsets.excerpt(span, 200)),
      h("bdi", { className: "muted small", title: annotators.join(", ") }, [...values, who].filter(Boolean).join(" · ")),
    );
  }

  #draw() {
    const [item, { cases, laneNames }] = [this.current, this.#gold];
    const open = cases.filter(({ decided_by }) => !decided_by).length;
    byId("open-count").textContent = open ? `${counted(open, "case")} open` : "All decided";
    byId("open-count").className = `badge ${open ? "warning" : "good"}`;
    byId("next-document").classList.toggle("primary", !open);
    if (!item || item.decided_by === "withdrawn") return fill(byId("case"), h("p", { className: "muted" }, "Select words and choose a category to add a span."));
    const question = this.#questions.get(item.question);
    if (!question) CSS.highlights?.set("match", new Highlight(this.#marking.view.places.rangeOf(item)));
    else CSS.highlights?.delete("match");
    const isRejected = item.decided_by === "adjudicated" && !item.span && !item.label;
    const state = isRejected ? "rejected" : (item.decided_by ?? "open");
    const reject = { className: "quiet danger", onclick: () => this.reject(), onmousedown: keepSelection };
    fill(
      byId("case"),
      h(
        "div",
        { className: "row" },
        h("strong", { dir: "auto" }, question ? question.name : `Marked by ${item.votes.length} of ${laneNames.length - 1}`),
        h("span", { className: `badge ${item.decided_by ? "good" : "warning"}` }, state),
        h("button", reject, question ? "Give no label" : "Reject", h("kbd", { "aria-hidden": true }, "Del")),
        item.decided_by === "adjudicated" && h("button", { className: "quiet", onclick: () => this.#onExample(item) }, "Make it an example"),
      ),
      item.discussion.length > 0 && h("p", { className: "comment small as-written" }, item.discussion.join(" · ")),
      h("div", { className: question ? "choices row" : "choices" }, ...this.#optionsOf(item).map((option, index) => this.#button(item, option, index))),
    );
  }
}
