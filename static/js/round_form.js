// Says what the choice of annotators will mean, before the round is opened.
import { byId, typedById } from "./lib/dom.js";

const form = typedById("round-form", HTMLFormElement);

function warn() {
  const given = new FormData(form);
  const chosen = given.getAll("annotators");
  byId("goes-blind").hidden = !chosen.includes(form.dataset.ownId ?? "");
  byId("alone").hidden = (Number(given.get("annotators_per_document")) || chosen.length) !== 1;
}

// Without a published guideline, the form has no fields.
if (form.elements.namedItem("annotators")) {
  form.addEventListener("input", warn);
  warn();
}
