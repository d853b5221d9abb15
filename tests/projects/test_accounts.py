from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from projects.actions.invitations import invite
from projects.actions.projects import create_project
from projects.models import Invitation, Member, User
from tests.support.cast import PASSWORD, make_user


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_visitor_creates_the_only_unasked_account(db, client):
    imported = create_project("Imported earlier", None)
    assert client.get("/", follow=True).request["PATH_INFO"] == "/first-account/"
    client.post("/first-account/", account("first"))
    Client().post("/first-account/", account("second"))
    assert list(User.objects.values_list("username", "is_administrator")) == [("first", True)]
    assert imported.members.get().is_lead
    assert client.get(imported.get_absolute_url()).status_code == 200


def test_an_invitation_works_once(cast, client):
    link = f"/join/{invite(cast.project, 'annotator')}/"
    assert client.post(link, account("cat")).url == cast.project.get_absolute_url()
    assert not cast.project.members.get(name="cat").is_lead
    assert "has been used" in Client().post(link, account("dan")).text
    assert not User.objects.filter(username="dan").exists()


def test_an_expired_invitation_is_refused(cast, client):
    link = f"/join/{invite(cast.project, 'lead')}/"
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link, account("cat")).status_code == 400
    assert not User.objects.filter(username="cat").exists()


def test_an_imported_annotator_takes_over_their_work(cast, client):
    imported = Member.objects.create(project=cast.project, name="a01")
    client.post(f"/join/{invite(cast.project, 'annotator', member=imported)}/", account("cat"))
    imported.refresh_from_db()
    assert imported.user.username == "cat"


def test_a_member_who_opens_a_link_does_not_use_it_up(cast, client_of):
    link = f"/join/{invite(cast.project, 'lead')}/"
    assert "already in this project" in client_of(cast.ann).post(link).text
    assert client_of(cast.outsider).post(link).status_code == 302
    assert cast.project.members.get(name="outsider").is_lead


@pytest.mark.parametrize("name", ["ann", "ANN"])
def test_a_name_is_taken_in_any_case(cast, client, name):
    response = client.post(f"/join/{invite(cast.project, 'annotator')}/", account(name))
    assert response.context["form"].errors
    assert Invitation.objects.get().used_at is None


def test_a_taken_project_name_keeps_what_was_typed(cast, client_of):
    response = client_of(cast.ann).post("/projects/new/", {"name": "Letters", "description": "Kept"})
    assert "already a project" in response.text
    assert "Kept" in response.text


def test_signing_in_ignores_letter_case_beyond_ascii(db, client):
    make_user("Émile")
    assert client.login(username="éMILE", password=PASSWORD)
