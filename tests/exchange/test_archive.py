"""A project goes out and comes back."""

import io
import re
import threading

import pytest
from django.db import connection

from agreement.actions import request_report
from agreement.pooled.sums import compute_sums
from annotation.models import Assignment, Document
from curation.evaluations import request_evaluation
from curation.gold import Rule
from exchange.archive import writing
from exchange.archive.format import VERSION
from exchange.archive.models import Restoration
from exchange.models import Upload
from jobs.models import Job
from jobs.queue import run_here
from projects.actions.invitations import accept_invitation, find_invitation, invite
from projects.models import Project
from tests.exchange.everything import files_of, fill, packed, restored, sealed, stored, tables_of, zipped
from tests.support.cast import make_round, make_user, submit


def upload(content, name="letters.zip"):
    file = io.BytesIO(content)
    file.name = name
    return file


def seen_by(member, client):
    """The words of each page and export. Ids are only in the markup."""
    project, paths = (
        member.project,
        ["", "flags/", "documents/", "history.csv", "rounds/", "guideline/table/"],
    )
    compute_sums(project, lambda *_: None)
    paths = [f"/projects/{project.pk}/{path}" for path in paths]
    paths += [
        f"/api/v1/projects/{project.pk}/export/?labels={labels}" for labels in ("all", "gold", "majority")
    ]
    for round_ in project.rounds.all():
        parts = ["", "report/", "cases/?kind=all", "cases/?dissenter=bob", "cases/?question=mood"]
        paths += [f"/rounds/{round_.pk}/{part}" for part in parts]
        paths += [f"/rounds/{round_.pk}/cases/threads/{thread.pk}/" for thread in round_.threads.all()]
    paths += [
        thing.get_absolute_url() for thing in (project.studies.get(), project.studies.get().estimates.get())
    ]
    paths += [
        thing.get_absolute_url()
        for thing in (*project.round_sets.all(), project.versions.get(guideline__name="Group 1"))
    ]
    first = project.rounds.first()
    paths += [f"/rounds/{first.pk}/gold/?rule=gold", f"/rounds/{first.pk}/gold/scores.csv?rule=gold"]
    paths += [f"/assignments/{work.pk}/history/" for work in first.assignments.order_by("pk")]
    for path in paths:
        response = client.get(path)
        assert response.status_code == 200, path
        body = response.getvalue().decode()
        yield re.sub(r"(?s)<script.*?</script>|<[^>]*>", "", body) if "<html" in body else body


def test_a_restored_project_has_the_same_pages_exports_and_archive(cast, client_of):
    project = fill(cast)
    content, before = packed(project), list(seen_by(cast.lead, client_of(cast.lead)))
    tables = tables_of(content)
    assert all(tables.values())
    assert not tables.keys() & {"cases", "document_results", "evaluations"}
    # The original goes, so that no id that was left as it was can find a row.
    project.rounds.all().delete()
    project.delete()
    # On SQLite ann and bob become 9 and 10, which sort the other way round as text.
    for name in "abc":
        cast.outsider.project.members.create(name=name)

    copy = restored(content, cast.lead.user, seat="lead")

    request_evaluation(copy.rounds.first(), Rule.GOLD)
    for job in Job.objects.filter(status="queued"):
        run_here(job)
    lead = copy.members.get(user=cast.lead.user)
    assert list(seen_by(lead, client_of(lead))) == before
    assert packed(copy) == content
    for round_ in copy.rounds.all():
        assert request_report(round_) == round_.reports.get()


def test_a_report_computed_anew_finds_what_the_restored_one_holds(cast):
    copy = restored(packed(fill(cast)), cast.lead.user)
    round_ = copy.rounds.get(name="Round 2")
    old = round_.reports.get()
    round_.reports.update(round_revision=0)
    run_here(request_report(round_).job)
    new = round_.reports.last()
    assert new != old and (new.fingerprint, new.result) == (old.fingerprint, old.result)


def test_what_is_stale_or_points_to_deleted_rows_is_restored_as_such(cast):
    project = fill(cast)
    submit(cast.round, cast.ann, "curie", mood="negative")
    run_here(request_report(project.rounds.get(name="Round 2"), {"seed": 1}).job)
    request_report(cast.round)
    project.documents.filter(name="lovelace").delete()
    cast.round.threads.update(votes=[[10**6, 0, 5, "person"], [cast.bob.pk, 6, 11, "person"]])

    copy = restored(packed(project), None)

    first = copy.rounds.first()
    assert copy.name == "Letters 2"
    assert first.reports.get().is_stale
    assert [vote[0] for vote in first.threads.get().votes] == [-1, copy.members.get(name="bob").pk]


