// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

for (const input of document.querySelectorAll("input[data-select-on-focus]")) {
  if (!(input instanceof HTMLInputElement)) continue;
  input.addEventListener("focus", () => input.select());
  input.select();
  // It holds a secret that this request made. Reloading then asks for the page, and does not make another.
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
document.querySelectorAll(".scrolls").forEach((element) => overflows.observe(element));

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
      if (!fresh) return location.replace(location.pathname + location.search);
      if (!fresh.isEqualNode(state)) state.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The server may be restarting; the job is still in its queue.
  }
  setTimeout(() => follow(state), POLL_MS);
}

const jobState = document.querySelector("[data-job-state]");
if (jobState) setTimeout(() => follow(jobState), POLL_MS);
