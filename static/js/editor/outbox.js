// Operations that the server has not confirmed, kept in localStorage so that they outlive the page.
// Each has an item of its own, so tabs cannot overwrite each other's. A new tab takes up all that it
// finds; should the first tab send them too, their keys make that harmless.

/** @import {Operation} from "./work.js" */
/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {number} base The revision that it was made on.
 * @property {string} [after] The key of the entry before it, which tells two tabs' entries apart.
 * @property {Operation} operation
 */

const PREFIX = "accordant.outbox";

/**
 * The ids of a member's assignments that have operations waiting in this browser.
 * @param {string} owner
 */
export function waitingAssignments(owner) {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}.${owner}.`));
    return new Set(own.map((key) => Number(key.split(".")[3])));
  } catch {
    return new Set();
  }
}

export class Outbox {
  /** @type {Entry[]} */
  entries = [];
  /** False once the browser has refused to store something. */
  durable = true;
  #prefix;
  /** @type {Entry[]} Found in storage, and not yet taken up. */
  #found = [];

  /**
   * @param {string} owner
   * @param {number} assignmentId
   */
  constructor(owner, assignmentId) {
    this.#prefix = `${PREFIX}.${owner}.${assignmentId}.`;
    this.#withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      this.#found = keys.flatMap((key) => JSON.parse(storage.getItem(key) ?? "[]"));
      this.#found.sort((a, b) => a.base - b.base);
    });
    this.takeUpNext();
  }

  /** Take up one tab's entries of those that were found, and say whether there were any. */
  takeUpNext() {
    this.#found = this.#found.filter((entry) => this.#isStored(entry));
    for (const entry of this.#found) {
      if (!this.entries.length || entry.after === this.entries.at(-1)?.key) this.entries.push(entry);
    }
    this.#found = this.#found.filter((entry) => !this.entries.includes(entry));
    return this.entries.length > 0;
  }

  /** Forget the entries that another tab has sent or discarded. */
  dropRemoved() {
    if (this.durable) this.entries = this.entries.filter((entry) => this.#isStored(entry));
  }

  /** @param {Entry} entry */
  add(entry) {
    entry.after = this.entries.at(-1)?.key;
    this.entries.push(entry);
    this.#store(entry);
  }

  /** @param {Entry[]} entries */
  remove(entries) {
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
    this.#withStorage((storage) => entries.forEach(({ key }) => storage.removeItem(this.#prefix + key)));
  }

  /**
   * Renumber the entries to follow a revision.
   * @param {number} revision
   */
  rebase(revision) {
    this.entries.forEach((entry, index) => {
      this.#store(Object.assign(entry, { base: revision + index, after: this.entries[index - 1]?.key }));
    });
  }

  /**
   * The oldest entries, as far as each was made on the one before.
   * @param {number} most
   */
  nextBatch(most) {
    const batch = this.entries.slice(0, most);
    const gap = batch.findIndex((entry, index) => entry.base !== batch[0].base + index);
    return gap < 0 ? batch : batch.slice(0, gap);
  }

  /** @param {Entry} entry */
  #isStored({ key }) {
    return localStorage.getItem(this.#prefix + key) !== null;
  }

  /** @param {Entry} entry */
  #store(entry) {
    this.#withStorage((storage) => storage.setItem(this.#prefix + entry.key, JSON.stringify(entry)));
  }

  /** @param {(storage: Storage) => void} use */
  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      this.durable = false;
    }
  }
}
