// Raising a flag, and the list of this document's flags with the replies to them.

import { byId, fill, h, keepSelection, typedById } from "../lib/dom.js";
import { flagIdOf, flagTitle } from "./flags.js";
import { newId, storable } from "./work.js";

/** @import {Keys} from "../lib/keys.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Flag} from "./work.js" */

/**
 * @param {Desk} desk
 * @param {Marking} marking
 * @param {Keys} keys
 */
export function showDoubts(desk, marking, keys) {
  const form = typedById("flag-form", HTMLFormElement);
  const comment = typedById("flag-comment", HTMLTextAreaElement);
  const kind = /** @type {RadioNodeList} */ (form.elements.namedItem("kind"));

  /** What was typed for a new flag and then left with Esc. */
  let unsent = "";

  const passageOf = (/** @type {Flag} */ { start, end }) =>
    start === null || end === null ? "The whole document" : `“${marking.view.offsets.excerpt({ start, end })}”`;

  /** @param {Flag} flag */
  function edit(flag) {
    byId("flag-passage").textContent = passageOf(flag);
    byId("remove-flag").hidden = !desk.work.flags.has(flag.id) || Boolean(desk.work.replies.get(flag.id)?.length);
    kind.value = flag.kind;
    comment.value = flag.comment;
    form.onsubmit = ({ submitter }) => {
      const choice = submitter?.getAttribute("value") ?? "save";
      const changed = { ...flag, kind: kind.value, comment: storable(comment.value.trim()) };
      unsent = "";
      if (choice === "save") desk.perform({ type: "put_flag", flag: changed });
      if (choice === "remove") desk.perform({ type: "delete_flag", id: flag.id });
    };
    const dialog = typedById("flag-dialog", HTMLDialogElement);
    dialog.oncancel = () => (unsent = desk.work.flags.has(flag.id) ? unsent : comment.value);
    dialog.showModal();
  }

  function raise() {
    const { start = null, end = null } = marking.selected ?? marking.picked ?? {};
    edit({ id: newId(), kind: "unsure", start, end, comment: unsent });
  }

  /** @param {Flag} flag */
  function item(flag) {
    const open = () => {
      if (flag.start !== null) marking.view.revealOffset(flag.start);
      edit(flag);
    };
    const replies = desk.work.replies.get(flag.id) ?? [];
    return h(
      "li",
      {},
      h("button", { className: "quiet", onclick: open }, `⚑ ${flagTitle(flag)}: `, h("bdi", {}, passageOf(flag))),
      flag.comment && h("p", { className: "as-written" }, flag.comment),
      ...replies.map(({ author, text }) => h("p", { className: "comment as-written" }, h("strong", {}, `${author}: `), text)),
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
    byId("flags").hidden = !desk.work.flags.size;
    fill(byId("flags"), h("ul", {}, ...[...desk.work.flags.values()].map(item)));
  });
}
