"""The editor in Chromium, on the longest of the Q:TRACK plays carrying 5,000 simulated spans.

python -m benchmarks.editor DATA
"""

import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import hardware, verdict
from tests.support.site import Site

SPANS = 5000
SET_UP = """
import json
from django.test import Client
from tests.editor.rounds import SCHEME, assign
data = json.load(open("data.json"))
[play] = assign(data["play"])
Assignment.objects.update(draft={"spans": data["spans"], "answers": {}})
short = assign(*data["sentences"], scheme={"questions": SCHEME["questions"]}, user=play.annotator.user)
client = Client()
client.force_login(play.annotator.user)
result = [play.get_absolute_url(), short[0].get_absolute_url(), client.cookies["sessionid"].value]
"""
# A task queued from a frame callback runs once that frame has been painted.
PROBES = """
const afterPaint = (then) => requestAnimationFrame(() => setTimeout(() => then(performance.now())));
window.ready = new Promise((resolve) => {
  const isReady = () => document.querySelector("main:not([aria-busy]) .line");
  const look = () => (isReady() ? afterPaint(resolve) : setTimeout(look, 5));
  look();
});
addEventListener("keydown", ({ timeStamp }) => {
  window.painted = new Promise((resolve) => afterPaint((now) => resolve(now - timeStamp)));
}, true);
"""
SCROLL = """async () => {
  const frames = [];
  let before = await new Promise(requestAnimationFrame);
  while (frames.length < 600) {
    scrollBy(0, 50);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - before);
    before = now;
  }
  return frames;
}"""


def material(folder: Path) -> dict[str, object]:
    texts = [
        json.loads(line)["text"]
        for path in folder.glob("qtrack-round*.jsonl")
        for line in path.open(encoding="utf-8")
    ]
    play, generator = max(texts, key=len), random.Random(1)
    words = [match.span() for match in re.finditer(r"\w+", play)]
    spans = [
        {"id": f"s{first}", "start": words[first][0], "end": words[first + generator.randrange(6)][1]}
        | {"category": generator.choice(["person", "place"])}
        for first in generator.sample(range(len(words) - 6), SPANS)
    ]
    with (folder / "dynasent.jsonl").open(encoding="utf-8") as lines:
        sentences = [json.loads(next(lines))["text"] for _ in range(101)]
    print(f"{len(play):,} characters, {len(spans):,} spans")
    return {"play": play, "spans": spans, "sentences": sentences}


def opening_times(page: Page, url: str) -> list[float]:
    """From the list of projects, where a visit begins. The first time, none of the editor is cached."""
    times = []
    for _ in range(5):
        page.goto(urljoin(url, "/"), wait_until="networkidle")
        page.goto(url)
        times.append(page.evaluate("ready"))
    return times


def key_time(page: Page, key: str) -> float:
    page.keyboard.press(key)
    milliseconds = page.evaluate("painted")
    page.wait_for_timeout(200)  # A fast annotator's pace.
    return milliseconds


def marking_times(page: Page) -> list[float]:
    times, generator = [], random.Random(2)
    for _ in range(20):
        page.keyboard.press("Escape")
        page.evaluate("share => scrollTo(0, share * document.body.scrollHeight)", generator.random())
        page.wait_for_timeout(300)
        for _ in range(5):
            for key in "ArrowRight", "ArrowDown", "Shift+ArrowRight":
                key_time(page, key)
            times.append(key_time(page, "o"))
            assert page.locator(".mark.picked .mark-label").first.inner_text() == "Opinion"
            page.keyboard.press("Enter")
    return times


def main(folder: Path) -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        site = Site(Path(name))
        (site.folder / "data.json").write_text(json.dumps(material(folder)))
        site.serve()
        try:
            play, short, session = site.evaluate(SET_UP)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
            page.add_init_script(PROBES)
            opening = opening_times(page, site.url + play)
            frames = np.array(page.evaluate(SCROLL))
            marking = marking_times(page)
            page.goto(site.url + short, wait_until="networkidle")
            following = [key_time(page, "1") for _ in range(100)]
            assert page.locator("#progress").inner_text() == "100 of 101 done"
        finally:
            site.close()
    ready, painted, shown = np.median(opening), np.percentile(marking, 95), np.percentile(following, 95)
    first = f"first visit {opening[0]:.0f} ms"
    verdict("Ready to mark", f"median {ready:.0f} ms, {first}", "1 s", max(opening) < 1000)
    figure = f"median {np.median(marking):.0f} ms, {painted:.0f} ms at the 95th percentile"
    verdict("A new span painted", figure, "50 ms at the 95th percentile", painted < 50)
    slow = np.percentile(frames, 95)
    verdict(
        "Scrolling 50 pixels a frame",
        f"frames of {slow:.0f} ms at the 95th percentile, the longest {frames.max():.0f} ms",
        "two frames, 34 ms, at the 95th percentile",
        slow < 34,
    )
    verdict("The next short document", f"{shown:.0f} ms at the 95th percentile", "100 ms", shown < 100)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
