// The picked span: its words, its attributes and the way to delete it.

import { byId, counted, fill, h } from "../lib/dom.js";
import { lookUp } from "./guideline.js";
import { missingAttributes, storable, valueOf } from "./work.js";

/** @import {Span} from "../text/spans.js" */
/** @import {Marking, Surface} from "./marking.js" */
/** @import {Attribute} from "./work.js" */

/**
 * @param {Marking} marking
 * @param {Surface} desk
 * @param {number} longestValue
 * @param {(words: string) => void} announce
 */
export function showInspector(marking, desk, longestValue, announce) {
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
    desk.perform({ type: "put_span", span: { ...span, attributes } });
    typing = false;
  }

  /**
   * @param {Span} span
   * @param {Attribute} attribute
   */
  function field(span, { name, kind, choices, required }) {
    const value = valueOf(span, name);
    const common = { name, required, disabled: !desk.work.editable };
    let control;
    if (kind === "text") {
      const input = h("input", { ...common, value: value ?? "", maxLength: longestValue, dir: "auto" });
      input.oninput = () => setAttribute(name, storable(input.value) || undefined);
      control = input;
    } else {
      const values = [undefined, ...(kind === "boolean" ? [true, false] : choices)];
      const labels = ["–", ...(kind === "boolean" ? ["yes", "no"] : choices)];
      const select = h("select", common, ...labels.map((label, index) => h("option", { value: index ? label : "" }, label)));
      select.selectedIndex = Math.max(0, values.indexOf(value));
      select.onchange = () => setAttribute(name, values[select.selectedIndex]);
      control = select;
    }
    return h("label", { className: "attribute" }, h("span", {}, required ? `${name} (required)` : name), control);
  }

  /** @param {Span} span */
  function details(span) {
    const category = marking.categories.get(span.category);
    // These two have keys of their own, so Tab goes straight to the attributes.
    const chip = { className: `chip color-${category?.color}`, title: "Show in the guideline", tabIndex: -1, onclick: () => lookUp(span.category) };
    const remove = { className: "quiet danger", tabIndex: -1, onclick: () => marking.deletePicked() };
    return [
      h("button", chip, category?.name),
      h("q", { className: "excerpt" }, h("bdi", {}, marking.view.offsets.excerpt(span))),
      desk.work.editable && h("button", remove, "Delete"),
      Boolean(category?.attributes.length) &&
        h("div", { className: "row attributes" }, ...(category?.attributes ?? []).map((a) => field(span, a))),
    ];
  }

  function count() {
    const spans = [...desk.work.spans.values()];
    const incomplete = spans.filter((span) => missingAttributes(span, marking.categories.get(span.category)).length);
    byId("span-count").textContent =
      counted(spans.length, "span") + (incomplete.length ? `, ${incomplete.length} incomplete` : "");
  }

  function draw() {
    if (typing) return;
    if (panel.contains(document.activeElement)) marking.root.focus({ preventScroll: true });
    const { active, picked } = marking;
    if (picked) announce(`${marking.categories.get(picked.category)?.name}: ${marking.view.offsets.excerpt(picked)}`);
    const usual = active
      ? `${active.name} is active: whatever you select is marked. Esc ends this.`
      : "Select words, then press a category’s key or click it.";
    if (marking.hint) fill(panel, h("span", { className: "hint", role: "alert" }, marking.hint));
    else if (marking.picked) fill(panel, ...details(marking.picked));
    else fill(panel, h("span", { className: "muted" }, desk.work.editable && usual));
  }

  panel.onkeydown = (event) => {
    // Left and right move on in the text; in a list they would change the value unnoticed.
    const movesOn = event.target instanceof HTMLSelectElement && ["ArrowLeft", "ArrowRight"].includes(event.key);
    if ((event.key !== "Enter" && !movesOn) || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    marking.root.focus({ preventScroll: true });
    if (movesOn) marking.root.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true, cancelable: true }));
  };
  marking.addEventListener("made", () => {
    const missing = panel.querySelector("select:invalid, input:invalid");
    if (missing instanceof HTMLElement) missing.focus();
  });
  marking.addEventListener("change", draw);
  desk.addEventListener("work", count);
  count();
  draw();
}
