// Shows a surface's relations in the text, and which spans are or can be their ends.

import { Arcs } from "./arcs.js";

/** @import {Marking} from "../editor/marking.js" */
/** @import {Link} from "./arcs.js" */
/** @import {Related, RelatedSurface, Relating} from "./relating.js" */

/**
 * @param {Relating} relating
 * @param {Marking} marking
 * @param {RelatedSurface & {otherLinks?: Link[]}} surface
 */
export function drawRelations(relating, marking, surface) {
  const arcs = new Arcs(marking);
  /** @type {Related[] | undefined} */
  let drawn;
  /** @type {Link[] | undefined} */
  let drawnBeside;
  let isTagged = false;

  /** @param {Element} part Of the text. */
  function tagMarks(part) {
    const { source, target, picked } = relating;
    const ends = [source, target, picked?.from, picked?.to].map((span) => span?.id);
    for (const element of part.querySelectorAll(".mark")) {
      const span = surface.work.spans.get(element.getAttribute("data-mark") ?? "");
      const isEnd = span !== undefined && ends.includes(span.id);
      element.classList.toggle("related", isEnd);
      element.classList.toggle("out-of-reach", source !== undefined && !isEnd && !(span && relating.mayEndAt(span)));
    }
  }

  function emphasise() {
    const { picked, source } = relating;
    const lit = arcs.linksOf((source ?? marking.picked)?.id ?? "");
    arcs.emphasise(picked ? new Map([[picked.id, "picked"]]) : new Map(lit.map(({ id }) => [id, "lit"])));
  }

  function draw() {
    if (drawn !== relating.all || drawnBeside !== surface.otherLinks) {
      [drawn, drawnBeside] = [relating.all, surface.otherLinks];
      arcs.set([...drawn.map(linkOf), ...(drawnBeside ?? [])]);
    }
    const isHeld = Boolean(relating.source ?? relating.picked);
    if (isHeld || isTagged) tagMarks(marking.root);
    isTagged = isHeld;
    marking.root.classList.toggle("relating", Boolean(relating.source));
    emphasise();
  }

  marking.addOverlay({ tag: (layer) => isTagged && tagMarks(layer) });
  relating.addEventListener("change", draw);
  marking.addEventListener("change", emphasise);
  draw();
  return arcs;
}

/**
 * @param {Related} related
 * @returns {Link}
 */
function linkOf({ id, type: { name, symmetric }, from, to, isMisfit }) {
  const link = { id, from, to, symmetric, label: name };
  return isMisfit ? { ...link, label: `⚠ ${name}`, look: "misfit", remark: "This type cannot join these categories" } : link;
}
