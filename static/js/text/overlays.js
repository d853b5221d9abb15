// What other tools draw in the text, such as arcs and boundaries. An overlay is asked about one sheet at a time,
// and only when that sheet is near the window and out of date. Pixels count from the sheet's corner.

/** @import {Mark} from "./view.js" */

/**
 * @typedef {object} Anchor Where a mark's words lie in one row.
 * @property {string} id
 * @property {boolean} first Whether the mark begins here. Each mark has one such anchor in the whole text.
 * @property {number} left
 * @property {number} right
 *
 * @typedef {object} MarkedRow A row on screen that holds marks. `draw` gets the objects that `roomAbove` got.
 * @property {Anchor[]} anchors
 * @property {number} top Of the words. The room that was asked for lies just above. It is final only in `draw`.
 * @property {number} bottom Of the words.
 *
 * @typedef {object} Canvas One sheet. Its offsets are code points.
 * @property {number} start
 * @property {number} end
 * @property {number} left Where the text's column begins.
 * @property {number} right Where it ends.
 * @property {MarkedRow[]} rows From top to bottom.
 * @property {HTMLElement} layer To append to. What was appended is removed whenever the sheet is drawn.
 * @property {(offset: number) => DOMRect} boxAt The box of one of the sheet's characters.
 *
 * @typedef {object} Overlay
 * @property {(mark: Mark) => Partial<Pick<Mark, "label" | "description" | "color">> | undefined} [restyle]
 * @property {(canvas: Canvas) => number[]} [roomAbove] The pixels that are needed above each row's words.
 * @property {(canvas: Canvas) => void} [draw] Called once the rows have their places.
 * @property {(layer: HTMLElement) => void} [tag] Called when marks have been drawn, in a sheet or the margin, to give them classes.
 */

/**
 * @param {Mark} mark
 * @param {Overlay[]} overlays
 * @returns {Mark}
 */
export function restyled(mark, overlays) {
  return overlays.reduce((styled, overlay) => ({ ...styled, ...overlay.restyle?.(styled) }), mark);
}
