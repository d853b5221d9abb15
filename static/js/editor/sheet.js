// A codebook's questions, as a list beside the text. One is current and open, and the others are a line each.

import { byId, fill, h, keyCap, scrollWithin } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { nameOf, TYPING } from "../lib/keys.js";
import { sameValue, toggled } from "../lib/values.js";
import { turnPage } from "../text/viewport.js";
import { showEntry } from "./guideline.js";
import { SheetRow } from "./sheet_row.js";

/** @import {Value} from "../lib/values.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Entry} from "./menu.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Question, Scheme} from "./work.js" */

const SCHEME_KEYS = [..."0123456789abcdefghijklmnopqrstuvwxyz"];
// A narrow window has no room beside the text. sheet.css has the same query.
const narrow = matchMedia("(max-width: 56rem)");

export class Sheet {
  #element = h("section", { id: "sheet", "aria-label": "Questions" });
  #list = h("div", { className: "sheet-list" });
  #count = h("span", { className: "muted small" });
  #hiddenNote = h("p", { className: "sheet-note small", role: "status" });
  /** @type {SheetRow | undefined} There is none once the last question is done and Submit has the focus. */
  #current;
  #rows;
  #desk;
  #marking;
  /** Whether there are spans or boundaries to mark too. */
  #worksInText;

