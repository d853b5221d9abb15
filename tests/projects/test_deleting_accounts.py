import json
from collections import Counter
from dataclasses import asdict
from types import SimpleNamespace

import pytest
from django.test import Client

from accordant.backup.access import withdrawn_access_kept
from accordant.leaving.actions import delete_account
from agreement.actions import request_report
from agreement.findings.amounts import amount_advice
from common.errors import Refusal
from exchange.exporting.masking import Mask, aliases
from exchange.importing.annotators import merge_annotator, rename_annotator
from jobs.queue import run_here
from projects.actions.accounts import create_token, make_administrator
from projects.actions.invitations import accept_invitation, find_invitation, invite
from projects.actions.members import change_role
from projects.actions.projects import add_member
from projects.actions.seats import new_account
from projects.models import DeletedAccount, Member, Project, User
from projects.pseudonyms import pseudonyms
from search.bulk.finding import in_words
from search.query import Query
from tests.exchange.everything import packed, restored
from tests.exchange.test_arriving import answers, arrive, labelled
from tests.projects.test_passwords import signs_in
from tests.support.cast import PASSWORD, make_user, submit

CONFIRMED = {"password": PASSWORD}


def report_on(round_):
    report = request_report(round_)
    run_here(report.job)
    report.refresh_from_db()
    return report


