// The questions about the whole document.

import { byId, fill, h } from "../lib/dom.js";

/** @import {Keys} from "./keys.js" */
/** @import {Store} from "./store.js" */
/** @import {Question} from "./work.js" */

/**
 * @param {Question[]} questions
 * @param {Store} store
 * @param {Keys} keys
 */
export function showQuestions(questions, store, keys) {
  fill(byId("questions"), ...questions.map((question) => fieldsetFor(question, store, keys)));
}

/**
 * @param {Question} question
 * @param {Store} store
 * @param {Keys} keys
 */
function fieldsetFor({ id, name, prompt, labels }, store, keys) {
  const actions = labels.map((label) => () => {
    const { editable, answers } = store.work;
    if (editable && answers.get(id) !== label) store.perform({ type: "answer", question: id, label });
  });
  // Beside labels such as "5 stars", any digit but the label's own would mislead.
  const own = labels.map((label) => label.match(/\d+/)?.[0] ?? "");
  const digits = keys.bindDigits(actions, own.some(Boolean) ? own : undefined);
  const radios = actions.map((onchange) => h("input", { type: "radio", name: `question-${id}`, onchange }));
  const options = labels.map((label, index) => {
    const key = digits[index] && h("kbd", { "aria-hidden": true }, digits[index]);
    return h("label", { className: "option" }, radios[index], h("bdi", {}, label), key);
  });
  const fieldset = h(
    "fieldset",
    { id: `answer-${id}` },
    h("legend", { dir: "auto" }, prompt || name),
    h("div", { className: "row" }, ...options),
  );
  const draw = () => {
    fieldset.disabled = !store.work.editable;
    radios.forEach((radio, index) => (radio.checked = store.work.answers.get(id) === labels[index]));
  };
  store.addEventListener("work", draw);
  draw();
  return fieldset;
}
