"""Advice on a confused pair, with what agreement would be if the two were one."""

from typing import Any

from agreement.findings.advice import Advice, about, listed, of_question
from agreement.findings.confusion import Confusion, Pair
from agreement.measures.labels.kappa import Tally, label_kappa
from common.filters import counted, figure
from guidelines.scheme import Question

WORTH_MERGING = 0.02


def merged_kappa(confusion: Confusion, pair: Pair) -> dict[str, Any]:
    whole = Tally(
        items=confusion.cases, disagreement=sum(confusion.differing.values()), shares=dict(confusion.shares)
    )
    merged = Tally(
        items=whole["items"],
        disagreement=whole["disagreement"] - confusion.differing[pair],
        shares=whole["shares"] | {pair[0]: sum(confusion.shares[key] for key in pair), pair[1]: 0.0},
    )
    return {"measure": "kappa", "before": label_kappa(whole)["value"], "after": label_kappa(merged)["value"]}


def confusion_advice(
    question: Question | None, pair: Pair, names: list[str], cases: int, merged: dict[str, Any], stake: float
) -> Advice:
    before, after = merged["before"], merged["after"]
    text = (
        f"On {counted(cases, 'document' if question else 'passage')}, some chose the one and some the other. "
        f"That is more than their frequency explains"
        f"{', even for labels so near on the scale' if question and question.ordered else ''}."
    )
    action = "Add a test that tells the two apart to the guideline, with an example of each"
    if before is not None and after is not None:
        change = f"{'rise' if after > before else 'fall'} from {figure(before)} to {figure(after)}"
        if figure(before) == figure(after):
            change = f"stay at {figure(before)}"
        text += f" If they were merged, {merged['measure']} would {change}"
        text += (
            f", on a random sample of {counted(size, 'document')}." if (size := merged.get("sample")) else "."
        )
        worth = after - before >= WORTH_MERGING
        action += (
            ", or merge them if you can do without the difference" if worth else "; merging gains little"
        )
    return Advice(
        kind="confusion",
        title=f"{listed(names)} are confused{of_question(question)}",
        text=text,
        action=f"{action}.",
        stake=stake,
        facts={"question": question and question.id, "names": names, "cases": cases} | merged,
        links=[(f"See the {counted(cases, 'case')}", about(question, kind="category", category=pair))],
    )
