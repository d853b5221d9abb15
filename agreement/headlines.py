"""The measures of a report, with the words that explain them."""

from typing import Any, NamedTuple

from guidelines.scheme import Scheme

SPAN_MEASURES = {
    "gamma": ("Gamma", "How far annotators marked the same stretches of text with the same categories."),
    "fleiss_kappa_tokens": (
        "Kappa on tokens",
        "Fleiss' kappa, word by word. Text that nobody marked counts as agreement, which raises it.",
    ),
    "gamma_position": (
        "Gamma on positions",
        "Whether they marked the same stretches, whatever the category.",
    ),
    "gamma_cat": ("Gamma on categories", "Gamma-cat: whether they chose the same category where they met."),
    "fleiss_kappa_marked_tokens": ("Kappa on marked tokens", "Fleiss' kappa over words that someone marked."),
}
LEADING = {"gamma", "fleiss_kappa_tokens"}
ALPHAS = {
    "nominal": "Krippendorff's alpha. Any two different labels count as a full disagreement.",
    "ordinal": "Krippendorff's alpha. Neighbouring labels count as a small disagreement.",
    "interval": "Krippendorff's alpha, with the labels taken as points on a scale.",
}


class Headline(NamedTuple):
    key: str  # the same across versions, even if a question is renamed
    title: str
    meaning: str
    measure: dict[str, Any]
    leads: bool  # followed across versions


def headlines(result: dict[str, Any], scheme: Scheme) -> list[Headline]:
    found = []
    if scheme.categories:
        found += [
            Headline(key, *words, result["measures"][key], key in LEADING)
            for key, words in SPAN_MEASURES.items()
        ]
    for question in scheme.questions:
        of = result["questions"][question.name]["measures"]
        subject = "labels" if question.name == "label" else question.name
        meaning = "Fleiss' kappa: how far annotators gave whole documents the same label."
        found.append(Headline(question.id, f"Kappa on {subject}", meaning, of["fleiss_kappa"], True))
        for level in ALPHAS if question.ordered else ["nominal"]:
            title, measure = f"{level.capitalize()} alpha on {subject}", of[f"krippendorff_alpha_{level}"]
            found.append(Headline(f"{question.id}.{level}", title, ALPHAS[level], measure, False))
    return found
