"""However a page of cases is found, it has the rows of the plain query."""

import random

import pytest
from django.http import QueryDict

from annotation import access
from annotation.models import Status
from annotation.queue.actions import open_queue
from common import pages
from curation.browsing import paging
from curation.browsing.cards import member_names
from curation.browsing.filters import CaseFilterForm
from curation.models import ListedCase, Thread
from tests.support.queues import add_texts


def listed(round_, document, key, ann, chance):
    return ListedCase(
        round=round_,
        document_id=document,
        key=key,
        start=chance.randrange(3),
        end=9,
        votes=[],
        disorder=chance.choice([0, 0.1, 1 / 3, 1]),
        is_missed=chance.random() < 0.8,
        differs_in_category=False,
        is_decided=chance.random() < 0.3,
        is_asked_again=False,
        categories=chance.choice(["|person|", "|place|"]),
        camps=chance.choice([f"|{ann.pk}:0000|", "|"]),
        dissenters="|",
        causes="|guideline_gap|" if document % 3 == 0 and chance.random() < 0.7 else "|",
    )


@pytest.mark.parametrize("is_large", [False, True])
def test_each_page_has_the_filtered_cases_that_the_reader_may_see(cast, monkeypatch, is_large):
    monkeypatch.setattr(pages, "IDS_A_STRETCH", 3)
    monkeypatch.setattr(pages, "FEW_TO_SKIP", 4)
    monkeypatch.setattr(paging, "_is_better_scanned", lambda cases: is_large)
    if is_large:
        monkeypatch.setattr(paging, "MOST_SORTED", 0)
        monkeypatch.setattr(access, "MANY_ROWS", 0)
    chance, ids, round_ = random.Random(0), add_texts(cast.project, 16), cast.round
    queue = open_queue(round_.version, name="Queue", document_ids=ids[3:6])
    round_.assignments.create(annotator=cast.ann, document_id=ids[9], status=Status.IN_PROGRESS)
    hidden = [*ids[3:6], ids[9]]
    ListedCase.objects.bulk_create(
        listed(own, pk, key, cast.ann, chance) for own in (round_, queue) for pk in ids for key in "cab"
    )
    for pk in ids:
        if pk % 3 == 0:
            Thread.objects.create(round=round_, document_id=pk, votes=[], cause="guideline_gap")
    visible = [own for own in round_.cases.all() if own.document_id not in hidden]
    filters = {
        "": lambda own: own.is_missed,
        "kind=all&decided=no": lambda own: not own.is_decided,
        f"kind=all&annotator={cast.ann.name}": lambda own: own.camps != "|",
        "category=place": lambda own: own.is_missed and own.categories == "|place|",
        "kind=all&cause=guideline_gap": lambda own: own.causes != "|",
        "leading=nothing": lambda own: False,
    }
    for query, passes in filters.items():
        in_text = sorted(filter(passes, visible), key=lambda own: (own.document_id, own.start, own.key))
        for order, expected in ("text", in_text), ("", sorted(in_text, key=lambda own: -own.disorder)):
            form = CaseFilterForm(round_, member_names(round_), QueryDict(f"{query}&order={order}"))
            found = pages.FromTheNearerEnd(paging.case_ids(form, cast.ann), 4)
            assert found.count == len(expected), (query, order)
            assert [pk for page in found for pk in page] == [own.pk for own in expected], (query, order)
