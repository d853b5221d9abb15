// The picked span: its words, its attributes and the way to delete it.

import { announce, byId, counted, fill, h, keepSelection, keyCap, scrollWithin } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { nameOf } from "../lib/keys.js";
import { fieldFor } from "./attributes.js";
import { lookUp, showEntry } from "./guideline.js";
import { missingAttributes, valueOf } from "./work.js";

/** @import {Value} from "../lib/values.js" */
/** @import {Extent} from "../text/offsets.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Field} from "./attributes.js" */
/** @import {Surface} from "./marking.js" */
/** @import {Tools} from "./tools.js" */
/** @import {Attribute} from "./work.js" */

const END_SHOWN = 16;
const ABOUT_GIVEN = {
  fixed: "The spans are given and cannot change. Pick one to link it.",
  edges: "The spans are given. Pick one, then choose its category.",
};

/**
 * Put the focus on the first required attribute that the picked span lacks, and say whether it is there now.
 * For a finger the field is only brought into view, since the focus would bring up the on-screen keyboard.
 */
export function askForAttribute() {
  const missing = byId("inspector").querySelector(".missing");
  if (!(missing instanceof HTMLElement)) return false;
  if (byFinger()) scrollWithin(missing.closest(".attributes") ?? missing, missing);
  else missing.focus({ preventScroll: true });
  return !byFinger();
}

/**
 * @param {Tools} tools
 * @param {Surface} desk
 * @param {number} longestValue
 */
