"""A finding's figures as the page writes them."""

from common.text import quoted_list
from quantification.showing import Result


def cells(finding: Result, row: Result) -> list[dict[str, object] | None]:
    return [
        _cell(finding, row, label) if label in (row["value"] or {}) else None for label in finding["labels"]
    ]


def headline(finding: Result) -> str:
    first = finding["rows"][0]
    if finding["show"] == "coders":
        own = finding["disagreement"][-1]
        label = max(own["rate"], key=own["rate"].get)
        return (
            f"Two coders of a text differ most on “{label}”, in {own['rate'][label]:.0%} of texts. The wider "
            f"intervals allow for other coders than these {own['people']}."
        )
    if finding["show"] == "shares" or not first["value"]:
        return ""
    above, below = (
        [label for label, (low, high) in first["interval"].items() if is_so(low, high)]
        for is_so in (lambda low, _: low > 0, lambda _, high: high < 0)
    )
    words = ("rises", "falls")
    if finding["show"] == "difference":
        side = quoted_list(finding["first"], 3)
        words = (f"is higher for {side}", f"is lower for {side}")
    said = [
        f"the share of {quoted_list(own)} {word}"
        for own, word in zip((above, below), words, strict=True)
        if own
    ]
    sentence = ", and ".join(said) or "each label’s interval includes 0, so no direction is shown"
    is_split = len(finding["rows"]) > 1
    return f"With all groups together, {sentence}." if is_split else f"{sentence[0].upper()}{sentence[1:]}."


def _cell(finding: Result, row: Result, label: str) -> dict[str, object]:
    digits = {"difference": "+.1f", "trend": "+.2f"}.get(finding["show"])

    def written(figure: float) -> str:
        return format(100 * figure, digits).replace("-", "−") if digits else f"{figure:.0%}"

    def span(low: float, high: float) -> str:
        return "exact" if low == high else f"{written(low)} to {written(high)}"

    low, high = row["interval"][label]
    return {
        "value": written(row["value"][label]),
        "interval": span(low, high),
        "is_clear": bool(digits) and (low > 0 or high < 0),
        "these_coders": "these_coders" in row and span(*row["these_coders"][label]),
    }
