// A search box that steps through its matches and highlights them.

import { stepped } from "../text/spans.js";

/** @import {Extent} from "../text/offsets.js" */

const MOST_MATCHES = 10_000;
const HIGHLIGHTED_AROUND = 50;

/**
 * Where a query stands in a text, in UTF-16 units, whatever the case, the spaces or the way accents are stored.
 * @param {string} text
 * @param {string} query
 * @returns {Extent[]}
 */
export function matchesIn(text, query) {
  if (!query.trim()) return [];
  const escaped = query.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const found = [];
  for (const match of text.matchAll(new RegExp(`${escaped.normalize("NFC")}|${escaped.normalize("NFD")}`, "giu"))) {
    if (found.push({ start: match.index, end: match.index + match[0].length }) === MOST_MATCHES) break;
  }
  return found;
}

/**
 * @template Match
 * @param {HTMLElement} box Holds the markup of editor/_finder.html.
 * @param {object} source
 * @param {(query: string) => {matches: Match[], first: number}} source.find
 * @param {(match: Match) => Range} source.rangeOf
 * @param {(match: Match) => void} source.reveal
 * @param {(match: Match | undefined) => void} source.onLeave
 */
export function finder(box, { find, rangeOf, reveal, onLeave }) {
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const counter = /** @type {HTMLOutputElement} */ (box.querySelector("output"));
  /** @type {Match[]} */
  let matches = [];
  let index = 0;

  function show() {
    const more = matches.length === MOST_MATCHES ? " or more" : "";
    counter.value = matches.length ? `${index + 1} of ${matches.length}${more}` : input.value && "No match";
    if (matches.length) reveal(matches[index]);
    const near = matches.slice(Math.max(0, index - HIGHLIGHTED_AROUND), index + HIGHLIGHTED_AROUND);
    CSS.highlights?.set("match", new Highlight(...near.map(rangeOf)));
    CSS.highlights?.set("current-match", new Highlight(...matches.slice(index, index + 1).map(rangeOf)));
  }

  function search() {
    ({ matches, first: index } = find(input.value));
    show();
  }

  /** @param {1 | -1} step */
  function go(step) {
    if (matches.length) index = stepped(index, step, matches.length);
    show();
  }

  /** The query stays, for finding the next match after marking this one. */
  function clear() {
    matches = [];
    show();
    counter.value = "";
  }

  function focus() {
    input.select();
    search();
  }

  input.oninput = search;
  box.onkeydown = (event) => {
    if (event.key === "Enter" && event.target === input && !event.ctrlKey && !event.metaKey) go(event.shiftKey ? -1 : 1);
    else if (event.key === "Escape") {
      const match = matches[index];
      clear();
      onLeave(match);
    } else return;
    event.preventDefault();
  };
  for (const button of box.querySelectorAll("button")) button.onclick = () => go(button.value === "1" ? 1 : -1);
  return { clear, focus };
}
