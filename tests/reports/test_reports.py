import re

import pytest

from accordant.demo import create_demo
from agreement.actions import request_report
from agreement.queries import history
from jobs.queue import run_here
from projects.models import Project
from tests.exchange.files import load
from tests.support.cast import SCHEME, make_round, submit

pytestmark = pytest.mark.django_db(transaction=True)


def computed(round_, **parameters):
    report = request_report(round_, parameters)
    assert run_here(report.job).status == "done"
    report.refresh_from_db()
    return report


def test_the_plays_give_the_reference_gammas(cast, client_of, shared):
    for number, (observed, gamma) in {1: (0.808, "0.59"), 2: (1.152, "0.42")}.items():
        content = (shared / f"data/qtrack-round{number}.jsonl").read_bytes()
        load("Plays", content, round=f"Round {number}", new_version=True)
        round_ = Project.objects.get(name="Plays").rounds.last()
        assert computed(round_).result["measures"]["gamma"]["observed"] == pytest.approx(observed, abs=5e-4)
        page = client_of(cast.lead).get(f"/rounds/{round_.pk}/report/").text
        assert re.search(r'class="figure"><a [^>]+>([\d.]+)', page)[1] == gamma
    chart = client_of(cast.lead).get(f"/projects/{round_.project_id}/history.svg").text
    assert chart.index("Version 1") < chart.index("Version 2")


def test_the_fleiss_table_gives_its_published_kappa(shared):
    load("Patients", (shared / "data/textbook-fleiss1971.jsonl").read_bytes())
    kappa = computed(Project.objects.get().rounds.get()).result["measures"]["fleiss_kappa_labels"]
    assert kappa["value"] == pytest.approx(0.430, abs=5e-4)


def test_unsubmitted_work_is_missing_and_an_undefined_measure_says_why(cast, client_of):
    submit(cast.round, cast.ann, "curie", [("Paris", "place")], mood="neutral")
    assert computed(cast.round).result["measures"]["gamma"]["value"] is None
    assert "until two annotators" in client_of(cast.lead).get(f"/rounds/{cast.round.pk}/report/").text


def test_the_guidelines_distances_and_beta_count(cast):
    scheme = {**SCHEME, "distances": [{"first": "person", "second": "place", "value": 0.25}]}
    round_ = make_round(cast.project, [cast.ann, cast.bob], scheme=scheme, name="Round 2")
    submit(round_, cast.ann, "curie", [("Paris", "place")])
    submit(round_, cast.bob, "curie", [("Paris", "person")])
    assert computed(round_, beta=2.0).result["measures"]["gamma"]["observed"] == pytest.approx(0.5)


def test_a_report_goes_stale_but_does_not_change(cast, client_of):
    submit(cast.round, cast.ann, "curie", [("Paris", "place")])
    first = computed(cast.round)
    assert request_report(cast.round) == first
    submit(cast.round, cast.bob, "curie", [("Paris", "place")])
    assert "No worker is running" in client_of(cast.lead).get(f"/rounds/{cast.round.pk}/report/").text
    second = computed(cast.round)
    first.refresh_from_db()
    assert first.fingerprint != second.fingerprint
    assert [report.result["counts"]["submissions"] for report in (first, second)] == [1, 2]


def test_the_demos_second_version_raises_agreement():
    project = create_demo()
    assert create_demo() == project
    first, second = (
        computed(stage.round).result["measures"]["gamma"]["value"] for stage in history(project, None)[:2]
    )
    assert second > first + 0.04
