// Makes a part of the page like a fresh copy of it. Elements that are in both stay, and with them the
// reader's place, focus, open folds and typed text.

// These attributes are set in the browser.
const OWN = new Set(["open", "tabindex"]);

/**
 * Nodes with the same key stand for the same thing. A fold is known by its title.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const summary = node.querySelector(":scope > summary");
  const title = (summary?.querySelector("h2, h3") ?? summary)?.textContent?.replace(/\d/g, "");
  return [node.nodeName, node.id, node.classList[0], node.getAttribute("name"), title].join(" ");
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) if (!OWN.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (!OWN.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
}

/**
 * Children with data-stays, such as a message that is shown once, are left where they are.
 * @param {Node} old
 * @param {Node} fresh which is used up
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh) && !(old instanceof Element && (old.matches("template") || old.querySelector("template")))) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  copyAttributes(old, fresh);
  if (old instanceof HTMLTemplateElement && fresh instanceof HTMLTemplateElement) return old.content.replaceChildren(fresh.content);
  morphChildren(old, fresh);
}

/**
 * No node that stays is ever moved, since moving would take its focus.
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  const left = [...old.childNodes].filter((node) => !(node instanceof Element && node.hasAttribute("data-stays")));
  const keys = left.map(keyOf);
  const coming = [...fresh.childNodes];
  const comingKeys = coming.map(keyOf);
  let next = 0;
  coming.forEach((node, place) => {
    const found = keys.indexOf(comingKeys[place] ?? "", next);
    // A match further on is only taken if no element that is still to come would be passed over.
    const isSafe = found >= 0 && left.slice(next, found).every((own, step) => !(own instanceof Element) || !comingKeys.includes(keys[next + step] ?? "", place + 1));
    const match = isSafe ? left[found] : undefined;
    if (!match) return void old.insertBefore(node, left[next] ?? null);
    for (const passed of left.slice(next, found)) passed.remove();
    next = found + 1;
    morph(match, node);
  });
  for (const rest of left.slice(next)) rest.remove();
}
