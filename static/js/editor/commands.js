// Buttons and key help for the tools that only some projects have. The buttons share one row of the dock.

import { byId, fill, h, keepSelection, keyCap, setText, showIf } from "../lib/dom.js";

/** @import {Entry} from "./menu.js" */

/**
 * A button that leaves the selection alone. `show` gives it its words, or hides it.
 * @param {string} key
 * @param {() => unknown} action
 */
export function command(key, action) {
  const words = h("span");
  const button = h("button", { className: "quiet", hidden: true, onclick: () => void action(), onmousedown: keepSelection }, words, keyCap(key));
  if (key) button.setAttribute("aria-keyshortcuts", key === "Esc" ? "Escape" : key);
  const show = (/** @type {string | false | null | undefined} */ name) => {
    showIf(button, name);
    if (name) setText(words, name);
  };
  return { button, show };
}

/**
 * @param {string} name
 * @param {...HTMLElement} buttons
 */
export function commandGroup(name, ...buttons) {
  const row = document.getElementById("commands") ?? h("div", { id: "commands" });
  if (!row.isConnected) byId("inspector").parentElement?.after(row);
  return row.appendChild(h("div", { role: "group", "aria-label": name }, ...buttons));
}

/**
 * The buttons that show, for the menu. Many keyboards make their signs hard to type.
 * @returns {Entry[]}
 */
export function shownCommands() {
  return [...(document.getElementById("commands")?.querySelectorAll("button") ?? [])]
    .filter((button) => !button.disabled && !button.closest("[hidden]"))
    .map((button) => ({
      noun: "command",
      name: button.ariaLabel ?? button.firstChild?.textContent ?? "",
      detail: button.parentElement?.ariaLabel ?? "",
      key: button.ariaKeyShortcuts ?? undefined,
      choose: () => button.click(),
    }));
}

/**
 * Draw now, and once a frame after these sources or the selection have changed. Asking for the selection
 * lays the page out, and one key can bring many changes.
 * @param {EventTarget[]} sources
 * @param {() => void} draw
 */
export function keepDrawn(sources, draw) {
  let frame = 0;
  const drawSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  };
  for (const source of sources) {
    source.addEventListener("change", drawSoon);
    // Focusing a new span's field lays the page out. Buttons that change before then need no second layout.
    source.addEventListener("marked", draw);
  }
  document.addEventListener("selectionchange", drawSoon);
  draw();
}

/**
 * @param {string} caption
 * @param {[string, string][]} lines Keys, parted by spaces, and what they do.
 */
export function addKeyHelp(caption, lines) {
  const table = h("table");
  const row = (/** @type {[string, string]} */ [keys, meaning]) =>
    h("tr", {}, h("th", { scope: "row" }, ...keys.split(" ").flatMap((key) => [h("kbd", {}, key), " "])), h("td", {}, meaning));
  fill(table, h("caption", {}, caption), ...lines.map(row));
  [...byId("keys").querySelectorAll("table")].at(-1)?.after(table);
  return table;
}
