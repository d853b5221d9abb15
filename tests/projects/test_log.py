from django.test import Client

from projects.actions.accounts import create_token
from projects.actions.invitations import invite, open_invitations
from projects.actions.members import change_role
from projects.models import Event, Project, Role
from tests.support.cast import submit


def test_the_log_names_who_did_what_by_page_api_or_command(cast, client_of):
    project, round_, browser = (
        cast.project.get_absolute_url(),
        cast.round.get_absolute_url(),
        client_of(cast.lead),
    )
    script = Client(headers={"Authorization": f"Bearer {create_token(cast.lead.user, 'x')}"})
    document = submit(cast.round, cast.ann, "curie", mood="neutral").document_id
    browser.post(f"{round_}open-discussion/")
    for start in 0, 6:
        span = {"start": start, "end": start + 5, "category": "person"}
        script.post(
            f"/api/v1{round_}documents/{document}/gold/decisions/", {"span": span}, "application/json"
        )
    script.get(f"/api/v1{project}export/").getvalue()
    script.delete(f"/api/v1{round_}?confirm=Round 1")
    events = browser.get(f"{project}settings/log/").context["page"]
    assert [str(event) for event in reversed(events)] == [
        " published version 1 of the guideline",
        " opened the round “Round 1”",
        "lead opened the round “Round 1” for discussion",
        "lead adjudicated “curie” in “Round 1”",
        "lead exported every submission as corpus; rounds: “Round 1”",
        "lead deleted the round “Round 1” (1 submission, 2 adjudicated cases)",
    ]
    script.delete(f"/api/v1{project}?confirm=Letters")
    assert not Project.objects.filter(name="Letters").exists()
    assert "the project “Letters”" in browser.get("/accounts/").text
    assert Event.objects.count() == 1


def test_a_removed_member_is_out_at_once_and_their_work_stays(cast, client_of):
    assignment = submit(cast.round, cast.ann, "curie", mood="neutral")
    ann, lead, people = client_of(cast.ann), client_of(cast.lead), f"{cast.project.get_absolute_url()}people/"
    assert ann.get(assignment.get_absolute_url()).status_code == 200
    lead.post(f"{people}{cast.ann.pk}/", {"remove": ""})
    assert ann.get(assignment.get_absolute_url()).status_code == 404
    assert ann.get(f"/api/v1/assignments/{assignment.pk}/").status_code == 404
    assert b'"annotator": "ann"' in lead.get(f"/api/v1/projects/{cast.project.pk}/export/").getvalue()
    assert "only lead" in lead.post(f"{people}{cast.lead.pk}/", {"role": "annotator"}).text


def test_a_former_lead_keeps_no_link_to_come_back_with(cast):
    invite(cast.project, Role.LEAD)
    for role in Role.ANNOTATOR, Role.LEAD, Role.LEAD:
        change_role(cast.ann, role)
    assert open_invitations().count() == 1
    change_role(cast.ann, Role.ANNOTATOR)
    assert not open_invitations().exists()
