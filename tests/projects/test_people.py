"""Leads who step down, and what outsiders and the command line learn from a project's name."""

from contextlib import nullcontext

import pytest
from django.core.management import CommandError, call_command

from accordant.management.commands import serve
from projects.actions.projects import add_member
from projects.models import Project
from tests.support.cast import make_user
from tests.support.servers import free_port


@pytest.mark.parametrize("change", [{"role": "annotator"}, {"remove": ""}])
def test_a_lead_who_steps_down_takes_only_their_own_links_and_that_is_said(cast, client_of, change):
    leaving, url = add_member(cast.project, make_user("lea"), "lead"), f"/projects/{cast.project.pk}/people/"
    client_of(cast.lead).post(url, {"role": "annotator", "note": "Cyd"})
    client_of(leaving).post(url, {"role": "lead", "note": "Dee"})
    page = client_of(cast.lead).post(f"{url}{leaving.pk}/", change, follow=True).text
    assert [link.note for link in cast.project.invitations.all()] == ["Cyd"]
    assert "Withdrew 1 invitation link that lea could have used, for “Dee”." in page


def test_a_projects_name_tells_an_outsider_nothing(cast, client_of):
    outsider = client_of(cast.outsider)
    assert outsider.post("/projects/new/", {"name": "Letters"}).status_code == 302
    settings = f"/projects/{cast.outsider.project_id}/settings/"
    assert "already a project" in outsider.post(settings, {"name": "Letters"}).text
    renamed = client_of(cast.lead).post(f"/projects/{cast.project.pk}/settings/", {"name": "Elsewhere"})
    assert renamed.status_code == 302


def test_a_command_never_guesses_between_projects_of_one_name(cast, tmp_path):
    namesake = Project.objects.create(name="Letters")
    (file := tmp_path / "new.txt").write_text("Some words.")
    with pytest.raises(CommandError, match=f"'#{cast.project.pk}', led by “lead”"):
        call_command("importdata", str(file), "--project", "Letters")
    call_command("importdata", str(file), "--project", f"#{namesake.pk}")
    assert (cast.project.documents.count(), namesake.documents.count()) == (2, 1)


def test_a_deleted_demo_does_not_come_back_when_the_server_starts(cast, client_of, monkeypatch, settings):
    Project.objects.filter(pk=cast.project.pk).update(is_simulated=True)
    client_of(cast.lead).delete(f"/api/v1/projects/{cast.project.pk}/?confirm=Letters")
    monkeypatch.setattr(serve, "serve", lambda *arguments: None)
    monkeypatch.setattr(serve, "embedded_workers", nullcontext)
    settings.ADMITS_OTHERS = False
    call_command("serve", "--demo", "--port", str(free_port()))
    assert [project.name for project in Project.objects.all()] == ["Elsewhere"]
