"""The words at the edge of a span, and the classes that a guideline has one rule for."""

import re
from functools import lru_cache

ARTICLE, TITLE, PUNCTUATION = "<article>", "<title>", "<punctuation>"
UNNAMED = ""  # part of a word, or no word at all
REACH = 40

_CLASSES = {
    ARTICLE: "the a an der die das den dem des ein eine einen einem einer eines le la les un une el los las",
    TITLE: "mr mrs ms miss dr prof professor professorin doctor doktor sir dame lady lord president "
    "präsident präsidentin king queen könig königin herr herrn frau fräulein hr fr graf gräfin st saint rev "
    "prince princess prinz prinzessin duke herzog herzogin senator minister ministerin captain general",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_AFTER = re.compile(r"\s*(['’]s\b|\w+|[^\w\s]+)")
_BEFORE = re.compile(r"\s*(s['’](?=\w)|\w+|[^\w\s]+)")  # on reversed text
_ABBREVIATION = re.compile(r"\s*\.(\w+)")


@lru_cache(maxsize=4096)
def class_of(words: str) -> str:
    """The class that all these lower-case words belong to, or else the words themselves."""
    classes = {_CLASS_OF.get(word) for word in re.findall(r"\w+", words)}
    if not classes:
        return PUNCTUATION if words.strip() else UNNAMED
    return (len(classes) == 1 and classes.pop()) or words


def neighbours(text: str, place: int) -> tuple[str, str]:
    """The classes of the words before and after a place in the text."""
    before, after = text[max(0, place - REACH) : place][::-1].lower(), text[place : place + REACH].lower()
    if before[:1].isalnum() and after[:1].isalnum():
        return UNNAMED, UNNAMED
    left, right = _BEFORE.match(before), _AFTER.match(after)
    if (short := _ABBREVIATION.match(before)) and class_of(short[1][::-1]) == TITLE:
        left = short
    return class_of(left[1][::-1]) if left else UNNAMED, class_of(right[1]) if right else UNNAMED
