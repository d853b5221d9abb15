"""`serve` with many browsers, and with downloads that are slow or break off."""

import socket
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from common.downloads import download
from tests.support.team import Team

BROWSERS, CONNECTIONS_EACH = 30, 6
LONG_TEXTS = """
import secrets
Document.objects.bulk_create(
    Document(project_id={project}, name=n, text=secrets.token_hex(100_000), length=200_000, text_hash=n)
    for n in range(300)
)
"""


def connected(site):
    return socket.create_connection(("127.0.0.1", site.port), timeout=30)


def answer(link, request):
    link.sendall(request.encode())
    (response := HTTPResponse(link)).begin()
    return response


def test_a_class_that_keeps_its_connections_open_is_served_where_few_files_may_be_open(site, migrated):
    site.command = ["sh", "-c", 'ulimit -S -n 128 && exec "$@"', "sh", *site.command]
    site.serve()
    with ExitStack() as stack:
        for _ in range(BROWSERS * CONNECTIONS_EACH):
            link = stack.enter_context(connected(site))
            response = answer(link, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            response.read()
            assert (response.status, response.will_close) == (302, False)


def test_a_stalled_download_states_its_length_over_http_1_0_and_holds_up_no_save(site, migrated):
    site.serve()
    team = Team(site)
    site.evaluate(LONG_TEXTS.format(project=team.project))
    request = (
        f"GET /api/v1/projects/{team.project}/archive/ HTTP/1.0\r\n"
        f"Host: localhost\r\nAuthorization: Bearer {team.token}\r\n\r\n"
    )
    with connected(site) as link:
        response = answer(link, request)
        assert (response.status, team.mark(0).status_code) == (200, 200)
        assert int(response.headers["Content-Length"]) == len(response.read()) > 30_000_000


def test_a_download_that_fails_does_so_before_anything_is_sent():
    def chunks():
        yield "A whole line.\n"
        raise OSError("Broken")

    with pytest.raises(OSError, match="Broken"):
        download(chunks(), "Letters", "jsonl", "application/jsonl")
