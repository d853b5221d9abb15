// The picked relation, or the one that is being made. It takes the picked span's place in the dock.

import { showEntry } from "../editor/guideline.js";
import { announce, byId, fill, h, keepSelection, keyCap, showIf } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";

/** @import {Marking} from "../editor/marking.js" */
/** @import {RelationType} from "../editor/work.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Relating, Way} from "./relating.js" */

/** @param {RelationType} type */
export function lookUp({ id }) {
  showEntry(`relation-${id}`);
}

/**
 * A button with a span's words in its category's colour.
 * @param {Marking} marking
 * @param {Span} span
 * @param {() => void} onclick
 */
export function endButton(marking, span, onclick) {
  const className = `relation-end color-${marking.categories.get(span.category)?.color ?? "grey"}`;
  const title = `Go to ${marking.named(span)}`;
  return h("button", { className, title, "aria-label": title, onclick, onmousedown: keepSelection }, h("bdi", {}, marking.view.offsets.excerpt(span, 40)));
}

/**
 * @param {Relating} relating
 * @param {Marking} marking
 * @param {Map<RelationType, string | undefined>} typeKeys
 */
export function showPanel(relating, marking, typeKeys) {
  const [inspector, panel] = [byId("inspector"), h("div", { id: "relation", hidden: true })];
  inspector.after(panel);

  const end = (/** @type {Span} */ span) => endButton(marking, span, () => marking.view.revealOffset(span.start));
  const sign = (/** @type {string} */ words) => h("span", { className: "muted", "aria-hidden": true }, words);
  /** @type {(name: string, onclick: () => unknown, key?: string, className?: string) => HTMLElement} */
  const button = (name, onclick, key, className = "quiet") => h("button", { className, onclick: () => void onclick(), onmousedown: keepSelection }, h("bdi", {}, name), keyCap(key));

  /** @param {Way} way */
  function typeButton(way) {
    const [{ type }, key] = [way, typeKeys.get(way.type)];
    const isBackward = way.from !== (relating.source ?? relating.picked?.from);
    const element = button(isBackward ? `← ${type.name}` : type.name, () => relating.choose(way), key, "relation-type");
    element.title = [relating.named(way), type.definition].filter(Boolean).join("\n");
    element.setAttribute("aria-pressed", String(!isBackward && type === relating.picked?.type));
    if (key) element.setAttribute("aria-keyshortcuts", key);
    return element;
  }

  /** @param {Span} source */
  function begun(source) {
    const { target, ways } = relating;
    const [first, instead] = byFinger() ? ["Tap the other end.", "tap another end."] : ["Click the other end, or go there with ", "another end with "];
    const how = [target ? `Choose the type, or ${instead}` : first, ...(byFinger() ? [] : [keyCap(","), " ", keyCap(".")])];
    announce(target ? `To ${marking.named(target)}: ${ways.map(({ type }) => `${type.name}, key ${typeKeys.get(type)}`).join("; ")}` : "Choose the other end.");
    return [
      [end(source), sign("→"), target ? end(target) : sign("…"), button("Cancel", () => relating.letGo(), "Esc")],
      [...ways.map(typeButton), h("span", { className: "muted small" }, ...how)],
    ];
  }

  /** @param {NonNullable<Relating["picked"]>} picked */
  function details(picked) {
    const { editable, ways } = relating;
    const { type, from, to, isMisfit } = picked;
    announce(relating.named(picked));
    const name = h("button", { className: "quiet relation-name", title: "Show in the guideline", onclick: () => lookUp(type), onmousedown: keepSelection }, h("bdi", {}, type.name), sign(type.symmetric ? "↔" : "→"));
    const mayReverse = editable && !type.symmetric && relating.waysBetween(to, from).some((way) => way.type === type && way.from === to);
    return [
      [end(from), name, end(to)],
      [
        isMisfit && h("span", { className: "hint small" }, "This type cannot join these categories."),
        ...(ways.length > 1 || isMisfit ? ways.map(typeButton) : []),
        mayReverse && button("Reverse", () => relating.reverse(), "\\"),
        editable && button("Delete", () => relating.deletePicked(), undefined, "quiet danger"),
        byFinger() && button("Done", () => relating.letGo()),
      ],
    ];
  }

  relating.addEventListener("change", () => {
    const { source, picked } = relating;
    const rows = source ? begun(source) : picked ? details(picked) : [];
    if (panel.contains(document.activeElement)) marking.focus();
    fill(panel, ...rows.map((parts) => h("div", { className: "row" }, ...parts)));
    showIf(panel, rows.length);
    inspector.hidden = rows.length > 0;
  });
}
