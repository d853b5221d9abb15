"""Requests that leave no trace, and the addresses to send them to."""

import io
import re
import zipfile
from contextlib import nullcontext
from functools import cached_property
from http.cookies import SimpleCookie
from typing import NamedTuple

from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse

from projects.actions.passwords import reset_path

WRITE = re.compile(r'\s*(INSERT|UPDATE|DELETE)[A-Z ]* "(\w+)"')

OF_A_LANGUAGE_MODEL = ["api-language-run"]
OF_A_LANGUAGE_MODEL += [
    f"{api}{name}" for api in ("", "api-") for name in ("cancel-sending", "resume-run", "retry-run")
]


class Route(NamedTuple):
    name: str
    parameters: list[str]
    view: object


def routes(patterns=None, inherited=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = [*inherited, *pattern.pattern.regex.groupindex]
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, parameters)
        else:
            yield Route(pattern.name or str(pattern.pattern), parameters, pattern.callback)


OF_THE_LEARNER = [
    *("train-again", "cancel-learning", "doubted", "contradictions", "confirm-gold"),
    *("api-train-again", "api-most-doubted", "api-contradictions", "api-confirm-gold"),
]


def open_ids(world):
    """What goes in an address, for things on which nobody is blind."""
    return {
        "project_id": world.project.pk,
        "round_id": world.first.pk,
        "set_id": world.next_text.pk,
        "guideline_id": world.rival.pk,
        "document_id": world.open.pk,
        "assignment_id": world.flag.assignment_id,
        "flag_id": world.flag.pk,
        "reply_id": world.flag.replies.get().pk,
        "comment_id": world.comment.pk,
        "case_id": world.case.pk,
        "thread_id": world.first.threads.get(document=world.open).pk,
        "decision_id": world.decision.pk,
        "member_id": world.cyd.pk,
        "invitation_id": world.project.invitations.get().pk,
        "link_id": world.class_link.pk,
        "code": world.class_link.code,
        "import_id": world.preview.pk,
        "restoration_id": world.restoration.pk,
        "sample_id": world.sample.pk,
        "change_id": world.bulk_change.pk,
        "study_id": world.study.pk,
        "series_id": world.series.pk,
        "estimate_id": world.estimate.pk,
        "run_id": world.project.runs.first().pk,
        "contradiction_id": world.contradiction.pk,
        "try_id": world.draft_try.pk,
        "proposal_id": world.proposal.pk,
        "endpoint_id": world.endpoint.pk,
        "number": 1,
        "rule": "majority",
        "name": "documents",
        "suffix": "csv",
    }


def address(world, route, ids):
    if route.name == "reset-password":
        return reset_path(world.cyd.user)
    particular = {
        "join": {"token": world.invitation},
        "settle-gap": {"note_id": ids["thread_id"]},
        "settle-flag": {"note_id": ids["flag_id"]},
        **{name: {"run_id": world.language_run.pk} for name in OF_A_LANGUAGE_MODEL},
        "manual-page": {"name": "tutorial"},
        "manual-picture": {"name": "editor"},
        "study-chart": {"name": ids.get("chart", "accuracy")},
        **{name: {"run_id": world.learnt.pk} for name in OF_THE_LEARNER},
    }
    ids = ids | particular.get(route.name, {})
    return reverse(route.name, kwargs={name: ids[name] for name in route.parameters})


class Answer:
    def __init__(self, route, request, response, content, written):
        self.route, self.request, self.content, self.written = route, request, content, written
        self.status, self.headers = response.status_code, response.headers
        self.type = response.get("Content-Type", "").partition(";")[0]

    def __repr__(self):
        return f"{self.request} ({self.route}): {self.status}"

    @property
    def is_refusal(self):
        return self.status in (401, 403, 404) or self.headers.get("Location", "").startswith(
            "/sign-in/?next="
        )

    @cached_property
    def files(self):
        """The body under an empty name or, of a zip, each entry."""
        if self.type != "application/zip":
            return {"": self.content.decode()}
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            # A saved quantifier holds arrays, which are not text.
            return {
                name: archive.read(name).decode("latin-1" if name.endswith(".npy") else "utf-8")
                for name in archive.namelist()
            }


class Visitor:
    client = Client(raise_request_exception=True)  # One for all, since each would load the middleware anew.

    def __init__(self, user=None, token=None):
        self.client.cookies = SimpleCookie()
        if user:
            self.client.force_login(user)
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def ask(self, route, method, path, body=None):
        """Notes the tables that the request wrote to, and rolls it back."""
        written, options = set(), {"headers": self.headers}

        def watch(execute, sql, parameters, many, context):
            result = execute(sql, parameters, many, context)
            if (write := WRITE.match(sql)) and (write[1] == "INSERT" or context["cursor"].rowcount):
                written.add(write[2])
            return result

        files = [value for value in (body or {}).values() if isinstance(value, io.BytesIO)]
        for file in files:
            file.seek(0)
        if method != "GET" and path.startswith("/api/") and not files:
            options["content_type"] = "application/json"
        self.client.cookies = SimpleCookie(self.cookies)
        connection.queries_log.clear()
        # PostgreSQL's bulk inserts pass the wrapper by. On SQLite, logging a query takes another.
        logging = CaptureQueriesContext(connection) if connection.vendor == "postgresql" else nullcontext()
        with transaction.atomic():
            with connection.execute_wrapper(watch), logging:
                response = getattr(self.client, method.lower())(path, body or {}, **options)
                content = response.getvalue()
            transaction.set_rollback(True)
        statements = [query["sql"] or "" for query in connection.queries]  # Not every cursor has the text.
        written |= {sql.split('"')[1] for sql in statements if sql.startswith("COPY")}
        return Answer(route.name, f"{method} {path}", response, content, written)
