"""The Gold tab counts by itself."""

import pytest

from jobs.models import Job, JobStatus
from jobs.queue import run_here
from tests.support.cast import make_round, submit

COUNTS = Job.objects.filter(kind="evaluation")


def test_it_counts_what_is_missing_or_outdated_and_keeps_the_last_figures(cast, client_of):
    lead, url = client_of(cast.lead), f"/rounds/{cast.round.pk}/gold/"
    assert "Once work is submitted" in lead.get(url).text
    submit(cast.round, cast.ann, "curie", mood="neutral")
    assert client_of(cast.ann).get(url).status_code == 403
    assert lead.get(f"/api/v1/rounds/{cast.round.pk}/evaluations/majority/").status_code == 404
    for _ in range(2):
        page = lead.get(url).text
        assert "data-job-state" in page
    run_here(COUNTS.get())
    assert "data-job-state" not in lead.get(url).text

    submit(cast.round, cast.ann, "lovelace", mood="neutral")
    page = lead.get(url).text
    assert "1 of 1 submitted" in page
    assert "being counted again" in page
    run_here(COUNTS.get(status=JobStatus.QUEUED))
    assert "2 of 2 submitted" in lead.get(url).text


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_count_that_was_stopped_is_repeated_only_on_request(cast, client_of, ending):
    lead, url = client_of(cast.lead), f"/rounds/{cast.round.pk}/gold/"
    submit(cast.round, cast.ann, "curie", mood="neutral")
    assert f'action="{url}cancel/?rule=gold"' in lead.get(f"{url}?rule=gold").text
    if ending == "failed":
        COUNTS.update(status=JobStatus.FAILED)
    else:
        lead.post(f"{url}cancel/?rule=gold", {"csrfmiddlewaretoken": "any"}, follow=True)
    lead.get(f"{url}?rule=gold")
    assert COUNTS.get().status == ending
    lead.post(url, {"rule": "gold"})
    assert COUNTS.filter(status=JobStatus.QUEUED).count() == 1


def test_a_majority_is_not_passed_off_as_adjudicated_gold(cast, client_of):
    people, scheme = (
        [cast.ann, cast.bob, cast.lead],
        {"questions": [{"id": "q", "name": "Q", "labels": ["x", "y"]}]},
    )
    round_ = make_round(cast.project, people, texts={"note": "A note."}, scheme=scheme, name="Three")
    for member, label in zip(people, "xxy", strict=True):
        submit(round_, member, "note", q=label)

    def counted(query):
        lead, url = client_of(cast.lead), f"/rounds/{round_.pk}/gold/{query}"
        lead.get(url)
        run_here(COUNTS.get(status=JobStatus.QUEUED))
        return lead.get(url).text

    page = counted("")
    assert "wholly decided under the rule “Majority”" in page
    assert "gold is stricter" in page
    assert "spans" not in page
    page = counted("?rule=gold")
    assert "0 of 1 submitted" in page
    assert "gold is stricter" not in page
