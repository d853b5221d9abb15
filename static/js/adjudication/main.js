// Puts the adjudication page together. Gold spans are edited with the annotators' own tools.

import { Keymap } from "../editor/keymap.js";
import { needsSheet } from "../editor/questions.js";
import { onClicks, showTools } from "../editor/tools.js";
import { byId, pageData, typedById } from "../lib/dom.js";
import { Cases } from "./cases.js";
import { showDisputes } from "./disputes.js";
import { Gold } from "./gold.js";
import { showCase } from "./panel.js";
import { showSaving } from "./saving.js";

/** @import {Scheme} from "../editor/work.js" */
/** @import {Case, CaseRow, Sent} from "./case.js" */

/**
 * @type {{text: string, gaps: number[], scheme: Scheme, gold: {annotators: string[], cases: (Sent | CaseRow)[], structure?: unknown[], stamp?: string}, longestValue: number,
 *   case: string | null, question: string | null, at: number | null, urls: {gold: string, decisions: string, example: string, next: string}}}
 */
const setup = pageData("adjudication-setup");
const { questions } = setup.scheme;
const gold = new Gold(setup);
const tools = showTools(setup, gold);
const { marking, keys, keymap } = tools;
const cases = new Cases(gold, marking);
const leave = showSaving({ gold, cases, marking, questions });
const hasSheet = needsSheet(questions, keymap);
// In a sheet, a label's key works only on its own question, which leaves the digits to the spans.
const spanKeys = hasSheet ? new Keymap({ ...setup.scheme, questions: [] }) : keymap;
showCase({ gold, cases, tools, questions: hasSheet ? [] : questions, optionKeys: spanKeys.options, onExample: makeExample });
if (hasSheet) showDisputes({ gold, cases, tools, questions, longestValue: setup.longestValue, onExample: makeExample });
const { relations, categories, boundary_task } = setup.scheme;
if (relations.length || boundary_task || categories.some((category) => category.forms_chains)) {
  await (await import("./structure/main.js")).showStructure(setup, { gold, cases, tools, optionKeys: spanKeys.options, onExample: makeExample });
}

/**
 * This page's address, changed so that it opens on a case.
 * @param {Case | undefined} item
 * @param {Record<string, string>} [more]
 */
function addressOf(item, more = {}) {
  const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...more });
  for (const name of ["case", "question", "at"]) query.delete(name);
  if (item?.key) query.set("case", item.key);
  return `${location.pathname}?${query}`;
}

/** @param {Case} item */
function makeExample(item) {
  leave(() => {
    const form = typedById("example-form", HTMLFormElement);
    form.action = setup.urls.example.replace("/decisions/0/", `/decisions/${item.decision}/`);
    /** @type {HTMLInputElement} */ (form.elements.namedItem("next")).value = addressOf(item);
    form.submit();
  });
}

/** The case that the page's address asks for. Of several at one offset, it is an open one. */
function askedCase() {
  const at = gold.cases.filter(({ question, extent }) => !question && extent.start === setup.at);
  const named = gold.all.find(({ key, question }) => key === setup.case || (question && question === setup.question));
  return named ?? at.find(({ isOpen }) => isOpen) ?? at[0];
}

/**
 * The case itself or, for a question that gold does not ask, the one that hides it.
 * @param {Case | undefined} item
 * @returns {Case | undefined}
 */
function reachable(item) {
  const parent = questions.find(({ id }) => id === item?.question)?.shown_if?.question;
  return item?.question && !item.isAsked ? reachable(gold.cases.find(({ question }) => question === parent)) : item;
}

marking.addEventListener("change", () => {
  const [discuss, names] = ["discuss", "toggle-names"].map((id) => typedById(id, HTMLAnchorElement));
  const list = new URL(discuss.href);
  list.searchParams.delete("question");
  list.searchParams.delete("structure");
  if (cases.atHand?.kind) list.searchParams.set("structure", cases.atHand.kind);
  if (cases.atHand?.question) list.searchParams.set("question", cases.atHand.question);
  discuss.href = list.href;
  names.href = addressOf(cases.atHand, { names: names.dataset.names ?? "" });
  typedById("undo", HTMLButtonElement).disabled = !gold.canUndo;
});

const undo = () => gold.canUndo && cases.goTo(gold.undo());
const next = () => leave(() => location.assign(setup.urls.next));
const acceptAndStay = () => cases.atHand?.question || cases.accept(cases.atHand?.options[0], { stay: true });
onClicks({ undo, "next-document": next, "previous-case": () => cases.step(-1), "next-case": () => cases.step(1) });
for (const name of spanKeys.isFree("0") ? ["+", "0"] : ["+"]) keys.bind(name, acceptAndStay);
for (const name of ["delete", "backspace"]) {
  // With words selected, the key would not be pointing at the case.
  keys.bind(name, () => marking.selected || (cases.mention ? marking.tell("Press Esc first, so that this key means the whole case.") : cases.reject()));
  keys.bind(`shift+${name}`, () => marking.selected || cases.withdraw());
}
// For selected words, the key keeps its other meaning of adding them to a chain.
keys.bindFirst("*", () => !(marking.selected && keys.has("*")) && Boolean(cases.atHand?.verdict.earlier) && cases.accept(cases.atHand?.verdict.earlier));
keys.bind(",", () => cases.step(-1), { repeats: true });
keys.bind(".", () => cases.step(1), { repeats: true });
keys.bind(";", () => cases.toOpen());
keys.bind("mod+z", undo, { when: "not searching" });
keys.bind("mod+enter", next, { when: "always" });

const asked = askedCase();
if (asked) cases.goTo(reachable(asked));
else cases.toOpen();
if (asked?.isAsked === false) marking.tell(asked.kind ? "Gold has rejected the spans of that case." : "Whether that question is asked depends on this one.");
if (setup.case && !asked) marking.tell("That case has changed since the list was shown, so this is another one.");
byId("main").removeAttribute("aria-busy");
