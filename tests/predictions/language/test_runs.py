"""A run pays for each document once, whoever asks, and whatever happens to its worker."""

import threading
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from accordant.home import DATABASE
from annotation.actions.deleting import delete
from common.errors import Refusal
from exchange.importing.growing import IMPORTED_NOTE, is_only_imported
from jobs.execution import claim, execute
from jobs.models import Job, Lane
from jobs.queue import enqueue, in_turn
from predictions.actions import delete_run
from predictions.language import sending
from predictions.language.actions import cancel_run, resume_run, start_run
from predictions.language.estimates import estimate
from predictions.language.models import Usage
from predictions.language.planning import trial_of
from predictions.models import Run
from predictions.queries import ANSWERED, runs_for
from tests.predictions.language.conftest import NEUTRAL, finished
from tests.support.cast import SCHEME, TEXTS, make_round
from tests.support.model_server import KEY, ModelServer, completion
from tests.support.servers import wait_until


def test_the_full_run_reuses_the_trial_and_is_estimated_by_it(cast, posts, server):
    endpoint = server.endpoint()
    before = estimate(endpoint, posts.version, posts.ids)
    assert (before.requests, before.output_tokens, server.requests) == (30, None, [])

    trial = start_run(cast.lead, endpoint, posts.version, trial_of(posts.ids))
    finished(trial)
    after = estimate(endpoint, posts.version, posts.ids)
    assert (after.requests, after.reused, after.output_tokens) == (20, 10, 20 * 20)
    assert after.input_tokens == pytest.approx(20 * 500, rel=0.01)

    tabs = [start_run(cast.lead, endpoint, posts.version, posts.ids) for _ in range(2)]
    assert tabs == [trial, trial]
    assert Job.objects.filter(status="queued", kind="language-model").count() == 1
    finished(trial)
    start_run(cast.lead, endpoint, posts.version, posts.ids)
    Job.objects.update(status="queued")  # Every job is delivered again.
    finished(trial)

    assert sorted(server.texts()) == sorted(posts.texts)
    sent = sum(len(message["content"]) for own in server.requests for message in own.body["messages"])
    assert before.input_tokens == round(sent / 4)
    assert (trial.usage.requests, trial.usage.input_tokens) == (30, 15_000)


def test_other_settings_or_a_draft_make_another_run(cast, posts, server):
    endpoint, draft = server.endpoint(), {"instructions": "Be bold.", "scheme": posts.version.scheme_data}
    ways = [{}, {"settings": {"temperature": 1}}, {"draft": draft}, {"draft": draft}]
    runs = [start_run(cast.lead, endpoint, posts.version, posts.ids[:1], **way) for way in ways]
    assert len(set(runs)) == 3
    for run in runs:
        finished(run)
    asked = [(own.body["temperature"], "Be bold." in own.prompt) for own in server.requests]
    assert asked == [(0, False), (1, False), (0, True)]


def test_a_run_that_grows_beyond_its_round_serves_both(cast, posts, server):
    endpoint, others = server.endpoint(), cast.round.assignments.values_list("document", flat=True)
    start_run(cast.lead, endpoint, posts.version, posts.ids[:1], round_=posts.round)
    run = start_run(cast.lead, endpoint, posts.version, others, round_=cast.round)
    finished(run)
    assert runs_for(posts.round) == runs_for(cast.round) == [run]


def test_a_few_documents_do_not_resume_a_cancelled_run(cast, posts, server):
    endpoint = server.endpoint()
    cancel_run(start_run(cast.lead, endpoint, posts.version, posts.ids))
    finished(start_run(cast.lead, endpoint, posts.version, posts.ids[:2]))
    assert sorted(server.texts()) == posts.texts[:2]


def test_quoted_documents_are_marked_and_doubt_is_kept(cast, server):
    scheme = SCHEME | {"questions": [SCHEME["questions"][0] | {"examples": [f"{TEXTS['curie']} → neutral"]}]}
    round_ = make_round(cast.project, [cast.ann], scheme=scheme, name="Two")
    tokens = [('{"answers": {"Sentiment": "', -1), ("neutral", -0.5), ('"}, "spans": []}', -1)]
    server.script = lambda request: completion(NEUTRAL, logprobs=tokens)
    ids = cast.project.documents.values_list("pk", flat=True)
    predictions = finished(start_run(cast.lead, server.endpoint(), round_.version, ids))
    assert {name: own.saw_gold for name, own in predictions.items()} == {"curie": True, "lovelace": False}
    assert predictions["lovelace"].doubt == pytest.approx(0.3935, abs=1e-4)


def test_a_run_is_bound_to_the_address_that_its_lead_saw(cast, posts, server):
    endpoint = server.endpoint()
    run = start_run(cast.lead, endpoint, posts.version, posts.ids)
    with ModelServer(lambda request: NEUTRAL) as other:
        endpoint.address = other.address
        endpoint.save()
        finished(run)
        assert f"sends only to “scripted” at {server.address}" in run.job.error
        with pytest.raises(Refusal, match="sends only to"):
            resume_run(run)
        assert other.requests == server.requests == []


def test_a_long_run_gives_way_to_other_jobs(cast, posts, server, monkeypatch):
    monkeypatch.setattr(sending, "SECONDS_A_TURN", 0)
    run = start_run(cast.lead, server.endpoint(at_once=2), posts.version, posts.ids)
    other = enqueue("anything", Lane.NETWORK)

    execute(claim(run.job.pk))

    run.job.refresh_from_db()
    assert (run.job.status, run.job.attempts) == ("queued", 0)
    assert list(in_turn(Lane.NETWORK)) == [other, run.job]
    Job.objects.exclude(pk=run.job.pk).delete()
    assert all(own.work for own in finished(run).values())
    assert len(server.requests) == 30


