"""The editor in the system's Firefox. Puppeteer drives it, since Playwright needs a build of its own."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.browser.editor_page import FIND_ENDS
from tests.support.servers import missing, wait_until
from tests.support.site import CHECKOUT


@contextmanager
def running_firefox(home):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    node = shutil.which("node") or missing("Node.js")
    if not (CHECKOUT / "node_modules/puppeteer-core").is_dir():
        missing("Puppeteer, which `npm ci` brings,")
    command, env = [node, CHECKOUT / "tests/js/firefox.js", program], os.environ | {"HOME": str(home)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as driver:
        yield Firefox(driver)


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def call(self, method, *values):
        """Call one of Puppeteer's methods, such as "mouse.move". An error in the page fails the test too."""
        self.driver.stdin.write(json.dumps([*method.split("."), *values]).encode() + b"\n")
        self.driver.stdin.flush()
        answer = json.loads(self.driver.stdout.readline() or '{"errors": ["Firefox has ended"]}')
        assert answer["errors"] == []
        return answer.get("result")

    def evaluate(self, function, argument=None):
        return self.call("page.evaluate", f"({function})({json.dumps(argument)})")

    def texts(self, selector):
        return self.evaluate("all => [...document.querySelectorAll(all)].map(e => e.textContent)", selector)

    def wait_for(self, selector, text=""):
        wait_until(lambda: any(text in each for each in self.texts(selector)))

    def visit(self, url):
        self.call("page.goto", url)
        self.wait_for("main.editor:not([aria-busy])")

    def click(self, selector):
        self.wait_for(selector)
        self.call("page.click", selector)

    def keys(self, *chords):
        for *held, key in (chord.split("+") for chord in chords):
            for modifier in held:
                self.call("keyboard.down", modifier)
            self.call("keyboard.press", key)
            for modifier in held:
                self.call("keyboard.up", modifier)

    def drag(self, start, end):
        self.call("mouse.move", *start)
        self.call("mouse.down")
        self.call("mouse.move", *end, {"steps": 3})
        self.call("mouse.up")

    def mark(self, words, key, through=None):
        self.drag(*self.evaluate(FIND_ENDS, [words, through or words, 0]))
        self.keys(key)
