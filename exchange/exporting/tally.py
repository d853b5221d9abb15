"""What went into an export and what did not, counted while it is written."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Tally:
    documents: int = 0
    submissions: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # whole documents, by reason
    lost: Counter[str] = field(default_factory=Counter)  # parts of the documents that are there
    decided_by: Counter[str] = field(default_factory=Counter)
    labels: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by question
    categories: Counter[str] = field(default_factory=Counter)
    splits: Counter[str] = field(default_factory=Counter)
    split_labels: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # question, label, split
    annotators: set[str] = field(default_factory=set)

    def lose(self, what: str, place: str = "") -> None:
        """As the formats' writers call it."""
        self.lost[what] += 1
