"""Backup and restore within the test database, so on both kinds."""

import io
import json
import threading
from datetime import timedelta

import pytest
from django.conf import global_settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from accordant.backup.reading import Backup
from accordant.backup.restoring import restore_backup
from accordant.backup.writing import write_backup
from annotation.models import Document
from common.errors import Refusal
from exchange.models import UploadChunk
from jobs.execution import claim
from jobs.queue import enqueue
from projects.actions.accounts import create_token
from projects.actions.class_links import change_class_link, create_class_link, withdraw_class_link
from projects.actions.members import change_role, remove_member
from projects.log import record
from projects.models import Invitation, Member, Project, Role, Token, User, Verb
from tests.exchange.everything import files_of, packed, zipped
from tests.support.cast import PASSWORD, make_user
from tests.system.stored import RELEASES, TOKEN, assert_holds_all_of, backed_up, rows_of

pytestmark = pytest.mark.django_db(transaction=True)


def restore(content, **options):
    restore_backup(Backup("b.zip", io.BytesIO(content)), **options)


def edited(content, file, old, new):
    files = files_of(content)
    assert old in files[file]
    return zipped(files | {file: files[file].replace(old, new, 1)})


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_backup_of_every_release_is_restored_whole(release, client, settings):
    restore((release / "backup.zip").read_bytes())
    assert_holds_all_of(release, backed_up())
    assert bytes(UploadChunk.objects.get().content) == bytes(range(256))
    assert Document.objects.filter(meta__é__0=1.5).count() == 2

    assert client.get("/api/v1/projects/", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert client.login(username="lead", password=PASSWORD)
    project = Project.objects.get(name="Letters")
    assert "Round 2" in client.get(project.get_absolute_url()).text
    assert "Gamma" in client.get(f"/rounds/{project.rounds.get(name='Round 1').pk}/report/").text


def test_overwriting_needs_asking_gives_no_id_twice_and_requeues_running_jobs(cast, client_of):
    gone = Member.objects.create(project=cast.project, name="gone").pk
    Member.objects.filter(pk=gone).delete()
    job, signed_in = enqueue("report"), client_of(cast.lead)
    run = claim(job.pk)
    before, content = packed(cast.project), backed_up()
    make_user("latecomer")
    cast.round.assignments.all().delete()

    with pytest.raises(Refusal, match=r"not empty.*--overwrite"):
        restore(content)
    assert len(rows_of(backed_up())["projects_user"]) == 5

    restore(content, overwrite=True)
    assert len(rows_of(backed_up())["projects_user"]) == 4
    assert packed(cast.project) == before
    assert Member.objects.create(project=cast.project, name="new").pk == gone + 1
    job.refresh_from_db()
    assert (job.status, run.claimed().exists()) == ("queued", False)
    assert signed_in.get("/").status_code == 302


def test_a_backup_shows_one_moment_and_holds_up_no_writer(cast):
    before = backed_up()

    def work():
        Project.objects.create(name=f"Meanwhile {Project.objects.count()}")
        connection.close()

    def between_tables(*_):
        writer = threading.Thread(target=work)
        writer.start()
        writer.join(30)
        assert not writer.is_alive()

    manifest = write_backup(output := io.BytesIO(), between_tables)
    assert rows_of(output.getvalue()) == rows_of(before)
    assert Project.objects.count() == 2 + len(manifest.tables)


def test_a_bad_file_is_refused_with_its_reason_and_changes_nothing(cast):
    good, users = backed_up(), "projects_user.jsonl"
    flipped = bytearray(good)
    flipped[good.index(users.encode()) + 100] ^= 1
    project = f'[{cast.project.pk},"Letters"'.encode()
    manifest = json.loads(files_of(good)["manifest.json"])

    def stating(**changes):
        return zipped(files_of(good) | {"manifest.json": json.dumps(manifest | changes)})

    for content, reason in [
        (b"", "not a backup"),
        (good[: len(good) // 2], "not all of one"),
        (zipped({"notes.txt": "Hello"}), "not a backup"),
        (packed(cast.project), "accordant unarchive"),
        (stating(version=2), "newer Accordant"),
        (stating(migrations=[*manifest["migrations"], ["projects", "9999_next"]]), "projects.9999_next"),
        (stating(migrations=[]), "damaged"),
        (stating(tables={}), "damaged"),
        (bytes(flipped), f"(?s)damaged.*{users}"),
        (zipped(files_of(good) | {users: b""}), "has 0 rows, and was written with 4"),
        (edited(good, "projects_project.jsonl", project, b'[987654,"Letters"'), "(?s)damaged.*project_id"),
    ]:
        with pytest.raises(Refusal, match=reason):
            restore(content, overwrite=True)
    assert backed_up() == good


def test_a_backup_replaces_only_an_earlier_one_of_the_same_database(cast, tmp_path, upgraded_backup):
    (daily := tmp_path / "daily.zip").write_bytes(theirs := upgraded_backup.read_bytes())

    def refused(reason):
        before = daily.read_bytes()
        with pytest.raises(CommandError, match=reason):
            call_command("backup", daily)
        assert daily.read_bytes() == before

    def work():
        record(Project.objects.get(name="Letters").pk, Verb.MADE, "progress")

    refused("of another installation")

    restore(theirs, overwrite=True)  # As after the loss of their machine.
    work()
    call_command("backup", daily)
    work()
    call_command("backup", daily)
    assert rows_of(daily.read_bytes()) == rows_of(backed_up())

    restore(theirs, overwrite=True)  # As a trial, which then goes its own way.
    refused("work that this database never had")
    for _ in range(5):
        work()
    refused("work that this database never had")

    daily.write_bytes(edited(theirs, "manifest.json", b'"version": 1', b'"version": 2'))
    refused("newer Accordant")


def test_a_restore_opens_no_way_in_that_was_closed_since_the_backup(cast):
    second = Member.objects.create(project=cast.project, name="bea", user=make_user("bea"), role=Role.LEAD)
    for name in ("kept", "revoked"):
        create_token(cast.lead.user, name)
    link = {"role": Role.LEAD, "expires_at": timezone.now() + timedelta(days=1)}
    for name, maker in {"kept": cast.lead, "used": cast.lead, "withdrawn with its maker": second}.items():
        cast.project.invitations.create(token_hash=name, made_by=maker, **link)
    withdrawn, narrowed = create_class_link(cast.lead), create_class_link(cast.lead)
    content = backed_up()
    withdraw_class_link(withdrawn)
    change_class_link(narrowed, seats=5)
    Token.objects.filter(name="revoked").delete()
    Invitation.objects.filter(token_hash="used").update(used_at=timezone.now())
    remove_member(cast.ann)
    change_role(second, Role.ANNOTATOR)
    cast.lead.user.set_password("a new password")
    cast.lead.user.save()

    restore(content, overwrite=True)
    assert [token.name for token in Token.objects.all()] == ["kept"]
    assert [link.token_hash for link in Invitation.objects.all()] == ["kept"]
    links = cast.project.class_links.all()
    assert [(link.state, link.seats) for link in links] == [("withdrawn", 40), ("open", 5)]
    assert list(cast.project.members.exclude(removed_at=None)) == [cast.ann]
    assert list(cast.project.members.filter(role=Role.LEAD)) == [cast.lead]
    assert User.objects.get(pk=cast.lead.user.pk).check_password("a new password")
