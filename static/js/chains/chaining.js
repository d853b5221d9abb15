// Putting mentions in chains, and naming, merging and splitting those. Each change is one step on the surface.

import { newId } from "../editor/work.js";
import { counted } from "../lib/dom.js";
import { sameShape } from "../text/pieces.js";
import { inReadingOrder, isClickedAt, stepped } from "../text/spans.js";
import { chainsOf, merging, moving, naming, paletteBeside } from "./chains.js";

/** @import {Marking, Surface} from "../editor/marking.js" */
/** @import {Category, ChainName, Operation} from "../editor/work.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Chain} from "./chains.js" */

/** @typedef {Surface & {work: {chains: Map<string, ChainName>}, perform: (step: Operation[]) => void}} ChainedSurface */

/** Fires "change" when the chains, the current one or the way of adding to it change. */
export class Chaining extends EventTarget {
  /** @type {Map<string, Chain>} By id, in the order of their first mentions. It is replaced only when a mention or a name changes. */
  all = new Map();
  /** @type {Span | undefined} The mention for which another is being pointed at. */
  source;
  /** Whether all that is selected or clicked goes into the current chain. */
  isCollecting = false;
  /** Whether the current chain's mentions stand out. */
  isLit = false;
  /** @type {string[]} The chains that were picked or added to, the latest first. */
  #recent = [];
  /** @type {Map<string, string>} */
  #colors = new Map();
  /** @type {{id: string, name?: string} | undefined} The chain for the span that is being marked. */
  #destination;
  /** @type {Category | undefined} The category that collecting has made active. */
  #activated;
  /** @type {object[]} The view, the names and the mentions that `all` was made from. */
  #readFrom = [];
  #marking;
  #surface;
  #palette;

