// A document's gold as something to mark spans on. Every change is a decision on one case.

import { missingAttributes, newId } from "../editor/work.js";
import { shownQuestions } from "../lib/values.js";
import { Case, inFull, NOTHING, saysTheSame } from "./case.js";
import { Sender } from "./sender.js";

/** @import {Divider} from "../boundaries/dividers.js" */
/** @import {ChainName, Operation, Relation, Scheme} from "../editor/work.js" */
/** @import {Link} from "../relations/arcs.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Mark} from "../text/view.js" */
/** @import {CaseRow, Said, SaidSpan, Sent, Verdict} from "./case.js" */
/** @import {Structure, StructureChange} from "./structure/structure.js" */
/** @import {StructureCase} from "./structure/case.js" */
/** @typedef {{item: Case, verdict: Verdict}} Change */

/** More annotators than this share one lane, in which identical spans are drawn once. */
const MOST_LANES = 5;

const LACKS_ATTRIBUTE = { state: "needs an attribute", advice: "This span needs its required attributes before it can be saved." };
const REPEATS_ANOTHER = {
  state: "repeats another case",
  advice: "An annotator gave this span in another case. Change it, or reject this case and decide that one.",
};

/** Fires "work" when gold changes. */
export class Gold extends EventTarget {
  /** @type {Mark[]} */
  otherMarks = [];
  /** @type {Link[]} The relations of open cases. */
  otherLinks = [];
  /** @type {Divider[]} The boundaries of open cases. */
  otherDividers = [];
  /** @type {((id: string) => void) | undefined} */
  onOtherLink;
  /** @type {Structure | undefined} If the guideline has any. */
  structure;
  /** @type {{spans: Map<string, Span>, relations: Map<string, Relation>, chains: Map<string, ChainName>, boundaries: Map<string, number>, editable: boolean}} */
  work = { spans: new Map(), relations: new Map(), chains: new Map(), boundaries: new Map(), editable: true };
  /** @type {(Change | StructureChange)[][]} Each step holds what its cases were before it. */
  #undo = [];
  /** @type {Case | null} The case whose text attribute is being typed. A run of keystrokes is one step. */
  #typedIn = null;
  #categories;
  #questions;

