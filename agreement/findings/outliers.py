"""Advice on the annotators who differ from the rest."""

from collections.abc import Iterator, Mapping
from typing import Any

from agreement.findings.advice import Advice, about, of_question
from agreement.findings.matrix import NOT_MARKED
from agreement.findings.people import People, Record
from guidelines.scheme import Question

MOST_LINKS = 10
CLEAR_LEANING = 0.4  # of their disagreement


def outlier_advice(people: People, question: Question | None, choices: dict[str, str]) -> Iterator[Advice]:
    """One item, however many they are."""
    if not (outliers := people.outliers()):
        return
    names, (first, record) = [name for name, _ in outliers], outliers[0]
    facts = {
        "question": question and question.id,
        "names": names,
        "of_question": of_question(question),
        "everyone": len(people.in_groups.keys() | people.in_pairs.keys()),
        "own_rate": record.own / record.cases,
        "others_rate": record.others / record.cases,
        "leaning": _leaning(people.leanings[first], record, choices),
    }
    yield Advice(
        kind="annotator",
        **outlier_words(names, facts),
        stake=sum(record.excess for _, record in outliers) / people.disagreement,
        facts=facts,
        links=[(f"Cases of {name}", about(question, dissenter=name)) for name in names[:MOST_LINKS]],
    )


def outlier_words(names: list[str], facts: Mapping[str, Any]) -> dict[str, Any]:
    """Apart from the rule, so that they can be said again with pseudonyms."""
    first, is_question = names[0], facts["question"] is not None
    what = f"the label{facts['of_question']}" if is_question else "what to mark and what to call it"
    subject = f"labels{facts['of_question']}" if is_question else "spans"
    text = (
        f"On {what}, {first} disagrees with another annotator {facts['own_rate']:.0%} of the "
        f"time; the others disagree among themselves {facts['others_rate']:.0%} of the time."
    )
    if facts["leaning"]:
        text += f" {first} {facts['leaning']} than they do."
    if len(names) == 1:
        return {
            "title": f"{first} differs from the rest on {subject}",
            "text": text,
            "action": f"Go through some of these cases with {first}, who may read the guideline differently.",
        }
    return {
        "title": f"{len(names):,} of {facts['everyone']:,} annotators differ from the rest on {subject}",
        "text": f"{first} accounts for the most disagreement. {text}",
        "action": "Read some cases of each, to see whether they misread the guideline or worked too fast.",
    }


def _leaning(leanings: dict[str, float], record: Record, choices: dict[str, str]) -> str:
    least = CLEAR_LEANING * record.own
    if abs(unmarked := leanings.get(NOT_MARKED, 0)) >= least:
        return f"marks {'fewer' if unmarked > 0 else 'more'} passages"
    favourite = max(leanings, key=leanings.__getitem__)
    if favourite in choices and leanings[favourite] >= least:
        return f"chooses “{choices[favourite]}” more often"
    return ""
