"""Whether a guideline's examples were taken from a given text."""

import re

from guidelines.scheme import Scheme

# A shorter passage can stand in a text by coincidence.
FEWEST_WORDS = 4
FEWEST_CHARACTERS = 12
_BRACKETS = str.maketrans("", "", "⟦⟧[]")
_OMISSION = re.compile(r"^… | …$| \[…\] ")


def without_label(example: str) -> str:
    """A question's example is written "text → label"."""
    return example.rsplit(" → ", 1)[0]


class Quotes:
    def __init__(self, scheme: Scheme) -> None:
        examples = [e for c in scheme.categories for e in [*c.examples, *c.counterexamples]]
        examples += [without_label(example) for q in scheme.questions for example in q.examples]
        self.texts = {_plain(example) for example in examples if example}
        self.passages = {
            _plain(max(_OMISSION.split(example), key=len)) for example in examples if _is_distinct(example)
        }

    def are_from(self, text: str) -> bool:
        if not self.texts:
            return False
        plain = _plain(text)
        return plain in self.texts or any(passage in plain for passage in self.passages)


def _is_distinct(example: str) -> bool:
    """Words cannot be counted in every script, so a sentence taken from a document goes by its length."""
    return len(example.split()) >= FEWEST_WORDS or ("⟦" in example and len(example) >= FEWEST_CHARACTERS)


def _plain(text: str) -> str:
    return " ".join(text.translate(_BRACKETS).split())
