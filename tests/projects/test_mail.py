"""Reset links through a real mail server on loopback, with the settings that EMAIL_URL gives."""

import re
import ssl
from email import message_from_bytes, policy

import environ
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured

from accordant import sign_in_settings
from projects.models import User
from tests.projects.test_passwords import reset_with
from tests.support.servers import free_port

ACCOUNT = (b"accordant@example.org", b"p@ss word")
pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


@pytest.fixture
def mail_server(cast, settings, monkeypatch, tmp_path):
    User.objects.filter(username="ann").update(email="ann@example.org", name="Łucja Żak")
    authority, context, running = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == ACCOUNT, handled=False)

    def start(scheme, *, password="p%40ss%20word", is_trusted=True):
        port, mailbox = free_port(), Mailbox()
        tls = {"tls_context": context} if scheme == "smtp+tls" else {"ssl_context": context}
        options = {"authenticator": check, "auth_required": True, "auth_require_tls": scheme == "smtp+tls"}
        running.append(Controller(mailbox, hostname="127.0.0.1", port=port, **tls, **options))
        running[-1].start()
        if is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("EMAIL_URL", f"{scheme}://accordant%40example.org:{password}@127.0.0.1:{port}")
        monkeypatch.setenv("ACCORDANT_MAIL_FROM", "accordant@example.org")
        for name, value in (sign_in_settings.mail(environ.Env()) | {"SENDS_MAIL": True}).items():
            setattr(settings, name, value)
        return mailbox

    yield start
    for controller in running:
        controller.stop()


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_working_link_arrives(mail_server, client, scheme):
    mailbox = mail_server(scheme)
    client.post("/forgotten-password/", {"email": "Ann@example.org"})
    [(recipients, mail)] = mailbox
    assert (recipients, mail["From"]) == (["ann@example.org"], "accordant@example.org")
    assert "Łucja Żak" in mail.get_content()
    assert reset_with(re.search(r"http\S+", mail.get_content()).group())


@pytest.mark.parametrize("fault", [{"password": "wrong"}, {"is_trusted": False}])
def test_a_failure_is_logged_and_tells_a_stranger_of_no_account(mail_server, client, caplog, fault):
    mailbox = mail_server("smtp+tls", **fault)
    answers = [client.post("/forgotten-password/", {"email": f"{name}@example.org"}) for name in ("ann", "x")]
    assert ([answer.status_code for answer in answers], mailbox) == ([302, 302], [])
    assert "Failed to send password reset email" in caplog.text


def test_an_address_without_a_scheme_is_refused(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "mail.example.org:587")
    with pytest.raises(ImproperlyConfigured, match="must look like smtp"):
        sign_in_settings.mail(environ.Env())
