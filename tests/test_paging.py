"""A page has the same rows from whichever end it is reached."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import OperationalError, connection
from django.db.models import Exists
from django.test.utils import CaptureQueriesContext

from annotation.models import Document
from common import pages


@pytest.fixture
def documents(cast, monkeypatch):
    monkeypatch.setattr(pages, "FEW_TO_SKIP", 4)
    lengths = random.Random(0).choices(range(4), k=29)
    Document.objects.bulk_create(
        Document(project=cast.project, name=f"n{number}", length=length)
        for number, length in enumerate(lengths)
    )
    return cast.project.documents.all()


@pytest.mark.parametrize("size", [1, 2, 4, 7])
def test_every_row_is_on_one_page_in_order_even_among_ties(documents, rf, size):
    ordered = sorted(documents, key=lambda own: (-own.length, own.pk))
    lengths = documents.order_by("length").values_list("length", flat=True).distinct()
    for rows, expected in [
        (documents.order_by("-length"), ordered),
        (documents.order_by("-length").values_list("name", flat=True), [own.name for own in ordered]),
        (documents.order_by("pk").reverse(), sorted(ordered, key=lambda own: -own.pk)),
        (documents.annotate(never=Exists(documents.none())).order_by("-never", "-length"), ordered),
        (lengths, sorted({own.length for own in ordered})),
    ]:
        for start in range(0, len(expected), size):
            page = pages.page_of(rf.get("/", {"page": start // size + 1}), rows, size)
            assert (list(page), page.paginator.count) == (expected[start : start + size], len(expected))


def test_the_last_page_of_the_api_skips_no_row(documents, cast, client_of):
    client, ids = client_of(cast.lead), sorted(own.pk for own in documents)
    with CaptureQueriesContext(connection) as queries:
        found = client.get(f"/api/v1/projects/{cast.project.pk}/documents/?page=last&page_size=5").json()

    assert [own["id"] for own in found["results"]] == ids[(len(ids) - 1) // 5 * 5 :]
    assert (found["count"], found["next"]) == (len(ids), None)
    assert not [own for own in queries if "OFFSET" in str(own["sql"])]


@pytest.mark.django_db(transaction=True)
def test_a_row_that_arrives_after_the_count_does_not_shift_the_page(documents, cast, rf):
    rows, expected = documents.order_by("pk"), list(documents.order_by("pk"))[25:30]
    late = Document(project=cast.project, name="late", length=0)

    def save_late():
        with closing(connection), suppress(OperationalError):  # On SQLite it would have to wait.
            if connection.vendor == "sqlite":
                connection.cursor().execute("PRAGMA busy_timeout=0")
            late.save()

    def before_the_page(execute, sql, *rest):
        if "LIMIT" in sql:
            with ThreadPoolExecutor(1) as other:
                other.submit(save_late).result()
        return execute(sql, *rest)

    with connection.execute_wrapper(before_the_page):
        assert list(pages.page_of(rf.get("/", {"page": 6}), rows, 5)) == expected
    late.save()  # The snapshot has ended.
