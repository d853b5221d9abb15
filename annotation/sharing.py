import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

Annotator = TypeVar("Annotator")


def teams(annotators: Sequence[Annotator], size: int, seed: int = 0) -> Iterator[list[Annotator]]:
    """Endless teams of `size`. Loads never differ by more than one, and partners vary.

    Dealing from a reshuffled deck does both; a plain rotation would keep the same people together, and
    agreement between the teams would never be measured.
    """
    generator = random.Random(seed)
    deck: list[Annotator] = []
    while True:
        team, deck = deck[:size], deck[size:]
        if len(team) < size:
            deck = generator.sample(annotators, len(annotators))
            joining = [annotator for annotator in deck if annotator not in team][: size - len(team)]
            team += joining
            deck = [annotator for annotator in deck if annotator not in joining]
        yield team
