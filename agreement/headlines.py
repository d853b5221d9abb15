"""The few measures that lead a report, with the words that explain them."""

from typing import Any, NamedTuple

from guidelines.scheme import Scheme

SPAN_MEASURES = {
    "gamma": ("Gamma", "How far annotators marked the same stretches of text with the same categories."),
    "fleiss_kappa_tokens": (
        "Kappa on tokens",
        "Fleiss' kappa, word by word. Text that nobody marked counts as agreement, which raises it.",
    ),
    "fleiss_kappa_marked_tokens": ("Kappa on marked tokens", "The same, over the words that someone marked."),
}


class Headline(NamedTuple):
    key: str  # the same across versions, even if a question is renamed
    title: str
    meaning: str
    measure: dict[str, Any]


def headlines(result: dict[str, Any], scheme: Scheme) -> list[Headline]:
    found = []
    if scheme.categories:
        found += [Headline(key, *words, result["measures"][key]) for key, words in SPAN_MEASURES.items()]
    for question in scheme.questions:
        title = "Kappa on labels" if question.name == "label" else f"Kappa on {question.name}"
        meaning = "Fleiss' kappa: how far annotators gave whole documents the same label."
        found.append(
            Headline(
                question.id, title, meaning, result["questions"][question.name]["measures"]["fleiss_kappa"]
            )
        )
    return found
