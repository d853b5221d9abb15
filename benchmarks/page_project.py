"""What `benchmarks.pages` adds to the large project, and the pages that show it. All of it is simulated."""

from collections.abc import Iterator
from types import SimpleNamespace

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery
from django.test import Client

from agreement.actions import request_report
from agreement.models import Upkeep
from annotation.actions.rounds import note_changed_submissions, open_round
from annotation.models import Document, Round, Status
from annotation.queue.actions import open_queue
from annotation.samples.actions import draw_sample
from annotation.samples.plan import plan_sample
from annotation.selection import Selection
from benchmarks import queue_project
from common.inserting import refresh_statistics
from common.text import digest
from guidelines.actions import publish_draft, save_draft
from jobs.queue import run_here
from predictions.models import Prediction, Run, Source
from projects.actions.projects import add_member, create_project
from projects.models import Project, User
from quantification.series.actions import start_series
from search.indexing import index
from tests.support.cast import make_round

VERSIONS, DOCUMENTS_A_ROUND = 50, 12
QUEUED, DRAWER = "Queued", "drawer"


def extend() -> None:
    """Adds what is missing, so that it goes on after an interruption."""
    first = Round.objects.all()[0]
    project, changes = first.project, Round.objects.count()
    lead = project.members.get(name="lead")
    if not project.runs.exists():
        _predict(first)
    if not project.samples.exists():
        draw_sample(plan_sample(Selection(project), project.documents.count() // 10), "A tenth")
    if not project.series.exists():
        start_series(lead, first.version.scheme.questions[0].id, model=project.runs.get())
    if not (series := project.series.get()).result:
        assert run_here(series.job).status == "done"
    for number in range(2, VERSIONS + 1):
        round_ = project.rounds.filter(name=f"Pilot {number}").first() or _pilot(first, number)
        if not round_.reports.exclude(finished_at=None).exists():
            assert run_here(request_report(round_).job).status == "done"
    if not Project.objects.filter(name=QUEUED).exists():
        _queues(first)
    index(project.pk)
    if connection.vendor == "postgresql" and changes < Round.objects.count():
        connection.cursor().execute("VACUUM ANALYZE")  # A server that stays up does so by itself.


@transaction.atomic
def _pilot(first: Round, number: int) -> Round:
    """A new version, and a small round that shares most of its documents with the one before."""
    project, rules = first.project, "\n\n".join(f"Rule {own}." for own in range(1, number))
    save_draft(project, instructions=rules, scheme=first.version.scheme.carried_forward())
    ids = list(project.documents.order_by("pk").values_list("pk", flat=True)[number:][:DOCUMENTS_A_ROUND])
    team = list(project.members.filter(name__in=["simulated-2", "simulated-3"]))
    round_ = open_round(
        publish_draft(project, None), name=f"Pilot {number}", document_ids=ids, annotators=team
    )
    earlier = first.assignments.filter(annotator=OuterRef("annotator"), document=OuterRef("document"))
    round_.assignments.update(status=Status.SUBMITTED, submission=Subquery(earlier.values("submission")))
    note_changed_submissions(round_.pk)
    round_.refresh_from_db()
    return round_


@transaction.atomic
def _predict(first: Round) -> None:
    """A run on every document, which says what one annotator said."""
    run = Run.objects.create(
        project=first.project, model="copy", source=Source.IMPORTED, version=first.version
    )
    works = first.assignments.filter(annotator__name="simulated-3").values_list("document", "submission")
    rows = (Prediction(run=run, document_id=pk, work=work) for pk, work in works.iterator())
    Prediction.objects.bulk_create(rows, batch_size=2000)
    refresh_statistics(Prediction)


@transaction.atomic
def _queues(first: Round) -> None:
    """No queue takes discussed documents, so the large one has a project of its own."""
    project, size = first.project, first.project.documents.count()
    other = create_project(QUEUED, User.objects.get(username="lead"))
    ann = add_member(other, User.objects.create(username="ann"), "annotator")
    queue_project.build(
        size, 50, 1 / 3, True, SimpleNamespace(project=other, ann=ann, round=make_round(other, [ann]))
    )
    texts = [f"A late text, number {number}." for number in range(200)]
    late = Document.objects.bulk_create(
        Document(project=project, name=text, text=text, length=len(text), text_hash=digest(text))
        for text in texts
    )
    drawer = add_member(project, User.objects.create(username=DRAWER), "annotator")
    ids = [document.pk for document in late]
    open_queue(first.version, name="Late", document_ids=ids, chosen=[drawer], is_for_everyone=False)
    for round_ in other.rounds.all():  # Or the workers of `benchmarks.load` would report on them.
        Upkeep.objects.update_or_create(round=round_, defaults={"revision": round_.revision})


def visits() -> Iterator[tuple[Client, str, str, str]]:
    """As `busy_project.visits`."""
    first = Round.objects.all()[0]
    project, queue = first.project, Round.objects.get(project__name=QUEUED, queue__isnull=False)
    places = {
        "project": f"projects/{project.pk}",
        "first": f"rounds/{first.pk}",
        "pilot": f"rounds/{project.rounds.get(name=f'Pilot {VERSIONS}').pk}",
        "round": first.pk,
        "queued": f"projects/{queue.project_id}",
        "queue": f"rounds/{queue.pk}",
        "run": f"runs/{project.runs.get().pk}",
        "sample": f"samples/{project.samples.get().pk}",
        "series": f"series/{project.series.get().pk}",
        "document": first.threads.values_list("document", flat=True)[0],
        "last": "page=999999",
        # The furthest from both ends, where a page holds 20, 50 or 100 rows.
        "middle": f"page={first.cases.filter(kind='span', disorder__gt=0).count() // 40}",
        "middle_row": f"page={project.documents.count() // 100}",
        "middle_submission": f"page={first.assignments.count() // 200}",
    }
    for name, paths in PAGES.items():
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.get(username=name))
        for path in paths:
            yield client, name, path, path.format(**places)


_FOR_BOTH = [
    "/{project}/guideline/1/",
    "/{project}/guideline/changes/",
    "/{first}/cases/?{middle}",
    "/{first}/cases/?order=text&{middle}",
    "/{first}/cases/?kind=all&annotator=simulated-2&{last}",
    "/api/v1/{first}/progress/",
]
PAGES = {
    "lead": [
        *_FOR_BOTH,
        "/{project}/rounds/",
        "/{project}/rounds/?{last}",
        "/{project}/rounds/stamp/",
        "/{project}/rounds/stamp/?round={round}",
        "/{project}/history.svg?small",
        "/{project}/history.svg",
        "/{project}/guideline/table/",
        "/{pilot}/report/",
        "/{first}/?{middle_row}",
        "/{first}/report/tables/documents/?{middle_row}",
        "/{project}/settings/log/?{last}",
        "/{project}/documents/search/?q=the",
        "/{project}/documents/search/?q=the&page=100",
        "/{project}/documents/search/?q=Ada+visited+Lisbon&{last}",
        "/{project}/documents/samples/",
        "/{project}/documents/{sample}/",
        "/{project}/models/",
        "/{run}/",
        "/{run}/?{middle_row}",
        "/{run}/?{last}",
        "/{run}/documents/{document}/",
        "/{first}/models/",
        "/{project}/prevalence/{series}/",
        "/{queued}/",
        "/{queue}/",
        "/{queue}/?{last}",
        "/{queue}/manage/",
        "/api/v1/{project}/comparisons/",
        "/api/v1/{project}/log/?page=last",
        "/api/v1/{project}/hits/?q=the",
        "/api/v1/{project}/{sample}/",
        "/api/v1/{project}/{sample}/documents/?page=last",
        "/api/v1/{project}/{series}/",
        "/api/v1/{project}/runs/",
        "/api/v1/{run}/predictions/?page=last",
        "/api/v1/{first}/report/headline/",
        "/api/v1/{first}/report/documents/?page=last",
        "/api/v1/{first}/submissions/?{middle_submission}",
        "/api/v1/{queue}/",
        "/api/v1/{queue}/queue/",
        "/api/v1/{queue}/progress/",
    ],
    "simulated-1": _FOR_BOTH,
    DRAWER: ["/{project}/", "/{first}/cases/", "/{first}/cases/?{last}", "/api/v1/{first}/submissions/"],
    "p0": ["/{queued}/", "/{queue}/"],
}
