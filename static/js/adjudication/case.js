// One case of a document: what the annotators said, and what gold makes of it.

import { newId, valueOf } from "../editor/work.js";
import { sameValue } from "../lib/values.js";
import { sameShape } from "../text/pieces.js";

/** @import {Value} from "../lib/values.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Arrow, Entity} from "./structure/case.js" */

/**
 * @typedef {Omit<Span, "id">} SaidSpan
 * @typedef {{span: SaidSpan | null, label: Value | null, relations?: Arrow[], chains?: Entity[], boundary?: number}} Said
 *   With none of them, it says that there is nothing to mark.
 * @typedef {Said & {annotators: string[]}} Option
 * @typedef {{state: string, advice: string}} Hindrance A few words for the case's badge, and what to do about it.
 * @typedef {Said & {decided_by: string | null, by_label?: Record<string, boolean>}} Settled An open set has some labels `by_label`.
 * @typedef {Settled & {earlier: Said | null}} Verdict `earlier` is a decision that the annotators' work has overtaken.
 * @typedef {{key: string | null, question: string, start: number, end: number, votes: unknown[], options: Option[],
 *   by_votes: Settled & {open_because?: string | null}, decision: number | null, decided: Said | null, earlier: Said | null,
 *   discussion: string[], median?: number | null, left_empty?: string[], unasked?: string[], fixed?: Span["fixed"]}} Sent
 * @typedef {[start: number, end: number, category: string, attributes?: Span["attributes"], pieces?: Span["pieces"]]} SpanRow
 * @typedef {[key: string, options: [SpanRow, number[]][], span: SpanRow | null, decidedBy: string | null, openBecause: string | null]} CaseRow
 */

export const NOTHING = { span: null, label: null };
const UNDECIDED = { ...NOTHING, decided_by: null };

/**
 * @param {SaidSpan | null} a
 * @param {SaidSpan | null} b
 */
function samePlace(a, b) {
  return a && b ? sameShape(a, b) && a.category === b.category : a === b;
}

/**
 * @param {Said} a
 * @param {Said} b
 */
export function saysTheSame(a, b) {
  if (!a.span || !b.span) return a.span === b.span && sameValue(a.label, b.label);
  const [first, second] = [a.span, b.span].map((span) => ({ ...span, id: "" }));
  const names = Object.keys({ ...first.attributes, ...second.attributes });
  return samePlace(first, second) && names.every((name) => sameValue(valueOf(first, name), valueOf(second, name)));
}

/** @param {Said} said */
export function saysSomething({ span, label, relations = [], chains = [], boundary }) {
  return span !== null || label !== null || relations.length > 0 || Boolean(boundary) || chains.some(({ mentions, name }) => mentions.length > 1 || name);
}

/** @param {SpanRow} row */
function spanIn([start, end, category, attributes = {}, pieces]) {
  return { start, end, category, attributes, ...(pieces && { pieces }) };
}

/**
 * A span's case that only its votes speak of comes as a short row, since a long text has thousands.
 * @param {Sent | CaseRow} sent
 * @param {string[]} names
 * @returns {Sent}
 */
export function inFull(sent, names) {
  if (!Array.isArray(sent)) return sent;
  const [key, rows, span, decided_by, open_because] = sent;
  const options = rows.map(([row, places]) => ({ span: spanIn(row), label: null, annotators: places.map((place) => names[place]) }));
  const [start, end] = [Math.min(...options.map(({ span }) => span.start)), Math.max(...options.map(({ span }) => span.end))];
  const by_votes = { span: span && spanIn(span), label: null, decided_by, open_because, by_label: {} };
  const votes = rows.flatMap(([, places]) => places);
  return { key, question: "", start, end, votes, options, by_votes, decision: null, decided: null, earlier: null, discussion: [] };
}

let serials = 0;

export class Case {
  /** Unlike its key and its span's id, this never changes. */
  serial = ++serials;
  /** "relation", "chain" or "boundary", if it is about one. */
  kind = "";
  /** Whether it links spans that are open, which had better be decided first. */
  isWaiting = false;
  /** The id of its span in the gold lane. */
  spanId = newId();
  /** @type {Hindrance | null} Why its decision cannot be sent yet. */
  hindrance = null;
  /** It is false while gold hides the question, or has yet to decide the one in its condition. */
  isAsked = true;
  /** People are not expected to write alike, so such a case is open only if it is asked again. */
  isFreeText = false;

  /** @param {Sent} sent */
  constructor({ key, question, start, end, votes, options, by_votes, decision, decided, earlier, discussion, median = null, left_empty = [], unasked = [], fixed }) {
    /** The server's name for the case. A span that the lead adds has none until it is saved. */
    this.key = key;
    /** The id of the decision that the server holds. */
    this.decision = decision;
    this.question = question;
    this.voters = votes.length;
    this.options = options;
    this.byVotes = by_votes;
    /** Why the votes leave it open, if the server has said so. */
    this.openBecause = by_votes.open_because;
    this.fixed = fixed;
    this.median = median;
    this.leftEmpty = left_empty;
    this.unasked = unasked;
    this.discussion = discussion;
    this.voted = { start, end };
    /** @type {Verdict} What the page shows. For a question, it holds only while that is asked. */
    this.verdict = { ...(decided ? { ...decided, decided_by: "adjudicated" } : earlier ? UNDECIDED : by_votes), earlier };
    /** What the server has confirmed. */
    this.saved = this.verdict;
  }

  /** @param {SaidSpan} span A case for a span that the lead is adding. */
  static added({ start, end }) {
    const unsaved = { key: null, decision: null, decided: null, earlier: null };
    return new Case({ ...unsaved, question: "", start, end, votes: [], options: [], by_votes: UNDECIDED, discussion: [] });
  }

  /** Whether the case is there only because a lead marked it. */
  get isAdded() {
    return !this.voters && !this.question;
  }

  /** Whether it was added and has been taken back, or is a question that gold does not ask. It is kept for undo. */
  get isGone() {
    return !this.isAsked || (this.isAdded && !this.verdict.span && !this.verdict.earlier);
  }

  get isUnfinished() {
    return this.hindrance !== null;
  }

  get isOpen() {
    return this.isUnfinished || (!this.verdict.decided_by && !this.isGone && (!this.isFreeText || this.verdict.earlier !== null));
  }

  get isAdjudicated() {
    return this.verdict.decided_by === "adjudicated";
  }

  get hasDecision() {
    return this.isAdjudicated || this.verdict.earlier !== null;
  }

  get extent() {
    return (this.isAdded && this.verdict.span) || this.voted;
  }

  /** @param {SaidSpan} span Whether an annotator gave exactly this, attributes included. */
  holds(span) {
    return this.options.some((option) => saysTheSame(option, { span, label: null }));
  }

  /** @param {SaidSpan} span Whether an annotator, or the decision that is asked again, gave these edges and this category. */
  offers(span) {
    return [...this.options, this.verdict.earlier].some((said) => said && samePlace(said.span, span));
  }
}
