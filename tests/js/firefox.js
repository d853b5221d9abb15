// Drives the system's Firefox over WebDriver BiDi for tests/browser/firefox.py.
// Each line of the input names a method of the tab and its arguments, and gets one line with the result.

import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

// Puppeteer switches off updates, telemetry and safe browsing. These stop the rest of Firefox's own requests.
const extraPrefsFirefox = {
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};
// Without this variable, Firefox ignores the last of those.
const env = { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
const timeout = 180_000;

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.argv[2], extraPrefsFirefox, env, timeout });
try {
  const [page] = await browser.pages();
  await page.setViewport({ width: 1280, height: 720 });
  page.setDefaultTimeout(timeout);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  const parts = { page, browser, mouse: page.mouse, keyboard: page.keyboard };
  for await (const line of createInterface({ input: process.stdin })) {
    const [part, method, ...values] = JSON.parse(line);
    const result = await parts[part][method](...values).catch((error) => void errors.push(error.message));
    console.log(JSON.stringify({ result: method === "evaluate" ? result : undefined, errors: errors.splice(0) }));
  }
} finally {
  await browser.close();
}
