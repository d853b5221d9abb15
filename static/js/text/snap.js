// Where a selection may begin and end. Offsets here are UTF-16 units.

/** @import {Extent} from "./offsets.js" */
/** @typedef {"words" | "characters"} Unit */

const GRAPHEMES = new Intl.Segmenter(undefined, { granularity: "grapheme" });
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const CONTEXT = 200;

/**
 * @param {Intl.Segmenter} segmenter
 * @param {string} text
 * @param {number} offset
 * @returns {Extent}
 */
function segmentAt(segmenter, text, offset) {
  const from = Math.max(0, offset - CONTEXT);
  const found = segmenter.segment(text.slice(from, offset + CONTEXT)).containing(offset - from);
  if (!found) return { start: offset, end: offset };
  return { start: from + found.index, end: from + found.index + found.segment.length };
}

/**
 * What a reader takes for one character: a letter with its accents, or a whole emoji.
 * @param {string} text
 * @param {number} offset
 */
export function graphemeAt(text, offset) {
  return segmentAt(GRAPHEMES, text, offset);
}

/**
 * @param {string} text
 * @param {Extent} extent
 * @returns {Extent}
 */
export function trimmed(text, { start, end }) {
  const inner = text.slice(start, end).trimStart();
  return { start: end - inner.length, end: end - inner.length + inner.trimEnd().length };
}

/**
 * Widen to whole words without outer spaces, or only to whole characters. Null if nothing is left.
 * @param {string} text
 * @param {Extent} extent
 * @param {Unit} unit
 * @returns {Extent | null}
 */
export function snapped(text, extent, unit) {
  const { start, end } = unit === "words" ? trimmed(text, extent) : extent;
  if (start >= end) return null;
  const segmenter = unit === "words" ? WORDS : GRAPHEMES;
  return { start: segmentAt(segmenter, text, start).start, end: segmentAt(segmenter, text, end - 1).end };
}

/**
 * The word or character just after an offset, or just before it. Spaces are no words, but punctuation is.
 * @param {string} text
 * @param {number} offset
 * @param {1 | -1} step
 * @param {Unit} unit
 * @returns {Extent | null}
 */
export function neighbour(text, offset, step, unit) {
  let at = step > 0 ? offset : offset - 1;
  while (unit === "words" && /\s/.test(text[at] ?? "")) at += step;
  return at >= 0 && at < text.length ? segmentAt(unit === "words" ? WORDS : GRAPHEMES, text, at) : null;
}
