// A browser sends a folder's files without their paths, so these go in a field of their own.

const folder = document.querySelector("input[webkitdirectory]");
const paths = document.querySelector("input[name=paths]");

if (folder instanceof HTMLInputElement && paths instanceof HTMLInputElement) {
  folder.form?.addEventListener("submit", () => {
    const within = (/** @type {File} */ file) => file.webkitRelativePath.split("/").slice(1).join("/");
    paths.value = [...(folder.files ?? [])].map((file) => within(file) || file.name).join("\n");
  });
}
