// Going from one document to the next. Short ones are fetched ahead and shown without loading a page.
// In a queue, the next one is drawn once this one is saved.

import { ApiError, request } from "../lib/api.js";
import { byId, grouped, setText, typedById } from "../lib/dom.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Assignment} from "./work.js" */

const FEWEST_AHEAD = 6;
const DRAW_AGAIN_MS = 2000;

export class Journey {
  /** Whether the page goes on by itself once everything is saved. */
  leaving = false;
  /** @type {Assignment[]} */
  #ahead = [];
  /** @type {Assignment[]} Those opened on this page, in order. */
  #trail;
  #desk;
  /** How many notices there were on setting out. A further one stops the leaving, so that it is read. */
  #noticed = 0;
  #nextUrl;
  #drawUrl;
  /** Whether the next page has been asked for. Asking twice would show its notice twice. */
  #isLoading = false;

  /**
   * @param {Desk} desk
   * @param {Keys} keys
   * @param {{others: {total: number, finished: number}, previousId: number | null, nextUrl: string, drawUrl?: string}} setup
   */
  constructor(desk, keys, { others, previousId, nextUrl, drawUrl }) {
    this.#desk = desk;
    this.#nextUrl = nextUrl;
    this.#drawUrl = drawUrl;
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
      if (!drawUrl) this.#fetchAhead();
    });
    desk.shows(["work"], () => {
      const works = this.#trail.map(({ id }) => desk.stores.get(id)?.work);
      const finished = others.finished + works.filter((work) => work?.finished && !(drawUrl && work.status === "withdrawn")).length;
      const ofAll = drawUrl ? "" : ` of ${grouped(others.total + 1)}`;
      setText(byId("progress"), `${grouped(finished)}${ofAll} done`);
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
      // What a dialog was asking about belongs to the document that is being left.
      for (const dialog of document.querySelectorAll("dialog")) if (dialog.open) dialog.close();
      if (!visited) location.reload();
      else if (visited !== desk.assignment) desk.open(visited);
    });
  }

  onward() {
    const { stores, assignment, store } = this.#desk;
    const later = this.#trail.slice(this.#trail.indexOf(assignment) + 1);
    const next = later.find(({ id }) => !stores.get(id)?.work.finished) ?? this.#ahead.find(({ id }) => !stores.has(id));
    // A conflict is settled here, before the document is out of sight.
    const isWithdrawn = [...stores.values()].some(({ obstacle }) => obstacle?.status === 404);
    if (next && !store.inConflict && !isWithdrawn) return this.#go(next);
    this.#noticed = this.#notices;
    this.leaving = true;
    this.#isLoading = false;
    this.#leaveOnceSaved();
  }

  get #notices() {
    return [...this.#desk.stores.values()].flatMap((store) => store.notices).length;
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
    const stopped = this.#notices > this.#noticed || [...stores.values()].some((store) => store.inConflict);
    if (stopped || !work.finished) this.leaving = false;
    else if (saved && !this.#isLoading) {
      this.#isLoading = true;
      if (this.#drawUrl) this.#draw(this.#drawUrl, assignment);
      else location.assign(`${this.#nextUrl}?after=${assignment.id}`);
    }
  }

  /**
   * Asking again is harmless, since the server gives the document that is held.
   * @param {string} url
   * @param {Assignment} left
   */
  async #draw(url, left) {
    /** @type {{assignment: Assignment | null} | ApiError} */
    const answer = await request(url, {}).catch((error) => error);
    if (!this.leaving || this.#desk.assignment !== left) return;
    if (answer instanceof ApiError && (answer.status === 0 || answer.status >= 500)) {
      setTimeout(() => this.leaving && this.#draw(url, left), DRAW_AGAIN_MS);
    } else if (answer instanceof ApiError || !answer.assignment) {
      // The round's page says why there is none.
      location.assign(`${this.#nextUrl}?after=${left.id}`);
    } else {
      const { id } = answer.assignment;
      this.#go(this.#trail.find((known) => known.id === id) ?? answer.assignment);
    }
  }

  async #fetchAhead() {
    const desk = this.#desk;
    if (this.#ahead.filter(({ id }) => !desk.stores.has(id)).length >= FEWEST_AHEAD) return;
    // Without an answer the next document is loaded as a page, so a failure needs no message.
    const answer = await request(desk.url("upcoming", this.#trail.at(-1)?.id)).catch(() => null);
    if (answer) this.#ahead = answer.assignments;
  }
}
