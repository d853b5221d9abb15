"""What to fix first: the stored advice in order, and a place to start where no pattern stands out."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from agreement.enough import State
from agreement.findings.advice import FEWEST_CASES, Advice, Filters, about, listed, of_question, task_of
from agreement.findings.coverage import DOMINANT
from agreement.findings.source_shares import sources_of
from agreement.headlines import Kappa, extremes, label_kappas
from agreement.models import Report
from agreement.reliability.rows import Row
from agreement.reliability.table import rows_of
from agreement.reliability.variables import Variable, variables_of
from agreement.standings import Standing, standings
from agreement.structure.families import FAMILIES
from common.filters import counted, figure, percent
from guidelines.scheme import Question

MOST_STARTS = 3
FALLS_SHORT = (State.NOT_YET, State.CANNOT_TELL)

Item = dict[str, Any]  # an `Advice` as it is stored


def advice_in_order(report: Report) -> list[Item]:
    """Warnings, then what accounts for disagreement, then the rest; within each, the weakest task first."""
    tasks = sorted(standings(report), key=lambda task: task.urgency)
    variables = {own.key: own for own in variables_of(report.scheme)}
    items = _with_one_warning_on_labels(report.findings.get("advice", []), variables)
    # Without a figure, or at a perfect one, there is no disagreement to read.
    disputed = [task for task in tasks if task.headline.measure["value"] not in (None, 1)]
    for task in disputed[:MOST_STARTS]:
        if _needs_a_start(task, items):
            if variable := variables.get(task.key):
                items.append(asdict(_on_variable(report, variable)))
            else:
                items += map(asdict, [_on_structure(task)] if task.key in FAMILIES else _on_spans(report))
    urgencies = {task.key: task.urgency for task in tasks}

    def place(item: Item) -> tuple[float, ...]:
        state, value = urgencies.get(task_of(item), (len(State), 0))
        # A pattern that was found comes before a mere place to start.
        return item["kind"] != "warning", not item["stake"], state, item["kind"] == "start", value

    return sorted(items, key=place)


def _with_one_warning_on_labels(items: list[Item], variables: dict[str, Variable]) -> list[Item]:
    """A codebook has many lopsided variables, and a warning for each would push the advice out of sight."""
    warnings = [item for item in items if item["kind"] == "warning" and task_of(item) in variables]
    if len(warnings) < 2:
        return list(items)
    names = [variables[task_of(item)].name for item in warnings]
    answers = [
        f"“{item['facts']['names'][0]}” for “{name}”" for item, name in zip(warnings, names, strict=True)
    ]
    joined = Advice(
        kind="warning",
        title=f"The agreement for {listed(names, 3)} rests on one label each",
        text=f"One label has at least {DOMINANT:.0%} of the answers: {', '.join(answers)}. "
        "Most of the raw agreement on these would come about by chance.",
        action="Add documents in which the other labels are likely.",
        facts={"question": task_of(warnings[0]), "questions": list(map(task_of, warnings))},
        links=[(f"See “{name}”", item["links"][0][1]) for item, name in zip(warnings, names, strict=True)],
    )
    return [asdict(joined), *(item for item in items if item not in warnings)]


def _needs_a_start(task: Standing, items: list[Item]) -> bool:
    has_advice = any(item["stake"] and task_of(item) == task.key for item in items)
    return task.judgement.state in (*FALLS_SHORT, State.NOT_JUDGED) and not has_advice


def _on_spans(report: Report) -> list[Advice]:
    return [
        Advice(
            kind="start",
            title=f"{source.title} cause {percent(source.share)} of the disagreement on spans",
            text=source.meaning,
            action=source.remedy,
            stake=source.share,
            links=[(f"See the {counted(source.cases, 'case')}", {"kind": source.kind})]
            if source.cases
            else [],
        )
        for source in sources_of(report)[:1]
        if source.share
    ]


def _on_structure(task: Standing) -> Advice:
    value = figure(task.headline.measure["value"])
    return Advice(
        kind="start",
        title=f"Read the disagreements on {task.subject.lower()}",
        text=f"{task.headline.title} is {value}, and no single cause stands out.",
        action="Look for what the guideline does not cover, and add it with examples.",
        stake=1,
        facts={"task": task.key},
        links=[("See the cases", dict(task.headline.cases))],
    )


def _on_variable(report: Report, variable: Variable) -> Advice:
    if isinstance(question := variable.asked, Question) and question.kind == "choice":
        return _on_labels(report, question)
    row = next(own for own in rows_of(report) if own.key == variable.key)
    title, cases = f"Read the disagreements on “{row.name}”", row.cases
    text = f"Its alpha is {figure(_alpha(row))}, over {counted(row.items or 0, 'item')}."
    action = "Look for what the guideline does not cover, and add it with examples."
    if variable.asked.kind == "number":
        action = "Say in the guideline what is counted or measured, and in which unit, with examples."
    # A set waits for each of its labels, so the one that is furthest from ready is the place to start.
    if short := [own for own in row.labels if own.judgement.state in FALLS_SHORT and _alpha(own) < 1]:
        weakest = min(short, key=lambda own: (FALLS_SHORT.index(own.judgement.state), _alpha(own)))
        title, cases = f"Read the disagreements on “{weakest.name}” for “{row.name}”", weakest.cases
        text = f"Alpha on whether that label is chosen is {figure(_alpha(weakest))}."
        if others := [own.name for own in short if own is not weakest]:
            text += f" After it {'comes' if len(others) == 1 else 'come'} {listed(others, 4)}."
        action = "Say in the guideline when it applies, with examples."
    return _start(variable.key, title, text, action, cases)


def _alpha(row: Row) -> float:
    """A label without an alpha has no disagreement."""
    return 1 if not row.alpha or row.alpha["value"] is None else row.alpha["value"]


def _on_labels(report: Report, question: Question) -> Advice:
    title = "Read the disagreements on " + ("labels" if question.name == "label" else f"“{question.name}”")
    text = _most_involved(report, question) or (
        "No label is clearly harder than the others, though in a small round a pattern can go unnoticed."
    )
    action = "Look for what the guideline does not cover, and add it with examples."
    cases = about(question)
    ends = extremes(label_kappas(report.figures["questions"][question.name]))
    if ends and _are_apart(*ends):
        best, worst = ends
        title = f"The label “{worst.name}”{of_question(question)} is hard to agree on"
        text = (
            f"Kappa on that label alone is {figure(worst.measure['value'])}, "
            f"against {figure(best.measure['value'])} on “{best.name}”."
        )
        action = "Read its cases, then say in the guideline when it applies, with examples."
        cases = about(question, category=str(question.labels.index(worst.name)))
    return _start(question.id, title, text, action, cases)


def _most_involved(report: Report, question: Question) -> str:
    """Names the label that is in most mix-ups. Among few labels one always is, so it is not blamed."""
    cells = report.findings.get("confusion", {}).get(question.id, [])
    involved = Counter[str]()
    for one, other, count in cells:
        if one != other:
            involved.update({one: count, other: count})
    if len(involved) < 3:
        return ""
    (place, most), (_, second) = involved.most_common(2)
    total = involved.total() // 2
    if most == second or most < FEWEST_CASES or 2 * most <= total:
        return ""
    return (
        f"“{question.labels[int(place)]}” is in {most:,} of the {total:,} mix-ups between two labels, "
        "so begin with it. A label can be in many just because it is common, or lies between the others."
    )


def _start(key: str, title: str, text: str, action: str, cases: Filters) -> Advice:
    facts, links = {"question": key}, [("See the cases", cases)]
    return Advice(kind="start", title=title, text=text, action=action, stake=1, facts=facts, links=links)


def _are_apart(best: Kappa, worst: Kappa) -> bool:
    """Some label is always the worst. It is named only if its interval lies wholly below the best one's."""
    high, low = best.measure["interval"], worst.measure["interval"]
    return bool(high and low and low[1] < high[0])
