"""Prepared queries give what Django's own do, and a save builds no query."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import F
from django.db.models.sql import Query
from django.urls import reverse
from django.utils import timezone

from accordant import sessions
from annotation.editor.actions import apply_batch
from annotation.editor.operations import Batch
from annotation.models import Assignment, Document
from annotation.queue.drawing import draw
from common.prepared import MOST_VALUES, Prepared
from tests.support.cast import submit
from tests.support.queues import ANSWER, SUBMIT, add_texts, keyed, leave, make_queue


def test_rows_have_the_values_relations_and_annotations_that_django_gives(cast, django_assert_num_queries):
    submit(cast.round, cast.ann, "curie", [("Warsaw", "place")], mood="neutral")

    def query(member_id, since):
        found = Assignment.objects.filter(annotator=member_id, round__created_at__gt=since).order_by("pk")
        return found.select_related("round__version", "round__assistance").annotate(
            size=F("document__length")
        )

    def described(rows):
        parts = [part for row in rows for part in (row, row.round, row.round.version)]
        assert not any(hasattr(row.round, "assistance") for row in rows)
        return [{key: value for key, value in vars(part).items() if key != "_state"} for part in parts]

    prepared, earlier = Prepared(query), timezone.now() - timedelta(minutes=5)
    for member in [cast.ann, cast.bob] * 4:  # PostgreSQL changes its plan after five runs.
        expected = described(list(query(member.pk, earlier)))
        with django_assert_num_queries(1):
            assert described(prepared(member.pk, earlier)) == expected != []
    assert prepared(cast.ann.pk, timezone.now()) == []


@pytest.mark.parametrize("count", [1, 3, MOST_VALUES + 1])
def test_any_number_of_values_and_any_text_stay_values(cast, count):
    odd = "100% 'of' %s \\ $1"
    ids = add_texts(cast.project, count + 1)
    Document.objects.filter(pk__in=ids).update(text=odd, name=F("id"))
    Document.objects.filter(pk=ids[0]).update(name=odd)
    named = Prepared(lambda *names: Document.objects.filter(name__in=names, text=odd).values_list("pk"))
    assert sorted(named(odd, *map(str, ids[1:count]))) == [(pk,) for pk in ids[:count]]


def test_a_session_of_an_earlier_release_is_read_until_it_expires(db):
    stored = SessionStore()
    stored["who"] = "ann"
    stored.create()
    assert sessions.SessionStore(stored.session_key).load() == {"who": "ann"}
    Session.objects.update(expire_date=timezone.now())
    expired = sessions.SessionStore(stored.session_key)
    assert (expired.load(), expired.session_key) == ({}, None)


def test_saving_submitting_and_fetching_ahead_build_no_query(cast, client_of):
    def work(member, client):
        pk = first[member]
        for revision, operation in enumerate(keyed(ANSWER, SUBMIT)):
            batch = {"base_revision": revision, "operations": [operation]}
            saved = client.post(reverse("api-assignment-changes", args=[pk]), batch, "application/json")
        ahead = client.get(reverse("api-assignment-upcoming", args=[pk]))
        return saved.json()["status"], len(ahead.json()["assignments"])

    first = {own: own.assignments.earliest("pk").pk for own in (cast.ann, cast.bob)}
    expected, client = ("submitted", cast.bob.assignments.count() - 1), client_of(cast.bob)
    assert work(cast.ann, client_of(cast.ann)) == expected
    with patch.object(Query, "get_compiler", side_effect=AssertionError):
        assert work(cast.bob, client) == expected


def test_a_submission_takes_its_place_again_if_that_went_back_while_it_waited(cast):
    round_ = make_queue(cast, 2)
    other, read_before = draw(round_, cast.bob), draw(round_, cast.ann)
    leave(read_before)
    assert draw(round_, cast.bob) == other
    assert Assignment.objects.get(pk=read_before.pk).has_returned
    batch = Batch(base_revision=0, operations=keyed(ANSWER, SUBMIT))
    assert apply_batch(read_before, cast.ann, batch).status == "submitted"
    assert round_.queued.values_list("free", "due").get(document=read_before.document_id) == (0, 0)
