"""What the database counts for a round's pages is what its assignments say one by one."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import Q
from django.utils import timezone

from annotation.models import Assignment, Round, Status
from annotation.progress.forecast import likely_finish
from annotation.progress.queries import outlook_of
from annotation.queries import annotators_in, latest_teams, rounds_with_work_left, team_sizes
from annotation.queue.actions import open_queue
from annotation.queue.places import MOST_SKIPS
from annotation.queue.queries import standing_of
from annotation.work import empty_work
from common import pages
from tests.support.queues import add_texts, crowd, make_queue


def assigned(round_, document, member, status, **fields):
    work = {"submission": empty_work()} if status == Status.SUBMITTED else {}
    return Assignment(round=round_, document_id=document, annotator=member, status=status, **work, **fields)


def test_teams_and_a_queues_standing(cast):
    round_ = make_queue(cast, 60, overlap_percent=50)
    chance, people = random.Random(0), crowd(cast.project, 5)
    wanted = dict(round_.queued.values_list("document", "wanted"))
    statuses = [Status.SUBMITTED, Status.SKIPPED, Status.SKIPPED, Status.WITHDRAWN, Status.TO_DO]
    rows = Assignment.objects.bulk_create(
        assigned(round_, pk, own, chance.choice(statuses), active_at=chance.choice([None, timezone.now()]))
        for pk in sorted(wanted)
        for own in chance.sample(people, chance.randrange(6))
    )
    counts = Counter((own.document_id, own.status) for own in rows)
    short = [pk for pk in wanted if counts[pk, Status.SUBMITTED] < wanted[pk]]
    expected = {
        "total": 60,
        "finished": 60 - len(short),
        "given_up": sum(counts[pk, Status.SKIPPED] >= MOST_SKIPS for pk in short),
        "not_begun": 60 - len({own.document_id for own in rows}),
    }

    assert all(expected.values())
    assert standing_of(round_.queue) == expected
    assert sorted(team_sizes(round_)) == sorted(map(len, latest_teams(round_.assignments.all()).values()))
    assert set(annotators_in(round_)) == set(people)


def test_work_is_left_while_a_place_is_free_or_an_assignment_unfinished(cast):
    queue, rounds = make_queue(cast, 2), Round.objects.all()
    assert list(rounds_with_work_left(rounds)) == [cast.round, queue]
    assert list(rounds_with_work_left(rounds, Q(annotator=cast.lead))) == [queue]
    queue.queued.update(free=0)
    assert list(rounds_with_work_left(rounds)) == [cast.round]
    cast.round.assignments.update(status=Status.SKIPPED)
    assert not rounds_with_work_left(rounds)


@pytest.mark.parametrize("is_queue", [False, True])
@pytest.mark.parametrize("days", [(1, 2), (2, 6), (20, 9)])
def test_the_forecast_is_that_of_the_single_times(cast, monkeypatch, days, is_queue):
    now, chance = timezone.now(), random.Random(0)
    monkeypatch.setattr(timezone, "now", lambda: now)
    ids = add_texts(cast.project, 105)
    round_ = open_queue(cast.round.version, name="Queue", document_ids=ids[100:]) if is_queue else cast.round
    ids = ids[:100]
    times = {
        member: [now - timedelta(hours=chance.randrange(24 * longest)) for _ in ids]
        for member, longest in zip((cast.ann, cast.bob), days, strict=True)
    }
    Assignment.objects.bulk_create(
        assigned(round_, pk, member, Status.SUBMITTED, revision=1, submitted_at=time)
        for member, own in times.items()
        for pk, time in zip(ids, own, strict=True)
    )
    if is_queue:
        paces = [(times[cast.ann] + times[cast.bob], 5)]
    else:
        left = round_.assignments.filter(status=Status.TO_DO)
        paces = [(own, left.filter(annotator=member).count()) for member, own in times.items()]
    finishes = [likely_finish(own, min(own), count, now) for own, count in paces]

    assert outlook_of(round_, cast.lead).finish == tuple(map(max, zip(*finishes, strict=True)))


def test_the_inner_pages_of_submissions_follow_each_other(cast, client_of, monkeypatch):
    monkeypatch.setattr(pages, "IDS_A_STRETCH", 2)
    rows = Assignment.objects.bulk_create(
        assigned(cast.round, pk, member, Status.SUBMITTED)
        for pk in add_texts(cast.project, 7)
        for member in (cast.ann, cast.bob)
    )
    lead, url, found = client_of(cast.lead), f"/api/v1/rounds/{cast.round.pk}/submissions/?page_size=3", []
    while url:
        page = lead.get(url).json()
        url, found = page["next"], found + page["results"]

    assert [own["id"] for own in found] == [own.pk for own in rows]
