import { h } from "../lib/dom.js";

/**
 * The lower triangle of the distance table. Only distances other than 1 are stored.
 * @param {{categories: {id: string, name: string}[], distances: {first: string, second: string, value: number}[]}} scheme
 */
export function distanceTable(scheme) {
  const { categories } = scheme;
  /**
   * @param {{id: string, name: string}} one
   * @param {{id: string, name: string}} other
   */
  const cell = (one, other) => {
    const isPair = (/** @type {{first: string, second: string}} */ { first, second }) =>
      [first, second].includes(one.id) && [first, second].includes(other.id);
    const value = scheme.distances.find(isPair)?.value ?? 1;
    const label = `Distance between ${one.name} and ${other.name}`;
    const input = h("input", { type: "number", min: 0, max: 1, step: "any", value, "aria-label": label });
    input.addEventListener("input", () => {
      scheme.distances = scheme.distances.filter((distance) => !isPair(distance));
      if (input.valueAsNumber < 1) scheme.distances.push({ first: one.id, second: other.id, value: input.valueAsNumber });
    });
    return h("td", {}, input);
  };
  const head = h("tr", {}, h("td"), ...categories.slice(0, -1).map(({ name }) => h("th", { scope: "col" }, name)));
  const rows = categories
    .slice(1)
    .map((one, index) =>
      h("tr", {}, h("th", { scope: "row" }, one.name), ...categories.slice(0, index + 1).map((other) => cell(one, other))),
    );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows));
}
