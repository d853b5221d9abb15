"""Simulated annotators: each has habits where the guideline is silent, and now and then slips."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from accordant.demo.texts import OPINIONS, VISITS
from exchange.formats import Annotation, Record, Span

CATEGORIES = {"P": "Person", "L": "Place", "O": "Organisation"}
MARKUP = re.compile(r"\[(?:\{(?P<title>[^}]+)\} )?(?P<name>[^|]+)\|(?P<kind>[PLOV])\]")
SLIP = 0.04


@dataclass(frozen=True)
class Habits:
    """How often the annotator includes a title, and calls a venue an organisation."""

    name: str
    keeps_title: float
    venue_as_organisation: float


UNDER_FIRST_VERSION = [
    Habits("simulated-1", 0.95, 0.1),
    Habits("simulated-2", 0.1, 0.95),
    Habits("simulated-3", 0.6, 0.6),
]
UNDER_SECOND_VERSION = [Habits(habits.name, 0.05, 0.05) for habits in UNDER_FIRST_VERSION]


@dataclass(frozen=True)
class Comment:
    name: str
    markup: str
    sentiment: str
    day: date

    def record(self, annotators: list[Habits], generator: random.Random) -> Record:
        annotations = [
            Annotation(
                habits.name, list(self._spans(habits, generator)), {"Sentiment": self._label(generator)}
            )
            for habits in annotators
        ]
        return Record(self.name, _plain(self.markup), {"date": self.day.isoformat()}, annotations)

    def _spans(self, habits: Habits, generator: random.Random) -> Iterator[Span]:
        for match in MARKUP.finditer(self.markup):
            if generator.random() < SLIP:
                continue
            start, end = len(_plain(self.markup[: match.start()])), len(_plain(self.markup[: match.end()]))
            if generator.random() >= habits.keeps_title:
                start = end - len(match["name"])
            venue = "O" if generator.random() < habits.venue_as_organisation else "L"
            yield Span(start, end, CATEGORIES[venue if match["kind"] == "V" else match["kind"]])

    def _label(self, generator: random.Random) -> str:
        if generator.random() >= 2 * SLIP:
            return self.sentiment
        return generator.choice(["negative", "positive"]) if self.sentiment == "neutral" else "neutral"


def comments(count: int, generator: random.Random) -> list[Comment]:
    """Comments on random days of one year, in which the visitors grow less happy."""
    made = []
    for number in range(count):
        elapsed = generator.random()
        sentiment = generator.choices(list(OPINIONS), [0.1 + 0.5 * elapsed, 0.3, 0.6 - 0.5 * elapsed])[0]
        markup = f"{VISITS[number % len(VISITS)]} {generator.choice(OPINIONS[sentiment])}"
        day = date(2025, 1, 1) + timedelta(days=int(elapsed * 365))
        made.append(Comment(f"comment-{number + 1:03}", markup, sentiment, day))
    return made


def _plain(markup: str) -> str:
    return MARKUP.sub(lambda match: " ".join(filter(None, [match["title"], match["name"]])), markup)