def test_the_service_is_kept_busy_while_an_answer_is_read_and_committed(cast, posts, server, monkeypatch):
    read, store, reached = sending.Coder.read, sending.store_predictions, []

    def slowly(step, requests):
        def done(*arguments):
            if step not in reached:
                reached.append(step)
                wait_until(lambda: len(server.requests) == requests)
            return step(*arguments)

        return done

    monkeypatch.setattr(sending.Coder, "read", slowly(read, 2))
    monkeypatch.setattr(sending, "store_predictions", slowly(store, 3))
    run = start_run(cast.lead, server.endpoint(at_once=1), posts.version, posts.ids[:3])
    assert all(own.work for own in finished(run).values())
    assert reached == [read, store]


def test_a_version_that_a_model_has_worked_under_does_not_grow_in_place(cast, server):
    project = cast.outsider.project
    round_ = make_round(project, [cast.outsider])
    round_.assignments.all().delete()
    project.versions.update(change_note=IMPORTED_NOTE, revision=0)
    assert is_only_imported(round_.version)
    ids = project.documents.values_list("pk", flat=True)
    start_run(cast.outsider, server.endpoint(serves_all=True), round_.version, ids)
    assert not is_only_imported(round_.version)


class Held:
    """A script that answers five requests, and keeps the later ones waiting until it is let go."""

    def __init__(self):
        self.free, self.let_go = threading.Semaphore(5), threading.Event()

    def __call__(self, request):
        return (self.free.acquire(blocking=False) or self.let_go.wait(90)) and NEUTRAL


def in_a_worker(job):
    def work():
        execute(claim(job.pk))
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    return thread


@pytest.mark.django_db(transaction=True)
def test_answers_under_way_are_kept_when_a_second_worker_resumes_after_cancel(cast, posts, server):
    server.script = held = Held()
    run = start_run(cast.lead, server.endpoint(at_once=3), posts.version, posts.ids)
    first = in_a_worker(run.job)
    wait_until(lambda: len(server.requests) == 8 and run.predictions.filter(ANSWERED).count() == 5)
    cancel_run(run)
    delete(cast.project.documents.get(text=server.texts()[-1]))
    resume_run(run)
    second = in_a_worker(run.job)
    began = wait_until(lambda: Job.objects.get(pk=run.job.pk).heartbeat_at)
    wait_until(lambda: Job.objects.get(pk=run.job.pk).heartbeat_at > began)
    assert len(server.requests) == 8

    held.let_go.set()
    first.join()
    second.join()

    assert run.predictions.filter(ANSWERED).count() == 29
    assert sorted(server.texts()) == sorted(posts.texts)


@pytest.mark.django_db(transaction=True)
def test_answers_under_way_are_kept_when_other_documents_are_started_after_cancel(cast, posts, server):
    server.script, endpoint = (held := Held()), server.endpoint(at_once=3)
    run = start_run(cast.lead, endpoint, posts.version, posts.ids)
    worker = in_a_worker(run.job)
    wait_until(lambda: len(server.requests) == 8)
    cancel_run(run)
    start_run(cast.lead, endpoint, posts.version, posts.ids[-1:])
    held.let_go.set()
    worker.join()
    assert run.predictions.filter(ANSWERED).count() == len(server.requests)


@pytest.mark.django_db(transaction=True)
def test_deleting_a_run_ends_its_sending(cast, posts, server):
    server.script = held = Held()
    run = start_run(cast.lead, server.endpoint(at_once=3), posts.version, posts.ids)
    worker = in_a_worker(run.job)
    wait_until(lambda: len(server.requests) == 8)
    delete_run(run)
    held.let_go.set()
    worker.join()
    assert len(server.requests) < 30
    assert not Run.objects.exists()


def test_a_document_or_project_with_documents_due_can_be_deleted(cast, start):
    run = start()
    delete(cast.project.documents.first())
    assert run.due.count() == 1
    delete(cast.project)
    assert not Job.objects.filter(pk=run.job.pk, status="queued").exists()
    connection.check_constraints()


def test_the_hold_of_a_dead_worker_ends(start):
    run = start()
    Usage.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    assert all(own.work for own in finished(run).values())


@pytest.mark.django_db(transaction=True)
def test_a_killed_worker_loses_no_stored_answer(cast, posts, server, site, request):
    # The real worker gets this test's database, since making one takes long.
    name = connection.settings_dict["NAME"]
    if connection.vendor == "postgresql":
        site.env["DATABASE_URL"] = request.getfixturevalue("postgres").url_of(name)
    else:
        site.home.mkdir()
        (site.home / DATABASE).symlink_to(name)
    site.env["ACCORDANT_WORKER_TIMEOUT"] = "2"
    server.script = held = Held()
    Job.objects.all().delete()
    run = start_run(cast.lead, server.endpoint(at_once=3), posts.version, posts.ids)
    workers, answered = site.worker(), run.predictions.filter(ANSWERED)
    wait_until(lambda: len(server.requests) == 8 and answered.count() == 5)
    under_way = set(server.texts()) - set(answered.values_list("document__text", flat=True))

    [worker] = (own for own in workers.children() if own.cmdline()[-1] == "network")
    worker.kill()
    worker.wait(30)
    held.let_go.set()

    wait_until(lambda: Job.objects.get(pk=run.job.pk).status == "done")
    assert answered.count() == 30
    assert {text for text, times in Counter(server.texts()).items() if times > 1} == under_way
    assert len(server.requests) == 30 + 3
    assert KEY not in workers.output()
