from random import Random

import pytest

from agreement.measures.tokens import tokenize

FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Ada met\r\nTom2.", ["Ada", "met", "Tom2", "."]),
        ("Tom's größte", ["Tom", "'", "s", "größte"]),
        ("我用Python写。", ["我", "用", "Python", "写", "。"]),
        ("東京のコーヒーcup", ["東", "京", "の", "コ", "ー", "ヒ", "ー", "cup"]),
        ("か\u3099き", ["か\u3099", "き"]),
        ("cafe\u0301 nai\u0308ve", ["cafe\u0301", "nai\u0308ve"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("한국어 문장", ["한국어", "문장"]),
        ("ที่นี่", ["ที่", "นี่"]),
        (f"hi{FAMILY}👍🏽🇩🇪🇫🇷❤\ufe0fok", ["hi", FAMILY, "👍🏽", "🇩🇪", "🇫🇷", "❤\ufe0f", "ok"]),
        ("\ufeff \u00a0\u3000\u200b\x00", []),
    ],
)
def test_tokens(text, tokens):
    assert [text[start:end] for start, end in tokenize(text)] == tokens


def test_a_letter_outside_ascii_does_not_change_the_tokens_before_it():
    text = "".join(Random(0).choices([*map(chr, range(128)), "\r\n", " ", "word"], k=5000))
    assert tokenize(text) == tokenize(text + " é")[:-1]
