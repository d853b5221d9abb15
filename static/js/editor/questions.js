// The questions about the whole document.

import { byId, fill, h } from "../lib/dom.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Question, Scheme} from "./work.js" */

/**
 * @param {Scheme} scheme
 * @param {Desk} desk
 * @param {Keys} keys
 * @param {() => void} submit
 */
export function showQuestions({ questions, categories }, desk, keys, submit) {
  const isAllThatIsAsked = questions.length === 1 && !categories.length;
  fill(byId("questions"), ...questions.map((question) => fieldsetFor(question, desk, keys, isAllThatIsAsked ? submit : null)));
}

/**
 * @param {Question} question
 * @param {Desk} desk
 * @param {Keys} keys
 * @param {(() => void) | null} submit Given if a label's key finishes the document.
 */
function fieldsetFor({ id, name, prompt, labels }, desk, keys, submit) {
  const answer = (/** @type {string} */ label) => {
    if (desk.work.editable && desk.work.answers.get(id) !== label) desk.perform({ type: "answer", question: id, label });
  };
  const press = (/** @type {string} */ label) => {
    // After going back to mend a slip, one key is enough too.
    const { editable, status, answers } = desk.work;
    if (submit && !editable && status === "submitted" && answers.get(id) !== label) desk.perform({ type: "reopen" });
    answer(label);
    submit?.();
  };
  // Beside labels such as "5 stars", any digit but the label's own would mislead.
  const own = labels.map((label) => label.match(/\d+/)?.[0] ?? "");
  const actions = labels.map((label) => () => press(label));
  let hotkeys = keys.bindFree(actions, own.some(Boolean) ? own : undefined);
  if (!hotkeys.length) hotkeys = keys.bindFree(actions, [..."asdfghjklqwertyuiopzxcvbnm"]);
  const radios = labels.map((label) => h("input", { type: "radio", name: `question-${id}`, onchange: () => answer(label) }));
  const options = labels.map((label, index) => {
    const key = hotkeys[index] && h("kbd", { "aria-hidden": true }, hotkeys[index]);
    if (key) radios[index].setAttribute("aria-keyshortcuts", key.textContent ?? "");
    return h("label", { className: "option" }, radios[index], h("bdi", {}, label), key);
  });
  const fieldset = h(
    "fieldset",
    { id: `answer-${id}` },
    h("legend", { dir: "auto" }, prompt || name),
    h("div", { className: "row" }, ...options),
    submit && hotkeys.length > 0 && h("p", { className: "muted small" }, "A label’s key answers and brings the next text."),
  );
  desk.shows(["work"], () => {
    fieldset.disabled = !desk.work.editable;
    radios.forEach((radio, index) => (radio.checked = desk.work.answers.get(id) === labels[index]));
  });
  return fieldset;
}
