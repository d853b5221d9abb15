// Going from one document to the next. Short ones are fetched ahead and shown without loading a page.

import { request } from "../lib/api.js";
import { byId, typedById } from "../lib/dom.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Assignment} from "./work.js" */

const FEWEST_AHEAD = 6;

export class Journey {
  /** Whether the page goes on by itself once everything is saved. */
  leaving = false;
  /** @type {Assignment[]} */
  #ahead = [];
  /** @type {Assignment[]} Those opened on this page, in order. */
  #trail;
  #desk;
  #nextUrl;

  /**
   * @param {Desk} desk
   * @param {Keys} keys
   * @param {{others: {total: number, finished: number}, previousId: number | null, nextUrl: string}} setup
   */
  constructor(desk, keys, { others, previousId, nextUrl }) {
    this.#desk = desk;
    this.#nextUrl = nextUrl;
    this.#trail = [desk.assignment];
    const previous = typedById("previous-document", HTMLAnchorElement);
    const behind = () => this.#trail[this.#trail.indexOf(desk.assignment) - 1];

    desk.shows(["open"], () => {
      const id = behind()?.id ?? previousId;
      previous.hidden = id === null;
      if (id !== null) previous.href = desk.url("page", id);
      typedById("show-history", HTMLAnchorElement).href = desk.url("history");
      byId("document-name").textContent = desk.assignment.name;
      document.title = `${desk.assignment.name} · Accordant`;
      this.#fetchAhead();
    });
    desk.shows(["work"], () => {
      const finished = others.finished + this.#trail.filter(({ id }) => desk.stores.get(id)?.work.finished).length;
      byId("progress").textContent = `${finished.toLocaleString("en")} of ${(others.total + 1).toLocaleString("en")} done`;
    });
    desk.addEventListener("saving", () => this.#leaveOnceSaved());
    previous.onclick = (event) => {
      if (!behind()) return;
      event.preventDefault();
      this.#go(behind());
    };
    keys.bind("<", () => previous.hidden || previous.click());
    addEventListener("popstate", () => {
      const visited = this.#trail.find(({ id }) => desk.url("page", id) === location.pathname);
      this.leaving = false;
      if (!visited) location.reload();
      else if (visited !== desk.assignment) desk.open(visited);
    });
  }

  onward() {
    const { stores, assignment, store } = this.#desk;
    const later = this.#trail.slice(this.#trail.indexOf(assignment) + 1);
    const next = later.find(({ id }) => !stores.get(id)?.work.finished) ?? this.#ahead.find(({ id }) => !stores.has(id));
    // A conflict is settled here, before the document is out of sight.
    if (next && !store.inConflict) return this.#go(next);
    this.leaving = true;
    this.#leaveOnceSaved();
  }

  /** @param {Assignment} assignment */
  #go(assignment) {
    this.leaving = false;
    if (!this.#trail.includes(assignment)) this.#trail.push(assignment);
    history.pushState(null, "", this.#desk.url("page", assignment.id));
    this.#desk.open(assignment);
  }

  #leaveOnceSaved() {
    const { stores, work, saved, assignment } = this.#desk;
    if (!this.leaving) return;
    const stopped = [...stores.values()].some((store) => store.refusal || store.inConflict);
    if (stopped || !work.finished) this.leaving = false;
    else if (saved) location.assign(`${this.#nextUrl}?after=${assignment.id}`);
  }

  async #fetchAhead() {
    const desk = this.#desk;
    if (this.#ahead.filter(({ id }) => !desk.stores.has(id)).length >= FEWEST_AHEAD) return;
    // Without an answer the next document is loaded as a page, so a failure needs no message.
    const answer = await request(desk.url("upcoming", this.#trail.at(-1)?.id)).catch(() => null);
    if (answer) this.#ahead = answer.assignments;
  }
}
