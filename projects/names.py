"""People's names as they write them, and when two of them count as the same."""

from unicodedata import normalize

import regex

from common.text import digest

LONGEST_NAME = 70
VEIL = "sha256:"
_UNSEEN = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]+")
# A phone types a curly apostrophe where a laptop types a straight one.
_APOSTROPHES = str.maketrans("’‘`", "'''")


def tidied(name: str) -> str:
    """The name as it is shown: as it was typed, with single spaces."""
    return " ".join(normalize("NFC", name).split())


def folded(name: str) -> str:
    """What is compared. "Anna O’Neil" and "anna  o'neil" both give "annao'neil"."""
    return _UNSEEN.sub("", normalize("NFKC", name)).casefold().translate(_APOSTROPHES)


def veiled(name: str) -> str:
    """What is kept of a deleted account's name: enough to recognise it, but not to read it."""
    return VEIL + digest(name)[:16]
