// Conveniences that this browser remembers. Where it may not store them, they are simply forgotten.

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`accordant.${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value Null forgets it.
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`accordant.${name}`);
    else localStorage.setItem(`accordant.${name}`, value);
  } catch {
    // Nothing depends on it.
  }
}
