// The work on screen, and its way to the server. An edit shows at once and waits in the outbox until confirmed.

import { ApiError, request } from "../lib/api.js";
import { newId, Work } from "./work.js";

/** @import {Entry, Outbox} from "./outbox.js" */
/** @import {Operation, Receipt, State} from "./work.js" */

const BATCH_SIZE = 100;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** Fires "work" when the work changes, and "saving" when the state of saving does. */
export class Store extends EventTarget {
  /** @type {ApiError | null} Why the outbox is not emptying. */
  obstacle = null;
  /** @type {string[]} What became of operations that were not saved as they were made. */
  notices = [];
  /** @type {Operation[]} */
  #undo = [];
  /** @type {Operation[]} */
  #redo = [];
  #urls;
  /** The revision of the work on screen once the outbox is applied. */
  #revision = 0;
  /** Whether the server is known to hold something other than what the screen shows. */
  #outdated = false;
  #sending = false;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;

  /** @param {{state: State, outbox: Outbox, urls: {state: string, changes: string}}} setup */
  constructor({ state, outbox, urls }) {
    super();
    this.#urls = urls;
    this.outbox = outbox;
    this.work = this.#replayedOn(state);
    // What is left from an earlier page may have arrived already and been changed since.
    this.#outdated = this.outbox.entries.length > 0;
  }

  get saved() {
    return this.outbox.entries.length === 0;
  }

  get inConflict() {
    return this.obstacle?.status === 409;
  }

  get canUndo() {
    return this.work.editable && this.#undo.length > 0;
  }

  get canRedo() {
    return this.work.editable && this.#redo.length > 0;
  }

  /** @param {Operation} operation */
  perform(operation) {
    const inverse = this.work.inverse(operation);
    if (inverse) this.#undo.push(inverse);
    this.#redo = [];
    this.#record(operation);
  }

  undo() {
    return this.#travel(this.#undo, this.#redo);
  }

  redo() {
    return this.#travel(this.#redo, this.#undo);
  }

  /** Send what is waiting, and keep trying until it has arrived or needs the annotator's decision. */
  async send() {
    if (this.#sending || this.inConflict) return;
    this.#sending = true;
    clearTimeout(this.#retryTimer);
    try {
      while (!this.saved || this.#outdated) {
        if (this.saved && this.outbox.takeUpNext()) this.#replayHere();
        if (this.saved) await this.#catchUp();
        else await this.#sendBatch(this.outbox.nextBatch(BATCH_SIZE));
      }
      this.obstacle = null;
      this.#retryMs = FIRST_RETRY_MS;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.obstacle = error;
      this.#retryTimer = setTimeout(() => this.send(), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    } finally {
      this.#sending = false;
      this.#announce("saving");
    }
  }

  /**
   * End a conflict: take the server's work, with or without the changes that wait here.
   * @param {{keepMine: boolean}} choice
   */
  async resolve({ keepMine }) {
    /** @type {State | null} */
    const state = await request(this.#urls.state).catch(() => null);
    if (!this.inConflict) return;
    this.obstacle = null;
    if (state) {
      const [theirs, { entries }] = [new Work(state), this.outbox];
      // A submission made here did not see the merged work, so the annotator submits again.
      const isSpent = (/** @type {Entry} */ { operation }, /** @type {number} */ index) =>
        operation.type === "skip" ? index < entries.length - 1 : ["submit", "reopen"].includes(operation.type) || theirs.repeats(operation);
      this.outbox.remove(entries.filter((entry, index) => !keepMine || isSpent(entry, index)));
      const reopens = !this.saved && !theirs.editable;
      if (reopens) this.outbox.entries.unshift({ key: newId(), base: state.revision, operation: { type: "reopen" } });
      const isOpen = this.work.status !== "skipped" && (reopens || (this.work.finished && !theirs.finished));
      this.notices = keepMine && isOpen ? ["The merged work is not submitted. Look it over, and submit it again."] : [];
      this.outbox.rebase(state.revision);
      this.#show(state);
    }
    await this.send();
  }

  /** Another tab has changed what this browser stores, perhaps by settling the conflict. */
  followOtherTab() {
    if (!this.inConflict) return;
    this.outbox.dropRemoved();
    if (!this.saved) return;
    this.obstacle = null;
    this.#outdated = true;
    this.send();
  }

  /** Give up on what is waiting, and take the notices as read. */
  discard() {
    this.outbox.remove(this.outbox.entries);
    this.obstacle = null;
    this.notices = [];
    this.#outdated = false;
    this.#announce("saving");
  }

  /**
   * @param {Entry[]} batch
   * @returns {Promise<void>}
   */
  async #sendBatch(batch) {
    const operations = batch.map(({ key, operation }) => ({ ...operation, key }));
    try {
      /** @type {Receipt} */
      const receipt = await request(this.#urls.changes, { base_revision: batch[0].base, operations });
      this.outbox.remove(batch);
      this.#outdated ||= receipt.revision !== batch[0].base + batch.length;
      this.#outdated ||= receipt.in_discussion !== this.work.inDiscussion;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 400) throw error;
      // One by one, so that a single bad operation does not take the others with it.
      if (batch.length > 1) return this.#sendBatch(batch.slice(0, 1));
      this.notices = [...this.notices, ["One change was not accepted.", error.message, ...error.details].join(" ")];
      this.outbox.remove(batch);
      this.outbox.rebase(batch[0].base);
      this.#revision = batch[0].base + this.outbox.entries.length;
      this.#outdated = true;
    }
  }

  async #catchUp() {
    const state = await request(this.#urls.state);
    if (!this.saved) return;
    this.#outdated = false;
    this.#show(state);
  }

  /** @param {State} state */
  #show(state) {
    this.work = this.#replayedOn(state);
    this.#undo = [];
    this.#redo = [];
    this.#announce("work");
  }

  /** Show another tab's entries over the work on screen. The server will ask which to keep. */
  #replayHere() {
    for (const { base, operation } of this.outbox.entries) {
      this.work.apply(operation);
      this.#revision = base + 1;
    }
    this.#outdated = true;
    this.#announce("work");
  }

  /** @param {State} state */
  #replayedOn(state) {
    const work = new Work(state);
    this.#revision = state.revision;
    for (const { base, operation } of this.outbox.entries) {
      work.apply(operation);
      this.#revision = base + 1;
    }
    return work;
  }

  /**
   * @param {Operation[]} from
   * @param {Operation[]} to
   */
  #travel(from, to) {
    const operation = this.work.editable ? from.pop() : undefined;
    const inverse = operation && this.work.inverse(operation);
    if (!operation || !inverse) return null;
    to.push(inverse);
    this.#record(operation);
    return operation;
  }

  /** @param {Operation} operation */
  #record(operation) {
    this.outbox.add({ key: newId(), base: this.#revision++, operation });
    this.work.apply(operation);
    this.#announce("work");
    this.#announce("saving");
    // After the edit is painted: on a laptop, the server competes for the same processor.
    setTimeout(() => this.send());
  }

  /** @param {"work" | "saving"} type */
  #announce(type) {
    this.dispatchEvent(new Event(type));
  }
}
