// Raising a flag, and the list of this document's flags with the replies to them.

import { byId, fill, h, keepSelection, showIf, typedById } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { storable } from "../lib/values.js";
import { flagIdOf, flagTitle } from "./flags.js";
import { newId } from "./work.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Flag, Thread} from "./work.js" */

/**
 * @param {Desk} desk
 * @param {Marking} marking
 * @param {Keys} keys
 */
export function showDoubts(desk, marking, keys) {
  const form = typedById("flag-form", HTMLFormElement);
  const comment = typedById("flag-comment", HTMLTextAreaElement);
  const kind = /** @type {RadioNodeList} */ (form.elements.namedItem("kind"));

  const dialog = typedById("flag-dialog", HTMLDialogElement);
  const thread = h("div", { className: "field" });
  comment.parentElement?.after(thread);

  /** @type {Map<number, string>} What was typed for a new flag and then left with Esc, by assignment. */
  const unsent = new Map();

  const passageOf = (/** @type {Flag} */ { start, end }) =>
    start === null || end === null ? "The whole document" : `“${marking.view.offsets.excerpt({ start, end })}”`;

  /** @param {Flag} flag */
  function edit(flag) {
    const { id: assignment } = desk.assignment;
    const isNew = !desk.work.flags.has(flag.id);
    // An answered flag is only shown, since the answer would otherwise stand under another question.
    const answered = desk.work.threads.get(flag.id);
    byId("flag-passage").textContent = passageOf(flag);
    byId("remove-flag").hidden = isNew || Boolean(answered);
    for (const button of form.querySelectorAll("button")) if (button.value === "save") button.hidden = Boolean(answered);
    for (const kinds of form.querySelectorAll("fieldset")) kinds.disabled = Boolean(answered);
    comment.readOnly = Boolean(answered);
    fill(thread, ...repliesIn(answered));
    kind.value = flag.kind;
    comment.value = flag.comment;
    form.onsubmit = ({ submitter }) => {
      const choice = submitter?.getAttribute("value") ?? "save";
      const changed = { ...flag, kind: kind.value, comment: storable(comment.value.trim()) };
      if (isNew) unsent.delete(assignment);
      if (choice === "save" && !answered) desk.perform({ type: "put_flag", flag: changed });
      if (choice === "save" && marking.tapped) marking.pick(null);
      if (choice === "remove") desk.perform({ type: "delete_flag", id: flag.id });
    };
    dialog.oncancel = () => {
      if (isNew) unsent.set(assignment, comment.value);
    };
    // The comment is optional, so the on-screen keyboard waits for a tap in its field.
    comment.autofocus = !byFinger();
    dialog.showModal();
  }

  function raise() {
    const { start = null, end = null } = marking.selected ?? marking.picked ?? {};
    edit({ id: newId(), kind: "unsure", start, end, comment: unsent.get(desk.assignment.id) ?? "" });
  }

  /** @param {Flag} flag */
  function item(flag) {
    const open = () => {
      if (flag.start !== null) marking.view.revealOffset(flag.start);
      edit(flag);
    };
    return h(
      "li",
      {},
      h("button", { className: "quiet", onclick: open }, `⚑ ${flagTitle(flag)}: `, h("bdi", {}, passageOf(flag))),
      flag.comment && h("p", { className: "as-written" }, flag.comment),
      ...repliesIn(desk.work.threads.get(flag.id)),
    );
  }

  comment.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  Object.assign(byId("raise-flag"), { onclick: raise, onmousedown: keepSelection });
  keys.bind("!", raise);
  marking.onOtherPicked = (markId) => {
    const flag = desk.work.flags.get(flagIdOf(markId));
    if (flag) edit(flag);
  };
  desk.shows(["work"], () => {
    const items = [...desk.work.skips.map(skipItem), ...[...desk.work.flags.values()].map(item)];
    showIf(byId("flags"), items.length);
    fill(byId("flags"), items.length > 0 && h("ul", {}, ...items));
  });
}

/** @param {Flag & Thread} skip */
function skipItem(skip) {
  const title = h("p", {}, h("strong", {}, `⚑ ${flagTitle(skip)}`));
  return h("li", {}, title, h("p", { className: "as-written" }, skip.comment), ...repliesIn(skip));
}

/** @param {Thread | undefined} thread */
function repliesIn(thread) {
  if (!thread) return [];
  return [
    ...thread.replies.map(({ author, text }) => h("p", { className: "comment as-written" }, h("strong", {}, `${author}: `), text)),
    h("p", { className: "small" }, h("a", { href: thread.page }, "Write a reply")),
  ];
}