  /**
   * @param {Marking} marking
   * @param {ChainedSurface} surface
   */
  constructor(marking, surface) {
    super();
    this.#marking = marking;
    this.#surface = surface;
    this.#palette = paletteBeside([...marking.categories.values()]);
    this.categories = [...marking.categories.values()].filter((category) => category.forms_chains);
    marking.addSpan = (span) => {
      const { id, name } = this.#destination ?? (this.isCollecting && this.isMention(span) ? this.current : undefined) ?? {};
      surface.perform([...moving([span], id), ...(id && name && this.#destination ? [naming(id, name)] : [])]);
    };
    surface.addEventListener("open", () => {
      this.#recent = [];
      this.#colors.clear();
      this.letGo();
    });
    surface.addEventListener("work", () => this.#read());
    marking.addEventListener("change", () => this.#followPick());
    marking.whenOtherHolds(this, () => this.source && this.letGo());
    this.#read();
  }

  get editable() {
    return this.#surface.work.editable;
  }

  get isHolding() {
    return Boolean(this.source) || this.isCollecting || this.isLit;
  }

  /** The chain that was picked or added to last. */
  get current() {
    return this.all.get(this.#recent.find((id) => this.all.has(id)) ?? "");
  }

  /**
   * The picked mention, or the one that has just the selected words. Where no new mention can be meant,
   * the innermost one around them will do.
   */
  get mention() {
    const { selected, picked } = this.#marking;
    if (!selected) return picked && this.isMention(picked) ? picked : undefined;
    const around = [...this.#surface.work.spans.values()].filter((span) => span.start <= selected.start && selected.end <= span.end && this.isMention(span));
    return around.find((span) => sameShape(span, selected)) ?? around.sort(inReadingOrder).findLast((span) => (this.source || span.fixed) && isClickedAt(span, selected.start));
  }

  /** The chains that were used last come first, and then those that were mentioned last before the place at hand. */
  get ranked() {
    const { selected, picked, view } = this.#marking;
    const here = (selected ?? picked)?.start ?? view.firstShown;
    const away = (/** @type {Chain} */ { mentions }) => here - (mentions.findLast(({ start }) => start <= here)?.start ?? -mentions[0].start);
    const others = [...this.all.values()].map((chain) => ({ chain, away: away(chain) })).sort((a, b) => a.away - b.away);
    return [...new Set([...this.recent, ...others.map(({ chain }) => chain)])];
  }

  get recent() {
    return this.#recent.flatMap((id) => this.all.get(id) ?? []);
  }

  /** @param {Span} span */
  isMention(span) {
    return Boolean(this.#marking.categories.get(span.category)?.forms_chains);
  }

  /** @param {Span | undefined} span */
  chainOf(span) {
    return this.all.get(span?.chain ?? "");
  }

  /** @param {Span} span */
  quoted(span) {
    return `“${this.#marking.view.offsets.excerpt(span, 40)}”`;
  }

  /** @param {string} id Such as: the chain “Ada”, which has 3 mentions. */
  described(id) {
    const chain = this.all.get(id);
    return chain ? `the chain “${chain.name}”, which has ${counted(chain.mentions.length, "mention")}` : "no chain";
  }

  /** Whether there are words or a mention to put in a chain. If there are none, the person is told. */
  mayPut() {
    const marking = this.#marking;
    if (!marking.mayEdit()) return false;
    if (this.mention || (marking.selected && !marking.given)) return true;
    const category = marking.categories.get(marking.picked?.category ?? "");
    marking.tell(category ? `Spans of the category ${category.name} form no chains.` : marking.picked ? "Choose this span’s category first." : "Pick a mention first.");
    return false;
  }

  /**
   * Put the mention at hand in a chain. Selected words are marked first.
   * @param {{id: string, name?: string}} destination The name is for a new chain.
   * @param {Category} [category] For selected words.
   */
  put({ id, name }, category = this.categoryFor(id)) {
    if (!this.mayPut()) return;
    const [marking, { mention }] = [this.#marking, this];
    const { selected } = marking;
    const newName = this.all.has(id) ? undefined : name;
    if (mention?.chain === id) return marking.tell(`${this.quoted(mention)} is in this chain already.`);
    if (mention) return this.#move(mention, id, newName ? [naming(id, newName)] : []);
    if (!selected || !category) return;
    this.#destination = { id, name: newName };
    const span = this.#surface.work.spans.get(marking.mark(category, selected) ?? "");
    this.#destination = undefined;
    if (span) this.#report(id, `${this.quoted(span)} is in ${this.described(id)}.`);
  }

  /** @param {string} id The category that new words get in this chain, unless that needs asking. */
  categoryFor(id) {
    const { active, categories } = this.#marking;
    if (active?.forms_chains) return active;
    return categories.get(this.all.get(id)?.mentions[0].category ?? "") ?? (this.categories.length === 1 ? this.categories[0] : undefined);
  }

  takeOut() {
    const { mention } = this;
    const chain = this.chainOf(mention);
    if (!mention || !chain || !this.#marking.mayEdit()) return;
    this.#surface.perform(moving([mention]));
    this.#marking.tell(`${this.quoted(mention)} is taken out of the chain “${chain.name}”.`);
  }

  /** Wait for another mention to be pointed at. */
  beginPointing() {
    if (!this.mayPut()) return;
    const [marking, { selected }] = [this.#marking, this.#marking];
    const category = this.categoryFor("");
    if (!this.mention && !category) return marking.tell("Give these words a category first.");
    const source = this.mention ?? (selected && category ? this.#surface.work.spans.get(marking.mark(category, selected) ?? "") : undefined);
    if (!source) return;
    this.#stopCollecting();
    this.source = source;
    marking.focus();
    marking.pickAlone(source.id);
    this.#announce();
  }

  /** @param {Span | undefined} other The mention that waits joins its chain, or they make a new one. */
  pointAt(other) {
    const [{ source }, marking] = [this, this.#marking];
    if (!source || !marking.mayEdit()) return;
    if (!other || other.id === source.id) return marking.tell("Choose the other mention first.");
    if (!this.isMention(other)) return marking.tell(`${marking.named(other)} cannot be in a chain.`);
    this.source = undefined;
    if (other.chain && other.chain === source.chain) this.#report(other.chain, "These two are in one chain already.");
    else if (other.chain) this.#move(source, other.chain);
    else if (source.chain) this.#move(other, source.chain);
    else {
      const id = newId();
      this.#move(source, id, moving([other], id));
    }
    const { note } = marking;
    // Work goes on from where it was, however far back the other mention lies.
    marking.goTo(source.id);
    marking.tell(note);
  }

  /** Begin or stop putting all that is selected or clicked in the current chain. */
  toggleCollecting() {
    const [{ current }, marking] = [this, this.#marking];
    if (this.isCollecting) this.#stopCollecting();
    else if (!current) return marking.tell("There is no chain to add to yet.");
    else if (marking.mayEdit()) {
      // Where the spans are given, a selection must not try to make one.
      if (!marking.given) marking.active = this.#activated = this.categoryFor(current.id);
      this.isCollecting = this.isLit = true;
      this.source = undefined;
    }
    marking.pick(null);
    this.#announce();
  }

  /**
   * @param {Chain} chain
   * @param {string} name Without one, it is called by its first mention.
   */
  rename({ id, given }, name) {
    if (name === given || !this.#marking.mayEdit()) return;
    this.#surface.perform([naming(id, name)]);
    this.#report(id, `The chain is now called “${this.all.get(id)?.name}”.`);
  }

  /**
   * @param {Chain} chain
   * @param {Chain} into
   */
  merge(chain, into) {
    // The work may have changed while the second chain was being chosen.
    const [first, second] = [this.all.get(chain.id), this.all.get(into.id)];
    if (!first || !second || !this.#marking.mayEdit()) return;
    const { id, operations } = merging(first, second);
    this.#surface.perform(operations);
    this.#report(id, `“${first.name}” and “${second.name}” are now ${this.described(id)}.`);
  }

  /** The mention at hand and all later ones become a new chain. */
  split() {
    const [{ mention }, id] = [this, newId()];
    const chain = this.chainOf(mention);
    if (!mention || !chain || !this.#marking.mayEdit()) return;
    const at = chain.mentions.indexOf(mention);
    if (at < 1) return this.#marking.tell("Pick the mention at which the new chain is to begin.");
    this.#surface.perform(moving(chain.mentions.slice(at), id));
    this.#report(id, `Split off ${this.described(id)}. “${chain.name}” keeps ${at.toLocaleString("en")}.`);
  }

  /**
   * Go to a chain's next or previous mention: from the picked span, or else from the top of the window.
   * @param {1 | -1} step
   */
  step(step, chain = this.chainOf(this.#marking.picked) ?? this.current) {
    const marking = this.#marking;
    if (!chain) return marking.tell("Pick a mention that is in a chain first.");
    const { mentions } = chain;
    let at = mentions.findIndex((span) => span === marking.picked);
    if (at < 0) {
      const here = (marking.selected ?? marking.picked)?.start ?? marking.view.firstShown;
      at = mentions.findLastIndex(({ start }) => start < here) + (step > 0 ? 0 : 1);
    }
    if (chain !== this.current) this.#stopCollecting();
    marking.focus();
    marking.goTo(mentions[stepped(at, step, mentions.length)].id);
  }

  /** Stop pointing and collecting, and let no chain stand out. */
  letGo() {
    this.#stopCollecting();
    this.source = undefined;
    this.isLit = false;
    this.#announce();
  }

  /**
   * @param {Span} mention
   * @param {string} id
   * @param {Operation[]} more
   */
  #move(mention, id, more = []) {
    const left = this.chainOf(mention);
    this.#surface.perform([...moving([mention], id), ...more]);
    this.#marking.pickAlone(mention.id);
    this.#report(id, `${this.quoted(mention)} ${left ? `has moved from “${left.name}” to` : "is in"} ${this.described(id)}.`);
  }

  /**
   * @param {string} id The chain that has changed.
   * @param {string} note
   */
  #report(id, note) {
    this.#use(id);
    this.#marking.tell(note);
  }

  /** @param {string} id */
  #use(id) {
    this.#recent = [id, ...this.#recent.filter((other) => other !== id)];
    this.isLit = true;
    this.#announce();
  }

  #stopCollecting() {
    if (this.#marking.active === this.#activated) this.#marking.active = undefined;
    this.isCollecting = false;
    this.#activated = undefined;
  }

  #followPick() {
    const { picked, active } = this.#marking;
    if (this.#activated && !active) this.letGo();
    const id = picked?.chain;
    if (id && !this.isCollecting && (id !== this.#recent[0] || !this.isLit)) this.#use(id);
  }

  /** Many edits touch no chain. A span is replaced and never changed, so the same object is the same span. */
  #isUpToDate() {
    const [{ spans, chains }, before] = [this.#surface.work, this.#readFrom];
    /** @type {object[]} */
    const now = (this.#readFrom = [this.#marking.view, ...chains.values()]);
    spans.forEach((span) => span.chain && now.push(span));
    return now.length === before.length && now.every((part, at) => part === before[at]);
  }

  #read() {
    const collected = this.isCollecting && this.current?.id;
    if (!this.#isUpToDate()) this.all = chainsOf(this.#surface.work, this.#marking.view.offsets, this.#colors, this.#palette);
    this.source &&= this.#surface.work.spans.get(this.source.id);
    if (this.source && !(this.editable && this.isMention(this.source))) this.source = undefined;
    // Collecting must not slip over to another chain when its own is gone.
    if (collected && !(this.editable && this.all.has(collected))) {
      this.#stopCollecting();
      this.#marking.tell("");
    }
    this.#announce();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }
}
