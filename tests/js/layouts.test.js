import assert from "node:assert/strict";
import { test } from "node:test";

import { standIn } from "../../static/js/lib/layouts.js";

const BOUND = new Set(["/", "'", ";", ",", "q", "1", "2", "3", "4"]);
/** A layout, what a key types, its place, what it counts as, and the modifier that is held. */
const KEYS = [
  ["Russian", "з", "KeyP", "p"],
  ["Russian", "З", "KeyP", "p", "Shift"],
  ["Russian", "б", "Comma", ","],
  ["Russian", "Ю", "Period", ">", "Shift"],
  ["Russian", "№", "Digit3", "#", "Shift"],
  ["Russian", ".", "Slash", "."],
  ["Hindi", "ो", "KeyA", "a"],
  ["Hindi", "२", "Digit2", "2"],
  ["Thai", "ั", "KeyY", "y"],
  ["Thai", "/", "Digit2", "2"],
  ["Thai", "ฝ", "Slash", "/"],
  ["Arabic", "لا", "KeyB", "b"],
  ["Arabic", "َ", "KeyQ", "q", "Shift"],
  ["Hebrew", "/", "KeyQ", "q"],
  ["Hebrew, where no category has w", "'", "KeyW", "'"],
  ["Hebrew", "ץ", "Period", "."],
  ["Greek", ";", "KeyQ", "q"],
  ["AZERTY", "a", "KeyQ", "a"],
  ["AZERTY", ",", "KeyM", ","],
  ["AZERTY", "&", "Digit1", "1"],
  ["AZERTY", "é", "Digit2", "2"],
  ["AZERTY", "4", "Digit4", "4", "Shift"],
  ["AZERTY, where the sign is a command", "'", "Digit4", "'"],
  ["AZERTY", "#", "Digit3", "#", "AltGraph"],
  ["Polish", "ó", "KeyO", "ó", "AltGraph"],
  ["Dvorak", "p", "KeyR", "p"],
  ["Dvorak", "'", "KeyQ", "'"],
  ["US International", "Dead", "Quote", "'"],
  ["US International", "á", "KeyA", "a"],
  ["German", "Dead", "Equal", "`", "Shift"],
  ["German", "(", "Digit8", "(", "Shift"],
  ["German on a Mac", "@", "KeyL", "@", "Alt"],
  ["Neo", "ArrowLeft", "KeyS", "ArrowLeft"],
];

for (const [layout, key, code, expected, held] of KEYS) {
  test(`${layout}: ${key} counts as ${expected}`, () => {
    const event = { key, code, shiftKey: held === "Shift", altKey: held === "Alt", getModifierState: (name) => name === held };
    assert.equal(standIn(event, BOUND) ?? key, expected);
  });
}
