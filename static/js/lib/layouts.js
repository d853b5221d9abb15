// Shortcuts are named by what an English keyboard types. This says what the keys of other layouts count as.

/** @type {Record<string, string>} What each key types on a US keyboard, without and with Shift. */
const US_SIGNS = {
  Backquote: "`~", Minus: "-_", Equal: "=+", BracketLeft: "[{", BracketRight: "]}", Backslash: "\\|",
  Semicolon: ";:", Quote: `'"`, Comma: ",<", Period: ".>", Slash: "/?",
  ...Object.fromEntries([...")!@#$%^&*("].map((sign, digit) => [`Digit${digit}`, digit + sign])),
};
/** Hebrew and Greek have these signs in the place of a letter, which they type nowhere else. */
const FOR_LETTERS = ["KeyQ /", "KeyW '", "KeyQ ;"];
/** Thai has these in the place of a digit, and has their commands on other keys. */
const FOR_DIGITS = ["Digit2 /", "Digit3 -", "Digit3 _"];
/** One character of an English keyboard, or the name of a key that types none. */
const ENGLISH = /^([ -~]|(?!Dead$|Process$|Unidentified$)[A-Z]\w+)$/;

/**
 * The character that a key counts as, if that is not the one it types.
 * @param {Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "altKey" | "getModifierState">} event
 * @param {Set<string>} bound The keys that do something on this page.
 */
export function standIn(event, bound) {
  const { key, code = "", shiftKey, altKey } = event;
  const place = code.match(/^Key(.)$/)?.[1].toLowerCase() ?? US_SIGNS[code]?.[Number(shiftKey)];
  if (!place || altKey || event.getModifierState("AltGraph")) return undefined;
  // German and Nordic keyboards have the grave accent here.
  if (key === "Dead" && place === "+") return "`";
  if (!ENGLISH.test(key) || FOR_DIGITS.includes(`${code} ${key}`)) return place;
  if (FOR_LETTERS.includes(`${code} ${key}`)) return bound.has(place) || !bound.has(key) ? place : undefined;
  // French and Czech keyboards type digits with Shift. Without it, a sign that is no command here is spare.
  return /\d/.test(place) && /^[^a-z\d]$/i.test(key) && !bound.has(key) ? place : undefined;
}
