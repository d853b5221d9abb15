"""Pools the documents' summaries into a round's measures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from . import results
from .disorder import pooled_gamma, undefined_gamma
from .inputs import DEFAULTS, Question, Settings
from .kappa import Tally, add_up, label_kappa
from .results import Result, result
from .summaries import Summary, samples_drawn
from .token_kappa import token_kappa


def pool(
    summaries: Sequence[Summary],
    *,
    questions: Sequence[Question] | None = None,
    settings: Settings = DEFAULTS,
) -> dict[str, Any]:
    """What `measure` returns, from summaries made with the same settings."""
    if questions is None:
        questions = [Question(name, ()) for name in sorted({name for s in summaries for name in s["labels"]})]
    answers = {
        question.name: add_up(s["labels"][question.name] for s in summaries if question.name in s["labels"])
        for question in questions
    }
    first = questions[0].name if questions else None
    return {
        "measures": {
            "gamma": _gamma(summaries),
            "fleiss_kappa_labels": _labels(first, answers, answers),
            "fleiss_kappa_tokens": _tokens(summaries),
            "fleiss_kappa_marked_tokens": _tokens(summaries, marked_only=True),
        },
        "questions": {question.name: _question(question, answers[question.name]) for question in questions},
        "categories": _categories(summaries),
        "counts": {
            "documents": len(summaries),
            "compared_documents": sum(len(summary["annotators"]) > 1 for summary in summaries),
            "annotators": len({name for summary in summaries for name in summary["annotators"]}),
            "submissions": sum(len(summary["annotators"]) for summary in summaries),
            "spans": sum(sum(summary["spans"].values()) for summary in summaries),
        },
        "settings": {
            "alpha": float(settings.alpha),
            "beta": float(settings.beta),
            "distances": sorted([*pair, float(value)] for pair, value in settings.distances.items()),
            "chance": "shuffle",
            "position": "characters",
            "samples": samples_drawn(summaries),
            "seed": int(settings.seed),
        },
        "documents": [
            {
                "id": summary["id"],
                "measures": {
                    "gamma": _gamma([summary]),
                    "fleiss_kappa_tokens": _tokens([summary]),
                    "fleiss_kappa_labels": _labels(first, summary["labels"], answers),
                },
                "alignment": summary["disorders"]["alignment"] if summary["disorders"] else [],
            }
            for summary in summaries
        ],
    }


def _why_no_spans(summaries: Sequence[Summary]) -> str | None:
    if any(summary["disorders"] for summary in summaries):
        return None
    compared = any(len(summary["annotators"]) > 1 for summary in summaries)
    return results.NO_SPANS if compared else results.TOO_FEW_SUBMISSIONS


def _gamma(summaries: Sequence[Summary]) -> Result:
    if reason := _why_no_spans(summaries):
        return undefined_gamma(reason)
    return pooled_gamma([summary["disorders"] for summary in summaries if summary["disorders"]])


def _tokens(summaries: Sequence[Summary], *, marked_only: bool = False) -> Result:
    if reason := _why_no_spans(summaries):
        return result(reason=reason)
    tallies = [summary["tokens"] for summary in summaries if summary["tokens"]]
    if not (tokens := sum(tally["tokens"] for tally in tallies)):
        return result(reason=results.NO_TEXT)
    return token_kappa((tally["marked"] for tally in tallies), None if marked_only else tokens)


def _labels(question: str | None, answers: dict[str, Tally], round_answers: dict[str, Tally]) -> Result:
    """One document says nothing about chance, so its agreement is set against the round's chance term."""
    if question is None:
        return result(reason=results.NO_QUESTION)
    return label_kappa(answers.get(question), chance=round_answers[question])


def _question(question: Question, tally: Tally) -> dict[str, Any]:
    labels = dict.fromkeys([*question.labels, *sorted(tally["shares"])])
    return {
        "measures": {"fleiss_kappa": label_kappa(tally)},
        "labels": {name: {"share": tally["shares"].get(name, 0) / (tally["items"] or 1)} for name in labels},
    }


def _categories(summaries: Sequence[Summary]) -> dict[str, Any]:
    spans: Counter[str] = Counter()
    compared: set[str] = set()
    tallies, tokens = defaultdict(list), 0
    for summary in summaries:
        spans.update(summary["spans"])
        if summary["tokens"]:
            compared.update(summary["spans"])
            tokens += summary["tokens"]["tokens"]
            for name, tally in summary["tokens"]["categories"].items():
                tallies[name].append(tally)

    def kappa_of(name: str) -> Result:
        if name not in compared:
            return result(reason=results.UNCOMPARED_CATEGORY)
        return token_kappa(tallies[name], tokens) if tokens else result(reason=results.NO_TEXT)

    return {
        name: {"spans": spans[name], "measures": {"fleiss_kappa_tokens": kappa_of(name)}}
        for name in sorted(spans)
    }
