// Keeps a page of figures current. The element with data-follows names the address that gives their stamp.

import { morph } from "./lib/morph.js";

const POLL_MS = 700;

/**
 * Resolves to null if the answer is not the page's own, as after signing out or once its round is deleted.
 * @param {string} address
 */
async function read(address) {
  const response = await fetch(address, { cache: "no-store" });
  if (response.status >= 500) throw new Error(response.statusText);
  return response.ok && !response.redirected ? response.text() : null;
}

/** Returns whether to go on. */
async function catchUp() {
  const [main, marker] = [document.querySelector("main"), document.querySelector("[data-follows]")];
  if (!main || !marker) return false;
  const stamp = await read(marker.getAttribute("data-follows") ?? "");
  if (stamp === null) return false;
  // The stamp does not cover every job that a page can wait for.
  if (stamp === marker.getAttribute("data-stamp") && !main.querySelector("[data-job-state]")) return true;
  const html = await read(location.href);
  const fresh = new DOMParser().parseFromString(html ?? "", "text/html").querySelector("main");
  if (!fresh) return false;
  if (!fresh.querySelector("[data-follows]")) location.replace(location.pathname + location.search);
  else morph(main, fresh);
  document.dispatchEvent(new Event("followed"));
  return true;
}

async function follow() {
  const began = performance.now();
  // After an error it goes on, because the server may only be restarting.
  const goesOn = document.hidden || (await catchUp().catch(() => true));
  // A page that is slow to make is asked for less often.
  if (goesOn) setTimeout(follow, Math.max(POLL_MS, 2 * (performance.now() - began)));
}

setTimeout(follow, POLL_MS);
