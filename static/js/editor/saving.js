// Tells the annotator whether their work is safe, and what to do when it is not.

import { byId, counted, fill, h } from "../lib/dom.js";

/** @import {Store} from "./store.js" */

/** @param {Store} store */
export function showSaving(store) {
  const [badge, notice] = [byId("save-state"), byId("save-notice")];
  const draw = () => {
    const waiting = counted(store.outbox.entries.length, "change");
    const [tone, text] = store.saved ? ["good", "Saved"] : store.obstacle ? ["bad", `${waiting} not saved`] : ["", "Saving…"];
    badge.className = `badge ${tone}`;
    badge.textContent = text;
    const advice = h("div", { className: "notice warning row" }, ...adviceFor(store));
    // Drawn anew at every retry, it would be read out again and lose the focus.
    if (advice.textContent !== notice.textContent) fill(notice, advice.hasChildNodes() && advice);
  };
  store.addEventListener("saving", draw);
  draw();
  addEventListener("online", () => store.send());
  addEventListener("beforeunload", (event) => {
    if (!store.saved && (store.obstacle || !store.outbox.durable)) event.preventDefault();
  });
}

/** @param {Store} store */
function adviceFor(store) {
  const { obstacle, refusal } = store;
  if (!obstacle || store.saved) {
    return refusal ? [`One change was not accepted. ${[refusal.message, ...refusal.details].join(" ")}`] : [];
  }
  if (store.inConflict) {
    return [
      `${obstacle.message} What you did here since then is not saved.`,
      h("button", { onclick: () => store.resolve({ keepMine: true }) }, "Add my changes to it"),
      h("button", { onclick: () => store.resolve({ keepMine: false }) }, "Discard my changes"),
    ];
  }
  const kept = store.outbox.durable
    ? "Your changes are kept in this browser and will be sent as soon as possible."
    : "This browser cannot store your changes, so keep this page open until they are sent.";
  if (obstacle.status === 401 || obstacle.status === 403) {
    return [`You are signed out. ${kept}`, h("a", { href: "/", target: "_blank" }, "Sign in again in a new tab")];
  }
  return [`${obstacle.message} ${kept}`];
}
