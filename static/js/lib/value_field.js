// The control for a number or a free text.

import { h, newElementId } from "./dom.js";
import { nameOf } from "./keys.js";
import { isHalfTyped, numberWanted, readNumber, readText } from "./values.js";

/** @import {Control, Setup} from "./answers.js" */
/** @import {Asked, Value} from "./values.js" */

/**
 * A wrong number takes the answer back, so that the value before it cannot be submitted in its place.
 * @param {Asked} asked
 * @param {Setup} setup
 * @returns {Control}
 */
export function typedField(asked, { set, onDone, compact, longestValue }) {
  const isNumber = asked.kind === "number";
  const message = h("span", { id: newElementId(), className: "answer-problem", role: "status" });
  const props = { name: asked.name, dir: "auto", autocomplete: "off", "aria-label": asked.name, "aria-describedby": message.id };
  const input = isNumber || compact ? h("input", props) : h("textarea", { ...props, rows: 2 });
  input.ariaRequired = String(asked.required);
  if (isNumber) {
    // A phone's keypad for numbers has no minus sign.
    if ((asked.minimum ?? -1) >= 0) input.inputMode = asked.whole ? "numeric" : "decimal";
    input.title = numberWanted(asked);
    input.placeholder = compact ? input.title.replace(/^a (whole )?number (from |of )?/, "") : input.title;
  }
  const element = h("div", { className: `answer-control answer-${asked.kind}` }, input, message);
  /** @type {Value | undefined} */
  let shown;
  let problem = "";
  const read = () => (isNumber ? readNumber(asked, input.value) : readText(asked, input.value, longestValue));

  /** @param {string} found */
  function tell(found) {
    message.textContent = problem = found;
    input.ariaInvalid = String(Boolean(found));
  }

  /** @param {Value | undefined} value */
  function write(value) {
    input.value = String(value ?? "");
    tell("");
  }

  input.oninput = () => {
    const reading = read();
    element.classList.toggle("half-typed", isNumber && Boolean(reading.problem) && isHalfTyped(asked, input.value));
    tell(reading.problem);
    if (reading.value !== shown) set(reading.value, { typed: true });
  };
  input.onfocus = () => isNumber && input.select();
  input.onblur = () => element.classList.remove("half-typed");
  input.onkeydown = (event) => {
    if (event.key === "Enter") element.classList.remove("half-typed");
    if (nameOf(event) !== "enter" || !onDone) return;
    event.preventDefault();
    if (!problem && !event.repeat) onDone({ pointed: false });
  };
  return {
    element,
    input,
    show(value, editable = true) {
      input.readOnly = !editable;
      // Writing the value that the field has already would move the caret.
      if (value !== read().value && value !== shown) write(value);
      shown = value;
    },
    reset: () => write((shown = undefined)),
    press: () => false,
    problem: () => problem,
  };
}
