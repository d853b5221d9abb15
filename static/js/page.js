// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

for (const input of document.querySelectorAll("input[data-select-on-focus]")) {
  if (!(input instanceof HTMLInputElement)) continue;
  input.addEventListener("focus", () => input.select());
  input.select();
}

// data-reveals="x": the form's field x shows only while the choice is x.
for (const select of document.querySelectorAll("select[data-reveals]")) {
  if (!(select instanceof HTMLSelectElement)) continue;
  const field = select.form?.querySelector(`[data-field="${select.dataset.reveals}"]`);
  const update = () => field?.toggleAttribute("hidden", select.value !== select.dataset.reveals);
  select.addEventListener("change", update);
  update();
}