  /** @param {{text: string, layout?: import("../text/layout.js").Layout | null, gaps: number[], scheme: Scheme, gold: {annotators: string[], cases: (Sent | CaseRow)[], stamp?: string}, urls: {decisions: string}}} setup */
  constructor({ text, layout, gaps, scheme, gold, urls }) {
    super();
    this.text = text;
    this.layout = layout;
    this.gaps = gaps;
    this.annotators = gold.annotators;
    this.sharesLane = gold.annotators.length > MOST_LANES;
    const cases = gold.cases.map((sent) => inFull(sent, gold.annotators));
    const spans = cases.filter(({ question }) => !question);
    // Where only links are in dispute, the annotators' lanes would repeat gold's and push the text apart.
    const areAgreed = Boolean(gold.stamp) && spans.every(({ options, by_votes }) => !options.length || by_votes.decided_by);
    this.laneNames = scheme.categories.length && !areAgreed ? ["Gold", ...(this.sharesLane ? ["Annotators"] : gold.annotators)] : [];
    this.#categories = new Map(scheme.categories.map((category) => [category.id, category]));
    this.sender = new Sender(urls.decisions, (item) => this.#revert(item));
    this.cases = cases.map((sent) => new Case(sent));
    this.#questions = scheme.questions;
    for (const item of this.cases) {
      item.isFreeText = scheme.questions.some(({ id, kind }) => id === item.question && kind === "text");
      this.#show(item, item.verdict);
    }
    this.#followConditions();
  }

  /** Every case that a lead can come to, in order. */
  get all() {
    return this.structure?.ordered ?? this.cases;
  }

  get canUndo() {
    return this.#undo.length > 0;
  }

  /** @param {string | undefined} spanId */
  caseOf(spanId) {
    return this.cases.find((item) => item.spanId === spanId);
  }

  /** @param {Span} span An annotator's span belongs to one case, so adding it would overturn that case's decision. */
  objectionTo(span) {
    const holders = this.cases.filter((item) => item.holds(span));
    if (!holders.length || holders.some(({ verdict }) => !verdict.span)) return undefined;
    return "An annotator gave this span in a case that is decided otherwise. Pick their span to decide it anew.";
  }

  /**
   * @param {Operation | Operation[]} step What the editor's tools did to gold.
   * @param {{typed?: boolean}} [how]
   */
  perform(step, { typed = false } = {}) {
    const operations = [step].flat();
    const [first, steps] = [operations[0], this.#undo.length];
    if (!first) return;
    const old = first.type === "put_span" ? this.work.spans.get(first.span.id) : undefined;
    const changesChain = first.type === "put_span" && first.span.chain !== old?.chain && (!old || old.category === first.span.category);
    const changesSpan = first.type === "delete_span" || (first.type === "put_span" && !(old && changesChain));
    if (changesSpan) this.#performOnSpan(first, typed);
    // A new span and its place in a chain are one step.
    if (!changesSpan || changesChain) this.#noteStructure(this.structure?.perform(operations) ?? [], this.#undo.splice(steps).flat());
  }

  /**
   * @param {Operation} operation
   * @param {boolean} typed
   */
  #performOnSpan(operation, typed) {
    if (operation.type === "delete_span") {
      const item = this.caseOf(operation.id);
      if (item) this.decide(item, NOTHING);
    } else if (operation.type === "put_span") {
      const { id, start, end, pieces, category, attributes } = operation.span;
      const [span, holder] = [{ start, end, category, attributes, ...(pieces && { pieces }) }, this.caseOf(id)];
      if (holder?.fixed === "span") return;
      const item = this.#caseFor(span, holder);
      const changes = [{ item, verdict: decided({ span, label: null }) }];
      if (holder && holder !== item) {
        holder.spanId = newId();
        changes.unshift({ item: holder, verdict: withdrawn(holder) });
      }
      item.spanId = id;
      this.#step(changes, typed);
    }
  }

  /**
   * Decide a case. If only a lead marked it, there is nobody's span to reject, so deciding for nothing withdraws it.
   * @param {Case} item
   * @param {Said} said
   */
  decide(item, said) {
    if (item.fixed === "span" || (item.fixed && !said.span)) return;
    if (item.kind) this.#decideStructure(item, said);
    else if (item.isAdded && !said.span) this.withdraw(item);
    else if (!item.isAdjudicated || !saysTheSame(item.verdict, said)) this.#step([{ item, verdict: decided(said) }]);
  }

  /** @param {Case} item */
  withdraw(item) {
    if (item.kind) this.#decideStructure(item, null);
    else if (item.hasDecision) this.#step([{ item, verdict: withdrawn(item) }]);
  }

  /** Take back the last step, and return the case that it was about. */
  undo() {
    const changes = this.#undo.pop()?.toReversed() ?? [];
    this.#typedIn = null;
    for (const change of changes) {
      if ("edit" in change) {
        change.item = this.structure?.apply(change.edit, change.item) ?? change.item;
        continue;
      }
      const { item, verdict } = change;
      // Once an overtaken decision has been replaced, the server cannot bring it back. The page still offers it.
      const isLost = verdict.earlier && verdict !== this.sender.latest(item);
      this.#apply(item, isLost ? { ...item.byVotes, earlier: verdict.earlier } : verdict);
    }
    this.#announce();
    return changes.at(-1)?.item;
  }

  /**
   * @param {Case} item
   * @param {Said | null} said
   */
  #decideStructure(item, said) {
    this.#noteStructure(this.structure?.decide(/** @type {StructureCase} */ (item).entry, said) ?? []);
  }

