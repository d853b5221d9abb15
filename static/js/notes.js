// Settles the draft's notes in place: leaving the page would drop what has not been saved.
import { request } from "./lib/api.js";

for (const button of document.querySelectorAll("button[data-settle]")) {
  if (!(button instanceof HTMLButtonElement)) continue;
  button.addEventListener("click", async () => {
    button.disabled = true;
    try {
      await request(button.dataset.settle ?? "", {});
    } catch {
      button.disabled = false;
      button.textContent = "That failed. Try again";
      return;
    }
    button.textContent = "Settled";
    button.closest("li")?.classList.add("settled");
    const count = document.querySelector("[data-note-count]");
    if (count) count.textContent = String(Number(count.textContent) - 1);
  });
}
