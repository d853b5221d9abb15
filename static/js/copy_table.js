// A button with data-copies="ID" copies that template as HTML, and its data-text as plain text.

/**
 * The clipboard's own interface exists only under https, so this goes through a copy event.
 * @param {Record<string, string>} contents by media type
 */
function copy(contents) {
  let isCopied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    for (const [type, content] of Object.entries(contents)) event.clipboardData?.setData(type, content);
    isCopied = event.clipboardData !== null;
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

// This listens on the document, because the table can arrive after the page has loaded.
document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button[data-copies]") : null;
  const template = document.getElementById(button?.getAttribute("data-copies") ?? "");
  const status = button?.parentElement?.querySelector('[role="status"]');
  if (!button || !template || !status) return;
  // eslint-disable-next-line no-restricted-properties -- It only reads what the server has escaped.
  const html = `<meta charset="utf-8">${template.innerHTML}`;
  // Safari fires no copy event unless something is selected.
  getSelection()?.selectAllChildren(button);
  const isCopied = copy({ "text/html": html, "text/plain": button.getAttribute("data-text") ?? "" });
  getSelection()?.removeAllRanges();
  status.textContent = isCopied
    ? "Copied. Paste it into Word or a spreadsheet."
    : "This browser did not allow copying. Download the CSV instead.";
});