  /**
   * @param {StructureChange[]} back
   * @param {(Change | StructureChange)[]} before What the same step has done already.
   */
  #noteStructure(back, before = []) {
    if (before.length || back.length) this.#undo.push([...before, ...back]);
    this.#typedIn = null;
    this.#announce();
  }

  #announce() {
    this.structure?.draw();
    this.dispatchEvent(new Event("work"));
  }

  /**
   * The case that a span decides. A span of the lead's own that equals an option of a case decides that case.
   * @param {SaidSpan} span
   * @param {Case | undefined} holder The case that has the span now, unless the span is new.
   */
  #caseFor(span, holder) {
    if (holder && !holder.isAdded) return holder;
    const offering = this.cases.filter((item) => item !== holder && !item.verdict.span && item.offers(span));
    // Marking the words of a rejected case decides it anew, but an edge that is moved past them leaves it alone.
    const found = offering.find((item) => item.isOpen) ?? holder ?? offering[0];
    if (found) return found;
    const item = Case.added(span);
    const after = this.cases.findIndex((other) => other.question || other.extent.start > span.start);
    this.cases.splice(after < 0 ? this.cases.length : after, 0, item);
    return item;
  }

  /** @param {Change[]} changes */
  #step(changes, typed = false) {
    const typedIn = typed ? changes[0].item : null;
    if (!typedIn || typedIn !== this.#typedIn) this.#undo.push(changes.map(({ item }) => ({ item, verdict: item.verdict })));
    this.#typedIn = typedIn;
    for (const { item, verdict } of changes) this.#apply(item, verdict, typed);
    this.#announce();
  }

  /**
   * @param {Case} item
   * @param {Verdict} verdict
   */
  #apply(item, verdict, typed = false) {
    const isNew = verdict !== this.sender.latest(item);
    const span = this.#show(item, verdict);
    if (item.question) this.#followConditions();
    item.hindrance = isNew && item.isAdjudicated && span ? this.#hindranceTo(item, span) : null;
    if (isNew && !item.isUnfinished) this.sender.add({ item, verdict }, typed);
  }

  /**
   * @param {Case} item
   * @param {Span} span
   */
  #hindranceTo(item, span) {
    if (missingAttributes(span, this.#categories.get(span.category)).length) return LACKS_ATTRIBUTE;
    // The server would join the two cases, so an edit that only passes through this span would decide the other unseen.
    const others = this.cases.filter((other) => other !== item && other.holds(span)).map((other) => this.sender.latest(other));
    return others.some(({ decided_by, earlier }) => decided_by !== "adjudicated" && !earlier) ? REPEATS_ANOTHER : null;
  }

  #followConditions() {
    const asked = this.cases.filter(({ question }) => question);
    // While a set is open, the labels that all chose already show their questions.
    const answers = new Map(asked.map(({ question, verdict: { label, by_label = {} } }) => [question, label ?? Object.keys(by_label).filter((name) => by_label[name])]));
    const shown = new Set(shownQuestions(this.#questions, answers).map(({ id }) => id));
    for (const item of asked) item.isAsked = shown.has(item.question);
  }

  /** @param {Case} item The server has refused its decision, so it shows again what the server holds. */
  #revert(item) {
    this.#undo = this.#undo.filter((changes) => changes.every((change) => change.item !== item));
    if (!item.kind) this.#apply(item, item.saved);
    this.#announce();
  }

  /**
   * @param {Case} item
   * @param {Verdict} verdict
   */
  #show(item, verdict) {
    item.verdict = verdict;
    if (verdict.span) this.work.spans.set(item.spanId, { ...verdict.span, id: item.spanId, ...(item.fixed && { fixed: item.fixed }) });
    else this.work.spans.delete(item.spanId);
    return this.work.spans.get(item.spanId);
  }
}

/**
 * @param {Said} said
 * @returns {Verdict}
 */
function decided({ span, label }) {
  return { span, label, decided_by: "adjudicated", earlier: null };
}

/**
 * @param {Case} item
 * @returns {Verdict}
 */
function withdrawn(item) {
  return { ...(item.isAdded ? { ...NOTHING, decided_by: null } : item.byVotes), earlier: null };
}
