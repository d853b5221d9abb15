// Puts the editor together.

import { byId, pageData } from "../lib/dom.js";
import { showInspector } from "./inspector.js";
import { Keys } from "./keys.js";
import { Marking } from "./marking.js";
import { showPalette } from "./palette.js";
import { showQuestions } from "./questions.js";
import { showSaving } from "./saving.js";
import { Store } from "./store.js";
import { showSubmitting } from "./submitting.js";

/** @import {Scheme, State} from "./work.js" */

/**
 * @type {{text: string, scheme: Scheme, state: State, outbox: string, longestValue: number,
 *   urls: {state: string, changes: string, next: string}}}
 */
const setup = pageData("editor-setup");
const { questions } = setup.scheme;
const store = new Store(setup);
const keys = new Keys();
const marking = new Marking(byId("text"), setup.text, setup.scheme, store);

showPalette(marking, keys);
showInspector(marking, store, setup.longestValue);
showQuestions(questions, store, keys);
showSubmitting({ store, marking, keys, questions, nextUrl: setup.urls.next });
showSaving(store);

const showHelp = () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
byId("show-keys").onclick = showHelp;
keys.bind("?", showHelp);
keys.bind("escape", () => marking.dismiss());
keys.bind("delete", () => marking.deletePicked());
keys.bind("backspace", () => marking.deletePicked());
keys.bind(",", () => marking.step(-1));
keys.bind(".", () => marking.step(1));
keys.bind("mod+z", () => marking.follow(store.undo()));
keys.bind("mod+shift+z", () => marking.follow(store.redo()));
keys.bind("mod+y", () => marking.follow(store.redo()));

// A page that the Back button brings out of the browser's memory may be behind the server.
addEventListener("pageshow", (event) => event.persisted && location.reload());
byId("main").removeAttribute("aria-busy");
store.send();
