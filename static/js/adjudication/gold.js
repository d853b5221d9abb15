// A document's gold as something to mark spans on. Every change is a decision on one case.

import { newId } from "../editor/work.js";
import { ApiError, request } from "../lib/api.js";

/** @import {Operation} from "../editor/work.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */

/**
 * @typedef {Omit<Span, "id">} Said
 * @typedef {{span: Said | null, label: string | null, annotators: string[]}} Option
 * @typedef {{span: Said | null, label: string | null, decided_by: string | null}} Verdict
 * @typedef {Verdict & {question: string, start: number, end: number, votes: unknown[], options: Option[],
 *   decision: number | null, discussion: string[]}} Sent
 * @typedef {Sent & {id: string}} Case Its gold span has the same id.
 */

const RETRY_MS = 2000;

/** Fires "work" when gold changes, and "saving" when the state of saving does. */
export class Gold extends EventTarget {
  /** @type {Mark[]} */
  otherMarks = [];
  /** @type {{spans: Map<string, Span>, editable: boolean}} */
  work = { spans: new Map(), editable: true };
  /** @type {ApiError | null} Why decisions are not being saved. */
  obstacle = null;
  /** @type {{item: Case, verdict: Verdict}[]} Not yet confirmed by the server, oldest first. */
  waiting = [];
  /** @type {{item: Case, verdict: Verdict}[]} */
  #undo = [];
  #url;

  /** @param {{text: string, gold: {annotators: string[], cases: Sent[]}, urls: {decisions: string}}} setup */
  constructor({ text, gold, urls }) {
    super();
    this.text = text;
    this.#url = urls.decisions;
    this.laneNames = ["Gold", ...gold.annotators];
    /** @type {Case[]} */
    this.cases = gold.cases.map((item) => ({ ...item, id: newId() }));
    for (const item of this.cases) this.#show(item);
  }

  /** @param {Operation} operation What the editor's tools did to a gold span. */
  perform(operation) {
    if (operation.type === "put_span") {
      const { id, ...span } = operation.span;
      this.decide(this.cases.find((item) => item.id === id) ?? this.#added(id, span), { span, label: null });
    } else if (operation.type === "delete_span") {
      const item = this.cases.find(({ id }) => id === operation.id);
      if (item) this.reject(item);
    }
  }

  /**
   * @param {Case} item
   * @param {{span: Said | null, label: string | null}} choice
   */
  decide(item, { span, label }) {
    this.#change(item, { span, label, decided_by: "adjudicated" });
  }

  /** @param {Case} item A span that only the lead added has no case to reject; it is taken back. */
  reject(item) {
    this.#change(item, { span: null, label: null, decided_by: item.votes.length || item.question ? "adjudicated" : "withdrawn" });
  }

  undo() {
    const last = this.#undo.pop();
    if (last) this.#apply(last.item, last.verdict);
    return last?.item;
  }

  /**
   * @param {string} id
   * @param {Said} span
   */
  #added(id, { start, end }) {
    const nothing = { span: null, label: null, decided_by: "withdrawn", decision: null };
    /** @type {Case} */
    const item = { id, question: "", start, end, votes: [], options: [], discussion: [], ...nothing };
    const after = this.cases.findIndex((other) => other.question || other.start > start);
    this.cases.splice(after < 0 ? this.cases.length : after, 0, item);
    return item;
  }

  /**
   * @param {Case} item
   * @param {Verdict} verdict
   */
  #change(item, verdict) {
    this.#undo.push({ item, verdict: { span: item.span, label: item.label, decided_by: item.decided_by } });
    this.#apply(item, verdict);
  }

  /**
   * @param {Case} item
   * @param {Verdict} verdict
   */
  #apply(item, verdict) {
    this.#show(Object.assign(item, verdict));
    if (this.waiting.push({ item, verdict }) === 1) this.#send();
    for (const type of ["work", "saving"]) this.dispatchEvent(new Event(type));
  }

  /** @param {Case} item */
  #show({ id, span }) {
    if (span) this.work.spans.set(id, { ...span, id });
    else this.work.spans.delete(id);
  }

  async #send() {
    while (this.waiting.length) {
      try {
        await this.#save(this.waiting[0]);
        this.waiting.shift();
        this.obstacle = null;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.obstacle = error;
        // Sending it again cannot help: the lead has to see the document as it is now.
        if ([400, 404, 409].includes(error.status)) {
          this.work.editable = false;
          return;
        }
      } finally {
        this.dispatchEvent(new Event("saving"));
      }
      if (this.obstacle) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** @param {{item: Case, verdict: Verdict}} change */
  async #save({ item, verdict: { span, label, decided_by } }) {
    const { votes, question, decision } = item;
    if (decided_by === "adjudicated") {
      item.decision = (await request(this.#url, { votes, question, span, label, replaces: decision })).id;
    } else if (decision !== null) {
      await request(`${this.#url}${decision}/`, undefined, "DELETE");
      item.decision = null;
    }
  }
}
