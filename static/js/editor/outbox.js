// Operations that the server has not confirmed, kept in localStorage so that they outlive the page.
// Each has an item of its own, so tabs cannot overwrite each other's. A new tab takes up all that it
// finds; should the first tab send them too, their keys make that harmless.

/** @import {Operation} from "./work.js" */
/** @typedef {{key: string, base: number, operation: Operation}} Entry `base` is the revision it was made on. */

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

  /**
   * @param {string} owner
   * @param {number} assignmentId
   */
  constructor(owner, assignmentId) {
    this.#prefix = `${PREFIX}.${owner}.${assignmentId}.`;
    this.#withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      this.entries = keys.flatMap((key) => JSON.parse(storage.getItem(key) ?? "[]"));
      this.entries.sort((a, b) => a.base - b.base);
    });
  }

  /** @param {Entry} entry */
  add(entry) {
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
    this.entries.forEach((entry, index) => this.#store(Object.assign(entry, { base: revision + index })));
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
