"""Simulated annotators for `benchmarks.load`, who send what the editor sends."""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from typing import Any

import requests

from tests.support.site import Site

SECONDS_BETWEEN_SAVES = 2
SPANS_A_DOCUMENT = 4
CSRF = "a" * 32


class Browser:
    """A signed-in session, whose requests look as if they had come through the HTTPS proxy."""

    def __init__(self, site: Site, session: str) -> None:
        self.site = site
        self.headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        if origin := site.env.get("ACCORDANT_URL"):
            self.headers |= {"X-Forwarded-Proto": "https", "Origin": origin}

    def send(self, method: str, path: str, body: Any = None) -> requests.Response:
        return self.site.request(
            method, f"/api/v1/{path}", json=body, headers=self.headers, allow_redirects=False
        )


class Annotator:
    def __init__(self, browser: Browser, assignments: list[int], scheme: dict[str, Any]) -> None:
        self.browser, self.assignments, self.scheme = browser, assignments, scheme
        self.waits: list[float] = []
        self.errors: list[str] = []
        self.acknowledged: list[tuple[int, dict[str, Any]]] = []

    def work_until(self, ended: threading.Event) -> None:
        """A save's wait counts from when it was due, so that a slow answer cannot hide those behind it."""
        due = time.monotonic() + random.uniform(0, SECONDS_BETWEEN_SAVES)
        for assignment in self.assignments:
            for revision, operation in enumerate(self._operations()):
                if ended.wait(due - time.monotonic()):
                    return
                batch = {"base_revision": revision, "operations": [operation]}
                is_saved = self._succeeds("POST", f"assignments/{assignment}/changes/", batch)
                self.waits.append(time.monotonic() - due)
                due += SECONDS_BETWEEN_SAVES
                if not is_saved:
                    break
                self.acknowledged.append((assignment, operation))
            self._succeeds("GET", f"assignments/{assignment}/upcoming/")
        self.errors.append("An annotator ran out of documents.")

    def _operations(self) -> Iterator[dict[str, Any]]:
        operations: list[dict[str, Any]] = [
            {
                "type": "put_span",
                "span": {"id": f"s{n}", "start": 9 * n, "end": 9 * n + 7, **self.scheme["span"]},
            }
            for n in range(random.randint(1, SPANS_A_DOCUMENT))
        ]
        operations += [{"type": "answer", **self.scheme["answer"]}, {"type": "submit"}]
        return (operation | {"key": uuid.uuid4().hex} for operation in operations)

    def _succeeds(self, method: str, path: str, body: Any = None) -> bool:
        try:
            response = self.browser.send(method, path, body)
        except requests.RequestException as error:
            self.errors.append(repr(error))
            return False
        if response.status_code != 200:
            self.errors.append(f"{response.status_code} {response.text[:200]}")
        return response.status_code == 200
