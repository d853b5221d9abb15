// Submitting, skipping and reopening.

import { byId, setText, showIf, typedById } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { TYPING } from "../lib/keys.js";
import { storable } from "../lib/values.js";
import { missingAttributes } from "./work.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Relating} from "../relations/relating.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Journey} from "./journey.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Sheet} from "./sheet.js" */
/** @import {Question} from "./work.js" */

/**
 * @param {{desk: Desk, journey: Journey, marking: Marking, keys: Keys, questions: Question[], sheet: Sheet | null, relating?: Relating}} parts
 * @returns {() => void} Submits and goes on, after a label's key has answered all that is asked.
 */
export function showSubmitting({ desk, journey, marking, keys, questions, sheet, relating }) {
  const note = byId("submit-note");
  const reason = typedById("skip-reason", HTMLInputElement);

  /** Take the annotator to the first thing that is missing, and name it. */
  function pointOutOmission() {
    const { finished, editable } = desk.work;
    const wrong = byId("inspector").querySelector("[aria-invalid=true]");
    if (wrong instanceof HTMLInputElement) {
      wrong.focus();
      return `Correct “${wrong.name}” before you submit.`;
    }
    if (finished) return editable && sheet?.pointOutOmission(false);
    for (const span of marking.ordered) {
      if (!span.category) {
        marking.focus();
        marking.goTo(span.id);
        return "This span needs a category.";
      }
      const [attribute] = missingAttributes(span, marking.categories.get(span.category));
      if (!attribute) continue;
      marking.goTo(span.id);
      if (!byFinger()) focusIn(byId("inspector"), `[name="${CSS.escape(attribute.name)}"]`);
      return `This span needs a value for “${attribute.name}”.`;
    }
    const misfit = relating?.pointOutMisfit();
    if (misfit) return misfit;
    if (sheet) return sheet.pointOutOmission(true);
    const question = questions.find(({ id }) => !desk.work.answers.has(id));
    if (question) focusIn(byId(`answer-${question.id}`), "input");
    return question && `Answer “${question.name}” before you submit.`;
  }

  function submit() {
    const omission = pointOutOmission();
    if (omission) {
      note.className = "hint";
      note.textContent = omission;
      return;
    }
    if (!desk.work.finished) desk.perform({ type: "submit" });
    goOn();
  }

  /** Going on would suggest that the key's answer was recorded, so a document that cannot take it stays. */
  function submitAnswer() {
    const { editable, status, whyNotReopen } = desk.work;
    if (editable || (status === "submitted" && !whyNotReopen)) return submit();
    note.className = "hint";
    note.textContent = whyNotReopen ?? `You have ${status} this document. Reopen it to answer.`;
  }

  function goOn() {
    journey.onward();
    draw();
  }

  function askWhySkip() {
    if (desk.work.finished) return;
    reason.value = "";
    typedById("skip-dialog", HTMLDialogElement).showModal();
  }

  function reopen() {
    // In a field on a Mac, the same key goes to the end of the line.
    if (desk.work.editable) return !document.activeElement?.matches(TYPING);
    return desk.perform({ type: "reopen" });
  }

  function draw() {
    const { finished, editable, status, whyNotReopen } = desk.work;
    // While a submission is on its way the buttons stay put, so a double click cannot land on Reopen.
    const resting = finished && !journey.leaving;
    setText(byId("submit"), resting ? "Next document" : "Submit");
    byId("skip").hidden = resting;
    typedById("skip", HTMLButtonElement).disabled = finished;
    showIf(byId("reopen"), !editable && resting && !whyNotReopen);
    note.className = "muted";
    if (!finished) note.textContent = "";
    else if (journey.leaving) note.textContent = "This goes on once your changes are saved.";
    else if (status === "withdrawn") note.textContent = whyNotReopen ?? "This document is no longer yours.";
    else if (!editable) note.textContent = `You have ${status} this document. ${whyNotReopen ?? ""}`.trim();
    else if (status === "skipped") note.textContent = "You have skipped this document. Changes are kept, but it still counts as missing.";
    else note.textContent = "The round is in discussion. Changes are kept beside your submission and do not alter agreement.";
  }

  // The second click of a double click would submit the next document unread.
  byId("submit").onclick = (event) => event.detail < 2 && submit();
  byId("skip").onclick = askWhySkip;
  byId("reopen").onclick = () => void reopen();
  byId("skip-form").onsubmit = ({ submitter }) => {
    if (submitter?.getAttribute("value") !== "skip") return;
    typedById("skip-dialog", HTMLDialogElement).close();
    desk.perform({ type: "skip", reason: storable(reason.value) });
    goOn();
  };
  keys.bind("mod+enter", submit, { when: "always" });
  keys.bind(">", askWhySkip);
  keys.bind("mod+e", reopen, { when: "always" });
  desk.shows(["work"], draw);
  // Only the server knows whether a document that was finished on this page can be reopened.
  desk.addEventListener("open", () => desk.work.finished && desk.store.refresh());
  desk.addEventListener("saving", () => desk.work.finished && note.className !== "hint" && draw());
  return submitAnswer;
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
function focusIn(parent, selector) {
  const control = parent.querySelector(selector);
  if (control instanceof HTMLElement) control.focus();
}