  /**
   * @param {{scheme: Scheme, longestValue: number}} setup
   * @param {Desk} desk
   * @param {Tools} tools
   */
  constructor({ scheme: { questions, categories, boundary_task }, longestValue }, desk, { marking, keys, keymap, menu }) {
    this.#desk = desk;
    this.#marking = marking;
    this.#worksInText = categories.length > 0 || Boolean(boundary_task);
    const taken = new Set(keymap.categories.values());
    const isFree = (/** @type {string} */ key) => !taken.has(key);
    this.#rows = questions.map((question) => {
      /** @type {SheetRow} */
      const row = new SheetRow(question, () => this.#open(row, { focus: !byFinger() || row.isTyped }), {
        isFree,
        longestValue,
        set: (value, how) => this.#answer(question, value, how),
        // Where one label is still needed, Enter finds it by its name, as it does in the text.
        onDone: () => (row.isLacking && question.kind === "choice" && row.keys.length ? menu.open(this.#entries()) : this.#moveOn(row)),
      });
      return row;
    });
    this.#build();
    // While the text has the focus, a digit that is a category's key marks a span.
    this.#element.classList.toggle("shares-digits", SCHEME_KEYS.slice(0, 10).some((key) => taken.has(key)));
    for (const key of SCHEME_KEYS.filter(isFree)) keys.bind(key, () => this.#press(key));
    keys.bind(";", () => this.#open(this.#current ?? this.#shown[0]));
    menu.sources.push(() => (marking.selected && categories.length ? [] : this.#entries()));
    desk.addEventListener("work", () => this.#draw());
  }

  /** Begin the document on screen at the first question that it still needs. Spans come first, if there are any to mark. */
  begin() {
    for (const row of this.#rows) row.control.reset();
    this.#draw();
    const [first] = this.#shown;
    const start = this.#desk.work.answers.size ? (this.#shown.find((row) => row.isLacking) ?? first) : first;
    this.#list.scrollTo(0, 0);
    this.#open(start, { focus: this.#holdsFocus });
  }

  /** @param {string} id Nothing happens if that question is hidden. */
  goTo(id) {
    const row = this.#shown.find(({ question }) => question.id === id);
    if (row) this.#open(row, { focus: !byFinger() });
  }

  /** @param {boolean} needsAnswers Go to the first question that is wrong or lacks its answer, and say what it needs. */
  pointOutOmission(needsAnswers) {
    const row = this.#shown.find(({ control, isLacking }) => control.problem() || (needsAnswers && isLacking));
    if (!row) return undefined;
    this.goTo(row.question.id);
    return `${row.control.problem() ? "Correct" : "Answer"} “${row.question.name}” before you submit.`;
  }

  /** Whether the focus belongs here and not in the text. Under a finger it would bring up the on-screen keyboard. */
  get #holdsFocus() {
    return !this.#worksInText && !byFinger();
  }

  get #shown() {
    return this.#rows.filter(({ element }) => !element.hidden);
  }

  #build() {
    const way = h("span", { className: "way-in about-keys muted small" }, keyCap(";"), " to the questions");
    const head = h("div", { className: "sheet-head row" }, h("h2", {}, "Questions"), this.#count, way);
    if (!this.#worksInText) head.append(h("div", { className: "row compact" }, byId("undo"), byId("redo")));
    fill(this.#list, ...this.#rows.map(({ element }) => element));
    fill(this.#element, head, this.#list, this.#hiddenNote, byId("actions"));
    byId("questions").parentElement?.remove();
    byId("main").classList.add("with-sheet");
    byId("sheet-keys").hidden = false;
    byId("label-keys").hidden = true;
    const place = () => byId(narrow.matches ? "save-notice" : "guideline-pane").before(this.#element);
    narrow.addEventListener("change", place);
    place();
    this.#element.onkeydown = (event) => this.#onKey(event);
    // A wrong number need not change the work, and a longer text or a definition makes the question taller.
    this.#list.oninput = () => this.#draw();
    this.#list.onkeyup = () => this.#reveal();
    new ResizeObserver(() => this.#reveal()).observe(this.#list);
  }

  /**
   * @param {Question} question
   * @param {Value | undefined} value
   * @param {{typed: boolean}} [how]
   */
  #answer({ id }, value, how) {
    if (!this.#marking.mayEdit() || sameValue(value, this.#desk.work.answers.get(id))) return;
    this.#desk.perform({ type: "answer", question: id, label: value ?? null }, how);
  }

  /** @param {SheetRow | undefined} row */
  #open(row, { focus = true } = {}) {
    const previous = this.#current;
    this.#current = row;
    row?.setOpen(true);
    if (focus) (row?.control.input ?? byId("submit")).focus({ preventScroll: true });
    if (previous !== row) previous?.setOpen(false);
    // With every question closed, Tab still needs a way into the list.
    for (const each of this.#rows) each.header.tabIndex = !row && each === this.#shown.at(-1) ? 0 : -1;
    this.#reveal();
  }

  #reveal() {
    if (this.#current) scrollWithin(this.#list, this.#current.element);
  }

  /** @param {SheetRow} row */
  #moveOn(row) {
    this.#open(this.#shown[this.#shown.indexOf(row) + 1], { focus: !byFinger() });
  }

  /** @param {string} key It was pressed outside the list. It is left to the browser if it is to be typed in a field. */
  #press(key) {
    const row = this.#current;
    if (!row) return false;
    const isField = row.control.input.matches(TYPING);
    if (!isField && !row.keys.includes(key)) return false;
    this.#open(row);
    return !isField && row.control.press(key);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.defaultPrevented) return;
    const action = this.#actionOf(nameOf(event), event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  /**
   * @param {string} key
   * @param {KeyboardEvent} event
   * @returns {(() => void) | false | undefined}
   */
  #actionOf(key, { target, repeat }) {
    const [row, shown] = [this.#current, this.#shown];
    const place = row ? shown.indexOf(row) : shown.length;
    const isInRow = target === row?.control.input;
    const isTyping = target instanceof Element && target.matches(TYPING);
    const text = target instanceof HTMLTextAreaElement ? target : null;
    if ((key === "arrowup" && !text?.selectionEnd) || (key === "shift+tab" && isInRow && place > 0)) return () => this.#open(shown[Math.max(0, place - 1)]);
    if ((key === "arrowdown" && (!text || text.selectionStart === text.value.length)) || (key === "tab" && isInRow)) return () => this.#open(shown[place + 1]);
    if (key === "pageup" || key === "pagedown") return () => turnPage(key === "pageup" ? -1 : 1);
    if (key === "=" && (!isTyping || row?.question.kind === "number")) return row && (() => showEntry(`question-${row.question.id}`));
    if (isTyping) return false;
    // A slip on a digit must not reach a category, nor Enter, if it is held down, go on to submit.
    return ((isInRow && /^\d$/.test(key)) || (key === "enter" && repeat)) && (() => {});
  }

  /** @returns {Entry[]} The open questions come first, so that typing "yes" finds the label of the next one. */
  #entries() {
    const { answers } = this.#desk.work;
    const turn = (/** @type {SheetRow} */ row) => (answers.has(row.question.id) ? 2 : row === this.#current ? 0 : 1);
    const inTurn = this.#shown.toSorted((a, b) => turn(a) - turn(b));
    return inTurn.flatMap((row) =>
      row.question.labels.map((name) => {
        const { question } = row;
        const choose = () => {
          this.#answer(question, question.kind === "set" ? toggled(question, answers.get(question.id), name) : name);
          this.#open(question.kind === "set" ? row : this.#shown[this.#shown.indexOf(row) + 1], { focus: this.#holdsFocus });
        };
        return { noun: "label", name, detail: question.name, choose };
      }),
    );
  }

  #draw() {
    const { shown, answers, editable, hiddenAnswers } = this.#desk.work;
    const hadFocus = this.#list.contains(document.activeElement);
    for (const row of this.#rows) row.show(answers.get(row.question.id), { isShown: shown.includes(row.question), editable });
    this.#count.textContent = `${shown.filter(({ id }) => answers.has(id)).length} of ${shown.length} answered`;
    const note = hiddenNote(hiddenAnswers);
    if (this.#hiddenNote.textContent !== note) this.#hiddenNote.textContent = note;
    const current = this.#current;
    if (current?.element.hidden) this.#open(this.#rows.slice(0, this.#rows.indexOf(current)).findLast(({ element }) => !element.hidden), { focus: hadFocus });
    this.#reveal();
  }
}

/** @param {Question[]} questions Those that have an answer but are hidden. */
function hiddenNote(questions) {
  if (!questions.length) return "";
  const [first, second] = questions.map(({ name }) => `“${name}”`);
  if (!second) return `${first} no longer applies. Undo, or change back, to get its answer back.`;
  return `${first} and ${questions.length > 2 ? `${questions.length - 1} more` : second} no longer apply. Undo, or change back, to get their answers back.`;
}
