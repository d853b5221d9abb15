"""The result, as JSON and for a terminal."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from quantification.coded_files.groups import Cell
from quantification.methods import survey

Result = dict[str, Any]
NOTHING = {"prevalence": None, "interval": None}


def as_json(
    estimates: survey.Estimates, cells: list[Cell], by: list[str], labels: list[str], model: str
) -> Result:
    def shown(shares: survey.Shares | None) -> Result:
        return shares.as_json(labels) if shares else dict(NOTHING)

    groups = [
        {"group": cell.name, "size": group.size, "coded": group.coded}
        | shown(group.shares)
        | {
            "sample_only": shown(group.sample_only),
            "keys": {name: part.name for name, part in zip(by, cell.parts, strict=False)},
            "sampled": group.sampled,
            "texts_saved": survey.texts_saved(group),
            "reason": group.reason or None,
        }
        for cell, group in zip(cells, estimates.groups, strict=True)
    ]
    paragraph = survey.methods_paragraph(estimates.facts, model)
    facts = asdict(estimates.facts)
    return {"groups": groups, "labels": labels, "model": model or None, "facts": facts, "methods": paragraph}


def add_disagreement(result: Result, found: survey.Disagreement) -> None:
    labels = result["labels"]
    result["disagreement"] = {
        "texts": found.texts,
        "coders": found.coders,
        "rate": dict(zip(labels, found.rate.tolist(), strict=True)),
        "leaning": dict(zip(labels, found.leaning.tolist(), strict=True)),
    }
    for group, shares in zip(result["groups"], found.groups, strict=True):
        group["with_other_coders"] = shares.as_json(labels) if shares else dict(NOTHING)


def text_lines(result: Result) -> Iterator[str]:
    yield "Shares in percent, with 95% intervals.\n"
    yield from _table(_share_rows(result), left=2)
    if result["model"]:
        saved = sum(group["texts_saved"] for group in result["groups"])
        yield (
            f"\nThe guesses of {result['model']} saved coding about {saved:,} more texts."
            if saved > 0
            else f"\nThe guesses of {result['model']} saved no coding."
        )
    for own in result.get("differences", []):
        yield f"\n{_plain(own['first'])} minus {_plain(own['second'])}, in points:"
        yield from _contrast(own)
    for own in result.get("trends", []):
        yield f"\nTrend of {_plain(own['group'])}, in points per {own['per']}, over {own['periods']} periods:"
        yield from _contrast(own)
    if coders := result.get("disagreement"):
        yield (
            f"\n“With other coders” allows for how {coders['coders']} coders differed on {coders['texts']:,} "
            "texts. It cannot show a mistake that they all make."
        )
    yield f"\n{result['methods']}"


def _share_rows(result: Result) -> list[list[str]]:
    first = result["groups"][0]
    columns = {"": "corrected" if result["model"] else "share"}
    if result["model"] or result["facts"]["is_shrunk"]:
        columns["sample_only"] = "sample alone"
    if "with_other_coders" in first:
        columns["with_other_coders"] = "with other coders"
    counts = {"size": "texts", "coded": "coded"} | ({"to_code": "to code"} if "to_code" in first else {})
    rows = [["group", "label", *counts.values(), *columns.values()]]
    for group in result["groups"]:
        numbers = [f"{group[key]:,}" for key in counts]
        if group["reason"]:
            rows.append([group["group"], "", *numbers, "no estimate", *[""] * (len(columns) - 1)])
            continue
        for place, label in enumerate(result["labels"]):
            cells = [_cell(group[key] if key else group, "prevalence", label) for key in columns]
            lead = ["", label, *[""] * len(numbers)] if place else [group["group"], label, *numbers]
            rows.append([*lead, *cells])
    return rows


def _contrast(own: Result) -> Iterator[str]:
    return _table([[f"  {label}", _cell(own, "value", label, "+.2f")] for label in own["value"]], left=1)


def _cell(found: Result, key: str, label: str, form: str = ".1f") -> str:
    if found[key] is None:
        return "none"
    if found[key][label] is None:
        return "no estimate"
    value, (low, high) = found[key][label], found["interval"][label]
    ends = "exact" if low == high else f"{100 * low:{form}} to {100 * high:{form}}"
    return f"{100 * value:{form}} ({ends})"


def _plain(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _table(rows: list[list[str]], left: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = enumerate(zip(map(_plain, row), widths, strict=True))
        yield "  ".join(
            c.ljust(width) if place < left else c.rjust(width) for place, (c, width) in cells
        ).rstrip()
