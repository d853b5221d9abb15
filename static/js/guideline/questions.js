import { h } from "../lib/dom.js";
import { checkbox, lines, list, newId, text } from "./fields.js";
import { follow } from "./preview.js";

/** @param {any[]} questions */
export function questionList(questions) {
  return list(questions, {
    noun: "a question",
    create: () => ({ id: newId(), name: "", prompt: "", labels: [], ordered: false, examples: [] }),
    editor(question, tools) {
      const part = h(
        "div",
        { className: "draft-part" },
        h("div", { className: "row" }, text("Question name", question, "name", { required: true, maxLength: 150 }), tools),
        text("What annotators are asked", question, "prompt", { rows: 2 }),
        lines("Labels", question, "labels", "One a line."),
        h("p", {}, checkbox("The labels are in order, as on a rating scale", question, "ordered")),
        lines("Examples", question, "examples", "One a line: a short text, and the label that it should get."),
      );
      part.addEventListener("focusin", () => follow(`question-${question.id}`));
      return part;
    },
  });
}