def test_members_return_without_accounts_and_can_be_invited_to_their_seats(cast):
    invite(cast.project, "annotator")
    content = packed(cast.project)
    everything = b"".join(files_of(content).values()).decode()
    assert cast.ann.user.password not in everything
    assert cast.project.invitations.get().token_hash not in everything

    copy = restored(content, cast.outsider.user)
    assert list(copy.members.order_by("pk").values_list("name", "role", "user")) == [
        ("lead", "lead", None),
        ("ann", "annotator", None),
        ("bob", "annotator", None),
        ("outsider", "lead", cast.outsider.user_id),
    ]
    token = invite(copy, "annotator", member=copy.members.get(name="ann"))
    assert accept_invitation(find_invitation(token), make_user("anna")).assignments.count() == 2


def test_only_a_lead_with_nothing_to_annotate_downloads(cast, client_of):
    paths = [f"/projects/{cast.project.pk}/archive/", f"/api/v1/projects/{cast.project.pk}/archive/"]
    lead = client_of(cast.lead)
    for path in paths:
        assert [client_of(member).get(path).status_code for member in (cast.ann, cast.outsider)] == [403, 404]
        assert lead.get(path, headers={"Accept": "application/zip"}).getvalue() == packed(cast.project)
    export = f"/projects/{cast.project.pk}/export/"
    assert paths[0] in lead.get(export).text

    make_round(cast.project, [cast.lead], name="The lead's own")
    for path, status in zip([*paths, export], [400, 400, 200], strict=True):
        response = lead.get(path)
        assert response.status_code == status and "2 documents to annotate blind" in response.text


def test_restoring_in_the_browser(cast, client_of):
    client = client_of(cast.outsider)
    assert "or not all of one" in client.post("/archives/", {"file": upload(b"id,text\n")}).text
    page = client.post("/archives/", {"file": upload(stored(1))}).url
    assert "10 documents" in client.get(page).text and "Letters 2" in client.get(page).text
    assert client_of(cast.lead).get(page).status_code == 404
    assert "already a project called" in client.post(page, {"name": "Letters"}).text

    client.post(page, {"name": "Again", "seat": "lead"})
    assert "was cancelled" in client.post(f"{page}cancel/", follow=True).text
    for _ in range(2):
        client.post(page, {"name": "Again", "seat": "lead"})
    run_here(Job.objects.get(status="queued"))
    copy = Project.objects.get(name="Again")
    assert client.get(page).url == copy.get_absolute_url()
    assert copy.members.get(user=cast.outsider.user).name == "lead"
    assert not Upload.objects.exists()


def test_restoring_through_the_api(cast, client_of):
    client = client_of(cast.outsider)

    def restoring(content, **fields):
        return client.post("/api/v1/archives/", {"file": upload(content), **fields})

    def outcome(response):
        assert response.status_code == 202
        run_here(Restoration.objects.get(pk=response.json()["id"]).job)
        return client.get(f"/api/v1/archives/{response.json()['id']}/").json()

    assert "They are: “lead”" in restoring(stored(1), seat="ann").json()["error"]["message"]
    assert restoring(stored(1), name="Letters").status_code == 409
    tables = tables_of(stored(1))
    tables["assignments"].append(tables["assignments"][0])
    failed = outcome(restoring(sealed(tables)))
    assert failed["project"] is None and "assignments.jsonl" in failed["job"]["error"]
    assert Project.objects.count() == 2

    in_a_folder = {f"letters/{name}": content for name, content in files_of(stored(1)).items()}
    done = outcome(restoring(zipped(in_a_folder | {"__MACOSX/letters/._manifest.json": b"\0"})))
    assert done["job"]["status"] == "done"
    assert Project.objects.get(pk=done["project"]).documents.count() == 10


@pytest.mark.django_db(transaction=True)
def test_people_work_while_an_archive_is_written_and_it_is_one_snapshot(cast, monkeypatch):
    monkeypatch.setattr("exchange.exporting.zips.CHUNK_SIZE", 1)
    before = packed(cast.project)
    pieces = writing.archive_of(cast.project)
    beginning = next(pieces)

    def work():
        submit(cast.round, cast.ann, "curie", mood="neutral")
        Document.objects.filter(name="lovelace").delete()
        connection.close()

    other = threading.Thread(target=work)
    other.start()
    other.join(20)
    assert not other.is_alive()
    assert beginning + b"".join(pieces) == before
    assert Assignment.objects.filter(status="submitted").exists()

    abandoned = writing.archive_of(cast.project)
    next(abandoned)
    abandoned.close()
    restored(before, cast.lead.user)


def test_from_sqlite_to_postgresql_by_the_commands(site, migrated, postgres, tmp_path):
    given, first, second = (tmp_path / f"{name}.zip" for name in ("given", "first", "second"))
    given.write_bytes(stored(VERSION))
    site.run("unarchive", given)
    site.run("archive", "--project", "Letters", "-o", first)

    site.env["DATABASE_URL"] = postgres.create_database()
    assert "“Moved”, with 10 documents" in site.run("unarchive", first, "--project", "Moved").stdout
    site.run("archive", "--project", "Moved", "-o", second)
    expected = tables_of(first.read_bytes())
    expected["project"][0]["name"] = "Moved"
    assert tables_of(second.read_bytes()) == expected and all(expected.values())
