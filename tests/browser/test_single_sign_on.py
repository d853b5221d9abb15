from playwright.sync_api import expect

from projects.actions.invitations import invite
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
