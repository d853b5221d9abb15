// Submitting, going on to the next document, and reopening.

import { byId } from "../lib/dom.js";
import { missingAttributes } from "./work.js";

/** @import {Keys} from "./keys.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Store} from "./store.js" */
/** @import {Question} from "./work.js" */

/** @param {{store: Store, marking: Marking, keys: Keys, questions: Question[], nextUrl: string}} parts */
export function showSubmitting({ store, marking, keys, questions, nextUrl }) {
  const note = byId("submit-note");
  let leaving = false;

  /** Take the annotator to the first thing that is missing, and name it. */
  function pointOutOmission() {
    for (const span of marking.ordered) {
      const [attribute] = missingAttributes(span, marking.categories.get(span.category));
      if (!attribute) continue;
      marking.goTo(span.id);
      focusIn(byId("inspector"), `[name="${CSS.escape(attribute.name)}"]`);
      return `This span needs a value for “${attribute.name}”.`;
    }
    const question = questions.find(({ id }) => !store.work.answers.has(id));
    if (question) focusIn(byId(`answer-${question.id}`), "input");
    return question && `Answer “${question.name}” before you submit.`;
  }

  function submit() {
    const omission = !store.work.finished && pointOutOmission();
    if (omission) {
      note.className = "hint";
      note.textContent = omission;
      return;
    }
    leaving = true;
    if (store.work.finished) leaveOnceSaved();
    else store.perform({ type: "submit" });
  }

  function leaveOnceSaved() {
    if (store.refusal || store.inConflict || !store.work.finished) leaving = false;
    if (leaving && store.saved) location.assign(nextUrl);
  }

  function draw() {
    const { finished, editable, status } = store.work;
    // While a submission is on its way the buttons stay put, so a double click cannot land on Reopen.
    byId("submit").hidden = finished && !leaving;
    byId("next-document").hidden = !finished || leaving;
    byId("reopen").hidden = editable || leaving;
    note.className = "muted";
    if (!finished) note.textContent = "";
    else if (!store.saved && !editable) note.textContent = "Sending your submission…";
    else if (!editable) note.textContent = `You have ${status} this document.`;
    else note.textContent = "The round is in discussion. Changes are kept beside your submission and do not alter agreement.";
  }

  byId("submit").onclick = submit;
  byId("reopen").onclick = () => store.perform({ type: "reopen" });
  keys.bind("mod+enter", submit);
  store.addEventListener("work", draw);
  store.addEventListener("saving", () => {
    leaveOnceSaved();
    if (store.work.finished) draw();
  });
  draw();
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
function focusIn(parent, selector) {
  const control = parent.querySelector(selector);
  if (control instanceof HTMLElement) control.focus();
}
