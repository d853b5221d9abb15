// Small behaviours that every form has, or that any page can ask for with a data attribute.

import { cookie, pageAccount } from "./lib/account.js";
import { keepTypedText } from "./lib/typed.js";

keepTypedText();

// While an input method composes a word, the keys are its own, and no listener or form of the page gets them.
// Safari sends the Enter that ends a word after the composition, and only its key code tells it from a real one.
addEventListener("keydown", (event) => {
  const inField = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!event.isComposing && !(inField && event.keyCode === 229)) return;
  event.stopImmediatePropagation();
  if (event.key === "Enter") event.preventDefault();
}, true);

// Nothing tells a page that its visitor pressed Stop, so a form can be sent again after this long.
const RESEND_MS = 5000;
/** @type {WeakSet<HTMLFormElement>} */
const beingSent = new WeakSet();
const tokenAtLoad = cookie("csrftoken");

/**
 * @param {unknown} form
 * @returns {form is HTMLFormElement}
 */
const posts = (form) => form instanceof HTMLFormElement && form.getAttribute("method") === "post";

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  const isRepeat = posts(event.target) && beingSent.has(event.target);
  if (isRepeat || (question && !window.confirm(question))) event.preventDefault();
});

// This listens on the window, so that every other listener has had its chance to stop the form.
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (!posts(form) || defaultPrevented) return;
  beingSent.add(form);
  setTimeout(() => beingSent.delete(form), RESEND_MS);
  // Signing in again, in another tab, changes the token that the server expects.
  const [token, current] = [form.elements.namedItem("csrfmiddlewaretoken"), cookie("csrftoken")];
  if (pageAccount && token instanceof HTMLInputElement && current && current !== tokenAtLoad) token.value = current;
});

// With a quick server, the second half of a double click lands on the next page, on whatever button is there.
addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (event.detail > 1 && button && button.type === "submit" && posts(button.form)) event.preventDefault();
});

for (const input of document.querySelectorAll("input[data-select-on-focus]")) {
  if (!(input instanceof HTMLInputElement)) continue;
  input.addEventListener("focus", () => input.select());
  input.select();
  // The field holds a secret that a form made. After this, reloading asks for the page and makes no other.
  history.replaceState(null, "", location.href);
}

// data-reveals="x": the form's field x shows only while the choice is x.
for (const select of document.querySelectorAll("select[data-reveals]")) {
  if (!(select instanceof HTMLSelectElement)) continue;
  const field = select.form?.querySelector(`[data-field="${select.dataset.reveals}"]`);
  const update = () => field?.toggleAttribute("hidden", select.value !== select.dataset.reveals);
  select.addEventListener("change", update);
  update();
}

// What overflows must be reachable by keyboard, to be scrolled.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});
const watchOverflows = () => document.querySelectorAll(".scrolls").forEach((element) => overflows.observe(element));
watchOverflows();
document.addEventListener("followed", watchOverflows);

const POLL_MS = 700;

/**
 * Keep a running job's progress current, and reload the page when it has ended.
 * @param {Element} state
 */
async function follow(state) {
  try {
    const response = await fetch(location.href);
    if (response.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.querySelector("[data-job-state]");
      // Another kind of waiting may have begun, as when a discussion has opened and its figures are to come.
      if (fresh?.tagName !== state.tagName) return location.replace(location.pathname + location.search);
      if (!fresh.isEqualNode(state)) state.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The server may be restarting; the job is still in its queue.
  }
  followSoon(state);
}

/**
 * A page that a whole class waits on asks less often, with data-poll-ms.
 * @param {Element} state
 */
function followSoon(state) {
  setTimeout(() => follow(state), Number(state.getAttribute("data-poll-ms") ?? POLL_MS));
}

const jobState = document.querySelector("[data-job-state]");
// A page with data-follows waits for its jobs in following.js.
if (jobState && !document.querySelector("[data-follows]")) followSoon(jobState);