def test_the_account_goes_and_its_work_counts_as_before(cast, client_of):
    for member, moods in (cast.ann, ["positive", "neutral"]), (cast.bob, ["positive", "negative"]):
        for document, mood in zip(["lovelace", "curie"], moods, strict=True):
            submit(cast.round, member, document, mood=mood)
    before, token = report_on(cast.round), create_token(cast.ann.user, "script")
    here, there = client_of(cast.ann), client_of(cast.ann)
    assert "not your password" in here.post("/account/delete/", {"password": "wrong"}).text
    assert "is deleted" in here.post("/account/delete/", CONFIRMED, follow=True).text
    assert (there.get("/account/").status_code, signs_in("ann", PASSWORD)) == (302, False)
    assert Client().get("/api/v1/projects/", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    cast.ann.refresh_from_db()
    after = report_on(cast.round)
    assert after.result["measures"] == before.result["measures"]
    assert [own["name"] for own in after.people["annotators"]] == [cast.ann.pseudonym, "bob"]
    assert str(cast.project.events.last()) == f"{cast.ann.pseudonym} deleted the account of {cast.ann.name}"


def test_no_project_is_left_without_a_lead_nor_the_installation_without_an_administrator(cast, client_of):
    lead = client_of(cast.lead)
    assert "is the administrator" in lead.post("/account/delete/", CONFIRMED).text
    assert client_of(cast.ann).post("/accounts/", {"administrator": "ann"}).status_code == 403
    lead.post("/accounts/", {"administrator": "ann"})
    assert [user.username for user in User.objects.filter(is_administrator=True)] == ["ann"]
    assert "only lead of “Letters”" in lead.post("/account/delete/", CONFIRMED).text
    change_role(cast.bob, "lead")
    assert lead.post("/account/delete/", CONFIRMED).status_code == 302


def test_only_the_administrator_deletes_another_account(cast, client_of):
    def status(member, **given):
        body = {"username": "Bob", **given}
        return client_of(member).post("/api/v1/account/deletion/", body, "application/json").status_code

    assert client_of(cast.ann).post("/account/delete/?username=bob", CONFIRMED).status_code == 403
    assert [status(cast.ann, **CONFIRMED), status(cast.lead), status(cast.lead, **CONFIRMED)] == [
        403,
        400,
        204,
    ]
    assert not User.objects.filter(username="bob").exists()


def test_stored_advice_reads_as_if_the_pseudonym_had_always_been_the_name(cast):
    def advice(*teams):
        amounts = [
            SimpleNamespace(own=Counter(dict(zip(team, [3, 9], strict=True))), usual=dict.fromkeys(team, 90))
            for team in teams
        ]
        return json.loads(json.dumps([asdict(next(amount_advice(own, ()))) for own in amounts]))

    findings = {"advice": advice(["ann", "ann 2"], ["ann 2", "ann"], ["bob", "lead"])}
    report = cast.round.reports.create(by_annotator={"pairs": [], "annotators": []}, findings=findings)
    delete_account(cast.ann.user)
    report.refresh_from_db()
    hidden = cast.ann.pseudonym
    assert report.findings["advice"] == advice([hidden, "ann 2"], ["ann 2", hidden], ["bob", "lead"])


def test_a_change_in_bulk_no_longer_names_whose_work_was_searched(cast):
    search = in_words(cast.lead, Query(annotator=cast.ann.pk))
    cast.project.bulk_changes.create(author=cast.lead, summary="", search=search, size=1)
    delete_account(cast.ann.user)
    assert cast.project.bulk_changes.get().search == f"by {cast.ann.pseudonym}"


def test_the_log_loses_the_name_and_keeps_its_own_words(cast):
    link = invite(cast.project, "annotator", note="Minh")
    member = accept_invitation(find_invitation(link), new_account("To Minh", None))
    change_role(member, "lead")
    assert cast.project.events.get(verb="joined").actor == "To Minh"
    delete_account(member.user)
    events = cast.project.events.filter(verb__in=["invited", "joined", "changed"])
    assert [str(event).strip().replace(member.pseudonym, "X") for event in events] == [
        "invited X as annotator",
        "X joined as annotator",
        "changed the role of X to lead",
    ]


def test_nobody_takes_over_or_renames_the_work_of_a_deleted_account(cast):
    delete_account(cast.ann.user)
    gone, imported = Member.objects.get(pk=cast.ann.pk), cast.project.members.create(name="coder")
    for attempt in (
        lambda: invite(cast.project, "annotator", member=gone),
        lambda: rename_annotator(gone, "ann"),
        lambda: merge_annotator(gone, imported, cast.lead),
        lambda: merge_annotator(imported, gone, cast.lead),
    ):
        with pytest.raises(Refusal, match="was deleted"):
            attempt()


def test_a_namesake_keeps_her_name_in_the_log(cast):
    annas = [add_member(cast.project, make_user(f"u-{n}", name="Anna Lee"), "annotator") for n in (1, 2)]
    for anna in annas:
        change_role(anna, "lead")
    delete_account(annas[0].user)
    changes = cast.project.events.filter(verb="changed").values_list("subject", flat=True)
    assert list(changes) == [f"the role of {name} to lead" for name in (annas[0].pseudonym, annas[1].name)]


@pytest.mark.parametrize(
    ("name", "typed", "masked"),
    [
        (
            "Anna Müller",
            "Ask anna_muller, AnnaNotes or MÜLLER2, not Hannah",
            "Ask X_X, XNotes or X2, not Hannah",
        ),
        ("王小明", "请问王小明老师", "请问X老师"),
    ],
)
def test_an_export_with_pseudonyms_still_hides_the_name_where_it_was_typed(cast, name, typed, masked):
    member = add_member(cast.project, make_user("u-1", name=name), "annotator")
    delete_account(member.user)
    for project in cast.project, restored(packed(cast.project), cast.outsider.user):
        mask = Mask(aliases(project, pseudonyms(project)))
        assert mask.prose(typed) == masked.replace("X", member.pseudonym)


def test_a_file_that_is_imported_again_adds_no_second_annotator(db):
    arrive("New", file := labelled("anna", "good", "bad"))
    project, anna = Project.objects.get(name="New"), Member.objects.get(name="anna")
    Member.objects.filter(pk=anna.pk).update(user=(user := make_user("anna")))
    delete_account(user)
    arrive(project, file)
    assert answers(project) == {anna.pseudonym: ["good", "bad"]}


def test_a_restore_brings_back_no_deleted_account_sign_in_or_administrator(cast):
    User.objects.filter(username="bob").update(issuer="https://login.example.org", subject="stolen")
    backup = [*User.objects.all(), *Member.objects.all()]
    User.objects.filter(username="bob").update(issuer="", subject="")
    make_administrator(cast.bob.user)
    delete_account(cast.ann.user)
    with withdrawn_access_kept():
        DeletedAccount.objects.all().delete()
        for row in backup:
            row.save()
    assert sorted(User.objects.values_list("username", "is_administrator", "subject")) == [
        ("bob", True, ""),
        ("lead", False, ""),
        ("outsider", False, ""),
    ]
    assert Member.objects.get(pk=cast.ann.pk).name == cast.ann.pseudonym
    assert DeletedAccount.objects.count() == 1


def test_after_a_restore_an_administrator_who_annotated_leads_in_place_of_a_deleted_lead(cast):
    backup = [*User.objects.all(), *Member.objects.all()]
    make_administrator(cast.bob.user)
    change_role(cast.bob, "lead")
    delete_account(cast.lead.user)
    with withdrawn_access_kept():
        for row in backup:
            row.save()
    assert [lead.name for lead in cast.project.members.filter(role="lead", removed_at=None)] == ["bob"]
