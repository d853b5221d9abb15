"""Advice on people says the same with pseudonyms as with names."""

from collections import Counter
from dataclasses import asdict

import pytest

from agreement.findings.amounts import Amounts, amount_advice
from agreement.hiding_names import hide_names
from agreement.queries import Stage
from projects.pseudonyms import pseudonyms
from tests.findings.simulated import advice, corpus, report_on

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.about_the_figures]


def words(items):
    return "\n".join(item[part] for item in items for part in ("title", "text", "action"))


def test_only_the_names_change_in_advice_on_those_who_differ():
    report = report_on(corpus(1, 60, careless="simulated-2"))
    project, amounts = report.round.project, Amounts()
    amounts.own = Counter({"simulated-1": 3, "simulated-2": 4})
    amounts.usual = Counter(dict.fromkeys(amounts.own, 40))
    report.findings["advice"] += map(asdict, amount_advice(amounts, ()))
    items = advice(report, "annotator")
    expected = words(items)
    assert all(part in expected for part in ("rest on spans", "rest on labels", "marked 3 spans"))
    for member in project.members.all():
        expected = expected.replace(member.name, pseudonyms(project)[member.pk])
    earlier = items[0] | {"facts": {"question": None, "names": ["simulated-2", "simulated-1"]}}
    report.findings["advice"].append(earlier)

    hide_names(project, [Stage(report.round, report)])
    assert words(items) == expected
    assert earlier["title"] == "2 annotators differ from the rest on spans"
    assert "simulated" not in words([*items, earlier])
