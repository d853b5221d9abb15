// The control for one label or several. Labels that have no keys are found by typing.

import { fill, h, keepSelection, keyCap, newElementId, scrollWithin } from "./dom.js";
import { nameOf } from "./keys.js";
import { matching } from "./matching.js";
import { NONE_OF_THESE, optionNames, sameValue, shownValue, toggled } from "./values.js";

/** @import {Control, Setup} from "./answers.js" */
/** @import {Asked, Value} from "./values.js" */
/** @typedef {{name: string, detail: string, examples: string[], key: string | undefined, isNone: boolean, element: HTMLElement}} Row */

/**
 * @param {Asked} asked
 * @param {(string | undefined)[]} keys
 * @param {Setup} setup
 * @returns {Control}
 */
export function labelList(asked, keys, { set, onDone, compact }) {
  const isSet = asked.kind === "set";
  const details = new Map((asked.label_details ?? asked.choice_details ?? []).map((option) => [option.name, option]));
  const rows = optionNames(asked).map((name, index) => rowFor(name, keys[index]));
  if (isSet) rows[keys.length ? "push" : "unshift"](rowFor(NONE_OF_THESE, "0", true));
  const list = h("div", { id: newElementId(), className: "answer-labels", role: "listbox", "aria-label": asked.name, "aria-multiselectable": isSet });
  const searchProps = { role: "combobox", placeholder: "Type to find a label", autocomplete: "off", dir: "auto" };
  const search = keys.length ? null : h("input", { ...searchProps, "aria-label": asked.name, "aria-controls": list.id, "aria-expanded": true });
  const input = search ?? list;
  const about = h("div", { className: "answer-about small" });
  const noMatch = h("span", { className: "muted small", role: "status" });
  list.tabIndex = search ? -1 : 0;
  input.ariaRequired = String(asked.required);

  /** @type {Value | undefined} */
  let value;
  let isEditable = true;
  let listed = rows;
  /** @type {Row | undefined} The label whose definition shows, and which Space chooses. */
  let marked;

  /**
   * @param {string} name
   * @param {string | undefined} key
   * @returns {Row}
   */
  function rowFor(name, key, isNone = false) {
    const { definition = "", examples = [] } = (!isNone && details.get(name)) || {};
    const brief = definition && !compact && h("span", { className: "muted", dir: "auto" }, definition);
    const element = h("div", { id: newElementId(), role: "option", "aria-selected": false }, keyCap(key), h("bdi", {}, name), brief);
    const row = { name, detail: definition, examples, key, isNone, element };
    if (key) element.ariaKeyShortcuts = key;
    if (compact) element.title = definition;
    element.onclick = () => choose(row, { pointed: true });
    // A list that opens under a resting pointer must not take that for pointing.
    element.onpointermove = ({ movementX, movementY }) => (movementX || movementY) && row !== marked && mark(row, { reveal: false });
    return row;
  }

  /** @param {Row} row */
  function isChosen({ name, isNone }) {
    if (Array.isArray(value)) return isNone ? !value.length : value.includes(name);
    return value !== undefined && shownValue(value) === name;
  }

  /** @param {Row | undefined} row */
  function mark(row, { reveal = true } = {}) {
    marked?.element.classList.remove("marked");
    marked = row;
    row?.element.classList.add("marked");
    if (row) input.setAttribute("aria-activedescendant", row.element.id);
    else input.removeAttribute("aria-activedescendant");
    const examples = (row?.examples ?? []).map((example) => h("q", { dir: "auto" }, example));
    const isDescribed = row && (row.detail || examples.length > 0);
    fill(about, isDescribed && h("p", { dir: "auto" }, h("strong", {}, row.name), " ", row.detail), ...examples);
    if (row && reveal) scrollWithin(list, row.element);
  }

  function filter(query = "") {
    if (search) search.value = query;
    listed = query.trim() ? matching(rows, query) : rows;
    fill(list, ...listed.map(({ element }) => element));
    list.hidden = !listed.length;
    noMatch.textContent = listed.length ? "" : "No label matches.";
    mark(query.trim() ? listed[0] : undefined);
  }

  /** @param {Row} row */
  function choose(row, { pointed = false } = {}) {
    const toggles = isSet && !row.isNone;
    const single = asked.kind === "boolean" ? row === rows[0] : row.name;
    const next = toggles ? toggled(asked, value, row.name) : isSet ? [] : single;
    if (search?.value) filter();
    mark(row);
    if (!sameValue(next, value)) set(next, { typed: false });
    if (!toggles && isEditable) onDone?.({ pointed });
  }

  /** @param {number} by */
  function step(by) {
    const from = marked ? listed.indexOf(marked) : by > 0 ? -1 : 0;
    mark(listed.at((from + by) % listed.length));
  }

  /** @param {string} key */
  function press(key) {
    const row = rows.find((each) => each.key === key);
    if (row) choose(row);
    return Boolean(row);
  }

  /**
   * @param {string} key
   * @returns {(() => unknown) | false | undefined}
   */
  function actionOf(key) {
    const isSearching = Boolean(search?.value);
    if (key === (isSearching ? "arrowdown" : "arrowright")) return () => step(1);
    if (key === (isSearching ? "arrowup" : "arrowleft")) return () => step(-1);
    if (key === (isSearching ? "enter" : " ")) return () => marked && choose(marked);
    if (isSearching) return key === "escape" && (() => filter());
    if (key === "enter") return !compact && onDone && (() => onDone({ pointed: false }));
    // In the search field, Backspace is too easily pressed once more than there are letters.
    if (key === "delete" || (key === "backspace" && !search)) return () => value === undefined || set(undefined, { typed: false });
    // A search for a label with a code such as "010" begins with the key of "None of these".
    if (search && rows.some(({ name }) => name.startsWith(key))) return false;
    return rows.some((row) => row.key === key) && (() => press(key));
  }

  input.onkeydown = (event) => {
    const action = actionOf(nameOf(event));
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  };
  if (search) {
    search.oninput = () => filter(search.value);
    list.onmousedown = keepSelection;
  }
  filter();
  const className = `answer-control answer-${asked.kind}${search ? " searched" : ""}`;
  return {
    element: h("div", { className }, search, list, search && noMatch, !compact && about),
    input,
    show(next, editable = true) {
      [value, isEditable] = [next, editable];
      input.ariaReadOnly = String(!editable);
      for (const row of rows) if (row.element.ariaSelected !== String(isChosen(row))) row.element.ariaSelected = String(isChosen(row));
    },
    reset: () => filter(),
    press,
    problem: () => "",
  };
}
