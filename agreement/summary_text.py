"""A result of the measures as a few lines for a terminal."""

from collections.abc import Iterator
from typing import Any

from common.filters import counted

TITLES = {
    "gamma": "Gamma",
    "gamma_shuffle": "  with chance by shuffling",
    "gamma_corpus": "  with chance from the corpus",
    "gamma_position": "  positions only",
    "gamma_cat": "  categories only (gamma-cat)",
    "fleiss_kappa_tokens": "Fleiss' kappa on tokens",
    "fleiss_kappa_marked_tokens": "  marked tokens only",
    "fleiss_kappa_labels": "Fleiss' kappa on labels",
    "krippendorff_alpha_labels": "Krippendorff's alpha on labels",
}
MOST_ROWS = 15


def summary_lines(result: dict[str, Any]) -> Iterator[str]:
    counts, settings = result["counts"], result["settings"]
    yield ", ".join(
        counted(counts[f"{noun}s"], noun) for noun in ("document", "annotator", "submission", "span")
    )
    yield "1 is perfect agreement, 0 is chance. In brackets: the 95% interval.\n"
    reasons = set()
    for name, title in TITLES.items():
        measure = result["measures"].get(name)
        if measure is None or name == f"gamma_{settings['chance']}":
            continue
        # A missing variant, or a reason that was given already, is not worth a line.
        if measure["value"] is not None or not (title[0] == " " or measure["reason"] in reasons):
            yield _line(title, measure)
        reasons.add(measure["reason"])
    if result["measures"].get("gamma", {}).get("value") is not None:
        yield (
            f"\nGamma: alpha {settings['alpha']:g}, beta {settings['beta']:g}, positions in "
            f"{settings['position']}, {settings['samples']} {settings['chance']} samples, "
            f"seed {settings['seed']}."
        )
        if (recommended := result.get("recommended_chance")) not in (None, settings["chance"]):
            yield f"On texts like these, trust --chance {recommended}."
    yield from _table(
        "Categories (gamma-k)", {n: c["measures"].get("gamma_k") for n, c in result["categories"].items()}
    )
    for question, found in result["questions"].items():
        kappas = {"all labels": found["measures"].get("fleiss_kappa")}
        kappas |= {f"“{label}”": of.get("fleiss_kappa") for label, of in found["labels"].items()}
        yield from _table(f"Question “{question}” (Fleiss' kappa)", kappas)
    pairs = {" and ".join(pair["annotators"]): pair for pair in result.get("pairs", [])}
    if len(pairs) > 1:
        yield from _table("Pairs (gamma)", {names: p["measures"].get("gamma") for names, p in pairs.items()})
        for question in result["questions"]:
            kappas = {names: pair["questions"].get(question) for names, pair in pairs.items()}
            yield from _table(f"Pairs on “{question}” (Cohen's kappa)", kappas)


def _table(title: str, measures: dict[str, dict[str, Any] | None]) -> Iterator[str]:
    rows = [_line(f"  {name}", m) for name, m in measures.items() if m and m["value"] is not None]
    if rows:
        yield f"\n{title}"
        yield from rows[:MOST_ROWS]
    if len(rows) > MOST_ROWS:
        yield f"  and {len(rows) - MOST_ROWS:,} more, with --json"


def _line(title: str, measure: dict[str, Any]) -> str:
    title = "".join(character if character.isprintable() else " " for character in title)
    if measure["value"] is None:
        return f"{title:32} undefined. {measure['reason']}"
    interval = "  ({:z.3f} to {:z.3f})".format(*measure["interval"]) if measure["interval"] else ""
    return f"{title:32}{measure['value']:z6.3f}{interval}{'' if measure['exact'] else '  not exact'}"
