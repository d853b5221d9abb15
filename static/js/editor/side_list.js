// A list beside the text to jump by. It is one stop for Tab, and the up and down arrows move within it.

import { arrange, byId, h, keepSelection, scrollWithin } from "../lib/dom.js";
import { recall, remember } from "../lib/remembered.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} name
 * @property {string} remark
 * @property {string} [number]
 * @property {string} [color]
 */

/**
 * A box above the guideline, which stays closed if it was closed.
 * @param {string} id
 * @param {...HTMLElement} parts
 */
export function sideBox(id, ...parts) {
  const box = h("details", { id, className: "side-list", open: !recall(id), hidden: true }, ...parts);
  box.addEventListener("toggle", () => remember(id, box.open ? null : "closed"));
  byId("guideline").before(box);
  return box;
}

/**
 * @param {string} id
 * @param {(rowId: string) => void} onChoose
 * @param {(row: Row) => HTMLElement} [beside] Makes a further control for a row.
 */
export function sideList(id, onChoose, beside) {
  const [summary, list] = [h("summary"), h("ul")];
  const box = sideBox(id, summary, list);
  /** @type {Map<string, {looks: string, item: HTMLElement}>} A row is built anew only if it has changed. */
  let built = new Map();
  /** @type {HTMLElement | undefined} */
  let current;

  list.onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const item = document.activeElement?.closest("li");
    (event.key === "ArrowDown" ? item?.nextElementSibling : item?.previousElementSibling)?.querySelector("button")?.focus();
  };

  /** @param {Row} row */
  function itemFor(row) {
    const props = { className: "quiet goes", tabIndex: -1, title: row.name, onclick: () => onChoose(row.id), onmousedown: keepSelection };
    const parts = [row.number && h("b", {}, row.number), h("bdi", {}, row.name), h("span", { className: "muted" }, row.remark)];
    return h("li", { className: row.color ? `color-${row.color}` : "" }, h("button", props, ...parts), beside?.(row));
  }

  return {
    box,
    /**
     * @param {string} title
     * @param {Row[]} rows
     */
    show(title, rows) {
      built = new Map(rows.map((row) => {
        const [looks, old] = [JSON.stringify(row), built.get(row.id)];
        return [row.id, old?.looks === looks ? old : { looks, item: itemFor(row) }];
      }));
      arrange(list, Array.from(built.values(), ({ item }) => item));
      summary.textContent = title;
      box.hidden = !rows.length;
    },
    /** @param {string | undefined} rowId */
    point(rowId) {
      const item = built.get(rowId ?? "")?.item;
      const [old, stop] = [list.querySelector("[tabindex='0']"), (item ?? list).querySelector("button")];
      if (old !== stop) old?.setAttribute("tabindex", "-1");
      stop?.setAttribute("tabindex", "0");
      if (item === current) return;
      current?.removeAttribute("aria-current");
      current = item;
      item?.setAttribute("aria-current", "true");
      // Measuring waits for the frame, which lays the page out anyway.
      if (item) requestAnimationFrame(() => item.isConnected && scrollWithin(list, item));
    },
  };
}
