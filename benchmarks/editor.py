"""The editor in Chromium, on the longest of the Q:TRACK plays carrying 5,000 simulated spans, and then
also 2,000 relations and 200 chains.

python -m benchmarks.editor DATA [--only opening|marking|next]
"""

import argparse
import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.timing import hardware, verdict
from tests.support.site import Site

SPANS = 5000
RELATIONS = 2000
CHAINS = 200
PAINTED_MS = 33
SET_UP = """
import json
from django.test import Client
from tests.editor.rounds import SCHEME, assign
data = json.load(open("data.json"))
[play] = assign(data["play"])
Assignment.objects.update(draft={"spans": data["spans"], "answers": {}})
short = assign(*data["sentences"], scheme={"questions": SCHEME["questions"]}, user=play.annotator.user)
scheme = SCHEME | {
    "categories": [own | {"forms_chains": own["id"] == "person"} for own in SCHEME["categories"]],
    "relations": [{"id": "about", "name": "about"}, {"id": "near", "name": "near", "symmetric": True}],
    "pieces": True,
}
[linked] = assign(data["play"], scheme=scheme, user=play.annotator.user)
Assignment.objects.filter(pk=linked.pk).update(draft=data["linked"])
client = Client()
client.force_login(play.annotator.user)
result = [*(each.get_absolute_url() for each in (play, linked, short[0])), client.cookies["sessionid"].value]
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
# What the first frame after the key shows. A span or a field that came a frame later would not count.
FIRST_FRAME = """() => addEventListener("keydown", () => requestAnimationFrame(() => {
  const label = document.querySelector(".mark.picked .mark-label");
  const handles = document.querySelectorAll(".handle").length;
  window.firstFrame = [label?.textContent, handles, document.activeElement.name];
}), { capture: true, once: true })"""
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
    return {"play": play, "spans": spans, "sentences": sentences, "linked": structure(spans, generator)}


def structure(plain: list[dict[str, Any]], generator: random.Random) -> dict[str, object]:
    """The same spans, of which 15 run for pages and nest four deep, and every fiftieth is in two pieces.

    Every person is in a chain. One relation in ten joins spans from anywhere, and the others join neighbours.
    """
    spans = sorted((dict(span) for span in plain), key=lambda span: span["start"])
    for level in range(4):
        size = SPANS // 2**level
        for first in range(0, SPANS, size):
            spans[first + level + 1]["end"] = spans[first + size - 10 * (level + 1)]["end"]
    for span, later in zip(spans[20::50], spans[22::50], strict=True):
        if span["end"] < later["start"]:
            span |= {
                "pieces": [[span["start"], span["end"]], [later["start"], later["end"]]],
                "end": later["end"],
            }
    for number, span in enumerate(span for span in spans if span["category"] == "person"):
        span["chain"] = f"c{number % CHAINS}"
    relations = []
    for number, first in enumerate(generator.sample(range(SPANS - 3), RELATIONS)):
        step = generator.randint(1, 3 if number % 10 else SPANS - 1)
        ends = {"from": spans[first]["id"], "to": spans[(first + step) % SPANS]["id"]}
        relations.append({"id": f"r{number}", "type": generator.choice(["about", "near"])} | ends)
    chains = [{"id": f"c{number}", "name": f"Figure {number}"} for number in range(CHAINS)]
    return {"spans": spans, "answers": {}, "relations": relations, "chains": chains}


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
            for key in "ArrowRight", "ArrowDown":
                page.keyboard.press(key)
            key_time(page, "Shift+ArrowRight")
            page.evaluate(FIRST_FRAME)
            times.append(key_time(page, "o"))
            assert page.evaluate("firstFrame") == ["Opinion", 2, "polarity"]
            page.keyboard.press("Enter")
    expect(page.locator("#span-count")).to_contain_text(f"{SPANS + len(times):,} spans")
    return times


def measure_opening(page: Page, url: str) -> bool:
    opening = opening_times(page, url)
    figure = f"median {np.median(opening):.0f} ms, first visit {opening[0]:.0f} ms"
    return verdict("Ready to mark", figure, "1 s", max(opening) < 1000)


def measure_marking(page: Page, url: str) -> bool:
    """Scrolling comes first, so that much of the text has been drawn, as after a while at work."""
    page.goto(url)
    page.evaluate("ready")
    expect(page.locator("#span-count")).to_have_text(f"{SPANS:,} spans")
    frames = np.array(page.evaluate(SCROLL))
    marking = marking_times(page)
    painted, slow = np.percentile(marking, 95), np.percentile(frames, 95)
    figure = f"median {np.median(marking):.0f} ms, {painted:.0f} ms at the 95th percentile"
    is_quick = verdict("A new span painted", figure, f"{PAINTED_MS} ms", painted <= PAINTED_MS)
    figure = f"frames of {slow:.0f} ms at the 95th percentile, the longest {frames.max():.0f} ms"
    return verdict("Scrolling 50 pixels a frame", figure, "two frames, 34 ms", slow < 34) and is_quick


def measure_next(page: Page, url: str) -> bool:
    page.goto(url, wait_until="networkidle")
    shown = np.percentile([key_time(page, "1") for _ in range(100)], 95)
    assert page.locator("#progress").inner_text() == "100 of 101 done"
    return verdict("The next short document", f"{shown:.0f} ms at the 95th percentile", "100 ms", shown < 100)


def main(folder: Path, only: str | None) -> bool:
    print(hardware())
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        site = Site(Path(name))
        (site.folder / "data.json").write_text(json.dumps(material(folder)))
        site.serve()
        try:
            play, linked, short, session = site.evaluate(SET_UP)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            on_a_play = {"opening": measure_opening, "marking": measure_marking}
            met = []
            for title, path, measures in [
                ("Plain spans", play, on_a_play),
                (f"With {RELATIONS:,} relations and {CHAINS} chains", linked, on_a_play),
                ("Short texts", short, {"next": measure_next}),
            ]:
                for measure in (measure for part, measure in measures.items() if only in (None, part)):
                    print(title)
                    # Each page has a cache of its own, which starts empty.
                    with browser.new_page() as page:
                        page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
                        page.add_init_script(PROBES)
                        met.append(measure(page, site.url + path))
        finally:
            site.close()
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["opening", "marking", "next"])
    arguments = parser.parse_args()
    sys.exit(not main(arguments.data, arguments.only))
