// The chain tools' buttons in the dock, and the list of chains beside the text.

import { command, commandGroup, keepDrawn } from "../editor/commands.js";
import { sideList } from "../editor/side_list.js";
import { counted, h, keepSelection, keyCap, showIf } from "../lib/dom.js";
import { byFinger } from "../lib/finger.js";
import { shortened } from "./drawing.js";

/** @import {Marking} from "../editor/marking.js" */
/** @import {Chaining} from "./chaining.js" */
/** @import {Chain} from "./chains.js" */

const RECENT_SHOWN = 3;

/**
 * @param {Chaining} chaining
 * @param {Marking} marking
 * @param {{find: () => void, begin: () => void, edit: () => void}} menus
 */
export function showButtons(chaining, marking, menus) {
  const [chip, status] = [h("bdi"), h("span", { className: "muted small" })];
  /** @type {Chain[]} */
  let offered = [];
  const offers = Array.from({ length: RECENT_SHOWN }, (_, at) => command(at ? "" : "*", () => chaining.put(offered[at])));
  const [previous, next] = [command("", () => chaining.step(-1)), command("", () => chaining.step(1))];
  Object.assign(previous.button, { ariaLabel: "Previous mention", title: 'Previous mention (")', ariaKeyShortcuts: '"' });
  Object.assign(next.button, { ariaLabel: "Next mention", title: "Next mention (:)", ariaKeyShortcuts: ":" });
  const [collect, begin, point] = [command("*", () => chaining.toggleCollecting()), command("", () => menus.begin()), command("_", () => chaining.beginPointing())];
  const [find, edit] = [command("#", menus.find), command("", menus.edit)];
  const [confirm, stop] = [command("Enter", () => chaining.pointAt(chaining.mention)), command("Esc", () => (chaining.letGo(), marking.tell("")))];
  const buttons = [next, ...offers, collect, begin, point, find, edit, confirm, stop].map(({ button }) => button);
  const group = commandGroup("Chains", chip, previous.button, status, ...buttons);
  group.id = "chain-commands";

  keepDrawn([chaining, marking], () => {
    const { source, mention, current, isCollecting, editable, all } = chaining;
    const own = chaining.chainOf(mention);
    const isFree = !source && !isCollecting;
    const canPut = editable && !source && Boolean(mention ?? (!marking.given && marking.selected));
    const shown = source ? undefined : isCollecting ? current : (own ?? (canPut ? undefined : current));
    showIf(chip, shown);
    chip.className = `chip color-${shown?.color}`;
    chip.textContent = shown ? `#${shortened(shown.name)}` : "";

    const [click, Click] = byFinger() ? ["tap", "Tap"] : ["click", "Click"];
    if (source) status.replaceChildren(`${Click} a mention of the same thing as ${chaining.quoted(source)}`, ...(byFinger() ? ["."] : [", or go there with ", keyCap(",") ?? "", " ", keyCap(".") ?? ""]));
    else if (isCollecting) status.textContent = `gets each mention that you ${marking.active ? "mark or " : ""}${click}.`;
    else if (own && mention) status.textContent = `${own.mentions.indexOf(mention) + 1} of ${own.mentions.length}`;
    else if (shown) status.textContent = counted(shown.mentions.length, "mention");
    else if (canPut) status.textContent = current ? "Add to" : "";
    else status.textContent = editable && !all.size && !marking.picked ? `To begin a chain, pick a mention${marking.given ? "" : " or select words"}.` : "";
    showIf(status, status.textContent);
    previous.show(isFree && shown && "‹");
    next.show(isFree && shown && "›");

    offered = !canPut ? [] : isCollecting ? (current && current !== own ? [current] : []) : own ? [] : chaining.recent;
    offers.forEach(({ button, show }, at) => {
      const chain = offered.at(at);
      show(chain && (isCollecting ? "Add this one" : `#${shortened(chain.name)}`));
      if (!chain) return;
      button.className = `quiet offered color-${chain.color}`;
      button.title = `Add to the chain “${chain.name}”`;
      button.ariaLabel = isCollecting ? null : `Add to #${shortened(chain.name)}`;
    });
    collect.show(isFree && editable && shown && "Keep adding");
    begin.show(isFree && canPut && !own && "New chain");
    point.show(isFree && canPut && "Same as…");
    find.show(isFree && (canPut ? (own ? "Move to…" : all.size > 0 && "Other chain…") : all.size > 0 && "Find a chain"));
    edit.show(isFree && canPut && own && "Change…");
    edit.button.title = "Take this mention out, or rename, merge or split its chain";
    confirm.show(source && mention && mention.id !== source.id && "This one");
    stop.show(!isFree && (source ? "Cancel" : "Stop adding"));
    group.hidden = !editable && !all.size;
  });
}

/**
 * @param {Chaining} chaining
 * @param {Marking} marking
 */
export function showList(chaining, marking) {
  const list = sideList("chain-list", (id) => chaining.step(1, chaining.all.get(id)), ({ id, name }) => {
    const title = `Put the mention at hand in “${name}”`;
    return h("button", { className: "quiet adds", tabIndex: -1, title, "aria-label": title, onclick: () => chaining.put({ id }), onmousedown: keepSelection }, "+");
  });
  /** @type {unknown} */
  let listed;
  keepDrawn([chaining, marking], () => {
    const { all, editable, isLit, current } = chaining;
    list.box.classList.toggle("takes", editable && Boolean(chaining.mention ?? (!marking.given && marking.selected)));
    if (listed !== all) list.show(counted(all.size, "chain"), [...all.values()].map(({ id, name, color, mentions }) => ({ id, name, color, remark: counted(mentions.length, "mention") })));
    listed = all;
    list.point(isLit ? current?.id : undefined);
  });
}
