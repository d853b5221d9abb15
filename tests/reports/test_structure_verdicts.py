"""Verdicts on relations, chains and boundaries: across versions, groups and trials."""

import re

import pytest

from agreement.changes import steps
from agreement.charts import history_chart
from agreement.downloads import standalone_report
from agreement.pooled.planning import outlook
from agreement.queries import history
from annotation.sets.groups import open_groups
from annotation.sets.queries import parts_of
from annotation.sets.trials import open_trial, plan_trial
from projects.actions.projects import add_member
from tests.reports.linked import (
    CHAINS,
    RELATIONS,
    SCENES,
    divided,
    fill,
    noisy_chains,
    noisy_relations,
    noisy_scenes,
    opened,
    related,
    report_on,
    team_of,
)
from tests.reports.linked_pages import pooled_verdicts, sums_of, words
from tests.support.cast import make_user
from tests.support.seminar import post, settled

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("scheme", "noisy", "keys"),
    [
        (RELATIONS, noisy_relations, ["relation_f1_aligned", "relation_f1_exact"]),
        (
            CHAINS,
            noisy_chains,
            ["coreference_conll", "coreference_muc", "coreference_b_cubed", "coreference_ceaf_e"],
        ),
        (SCENES, noisy_scenes, ["boundary_pi", "boundary_similarity"]),
    ],
)
def test_a_rise_is_found_and_no_change_is_not_called_one(cast, client_of, scheme, noisy, keys):
    reports = [
        report_on(cast, scheme, noisy(noise), f"R{n}", seed=n) for n, noise in enumerate([0.5, 0.5, 0.05])
    ]
    stages = history(cast.project, None)
    same, better = steps(stages)
    assert not any(same.verdicts[key].has_moved for key in keys)
    assert {better.verdicts[key].direction for key in keys} == {"rose"}
    assert better.verdicts[keys[0]] in better.headline and better.verdicts[keys[1]] in better.folded
    assert better.verdicts[keys[0]].after == reports[2].figures["measures"][keys[0]]["value"]
    assert f"line-{keys[0]}-1" in history_chart(stages)
    assert f"{better.verdicts[keys[0]].subject} rose by" in words(
        client_of(cast.lead), cast.project.get_absolute_url()
    )
    assert pooled_verdicts(reports[1], reports[2])[keys[0]].direction == "rose"


def test_a_trial_of_two_guidelines_for_boundaries_has_a_plan_and_a_verdict(cast, client_of):
    versions = []
    for name in "Loose", "Strict":
        versions.append((unused := opened(cast, SCENES, name, documents=24)).version)
        unused.delete()
    people = [*team_of(cast), add_member(cast.project, make_user("di"), "annotator")]
    ids = list(cast.project.documents.filter(name__startswith="d").values_list("pk", flat=True))
    plan = plan_trial(versions, document_ids=ids, annotators=people)
    assert outlook(plan, 0.1, cast.lead).measure == "Boundary pi"
    trial = open_trial("Trial", plan)
    sums_of(
        *(fill(part, noisy_scenes(0.05 if part.version == versions[1] else 0.6)) for part in parts_of(trial))
    )
    page = words(client_of(cast.lead), trial.get_absolute_url())
    assert re.search(r"Boundary pi is higher by [\d.]+, at [\d.]+ against", page) and "Gamma" not in page


def test_types_are_followed_and_many_tests_widen_the_ranges(cast):
    before = report_on(cast, RELATIONS, noisy_relations(0.6), "Before")
    types = [{"id": "helps", "name": "aids"}, {"id": "deals", "name": "deals", "replaces": ["calls", "pays"]}]
    after = report_on(
        cast, RELATIONS | {"relations": types}, noisy_relations(0.02, ("helps", "deals")), "After"
    )
    [step] = steps(history(cast.project, None))
    renamed, merged = step.verdicts["relation:helps"], step.verdicts["relation:deals"]
    assert (renamed.subject, renamed.direction) == ("F1 on “aids”", "rose")
    assert renamed.before == before.figures["relations"]["helps"]["measures"]["relation_f1_aligned"]["value"]
    assert merged.direction == "incomparable" and "merged" in merged.sentence
    assert step.restructured == [
        "“calls”, “pays” were merged into “deals”.",
        "“helps” is now called “aids”.",
    ]
    assert "relation types changed" in " ".join(step.cautions)
    # The two F1s are equal here, but the exact one is one of three tests.
    leading, lesser = (step.verdicts[f"relation_f1_{how}"].interval for how in ("aligned", "exact"))
    assert lesser[0] < leading[0] and leading[1] < lesser[1]
    assert after.figures["relations"].keys() == {"aids", "deals"}


def test_groups_pool_their_structure(cast, client_of):
    def work(rng, who, document):
        made = related(["calls", "<pays" if who == "bob" else "pays"])
        for mention in made["spans"][:: 3 if who == "di" else 2]:
            mention["chain"] = "c"
        return made | divided([4, 9 if who == "bob" else 8])

    (unused := opened(cast, RELATIONS | CHAINS | SCENES, documents=8)).delete()
    people = [*team_of(cast), add_member(cast.project, make_user("di"), "annotator")]
    ids = list(cast.project.documents.filter(name__startswith="d").values_list("pk", flat=True))
    lead, sets = client_of(cast.lead), []
    for name, own in ("One", ids[:4]), ("Two", ids[4:]):
        sets.append(open_groups(unused.version, name=name, document_ids=own, teams=[people[:2], people[2:]]))
        for part in parts_of(sets[-1]):
            fill(part, work)
        assert post(lead, f"round-sets/{sets[-1].pk}/open-discussion/").status_code < 300
    found = settled(lead, f"round-sets/{sets[0].pk}/figures/")

    def values(key):
        return [own[key]["value"] for own in [*(p["figures"] for p in found["parts"]), found["together"]]]

    assert values("relation_f1_aligned") == pytest.approx([0.5, 1, 0.75])
    # Against one link, another link gives MUC 0, B³ 3/4 and CEAF-e 7/9.
    conll = (0 + 3 / 4 + 7 / 9) / 3
    assert values("coreference_conll") == pytest.approx([1, conll, (1 + conll) / 2])
    first, second, together = values("boundary_pi")
    assert first < together < second == 1
    assert "not corrected for chance" in words(lead, sets[0].get_absolute_url())
    assert "relation F1 0.50" in words(client_of(cast.ann), parts_of(sets[0])[0].get_absolute_url())
    sides = {"before": f"set:{sets[0].pk}", "after": f"set:{sets[1].pk}"}
    verdicts = settled(lead, f"projects/{cast.project.pk}/compare/", **sides)["result"]["verdicts"]
    assert [verdicts[key]["change"] for key in ("relation_f1_aligned", "coreference_conll")] == [0, 0]
    assert "CoNLL score" in standalone_report(cast.project, None, pseudonymise=True)
