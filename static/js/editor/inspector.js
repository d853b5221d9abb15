// The picked span: its words, its attributes and the way to delete it.

import { byId, counted, fill, h } from "../lib/dom.js";
import { missingAttributes, valueOf } from "./work.js";

/** @import {Span} from "../text/spans.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Store} from "./store.js" */
/** @import {Attribute} from "./work.js" */

/**
 * @param {Marking} marking
 * @param {Store} store
 * @param {number} longestValue
 */
export function showInspector(marking, store, longestValue) {
  const panel = byId("inspector");
  let typing = false;

  /**
   * @param {string} name
   * @param {string | boolean | undefined} value
   */
  function setAttribute(name, value) {
    const span = marking.picked;
    if (!span) return;
    const others = Object.entries(span.attributes ?? {}).filter(([other]) => other !== name);
    const attributes = Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
    // The field in use must not be replaced under the annotator's hands.
    typing = true;
    store.perform({ type: "put_span", span: { ...span, attributes } });
    typing = false;
  }

  /**
   * @param {Span} span
   * @param {Attribute} attribute
   */
  function field(span, { name, kind, choices, required }) {
    const value = valueOf(span, name);
    const common = { name, required, disabled: !store.work.editable };
    let control;
    if (kind === "text") {
      const input = h("input", { ...common, value: value ?? "", maxLength: longestValue, dir: "auto" });
      input.oninput = () => setAttribute(name, input.value.replace(/[\0\p{Surrogate}]/gu, "") || undefined);
      control = input;
    } else {
      const values = [undefined, ...(kind === "boolean" ? [true, false] : choices)];
      const labels = ["–", ...(kind === "boolean" ? ["yes", "no"] : choices)];
      const select = h("select", common, ...labels.map((label) => h("option", {}, label)));
      select.selectedIndex = Math.max(0, values.indexOf(value));
      select.onchange = () => setAttribute(name, values[select.selectedIndex]);
      control = select;
    }
    return h("label", { className: "attribute" }, h("span", {}, required ? `${name} (required)` : name), control);
  }

  /** @param {Span} span */
  function details(span) {
    const category = marking.categories.get(span.category);
    const lookUp = () => document.getElementById(`category-${span.category}`)?.scrollIntoView({ block: "nearest" });
    const chip = { className: `chip color-${category?.color}`, title: "Show in the guideline", onclick: lookUp };
    return [
      h("button", chip, category?.name),
      h("q", { className: "excerpt", dir: "auto" }, marking.view.offsets.excerpt(span)),
      store.work.editable && h("button", { className: "quiet danger", onclick: () => marking.deletePicked() }, "Delete"),
      Boolean(category?.attributes.length) &&
        h("div", { className: "row attributes" }, ...(category?.attributes ?? []).map((a) => field(span, a))),
    ];
  }

  function draw() {
    const spans = [...store.work.spans.values()];
    const incomplete = spans.filter((span) => missingAttributes(span, marking.categories.get(span.category)).length);
    byId("span-count").textContent =
      counted(spans.length, "span") + (incomplete.length ? `, ${incomplete.length} incomplete` : "");
    if (typing) return;
    const usual = store.work.editable ? "Select words, then press a category’s key or click it." : "";
    if (marking.hint) fill(panel, h("span", { className: "hint", role: "alert" }, marking.hint));
    else if (marking.picked) fill(panel, ...details(marking.picked));
    else fill(panel, h("span", { className: "muted" }, usual));
  }

  byId("previous-span").onclick = () => marking.step(-1);
  byId("next-span").onclick = () => marking.step(1);
  marking.addEventListener("change", draw);
  draw();
}
