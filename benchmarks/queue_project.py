"""What `benchmarks.queue_speed` does in the site's own process, before and after the run."""

import random
from collections import Counter
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from annotation.metadata import values_under
from annotation.models import Assignment, Document, Status
from annotation.queue.actions import open_queue
from annotation.queue.models import QueuedDocument
from annotation.queue.places import WITHOUT_PLACE, recount
from benchmarks.load_rounds import session_of
from common.inserting import insert_rows, insert_values, refresh_statistics
from common.text import digest
from jobs.models import Job
from search.models import IndexedText
from search.terms import stored_terms
from tests.support.cast import make_cast
from tests.support.queues import crowd

TEXT = "Ada visited the northern museum. " * 10
SPANS = [{"id": f"s{n}", "start": 33 * n, "end": 33 * n + 3, "category": "person"} for n in range(10)]


@transaction.atomic
def build(
    documents: int, people: int, share_done: float, is_indexed: bool, cast: Any = None
) -> dict[str, Any]:
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size=200000")
    cast, now = cast or make_cast(), timezone.now()
    like = Document(project=cast.project, text=TEXT, length=len(TEXT), text_hash=digest(TEXT))
    insert_rows(like, ["name"], ((f"d{number}",) for number in range(documents)))
    ids = list(cast.project.documents.filter(name__startswith="d").values_list("pk", flat=True))
    if is_indexed:
        terms = stored_terms(cast.project.pk, TEXT, values_under("", "", {}))
        insert_values(
            IndexedText,
            ["document_id", "project_id", "is_current", "terms"],
            ((pk, cast.project.pk, True, terms) for pk in ids),
        )
    done = Assignment(status=Status.SUBMITTED, submitted_at=now, submission={"spans": SPANS, "answers": {}})
    insert_rows(done, ["round", "document", "annotator"], ((cast.round.pk, pk, cast.ann.pk) for pk in ids))
    members, numbers = crowd(cast.project, people), {"annotators_per_document": 2, "overlap_percent": 10}
    round_ = open_queue(cast.round.version, name="Queue", document_ids=ids, **numbers)
    begun = round_.queued.order_by("position").values_list("document", "wanted")[
        : int(documents * share_done)
    ]
    rows = [(round_.pk, pk, member.pk) for pk, wanted in begun for member in random.sample(members, wanted)]
    done.active_at, done.submission = now, {"spans": [], "answers": {"mood": "neutral"}}
    insert_rows(done, ["round", "document", "annotator"], rows)
    recount(round_.queue)
    refresh_statistics(Document, Assignment, QueuedDocument)
    return {"round": round_.pk, "sessions": [session_of(member) for member in members]}


def jobs() -> dict[str, int]:
    return Counter(Job.objects.values_list("kind", flat=True))


def overfull() -> int:
    placed = Assignment.objects.exclude(active_at=None).exclude(status__in=WITHOUT_PLACE)
    taken = Counter(placed.values_list("document", flat=True))
    return sum(taken[pk] > wanted for pk, wanted in QueuedDocument.objects.values_list("document", "wanted"))
