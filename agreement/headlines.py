"""The measures of a report, with the words that explain them."""

from typing import Any, NamedTuple

from agreement.measures.intervals import FEW_DOCUMENTS
from agreement.measures.results import TOO_FEW_UNITS
from common.filters import counted, figure, percent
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
# A category with fewer spans, such as a slip of the keyboard, says little about the guideline.
TELLING_SPANS = 10
WIDEST_TELLING_INTERVAL = 0.6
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
    cases: dict[str, str]  # the filter for the cases behind it


def headlines(result: dict[str, Any], scheme: Scheme) -> list[Headline]:
    found = []
    if scheme.categories:
        for key, words in SPAN_MEASURES.items():
            cases = {"kind": "category"} if key == "gamma_cat" else {}
            found.append(Headline(key, *words, result["measures"][key], key in LEADING, cases))
    for question in scheme.questions:
        of = result["questions"][question.name]["measures"]
        subject = "labels" if question.name == "label" else question.name
        meaning = "Fleiss' kappa: how far annotators gave whole documents the same label."
        cases = {"question": question.id}
        found.append(Headline(question.id, f"Kappa on {subject}", meaning, of["fleiss_kappa"], True, cases))
        for level in ALPHAS if question.ordered else ["nominal"]:
            title, measure = f"{level.capitalize()} alpha on {subject}", of[f"krippendorff_alpha_{level}"]
            found.append(Headline(f"{question.id}.{level}", title, ALPHAS[level], measure, False, cases))
    documents = result["counts"]["compared_documents"]
    return [headline._replace(measure=_explained(headline.measure, documents)) for headline in found]


def summary(result: dict[str, Any], scheme: Scheme) -> list[str]:
    """The report in a few sentences."""
    sentences = []
    if scheme.categories:
        sentences += _how_far("In marking spans", result["measures"]["gamma"])
        used = result["categories"]
        kappas = {name: of["measures"]["fleiss_kappa_tokens"] for name, of in used.items() if _is_telling(of)}
        sentences += _extremes(
            kappas, "They" if len(kappas) == len(used) else "Where the data can tell, they"
        )
    for question in scheme.questions[:3]:
        of = result["questions"][question.name]
        task = "In labelling documents" if question.name == "label" else f"On “{question.name}”"
        sentences += _how_far(task, of["measures"]["fleiss_kappa"])
        sentences += _extremes({label: own["fleiss_kappa"] for label, own in of["labels"].items()})
    return sentences


def why_no_interval(reason: str, documents: int) -> str:
    """Among many documents, a measure can still lack an interval if few of them bear on it."""
    if reason == TOO_FEW_UNITS and documents >= FEW_DOCUMENTS:
        return f"It rests on only a few of the {counted(documents, 'document')}, so it has no interval."
    return reason


def _explained(measure: dict[str, Any], documents: int) -> dict[str, Any]:
    reason = measure["interval_reason"]
    return measure | {"interval_reason": reason and why_no_interval(reason, documents)}


def _how_far(task: str, measure: dict[str, Any]) -> list[str]:
    value, interval = measure["value"], measure["interval"]
    if value is None:
        return []
    if value < 0.005:
        return [f"{task}, the annotators agree no more than chance would have them."]
    if value == 1:
        return [f"{task}, the annotators agree perfectly."]
    about = "" if measure["exact"] else "about "
    doubt = ", and chance alone could explain that" if interval and interval[0] <= 0 else ""
    share = percent(min(value, 0.99))
    return [f"{task}, the annotators get {about}{share} of the way from chance to perfect agreement{doubt}."]


def _is_telling(category: dict[str, Any]) -> bool:
    low, high = category["measures"]["fleiss_kappa_tokens"]["interval"] or (0, 0)
    return bool(category["spans"] >= TELLING_SPANS and high - low <= WIDEST_TELLING_INTERVAL)


def _extremes(kappas: dict[str, dict[str, Any]], subject: str = "They") -> list[str]:
    ranked = sorted((kappa["value"], name) for name, kappa in kappas.items() if kappa["value"] is not None)
    if not ranked or figure(ranked[0][0]) == figure(ranked[-1][0]):
        return []
    return [f"{subject} agree most on “{ranked[-1][1]}” and least on “{ranked[0][1]}”."]
