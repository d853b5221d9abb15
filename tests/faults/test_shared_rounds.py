"""Who waits for a submission that is under way, and who does not. Each has their own connection."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from agreement.actions import request_report
from annotation.actions.deleting import delete
from annotation.actions.rounds import note_changed_submissions, open_discussion
from annotation.models import Assignment, Round
from annotation.queue.actions import change_queue
from annotation.queue.drawing import draw
from projects.actions.projects import lock_project
from tests.rounds.test_drawing import assert_places_are_true
from tests.support.queues import REOPEN, SKIP, crowd, finish, make_queue, send
from tests.support.servers import wait_until

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time."),
]


@pytest.fixture
def start():
    """`start(action, *arguments)` runs it on another connection."""

    def run(action, *arguments):
        try:
            return action(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        yield lambda *call: pool.submit(run, *call)


@pytest.fixture
def submitting(start):
    """Within `with submitting(assignment)`, it has done all but raise the round's revision and commit."""

    @contextmanager
    def under_way(assignment):
        paused, go_on = threading.Event(), threading.Event()

        def pause(execute, sql, *rest):
            if sql.startswith("UPDATE annotation_round"):
                paused.set()
                go_on.wait()
            return execute(sql, *rest)

        def submit():
            with connection.execute_wrapper(pause):
                return finish(assignment)

        submitted = start(submit)
        try:
            assert paused.wait(60)
            yield
        finally:
            go_on.set()
        assert submitted.result().status == "submitted"

    return under_way


def waits(future, people=1):
    def waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0] >= people

    wait_until(lambda: future.done() or waiting())
    return not future.done()


def revision_and_submissions(round_):
    return Round.objects.get(pk=round_.pk).revision, round_.assignments.filter(status="submitted").count()


def test_others_draw_and_submit_meanwhile_and_each_submission_commits_with_its_revision(
    cast, start, submitting
):
    round_ = make_queue(cast, 3)
    with submitting(draw(round_, cast.ann)):
        assert not waits(start(lambda: finish(draw(round_, cast.bob))))
        assert revision_and_submissions(round_) == (1, 1)
    assert revision_and_submissions(round_) == (2, 2)


def test_a_report_that_holds_the_project_keeps_no_annotator_waiting(cast, start):
    round_ = make_queue(cast, 3)
    with transaction.atomic():
        lock_project(cast.project.pk)
        request_report(round_)
        work = start(lambda: send(finish(draw(round_, cast.ann)), REOPEN))
        assert not waits(work)
    assert work.result().status == "in_progress"


def test_two_who_submit_one_document_at_once_finish_it(cast, start, submitting):
    round_ = make_queue(cast, 1, annotators_per_document=2)
    first, second = draw(round_, cast.ann), draw(round_, cast.bob)
    with submitting(first):
        later = start(finish, second)
        assert waits(later)
    later.result()
    assert list(round_.queued.values_list("due", "was_finished")) == [(0, True)]


def test_a_draw_in_another_tab_does_not_give_the_document_that_is_being_submitted(cast, start, submitting):
    round_ = make_queue(cast, 2)
    with submitting(first := draw(round_, cast.ann)):
        drawn = start(draw, round_, cast.ann)
        assert waits(drawn)
    assert drawn.result().document_id != first.document_id


@transaction.atomic
def change_as_an_import_does(round_):
    lock_project(round_.project_id)
    note_changed_submissions(round_.pk)
    list(round_.assignments.select_for_update(no_key=True))


LEADS_WORK = {
    "discuss": open_discussion,
    "manage": lambda round_: change_queue(round_, annotators_per_document=2),
    "import": change_as_an_import_does,
    "delete the round": delete,
    "delete the document": lambda round_: delete(round_.assignments.earliest("pk").document),
    "delete the project": lambda round_: delete(round_.project),
}


@pytest.mark.parametrize("work", LEADS_WORK)
def test_a_lead_waits_for_a_submission_and_no_later_one_passes_them(cast, start, submitting, work):
    round_ = make_queue(cast, 3)
    first, second = draw(round_, cast.ann), draw(round_, cast.bob)
    with submitting(first):
        leading = start(LEADS_WORK[work], Round.objects.get(pk=round_.pk))
        assert waits(leading)
        later = start(finish, second)
        assert waits(later, people=2)
    leading.result()
    if Assignment.objects.filter(pk=second.pk).exists():
        assert later.result().round.in_discussion == (work == "discuss")
        assert round_.queued.get(document=second.document_id).due == (work == "manage")
    else:
        assert "withdrawn this document" in str(later.exception())


def test_a_crowd_that_draws_skips_reopens_and_submits_at_once_leaves_every_count_true(cast, start):
    round_ = make_queue(cast, 8, annotators_per_document=4)

    def work(member):
        changes = 0
        while own := draw(round_, member):
            if own.pk % 7 == 0:
                send(own, SKIP)
                continue
            finish(own)
            changes += 1
            if own.pk % 5 == 0:
                finish(send(own, REOPEN))
                changes += 2
        return changes

    working = [start(work, member) for member in crowd(cast.project, 6)]
    for minutes in range(60, 65):
        change_queue(round_, return_after_minutes=minutes)
    changes = sum(each.result() for each in working)
    assert Round.objects.get(pk=round_.pk).revision == changes > 20
    assert_places_are_true(round_)
