// An assignment's state and what each operation does to it: the browser's side of annotation/editor.

/** @import {Span} from "../text/spans.js" */

/**
 * @typedef {{name: string, kind: "choice" | "boolean" | "text", choices: string[], required: boolean}} Attribute
 * @typedef {{id: string, name: string, definition: string, key: string, color: string, attributes: Attribute[]}} Category
 * @typedef {{id: string, name: string, prompt: string, labels: string[]}} Question
 * @typedef {{categories: Category[], questions: Question[], snap: "words" | "characters"}} Scheme
 * @typedef {{revision: number, status: string, in_discussion: boolean}} Receipt
 * @typedef {{id: string, kind: string, start: number | null, end: number | null, comment: string}} Flag
 * @typedef {{author: string, text: string}} Reply
 * @typedef {Receipt & {work: {spans: Span[], answers: Record<string, string>}, flags: (Flag & {replies: Reply[]})[]}} State
 * @typedef {{id: number, name: string, text: string, state: State}} Assignment
 * @typedef {{type: "put_span", span: Span} | {type: "delete_span", id: string}
 *   | {type: "put_flag", flag: Flag} | {type: "delete_flag", id: string}
 *   | {type: "answer", question: string, label: string | null}
 *   | {type: "submit"} | {type: "skip", reason: string} | {type: "reopen"}} Operation
 */

/** A random id. `crypto.randomUUID` is missing where a team serves over plain HTTP. */
export function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
}

/** @param {string} typed Without what no database can store. */
export function storable(typed) {
  return typed.replace(/[\0\p{Surrogate}]/gu, "");
}

/**
 * @param {Iterable<Span>} spans
 * @param {Span} span
 */
export function twinAmong(spans, { start, end, category }) {
  return [...spans].find((other) => other.start === start && other.end === end && other.category === category);
}

export class Work {
  /** @param {State} state */
  constructor({ status, in_discussion, work, flags }) {
    this.status = status;
    this.inDiscussion = in_discussion;
    this.spans = new Map(work.spans.map((span) => [span.id, span]));
    this.answers = new Map(Object.entries(work.answers));
    this.flags = new Map(flags.map(({ id, kind, start, end, comment }) => [id, { id, kind, start, end, comment }]));
    this.replies = new Map(flags.map(({ id, replies }) => [id, replies]));
  }

  get finished() {
    return this.status !== "to_do" && this.status !== "in_progress";
  }

  get editable() {
    return !this.finished || this.inDiscussion;
  }

  /** @param {Operation} operation */
  apply(operation) {
    if (operation.type === "put_span") this.spans.set(operation.span.id, operation.span);
    else if (operation.type === "delete_span") this.spans.delete(operation.id);
    else if (operation.type === "put_flag") this.flags.set(operation.flag.id, operation.flag);
    else if (operation.type === "delete_flag") this.flags.delete(operation.id);
    else if (operation.type === "skip") this.status = "skipped";
    else if (operation.type === "submit") this.status = "submitted";
    else if (operation.type === "reopen") this.status = "in_progress";
    else if (operation.label === null) this.answers.delete(operation.question);
    else this.answers.set(operation.question, operation.label);
  }

  /** @param {Operation} operation Whether it would add a span that is here already under another id. */
  repeats(operation) {
    return operation.type === "put_span" && !this.spans.has(operation.span.id) && Boolean(twinAmong(this.spans.values(), operation.span));
  }

  /**
   * The operation that would take this one back, were it applied now.
   * @param {Operation} operation
   * @returns {Operation | null}
   */
  inverse(operation) {
    if (operation.type === "submit" || operation.type === "skip" || operation.type === "reopen") return null;
    if (operation.type === "put_flag" || operation.type === "delete_flag") {
      const id = operation.type === "put_flag" ? operation.flag.id : operation.id;
      const flag = this.flags.get(id);
      return flag ? { type: "put_flag", flag } : { type: "delete_flag", id };
    }
    if (operation.type === "answer") return { ...operation, label: this.answers.get(operation.question) ?? null };
    const id = operation.type === "put_span" ? operation.span.id : operation.id;
    const span = this.spans.get(id);
    return span ? { type: "put_span", span } : { type: "delete_span", id };
  }
}

/**
 * @param {Span} span
 * @param {string} name
 */
export function valueOf({ attributes = {} }, name) {
  return Object.hasOwn(attributes, name) ? attributes[name] : undefined;
}

/**
 * @param {Span} span
 * @param {Category | undefined} category
 */
export function missingAttributes(span, category) {
  const attributes = category?.attributes ?? [];
  return attributes.filter(({ name, required }) => required && !String(valueOf(span, name) ?? "").trim());
}

/**
 * The span under another category, with the values that mean the same there.
 * @param {Span} span
 * @param {Category} category
 * @returns {Span}
 */
export function recategorised(span, category) {
  const kept = Object.entries(span.attributes ?? {}).filter(([name, value]) => {
    const attribute = category.attributes.find((candidate) => candidate.name === name);
    if (attribute?.kind === "choice") return typeof value === "string" && attribute.choices.includes(value);
    return attribute?.kind === (typeof value === "boolean" ? "boolean" : "text");
  });
  return { ...span, category: category.id, attributes: Object.fromEntries(kept) };
}
