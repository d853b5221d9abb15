// What the arrow keys do in the text. The cursor is the selection itself, a word at the least.

import { nudged } from "../text/edges.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Extent} from "../text/offsets.js" */
/** @import {Unit} from "../text/snap.js" */
/** @import {Marking} from "./marking.js" */

const ARROWS = /** @type {const} */ ([
  ["arrowleft", -1, "words"],
  ["arrowright", 1, "words"],
  ["arrowup", -1, "rows"],
  ["arrowdown", 1, "rows"],
]);

/**
 * @param {Marking} marking
 * @param {Keys} keys
 * @param {(words: string) => void} announce
 */
export function followArrows(marking, keys, announce) {
  /** @type {{view: object, extent: Extent} | undefined} To go on from after the span there was deleted or let go. */
  let last;
  marking.addEventListener("change", () => {
    if (marking.picked) last = { view: marking.view, extent: marking.picked };
  });

  const current = () => marking.selected ?? marking.picked;

  /** The left arrow goes on in a line that is read from the right. */
  const logical = (/** @type {1 | -1} */ step, /** @type {Extent} */ from, /** @type {Unit | "rows"} */ unit) =>
    /** @type {1 | -1} */ (unit !== "rows" && marking.view.places.inRightToLeftLine(from.start) ? -step : step);

  /** @param {Extent} extent */
  function select(extent, backwards = false) {
    const { view } = marking;
    // The edges are where they were put; snapping them again would undo a step by characters.
    marking.unit = "characters";
    marking.pick(null);
    view.revealOffset(backwards ? extent.start : extent.end - 1);
    view.places.select(extent, backwards);
    last = { view, extent };
    announce(view.offsets.excerpt(extent));
  }

  function firstWord() {
    const { view } = marking;
    const shown = view.firstShown;
    const kept = last?.view === view && last.extent.start >= shown ? last.extent.start : null;
    const near = kept !== null && view.places.boxAt(kept).bottom < innerHeight;
    return view.places.beside(view.places.caret() ?? (near ? kept : shown), 1, "words");
  }

  /**
   * @param {1 | -1} arrow
   * @param {Unit | "rows"} unit
   */
  function move(arrow, unit) {
    const [from, { places }] = [current(), marking.view];
    // Until there is a cursor, up and down scroll the page.
    if (!from && unit === "rows") return false;
    const step = from ? logical(arrow, from, unit) : 1;
    const word = !from
      ? firstWord()
      : unit === "rows"
        ? places.inNextRow(step > 0 ? from.end - 1 : from.start, step)
        : places.beside(step > 0 ? from.end : from.start, step, unit);
    if (word) select(word);
  }

  /**
   * @param {1 | -1} arrow
   * @param {Unit | "rows"} unit
   * @param {"start" | "end"} spanEdge The one to move if a span is picked.
   */
  function extend(arrow, unit, spanEdge) {
    const [from, { places }] = [current(), marking.view];
    if (!from) return move(arrow, unit);
    const step = logical(arrow, from, unit);
    if (!marking.selected) {
      const moved = nudged(places, from, spanEdge, step, unit);
      if (!moved) return;
      marking.resize(moved);
      return marking.view.revealOffset(spanEdge === "end" ? moved.end - 1 : moved.start);
    }
    // A selection that cannot shrink any more grows on its other side.
    for (const backwards of [places.backwards, !places.backwards]) {
      const moved = nudged(places, from, backwards ? "start" : "end", step, unit);
      if (moved) return select(moved, backwards);
    }
  }

  const options = /** @type {const} */ ({ when: "in text", repeats: true });
  for (const [name, arrow, unit] of ARROWS) {
    keys.bind(name, () => move(arrow, unit), options);
    for (const [mod, edge] of /** @type {const} */ ([["", "end"], ["mod+", "start"]])) {
      keys.bind(`${mod}shift+${name}`, () => extend(arrow, unit, edge), options);
      if (unit === "words") keys.bind(`${mod}alt+shift+${name}`, () => extend(arrow, "characters", edge), options);
    }
  }
}
