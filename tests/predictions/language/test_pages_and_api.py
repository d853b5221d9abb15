"""Setting endpoints and running a model, from the pages and by the API."""

import io
import re
import zipfile

import pytest
from django.urls import reverse

from accordant.backup.writing import write_backup
from annotation.actions.rounds import open_round
from exchange.importing.actions import add_text
from guidelines.actions import parse_scheme, publish_draft, save_draft
from jobs.models import Job
from predictions.language.actions import resume_run, start_run
from predictions.language.models import Endpoint
from predictions.language.permission import NotAllowed
from predictions.models import Run
from tests.exchange.everything import packed, restored
from tests.predictions.language.conftest import NEUTRAL, finished
from tests.support.cast import SCHEME
from tests.support.model_server import KEY, error

LIMITS = {"at_once": 2, "timeout": 30, "longest_answer": 500}
JSON = {"content_type": "application/json"}


@pytest.fixture
def lead(cast, client_of):
    """The cast's lead is the administrator too."""
    return client_of(cast.lead)


def seen(page):
    return re.search(r'name="start" value="(\w+)"', page.text)[1]


def test_without_an_endpoint_nothing_can_be_sent(cast, lead):
    page = lead.get(reverse("new-run", args=[cast.project.pk]))
    assert "No language model is set up" in page.text and "Preview" not in page.text


def test_a_key_can_be_set_and_kept_but_never_read_or_moved(cast, lead):
    form = {"address": "http://localhost:1/v1/chat/completions", "model": "m", "key": KEY} | LIMITS
    answers = [lead.post("/endpoints/", form | {"timeout": 0}), lead.post("/endpoints/", form, follow=True)]
    endpoint = Endpoint.objects.get()
    assert (endpoint.address, endpoint.key) == ("http://localhost:1/v1", KEY)
    page, api = f"/endpoints/{endpoint.pk}/", f"/api/v1/endpoints/{endpoint.pk}/"

    answers += [lead.get(page), lead.post(page, form | {"key": ""}), lead.patch(api, {"at_once": 3}, **JSON)]
    answers += [lead.get("/api/v1/endpoints/"), lead.get(f"/api/v1/projects/{cast.project.pk}/endpoints/")]
    assert Endpoint.objects.values_list("key", "at_once").get() == (KEY, 3)
    assert "already" in lead.post("/api/v1/endpoints/", form, **JSON).text
    assert not any(KEY in answer.text for answer in answers)

    assert lead.patch(api, {"address": "http://localhost:2/v1"}, **JSON).json()["has_key"] is False


def test_a_bad_address_or_key_is_refused_without_being_repeated(lead):
    addresses = [
        "localhost:1",
        "ftp://localhost/v1",
        "http://localhost:port/v1",
        f"http://me:{KEY}@localhost/v1",
    ]
    addresses += [f"http://localhost/v1?key={KEY}", f"http://localhost/{KEY}/v1"]
    for fields in [{"key": f"Bearer {KEY}"}, *({"address": own} for own in addresses)]:
        given = {"address": "http://localhost/v1", "model": "m", "key": KEY} | fields
        answer = lead.post("/api/v1/endpoints/", given, **JSON)
        assert (answer.status_code, KEY in answer.text, Endpoint.objects.exists()) == (400, False, False), (
            fields
        )


def test_a_lead_previews_tries_ten_and_sends_the_rest(cast, posts, server, lead):
    url = reverse("new-run", args=[cast.project.pk])
    form = {"endpoint": server.endpoint().stamp, "version": posts.version.pk, "temperature": 0}
    form |= {"source": posts.round.pk}

    preview = lead.post(url, form | {"start": "unseen"})
    assert all(words in preview.text for words in ["30 requests", server.address, "Mark every name."])
    assert not Run.objects.exists()

    lead.post(url, form | {"try": seen(preview)})
    run = Run.objects.get()
    assert (len(finished(run)), run.round) == (10, posts.round)

    rest = lead.get(f"{url}?run={run.pk}")
    assert "20 requests" in rest.text and "going by its 10 answers" in rest.text
    lead.post(url, form | {"start": seen(rest)})
    finished(run)
    assert sorted(server.texts()) == sorted(posts.texts)
    page = lead.get(run.get_absolute_url()).text
    assert "scripted (reported as scripted-2030-01)" in page and "coded 30 documents under version 2" in page
    assert [event.subject[:12] for event in cast.project.events.filter(verb="exported")] == [
        "10 documents",
        "20 documents",
    ]


