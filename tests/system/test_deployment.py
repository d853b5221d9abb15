"""The commands of compose.yaml, without Docker. Requests carry the headers that the proxy would add."""

import json
import re
import shlex
import signal

import pytest
import requests
import yaml
from django.db.models.functions import Now
from django.templatetags.static import static

from agreement.actions import request_report
from jobs.models import Worker
from tests.support.cast import PASSWORD, submit
from tests.support.servers import wait_until
from tests.support.site import CHECKOUT, Site

HOST = "annotate.example.org"
URL = f"https://{HOST}"
UP = {"database": "up", "broker": "up", "workers": "up"}


def start(site, service, *options):
    """The service's command, with its variables' defaults. Later options win."""
    command = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"][service]["command"]
    _, *arguments = shlex.split(re.sub(r"\$\{\w+:-(\w+)\}", r"\1", command))
    return site._start(*arguments, *options)


class Visitor:
    """A browser and the proxy in one."""

    def __init__(self, site):
        self.site, self.cookies = site, requests.cookies.RequestsCookieJar()

    def ask(self, method, path, headers=(), **options):
        cookies = self.cookies.get_dict()
        usual = {"Host": HOST, "X-Forwarded-Proto": "https", "Origin": URL}
        usual |= {
            "Cookie": "; ".join(map("=".join, cookies.items())),
            "X-CSRFToken": cookies.get("csrftoken"),
        }
        with requests.Session() as session:
            session.trust_env = False
            options |= {"headers": usual | dict(headers), "allow_redirects": False, "timeout": 60}
            response = session.request(method, self.site.url + path, **options)
        self.cookies.update(response.cookies)
        return response

    def api(self, method, path, **options):
        response = self.ask(method, f"/api/v1/{path}", **options)
        assert response.ok, response.text
        return response.json()


def health(site):
    response = site.get("/health/")
    assert response.status_code == (503 if "down" in response.json().values() else 200)
    return response.json()


@pytest.fixture
def other_machine(tmp_path):
    (tmp_path / "other").mkdir()
    site = Site(tmp_path / "other")
    yield site
    site.close()


def test_a_team_from_the_first_account_to_a_report_by_a_worker_elsewhere(
    site, other_machine, postgres, redis
):
    servers = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    site.env |= servers | {"ACCORDANT_URL": URL}
    other_machine.env |= servers
    web = start(site, "web", "--host", "127.0.0.1", "--port", str(site.port))
    wait_until(lambda: health(site) == UP | {"workers": "down"})
    assert len(wait_until(lambda: web.children()[1:])) == 1

    lead = Visitor(site)
    assert lead.ask("GET", "/", {"X-Forwarded-Proto": "http"}).headers["Location"] == f"{URL}/"
    assert lead.ask("GET", "/", {"Host": "elsewhere.example.org"}).status_code == 400
    styles = lead.ask("GET", static("css/base.css"))
    assert (styles.status_code, styles.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")

    link = re.search(f"first account at {URL}(.*)", web.output())[1]
    account = {"username": "lead", "password1": PASSWORD, "password2": PASSWORD}
    assert lead.ask("GET", link).status_code == 200
    for path in ("/first-account/", "/first-account/?key=é", link[:-1]):
        assert "not set up yet" in lead.ask("POST", path, data=account).text
    assert (
        lead.ask("POST", link, {"Origin": "https://elsewhere.example.org"}, data=account).status_code == 403
    )
    assert lead.ask("POST", link, data=account).status_code == 302
    assert "sessionid" in lead.cookies and all(cookie.secure for cookie in lead.cookies)
    assert Visitor(site).ask("GET", link).status_code == 302

    project = lead.api("POST", "projects/", json={"name": "Letters"})["id"]
    labels = [("yes", "yes"), ("yes", "yes"), ("no", "no"), ("yes", "no")]
    corpus = "\n".join(
        json.dumps(
            {
                "text": f"Letter {n}",
                "annotations": [{"annotator": "a", "label": a}, {"annotator": "b", "label": b}],
            }
        )
        for n, (a, b) in enumerate(labels)
    )
    upload = {"files": {"files": ("letters.jsonl", corpus)}, "data": {"report": "true"}}
    import_ = lead.api("POST", f"projects/{project}/imports/", **upload)["id"]
    assert "No worker is running" in lead.ask("GET", f"/imports/{import_}/").text

    start(other_machine, "worker")
    [round_] = wait_until(lambda: lead.api("GET", f"projects/{project}/rounds/")["results"])
    report = wait_until(
        lambda: lead.ask("GET", f"/api/v1/rounds/{round_['id']}/report/").json().get("result")
    )
    assert report["measures"]["fleiss_kappa_labels"]["value"] == pytest.approx(7 / 15)
    assert list(other_machine.home.iterdir()) == []
    wait_until(lambda: health(site) == UP)

    redis.process.send_signal(signal.SIGSTOP)
    postgres.process.send_signal(signal.SIGSTOP)
    try:
        assert lead.ask("GET", "/health/").json() == {
            "database": "down",
            "broker": "down",
            "workers": "unknown",
        }
    finally:
        redis.process.send_signal(signal.SIGCONT)
        postgres.process.send_signal(signal.SIGCONT)
    wait_until(lambda: health(site) == UP)
    redis.stop()
    wait_until(lambda: health(site) == UP | {"broker": "down"})
    assert web.stop() == 0


def test_djangos_deployment_checks_pass(site):
    site.env |= {"ACCORDANT_URL": f"{URL.upper()}/", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


@pytest.mark.parametrize(
    ("command", "environment", "reason"),
    [
        ("web", {}, "Set ACCORDANT_URL"),
        ("web", {"ACCORDANT_URL": f"http://{HOST}"}, "must look like https://"),
        ("web", {"ACCORDANT_URL": f"{URL}/accordant"}, "no path"),
        ("web", {"ACCORDANT_URL": URL, "ACCORDANT_DEBUG": "1"}, "ACCORDANT_DEBUG"),
        ("serve", {"ACCORDANT_URL": URL}, "accordant web"),
    ],
)
def test_a_server_that_is_set_up_wrongly_does_not_start(site, command, environment, reason):
    site.env |= environment
    assert reason in site.refusal(command, "--port", site.port)


def test_the_overview_says_when_reports_wait_for_a_worker(cast, client_of):
    for member in cast.ann, cast.bob:
        submit(cast.round, member, "curie", mood="neutral")
    request_report(cast.round)
    lead, overview = client_of(cast.lead), cast.project.get_absolute_url()
    assert "No worker is running" in lead.get(overview).text
    Worker.objects.create(name="test", heartbeat_at=Now())
    assert "Measuring agreement…" in lead.get(overview).text


def test_health_without_redis(transactional_db, client):
    response = client.get("/health/")
    assert (response.status_code, response.json()) == (503, UP | {"broker": "unused", "workers": "down"})
    Worker.objects.create(name="test", heartbeat_at=Now())
    assert client.get("/health/").status_code == 200
