// Moving one edge of a stretch of text, by key or by dragging its handle.

/** @import {Extent} from "./offsets.js" */
/** @import {Places} from "./places.js" */
/** @import {Unit} from "./snap.js" */
/** @typedef {"start" | "end"} Edge */

/**
 * The stretch with one edge a word, character or row further on or back. Null if nothing would be left.
 * @param {Places} places
 * @param {Extent} extent
 * @param {Edge} edge
 * @param {1 | -1} step
 * @param {Unit | "rows"} unit
 * @returns {Extent | null}
 */
export function nudged(places, { start, end }, edge, step, unit) {
  const at = edge === "end" ? end : start;
  let next = unit === "rows" ? places.inNextRow(edge === "end" ? end - 1 : start, step) : places.beside(at, step, unit);
  // Going inwards, the first word is the one that is given up.
  const inwards = (edge === "end") === step < 0;
  if (next && inwards && unit !== "rows") next = places.beside(step > 0 ? next.end : next.start, step, unit);
  if (!next) return inwards ? null : { start, end };
  const moved = { start, end, [edge]: next[edge] };
  return moved.start < moved.end ? moved : null;
}

/**
 * Let the mouse drag the picked mark's handles. The selection shows where the mark would lie.
 * @param {HTMLElement} root
 * @param {() => {places: Places, extent: Extent | undefined}} picked
 * @param {(event: MouseEvent) => void} onDrop
 */
export function dragHandles(root, picked, onDrop) {
  root.addEventListener("mousedown", (down) => {
    const edge = down.target instanceof HTMLElement ? down.target.dataset.edge : undefined;
    const { places, extent } = picked();
    if (!edge || !extent || down.button !== 0) return;
    down.preventDefault();
    const fixed = edge === "end" ? extent.start : extent.end;
    // The handle stands above the words; the pointer counts as being among them.
    const box = places.boxAt(edge === "end" ? extent.end - 1 : extent.start);
    const drop = box.top + box.height / 2 - down.clientY;
    const follow = (/** @type {MouseEvent} */ move) => {
      const offset = places.offsetUnder({ clientX: move.clientX, clientY: move.clientY + drop });
      if (offset !== null) places.select({ start: Math.min(fixed, offset), end: Math.max(fixed, offset) });
    };
    root.classList.add("dragging");
    addEventListener("mousemove", follow);
    const finish = (/** @type {MouseEvent} */ up) => {
      removeEventListener("mousemove", follow);
      root.classList.remove("dragging");
      onDrop(up);
    };
    addEventListener("mouseup", finish, { once: true });
  });
}