def test_the_rest_includes_documents_that_are_in_a_round(cast, posts, server, lead):
    url = reverse("new-run", args=[cast.project.pk])
    form = {"endpoint": server.endpoint().stamp, "version": posts.version.pk, "temperature": 0}
    form |= {"source": posts.round.pk}
    lead.post(url, form | {"start": seen(lead.post(url, form))})
    add_text(cast.project, name="late", text="In no round.")

    assert '<option value="new"' in (page := lead.get(f"{url}?run={Run.objects.get().pk}").text)
    assert '<option value="all" selected>' in page


def test_the_preview_says_when_a_guideline_has_nothing_but_names(cast, server, lead):
    form = {"endpoint": server.endpoint().stamp, "temperature": 0, "source": "all"}
    save_draft(cast.project, instructions="", scheme=parse_scheme({"questions": SCHEME["questions"]}))
    for version, is_bare in (cast.round.version, False), (publish_draft(cast.project, None), True):
        page = lead.post(reverse("new-run", args=[cast.project.pk]), form | {"version": version.pk}).text
        assert "2 requests" in page and ("nothing but the names" in page) == is_bare


def test_an_address_that_changed_after_the_preview_gets_nothing(cast, posts, server, lead):
    url = reverse("new-run", args=[cast.project.pk])
    form = {
        "endpoint": server.endpoint().stamp,
        "version": posts.version.pk,
        "temperature": 0,
        "source": "all",
    }
    preview = lead.post(url, form)
    Endpoint.objects.update(address="http://localhost:1/v1")
    assert "has changed that model" in lead.post(url, form | {"start": seen(preview)}).text
    by_api = {"address": server.address, "model": "scripted"}
    assert lead.post(f"/api/v1/projects/{cast.project.pk}/language-runs/", by_api, **JSON).status_code == 409
    assert not Run.objects.exists()


def test_a_run_by_the_api(cast, posts, server, lead):
    server.endpoint()
    base = f"/api/v1/projects/{cast.project.pk}/"
    [offered] = lead.get(f"{base}endpoints/").json()["results"]
    body = offered | {"selection": {"round": posts.round.pk}}
    plan = lead.post(f"{base}language-runs/plan/", body | {"trial": True}, **JSON).json()
    assert (plan["run"], plan["requests"], plan["output_tokens"]) == (None, 10, None)

    url = f"/api/v1/language-runs/{lead.post(f'{base}language-runs/', body, **JSON).json()['id']}/"
    assert lead.post(f"{url}cancel/", **JSON).json()["job"]["status"] == "cancelled"
    assert lead.post(f"{url}resume/", **JSON).json()["waiting"] == 30
    scripted = {posts.texts[0]: "Hm.", posts.texts[1]: error(413, "Too large")}
    server.script = lambda request: scripted.pop(request.text, NEUTRAL)
    finished(Run.objects.get())
    assert [own["problem"] for own in lead.get(url).json()["problems"]] == ["invalid", "too_long"]

    lead.post(f"{url}retry/", {"problems": ["invalid"]}, **JSON)
    finished(Run.objects.get())
    state = lead.get(url).json()
    assert (state["answered"], state["usage"]["requests"], state["prompt"]) == (29, 30, plan["prompt"])
    assert "1 further document (the text is too long for the model: 1)" in state["methods"]
    assert "sent again 1 time" in state["methods"]


def test_a_failed_answer_is_hidden_from_a_lead_who_has_yet_to_annotate(cast, server, start, lead):
    server.script = lambda request: "It is surely negative."
    run = start()
    finished(run)
    assert "surely negative" in lead.get(run.get_absolute_url()).text
    ids = list(cast.project.documents.values_list("pk", flat=True))
    open_round(run.version, name="Own", document_ids=ids, annotators=[cast.lead])
    assert "surely negative" not in lead.get(run.get_absolute_url()).text


def contents(zipped):
    with zipfile.ZipFile(io.BytesIO(zipped)) as files:
        return "".join(files.read(name).decode() for name in files.namelist())


def test_a_restored_run_waits_for_a_lead_and_no_copy_holds_the_key(cast, posts, server):
    endpoint = server.endpoint()
    endpoint.projects.add(cast.project)
    finished(start_run(cast.lead, endpoint, posts.version, posts.ids[:10]))
    start_run(cast.lead, endpoint, posts.version, posts.ids)
    archive, backup = packed(cast.project), io.BytesIO()
    write_backup(backup)
    assert KEY not in contents(archive) + contents(backup.getvalue())

    run = restored(archive, cast.outsider.user).runs.get()

    assert (run.job, run.usage.requests) == (None, 10)
    assert not Job.objects.filter(arguments__run_id=run.pk).exists()
    with pytest.raises(NotAllowed):
        resume_run(run)
    endpoint.projects.add(run.project)
    resume_run(run)
    finished(run)
    assert sorted(server.texts()) == sorted(posts.texts)
