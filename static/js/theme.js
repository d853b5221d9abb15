// A classic script in the head, so that the chosen theme applies before the first paint.
{
  const KEY = "accordant.theme";
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Without storage, the system's theme applies.
  }
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme-switch"))) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme === system ? "" : theme;
    localStorage.setItem(KEY, root.dataset.theme);
  });
}
