// Gives each mention its chain's name and colour in the text, and lets one chain stand out.

/** @import {Marking} from "../editor/marking.js" */
/** @import {Span} from "../text/spans.js" */
/** @import {Chain} from "./chains.js" */

const LONGEST_LABEL = 18;

/**
 * @param {Marking} marking
 * @param {{work: {spans: Map<string, Span>}}} surface
 * @param {EventTarget & {chainOf: (span?: Span) => Chain | undefined, current?: Chain, isLit: boolean, source?: Span}} chaining
 */
export function drawChains(marking, surface, chaining) {
  const namesCategory = [...marking.categories.values()].filter((category) => category.forms_chains).length > 1;
  /** @type {Map<string, string>} The look that each span was last drawn with. Only where that differs is drawn again. */
  const drawn = new Map();
  let tagged = "";
  const chainAt = (/** @type {string} */ id) => chaining.chainOf(surface.work.spans.get(id));
  const lookOf = (/** @type {Chain | undefined} */ chain) => (chain ? `${chain.id} ${chain.color} ${chain.name}` : "");
  const litId = () => (chaining.isLit ? chaining.current?.id : undefined);

  /** @param {Element} part Of the text. */
  function tag(part) {
    const lit = litId();
    for (const element of part.querySelectorAll(".mark")) {
      const id = element.getAttribute("data-mark") ?? "";
      element.classList.toggle("in-lit-chain", lit !== undefined && surface.work.spans.get(id)?.chain === lit);
      element.classList.toggle("seeks-chain", id === chaining.source?.id);
    }
  }

  marking.addOverlay({
    restyle({ id, label, description }) {
      const chain = chainAt(id);
      drawn.set(id, lookOf(chain));
      if (!chain) return undefined;
      const short = shortened(chain.name);
      const shown = namesCategory ? `#${short} · ${label}` : `#${short}`;
      // Whoever steers by voice says the label, so the description holds it as it shows.
      return { label: shown, description: `${description}; in the chain ${shown}${short === chain.name ? "" : ` (${chain.name})`}`, color: chain.color };
    },
    tag,
  });

  chaining.addEventListener("change", () => {
    const outdated = [...drawn].filter(([id, look]) => look !== lookOf(chainAt(id))).map(([id]) => id);
    for (const id of outdated) drawn.delete(id);
    if (outdated.length) marking.view.redraw(outdated.flatMap((id) => surface.work.spans.get(id) ?? []));
    const subject = `${litId()} ${chaining.source?.id}`;
    if (subject !== tagged) tag(marking.root);
    tagged = subject;
  });
}

/** @param {string} name Its end stays, since that may be the number that tells two chains apart. */
export function shortened(name) {
  const [, words, number = ""] = name.match(/^(.*?)( \(\d+\))?$/su) ?? [];
  const letters = [...words];
  if (letters.length <= LONGEST_LABEL) return name;
  return `${letters.slice(0, LONGEST_LABEL - 1).join("").trimEnd()}…${number}`;
}
