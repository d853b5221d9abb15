import time

import pytest
from django.test import Client
from joserfc.jwk import ECKey

from common.errors import Conflict
from projects.actions.class_links import create_class_link
from projects.actions.invitations import invite
from projects.actions.passwords import reset_path
from projects.actions.seats import MOST_NAMESAKES, new_account, take_seat
from projects.models import User
from tests.projects.test_passwords import NEW, reset_with, signs_in
from tests.support.cast import PASSWORD
from tests.support.servers import free_port


def who(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def invitation(cast):
    return f"/join/{invite(cast.project, 'annotator')}/"


def joined(provider, link, subject):
    client = Client()
    provider.sign_in(client, subject, link)
    client.post(link)
    return client


def connected(provider, subject, name, password=PASSWORD):
    client = Client()
    provider.sign_in(client, subject)
    client.post("/sign-in/connect/", {"username": name, "password": password})
    return client


def test_an_invitation_makes_an_account_to_which_the_provider_leads_back(cast, provider, client):
    provider.add("u1", name="Łucja  Żak")
    user = who(joined(provider, invitation(cast), "u1"))
    assert (cast.project.members.get(user=user).name, user.has_usable_password()) == ("Łucja Żak", False)
    provider.add("u1", name="Another name by now")
    page = provider.sign_in(client, "u1", "/account/")
    assert (who(client), page.redirect_chain) == (user, [("/account/", 302)])


def test_neither_an_address_nor_a_name_opens_an_account_or_makes_one(cast, provider, client):
    User.objects.filter(username="ann").update(email="ann@example.org")
    provider.add("ann", name="ann", preferred_username="ann", email="ann@example.org", email_verified=True)
    accounts = User.objects.count()
    assert "ask your project's lead" in provider.sign_in(client, "ann").text
    client.post("/sign-in/connect/", {"username": "ann", "password": "wrong"})
    assert (who(client), User.objects.count()) == (None, accounts)
    assert who(joined(provider, invitation(cast), "ann")) not in (None, cast.ann.user)
    assert signs_in("ann", PASSWORD)


def test_the_same_subject_at_another_provider_is_another_person(cast, provider, client):
    User.objects.filter(username="ann").update(issuer="https://other.example.org", subject="u2")
    provider.sign_in(client, "u2")
    assert who(client) is None


def test_a_password_connects_an_account_and_a_reset_disconnects_it(cast, provider):
    assert who(connected(provider, "u3", "ann")) == cast.ann.user
    provider.sign_in(again := Client(), "u3")
    assert who(again) == cast.ann.user
    assert reset_with(reset_path(who(again)))
    provider.sign_in(after := Client(), "u3")
    assert who(after) is None


def test_the_providers_word_is_forgotten_after_ten_minutes(cast, provider, client, monkeypatch):
    provider.sign_in(client, "u4", link := invitation(cast))
    later = time.time() + 601
    monkeypatch.setattr("projects.single_sign_on.newcomers.time.time", lambda: later)
    client.post(link)
    assert who(client) is None


def test_a_class_joins_through_it_and_its_lead_cannot_take_the_accounts(cast, provider, client_of):
    link = create_class_link(cast.lead).join_path
    for subject in "u5", "u6":
        provider.add(subject, given_name="Anna", family_name="Müller")
    seats = [cast.project.members.get(user=who(joined(provider, link, own))) for own in ("u5", "u6", "u5")]
    assert [seat.name for seat in seats] == ["Anna Müller", "Anna Müller 2", "Anna Müller"]
    reset = client_of(cast.lead).post(f"/projects/{cast.project.pk}/people/{seats[0].pk}/reset/")
    assert reset.status_code == 400


@pytest.mark.parametrize("password", [None, PASSWORD], ids=["from the provider", "with passwords"])
def test_no_number_of_namesakes_keeps_out_someone_who_cannot_choose_their_name(cast, provider, password):
    for _ in range(MOST_NAMESAKES):
        new_account("Wang Wei", password).save()
    provider.add("u17", name="Wang Wei")
    user = who(joined(provider, create_class_link(cast.lead).join_path, "u17"))
    assert cast.project.members.get(user=user, user__subject="u17").name == "Wang Wei"


def test_namesakes_from_the_provider_keep_out_nobody_who_joins_with_a_password(cast, client):
    for _ in range(MOST_NAMESAKES):
        new_account("Wang Wei", None).save()
    client.post(create_class_link(cast.lead).join_path, {"name": "Wang Wei", "password": PASSWORD})
    assert str(who(client)) == "Wang Wei"


def test_a_newcomers_double_click_takes_one_seat(cast):
    link, (first, second) = create_class_link(cast.lead), (new_account("Wang Wei", None) for _ in range(2))
    first.subject = second.subject = "u18"
    take_seat(link, first)
    with pytest.raises(Conflict, match="just joined"):
        take_seat(link, second)


def test_the_links_pages_lead_with_the_provider(cast, provider, client):
    link = create_class_link(cast.lead).join_path
    assert "autofocus" not in client.get(link).text
    assert "and password" not in client.get(link[:-2] + "/").text
    assert "Choose a new password" not in client.get(reset_path(cast.ann.user), follow=True).text


def test_the_first_account_can_come_through_it(db, provider, settings):
    settings.ALLOWS_PASSWORDS = False
    assert who(joined(provider, "/first-account/", "u7")).is_administrator


def test_without_passwords_no_form_takes_one(cast, provider, settings, mailoutbox):
    settings.ALLOWS_PASSWORDS, settings.SENDS_MAIL = False, True
    User.objects.update(email="ann@example.org")
    accounts, twice = User.objects.count(), dict.fromkeys(["password1", "password2"], PASSWORD)
    forms = {
        "/sign-in/": {"username": "ann", "password": PASSWORD},
        invitation(cast): {"username": "new", **twice},
        create_class_link(cast.lead).join_path: {"name": "New", "password": PASSWORD},
        Client().get(link := reset_path(User.objects.get(username="ann")))["Location"]: NEW,
        "/forgotten-password/": {"email": "ann@example.org"},
    }
    for path, form in forms.items():
        (client := Client()).get(link)
        assert 'type="password"' not in client.get(path).text
        client.post(path, form)
        assert who(client) is None, path
    assert who(connected(provider, "u8", "ann")) is None
    assert (User.objects.count(), mailoutbox) == (accounts, [])


def test_turning_passwords_off_ends_the_sign_ins_that_were_begun_with_one(cast, provider, settings):
    connecting = connected(provider, "u19", "ann")
    provider.sign_in(returning := Client(), "u19")
    staying = [connecting, returning, joined(provider, invitation(cast), "u20")]
    (on_a_page := Client()).post("/sign-in/", {"username": "ann", "password": PASSWORD})
    (in_the_editor := Client()).post("/sign-in/", {"username": "bob", "password": PASSWORD})
    ending = [on_a_page, in_the_editor]
    assert all(map(who, ending))
    settings.ALLOWS_PASSWORDS = False
    assert on_a_page.get("/account/")["Location"].startswith("/sign-in/")
    assert in_the_editor.get("/api/v1/projects/").status_code == 401
    assert [client.get("/account/").status_code for client in staying] == [200] * 3
    settings.ALLOWS_PASSWORDS = True
    assert not any(map(who, ending))


def test_without_passwords_a_reset_link_connects_an_account_once(cast, provider, settings):
    settings.ALLOWS_PASSWORDS, link = False, reset_path(cast.ann.user)
    clients = {"u9": Client(), "u10": Client()}
    for subject, client in clients.items():
        provider.sign_in(client, subject, page := client.get(link)["Location"])
    for client in clients.values():
        client.post(page, {"connect": ""})
    assert [who(client) for client in clients.values()] == [cast.ann.user, None]
    assert User.objects.get(username="ann").subject == "u9"


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(cast, provider, client):
    connected(provider, "u11", "ann")
    back, other = provider.way_back(client, "u11", "https://elsewhere.example.org/"), Client()
    assert ("another browser" in other.get(back).text, who(other)) == (True, None)
    assert client.get(back)["Location"] == "/"
    assert client.get(back).status_code == 400


@pytest.mark.parametrize(
    "false", [{"nonce": "another"}, {"aud": "another"}, {"iss": "https://other.example.org"}, {"exp": 1}, {}]
)
def test_a_token_that_is_not_for_this_sign_in_or_not_the_providers_is_refused(cast, provider, client, false):
    assert who(connected(provider, "u12", "ann"))
    provider.false_claims = false
    if not false:
        provider.signing_key = ECKey.generate_key("P-256")
    assert ("cannot be accepted" in provider.sign_in(client, "u12").text, who(client)) == (True, None)


def test_after_signing_out_the_provider_has_to_ask_again(cast, provider):
    client = connected(provider, "u13", "ann")
    assert "prompt=login" not in Client().get("/sign-in/provider/")["Location"]
    client.post("/sign-out/")
    assert "prompt=login" in client.get("/sign-in/provider/")["Location"]


@pytest.mark.parametrize(("age", "said"), [(60, "still signed in"), (None, "put auth_time")])
def test_a_sign_in_that_had_to_be_fresh_and_was_not_is_refused(cast, provider, age, said):
    client = connected(provider, "u21", "ann")
    client.post("/sign-out/")
    provider.false_claims = {"auth_time": age and int(time.time()) - age}
    for _ in range(2):
        assert (said in provider.sign_in(client, "u21").text, who(client)) == (True, None)
    provider.sign_in(elsewhere := Client(), "u21")
    assert who(elsewhere) == cast.ann.user


def test_a_fresh_sign_in_counts_though_the_providers_clock_is_behind(cast, provider):
    client = connected(provider, "u22", "ann")
    client.post("/sign-out/")
    provider.false_claims = dict.fromkeys(["auth_time", "iat"], int(time.time()) - 90)
    provider.sign_in(client, "u22")
    assert who(client) == cast.ann.user


def test_the_next_person_at_the_computer_can_put_aside_a_newcomers_identity(cast, provider, client):
    provider.add("u15", name="First Comer")
    for page in "/", invitation(cast), create_class_link(cast.lead).join_path:
        assert "Sign in as someone else" in provider.sign_in(client, "u15", page).text
    assert "prompt=login" in client.get("/sign-in/provider/")["Location"]
    client.post("/sign-in/", {"username": "ann", "password": PASSWORD})
    assert "First Comer" not in client.get("/sign-in/connect/", follow=True).text


def test_a_reset_link_says_so_if_the_sign_in_already_opens_another_account(cast, provider, client):
    connected(provider, "u16", "bob")
    page = client.get(reset_path(cast.ann.user))["Location"]
    assert "already opens another account" in provider.sign_in(client, "u16", page).text


def test_what_goes_wrong_at_the_provider_is_told_with_the_remedy(cast, provider, client, settings):
    assert "declined" in provider.sign_in(client, None).text
    settings.OIDC_PROVIDER["client_secret"] = "wrong"
    assert "ACCORDANT_OIDC_CLIENT_SECRET" in provider.sign_in(client, "u14").text
    for issuer in f"{provider.url}/nothing", f"http://127.0.0.1:{free_port()}":
        settings.OIDC_PROVIDER["issuer"] = issuer
        page = client.get("/sign-in/provider/")
        assert (page.status_code, "Check ACCORDANT_OIDC_ISSUER" in page.text) == (502, True)


@pytest.mark.about_the_figures
@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"ISSUER": "https://login.example.org"}, "also needs ACCORDANT_OIDC_CLIENT_ID and"),
        ({"ISSUER": "http://login.example.org", "CLIENT_ID": "a", "CLIENT_SECRET": "b"}, "must look like"),
        ({}, "nobody could sign in"),
    ],
)
def test_a_wrong_setting_stops_the_start(site, given, said):
    site.env |= {f"ACCORDANT_OIDC_{key}": value for key, value in given.items()}
    site.env["ACCORDANT_PASSWORDS"] = "Off"
    assert said in site.refusal("serve")
