// Merging, splitting and retiring the draft's categories, so that old spans can be followed into the new version.
import { newId } from "./fields.js";

/**
 * @typedef {{id: string, name: string, key: string, color: string, parent: string | null, replaces: string[],
 *   definition: string, boundaries: string, examples: string[], counterexamples: string[], markers: string[],
 *   tests: string[], attributes: any[]}} Category
 */

export class Lineage {
  /**
   * @param {{categories: Category[], distances: {first: string, second: string}[]}} scheme
   * @param {Category[]} published The categories of the previous version.
   * @param {string[]} colors
   */
  constructor(scheme, published, colors) {
    this.scheme = scheme;
    this.categories = scheme.categories;
    this.published = new Map(published.map((category) => [category.id, category]));
    this.colors = colors;
  }

  /** @returns {Category} */
  blank(name = "") {
    const color = this.colors.find((each) => !this.categories.some((other) => other.color === each)) ?? this.colors[0];
    const texts = { definition: "", boundaries: "", examples: [], counterexamples: [], markers: [], tests: [] };
    return { id: newId(), name, key: this.freeKey(name), color, parent: null, replaces: [], attributes: [], ...texts };
  }

  /** @param {string} name */
  freeKey(name) {
    return name.toLowerCase().match(/[a-z]/g)?.find((letter) => !this.categories.some(({ key }) => key === letter)) ?? "";
  }

  /** @param {string | null} id */
  find(id) {
    return this.categories.find((category) => category.id === id);
  }

  /** @param {Category} category @returns {Category[]} The published categories whose spans it holds. */
  sources(category) {
    return [category.id, ...category.replaces].flatMap((id) => this.published.get(id) ?? []);
  }

  /** @param {string} id Of a published category. */
  heirs(id) {
    return this.categories.filter((category) => category.id === id || category.replaces.includes(id));
  }

  leaving() {
    return [...this.published.values()].filter(({ id }) => !this.find(id));
  }

  /** @param {Category} category @returns {Category[]} All but itself and what stands under it. */
  possibleParents(category) {
    /** @type {(other: Category | undefined) => boolean} */
    const isWithin = (other) => other !== undefined && (other === category || isWithin(this.find(other.parent)));
    return this.categories.filter((other) => !isWithin(other));
  }

  /** @param {Category} category Its children move up a level. */
  remove(category) {
    this.categories.splice(this.categories.indexOf(category), 1);
    for (const child of this.categories) if (child.parent === category.id) child.parent = category.parent;
    this.scheme.distances = this.scheme.distances.filter(({ first, second }) => ![first, second].includes(category.id));
  }

  /** @param {Category} category @param {Category} target */
  merge(category, target) {
    const ids = [...target.replaces, ...this.sources(category).map(({ id }) => id)];
    target.replaces = [...new Set(ids)].filter((id) => id !== target.id);
    for (const field of /** @type {const} */ (["examples", "markers", "tests"])) {
      target[field] = [...new Set([...target[field], ...category[field]])];
    }
    target.attributes.push(...category.attributes.filter(({ name }) => !target.attributes.some((own) => own.name === name)));
    this.remove(category);
  }

  /**
   * The part that has the category's name, or else the first, keeps what was written about it.
   * @param {Category} category
   * @param {string[]} names
   */
  split(category, names) {
    const replaces = this.sources(category).map(({ id }) => id);
    const { parent, boundaries, attributes } = category;
    const main = names.includes(category.name) ? category.name : names[0];
    let position = this.categories.indexOf(category);
    for (const name of names.filter((each) => each !== main)) {
      this.categories.splice(++position, 0, { ...this.blank(name), ...structuredClone({ parent, replaces, boundaries, attributes }) });
    }
    if (main === category.name) return category;
    const heir = { ...structuredClone(category), id: newId(), name: main, replaces };
    this.categories.splice(this.categories.indexOf(category), 0, heir);
    for (const child of this.categories) if (child.parent === category.id) child.parent = heir.id;
    this.remove(category);
    return heir;
  }

  /** @param {Category} published Undo its merge, split or retirement. */
  bringBack(published) {
    for (const category of this.categories) category.replaces = category.replaces.filter((id) => id !== published.id);
    const key = this.categories.some((other) => other.key === published.key) ? "" : published.key;
    const position = [...this.published.keys()].indexOf(published.id);
    this.categories.splice(position, 0, { ...structuredClone(published), key, parent: this.find(published.parent)?.id ?? null });
  }
}