export function showInspector({ marking, keymap }, desk, longestValue) {
  const panel = byId("inspector");
  const [words, help] = [h("bdi"), h("div", { className: "attribute-keys about-keys muted small", "aria-hidden": true })];
  /** @type {(Field & {attribute: Attribute})[]} */
  let fields = [];
  /** What the panel was built for. While that stays the same, so do its fields, and whoever types in one keeps the focus. */
  let builtFor = "";
  /** @type {Field | undefined} */
  let helpedWith;

  /**
   * @param {Attribute} attribute
   * @param {Value | undefined} value
   * @param {{typed: boolean}} how
   */
  function setAttribute({ name }, value, how) {
    const span = marking.picked;
    if (!span || span.fixed === "span" || !marking.mayEdit()) return;
    const others = Object.entries(span.attributes ?? {}).filter(([other]) => other !== name);
    const attributes = Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
    desk.perform({ type: "put_span", span: { ...span, attributes } }, how);
  }

  /** @param {Span} span */
  function details(span) {
    const category = marking.categories.get(span.category);
    // A list that kept the focus after a click would take the arrow keys and change its value.
    const onDone = (/** @type {{pointed: boolean}} */ { pointed }) => (pointed && askForAttribute()) || marking.focus();
    fields = (category?.attributes ?? []).map((attribute) => ({
      attribute,
      ...fieldFor(attribute, { keymap, longestValue, onDone, set: (value, how) => setAttribute(attribute, value, how) }),
    }));
    const labelled = fields.map(({ attribute: { name, kind, required }, element, input }) => {
      input.ariaLabel = required ? `${name} (required)` : name;
      return h(kind === "set" ? "div" : "label", { className: "attribute" }, h("span", {}, input.ariaLabel), element);
    });
    // These two buttons have keys of their own, so Tab goes straight to the attributes.
    const chip = { className: `chip color-${category?.color}`, title: "Show in the guideline", tabIndex: -1, onclick: () => lookUp(span.category) };
    const remove = { className: "quiet danger", tabIndex: -1, onclick: () => marking.deletePicked() };
    const excerpt = h("q", { className: "excerpt" }, words);
    const name = category ? h("button", chip, category.name) : h("span", { className: "muted" }, "Which category?");
    const last = span.fixed ? h("span", { className: "badge" }, span.fixed === "span" ? "given" : "edges given") : desk.work.editable && h("button", remove, "Delete");
    return [
      h("div", { className: "row" }, name, excerpt, last, byFinger() && letGo("Done")),
      fields.length > 0 && h("div", { className: "row attributes" }, ...labelled),
      fields.length > 0 && desk.work.editable && span.fixed !== "span" && help,
    ];
  }

  /** @param {string} name The button does for a finger what Esc does. */
  function letGo(name) {
    const onclick = () => (marking.picked || marking.selected ? marking.pickAlone(null) : marking.dismiss());
    return h("button", { className: "quiet", onclick, onmousedown: keepSelection }, name);
  }

  /** @param {Extent} selected Both of its ends are shown, since one of them may be out of the window. */
  function pending({ start, end }) {
    const part = (/** @type {number} */ from, /** @type {number} */ to) => marking.view.offsets.excerpt({ start: from, end: to });
    const shown = end - start > 2.5 * END_SHOWN ? `${part(start, start + END_SHOWN)} … ${part(end - END_SHOWN, end)}` : part(start, end);
    const next = marking.active ? "Now tap the last word, or the same one again." : "Now tap the last word, or a category.";
    const hint = desk.work.editable && marking.categories.size > 0 && h("span", { className: "muted small" }, next);
    announce(`Selected: ${shown}`);
    return h("div", { className: "row pending" }, h("span", { className: "tapped" }, h("q", { className: "excerpt" }, h("bdi", {}, shown)), hint), letGo("Cancel"));
  }

  function advice() {
    const { active } = marking;
    const [usual, whileActive] = byFinger()
      ? ["Tap the first word and the last, then a category.", "tap the first word and the last."]
      : ["Select words, then press a category’s key or click it.", "whatever you select is marked. Esc ends this."];
    const sentence = h("span", {}, active ? `${active.name} is active: ${whileActive}` : marking.given ? ABOUT_GIVEN[marking.given] : usual);
    return h("div", { className: "row muted" }, desk.work.editable && sentence, active && byFinger() && letGo("Stop"));
  }

  /** The guideline's entry on the choices of the attribute that has the focus, if it explains any. */
  function explanation(focus = document.activeElement) {
    const place = fields.findIndex(({ input }) => input === focus);
    return document.getElementById(`choices-${marking.picked?.category}-${place}`);
  }

  function drawHelp(focus = document.activeElement) {
    const focused = fields.find(({ input }) => input === focus);
    if (help.hasChildNodes() && focused === helpedWith) return;
    helpedWith = focused;
    const explains = explanation(focus) && h("span", {}, keyCap("="), " explains the choices");
    fill(help, ...(focused?.help() ?? [h("span", {}, keyCap("Tab"), " to the attributes")]), explains);
  }

  function count() {
    byId("span-count").textContent = counted(desk.work.spans.size, "span") + (marking.incomplete ? `, ${marking.incomplete} incomplete` : "");
  }

  function draw() {
    const { active, picked } = marking;
    const selected = byFinger() ? marking.selected : marking.tapped;
    const about = picked ? [picked.id, picked.category] : [byFinger(), active?.id, selected?.start, selected?.end];
    const subject = [desk.work.editable, ...about].join(" ");
    const excerpt = picked ? marking.view.offsets.excerpt(picked) : "";
    if (picked && (subject !== builtFor || excerpt !== words.textContent)) announce(`${marking.categories.get(picked.category)?.name ?? "No category yet"}: ${excerpt}`);
    words.textContent = excerpt;
    if (subject !== builtFor) {
      builtFor = subject;
      // A wrong value goes with its field, which must not happen in silence.
      const problem = fields.map((field) => field.problem()).find(Boolean);
      if (problem) queueMicrotask(() => marking.tell(`Not saved as typed: ${problem}`));
      fields = [];
      if (panel.contains(document.activeElement)) marking.focus();
      fill(panel, ...(picked ? details(picked) : [selected ? pending(selected) : advice()]));
      drawHelp();
    }
    if (!picked) return;
    const missing = missingAttributes(picked, marking.categories.get(picked.category));
    for (const { attribute, input, show } of fields) {
      show(valueOf(picked, attribute.name), desk.work.editable && picked.fixed !== "span");
      input.classList.toggle("missing", desk.work.editable && missing.includes(attribute));
    }
  }

  panel.onkeydown = (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey, target } = event;
    const entry = nameOf(event) === "=" && explanation();
    if (entry) {
      event.preventDefault();
      return showEntry(entry.id);
    }
    // In a list, only the bare up and down arrows choose. The others act on the text, where they are handed on to.
    const isForText = target instanceof HTMLSelectElement && (shiftKey ? /^Arrow/ : /^Arrow(Left|Right)/).test(key);
    if (event.defaultPrevented || !(isForText || (key === "Enter" && !ctrlKey && !metaKey))) return;
    event.preventDefault();
    marking.focus();
    if (isForText) marking.root.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey, metaKey, altKey, bubbles: true, cancelable: true }));
  };
  for (const type of ["focusin", "focusout"]) panel.addEventListener(type, () => drawHelp());
  marking.addEventListener("categorised", () => {
    // If the help changed only once the focus has moved, the browser would lay the page out twice.
    if (!byFinger()) drawHelp(panel.querySelector(".missing") ?? undefined);
    askForAttribute();
  });
  marking.addEventListener("change", draw);
  desk.addEventListener("work", count);
  count();
  draw();
}
