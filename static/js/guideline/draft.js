// The draft's page. The scheme is edited in place, and goes back to the server in one hidden field.
import { byId, fill, h, pageData } from "../lib/dom.js";
import { categoryList } from "./categories.js";
import { distanceTable } from "./distances.js";
import { checkbox, choice, lines, list, newId, text } from "./fields.js";

const form = byId("draft");
const stored = /** @type {HTMLInputElement} */ (byId("id_scheme"));
const scheme = JSON.parse(stored.value);
let unsaved = Boolean(form.querySelector("[role=alert]"));

const snapOptions = [
  ["words", "Whole words"],
  ["characters", "Any characters"],
];
fill(byId("categories"), categoryList(scheme, pageData("colors")));
fill(byId("snap"), choice("Selections cover", scheme, "snap", snapOptions));
fill(
  byId("questions"),
  list(scheme.questions, {
    noun: "a question",
    create: () => ({ id: newId(), name: "", prompt: "", labels: [], ordered: false }),
    editor: (question, tools) =>
      h(
        "div",
        { className: "draft-part" },
        h("div", { className: "row" }, text("Question name", question, "name", { required: true, maxLength: 150 }), tools),
        h(
          "div",
          { className: "columns" },
          text("What annotators are asked", question, "prompt", { rows: 3 }),
          lines("Labels", question, "labels", "One a line."),
        ),
        checkbox("The labels are in order, as on a rating scale", question, "ordered"),
      ),
  }),
);

function drawDistances() {
  const ids = new Set(scheme.categories.map((/** @type {any} */ category) => category.id));
  scheme.distances = scheme.distances.filter((/** @type {any} */ pair) => ids.has(pair.first) && ids.has(pair.second));
  byId("distances-card").hidden = ids.size < 2;
  if (byId("distances-card").hasAttribute("open")) fill(byId("distances"), distanceTable(scheme));
}
drawDistances();
byId("distances-card").addEventListener("toggle", drawDistances);
byId("categories").addEventListener("change", drawDistances);

form.addEventListener("input", () => (unsaved = true));
form.addEventListener("change", () => (unsaved = true));
// A field that is folded away cannot show what is wrong with it.
form.addEventListener("invalid", (event) => /** @type {Element} */ (event.target).closest("details")?.setAttribute("open", ""), true);
// On the window, so that it runs after a confirmation has had its say.
window.addEventListener("submit", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  stored.value = JSON.stringify(scheme);
  unsaved = false;
});
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
