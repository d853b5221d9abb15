"""Divides text into tokens, without a dictionary or a language setting."""

import re

import regex

# Scripts that put no space between words. The two escapes are the kana length marks, of no one script.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc\uff70]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED}]"
AFTER_STOP = "_⁰¹²³⁴⁵⁶⁷⁸⁹"  # These count as letters, but can also close a sentence.
# Combining marks, the joiners of Persian and Indic spelling, and the soft hyphen.
_ATTACHED = r"[\p{M}\u200c\u200d\u00ad]"
_BLANK = r"[\s\p{Cc}\p{Cf}]"
# Flags are matched apart, because \X counts back through the whole run of them for each one.
_FLAG = r"\p{GCB=RI}{1,2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*"
_TOKEN = regex.compile(
    rf"[A-Za-z]++(?![^ ])|{_LETTER}[{_LETTER}{_ATTACHED}]*|{_FLAG}|(?!{_BLANK})\X", regex.VERSION1
)
_ASCII_TOKEN = re.compile(r"\w+|[!-~]", re.ASCII)  # the same where it applies, and quicker


def tokenize(text: str) -> list[tuple[int, int]]:
    """The start and end of each token, in code points.

    A token is a run of letters and digits with their combining marks, or else one visible character as a
    reader sees it: a punctuation mark, a whole emoji, a character of a script written without spaces.

    >>> tokenize("Ada, 你好")
    [(0, 3), (3, 4), (5, 6), (6, 7)]
    """
    return [match.span() for match in (_ASCII_TOKEN if text.isascii() else _TOKEN).finditer(text)]


class _Masks(dict[int, str]):
    def __init__(self, unless_lower: str, kept: str = "") -> None:
        super().__init__({ord(character): character for character in kept})
        self.unless_lower = unless_lower

    def __missing__(self, code: int) -> str:
        character = chr(code)
        letter = "x" if _LOWER.match(character) else self.unless_lower
        self[code] = letter if _SPACED.match(character) else "字" if _ALONE.match(character) else character
        return self[code]


_SPACED = regex.compile(_LETTER, regex.VERSION1)
_ALONE = regex.compile(rf"[{UNSPACED}&&[\p{{L}}\p{{N}}]&&\p{{GCB=Other}}]", regex.VERSION1)
_LOWER = regex.compile(r"\p{SB=Lower}")
_MASKS, _CASED_MASKS = _Masks("x"), _Masks("X", kept=AFTER_STOP)


def masked(text: str, *, cased: bool = False) -> str:
    """A text with the same tokens in the same places, which cannot be read. `cased` keeps its sentences too.

    >>> masked("Ada, 你好")
    'xxx, 字字'
    """
    return text.translate(_CASED_MASKS if cased else _MASKS)
