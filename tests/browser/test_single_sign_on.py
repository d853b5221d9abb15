from playwright.sync_api import expect

from projects.actions.invitations import invite
from projects.models import User
from tests.support.provider import NAME


def test_an_invited_person_joins_signs_out_and_comes_back(live_server, page, cast, provider, settings):
    settings.ALLOWS_PASSWORDS = False
    provider.add("zak", name="Łucja Żak")

    def sign_in():
        expect(page.get_by_label("Password")).to_have_count(0)
        page.get_by_role("link", name=f"Sign in with {NAME}").click()
        page.get_by_label("Account").fill("zak")
        page.get_by_role("button", name="Continue").click()

    page.goto(f"{live_server.url}/join/{invite(cast.project, 'annotator')}/")
    sign_in()
    page.get_by_role("button", name="Join as Łucja Żak").click()
    expect(page).to_have_url(live_server.url + cast.project.get_absolute_url())
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    sign_in()
    expect(page.get_by_title("Your account")).to_have_text("Łucja Żak")


def test_an_edit_outlasts_the_end_of_passwords(open_editor, page, provider, settings):
    editor = open_editor("Ada met Tom.")
    User.objects.filter(pk=editor.assignment.annotator.user_id).update(issuer=provider.url, subject="ada")
    address = page.url
    settings.ALLOWS_PASSWORDS = False
    with page.expect_response(lambda response: response.status == 401):
        editor.mark("Ada", key="p")
    page.goto(address)
    page.get_by_role("link", name=f"Sign in with {NAME}").click()
    page.get_by_label("Account").fill("ada")
    with page.expect_response(lambda response: response.url.endswith("/changes/") and response.ok):
        page.get_by_role("button", name="Continue").click()
    editor.assignment.refresh_from_db()
    assert [(span["start"], span["end"]) for span in editor.assignment.work["spans"]] == [(0, 3)]
