"""Simulated annotators for `benchmarks.load`, who send what the editor sends."""

import json
import random
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from typing import Any, NamedTuple

from tests.support.site import Site

SECONDS_BETWEEN_SAVES = 2
SPANS_A_DOCUMENT = 4
CSRF = "a" * 32
NO_ANSWER = 599


class Answer(NamedTuple):
    status_code: int
    text: str

    @property
    def ok(self) -> bool:
        return self.status_code < 300

    def json(self) -> Any:
        assert self.ok, self
        return json.loads(self.text)


class Browser:
    """A signed-in session, whose requests look as if they had come through the HTTPS proxy.

    It writes to a socket itself, since a library would take a third of the processor time that a save does.
    """

    def __init__(self, site: Site, session: str) -> None:
        self.address = "127.0.0.1", site.port
        headers = {
            "Host": f"127.0.0.1:{site.port}",
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Content-Type": "application/json",
        }
        if origin := site.env.get("ACCORDANT_URL"):
            headers |= {"X-Forwarded-Proto": "https", "Origin": origin}
        self.headers = "".join(f"{name}: {value}\r\n" for name, value in headers.items())

    def send(self, method: str, path: str, body: Any = None) -> Answer:
        data = "" if body is None else json.dumps(body)
        head = f"{method} /api/v1/{path} HTTP/1.0\r\n{self.headers}Content-Length: {len(data)}"
        try:
            with socket.create_connection(self.address, timeout=60) as server:
                server.sendall(f"{head}\r\n\r\n{data}".encode())
                received = b"".join(iter(lambda: server.recv(1 << 16), b"")).decode()
            return Answer(int(received[9:12]), received.partition("\r\n\r\n")[2])
        except (OSError, ValueError) as error:
            return Answer(NO_ANSWER, repr(error))


class Annotator:
    """`assignments` is shared between runs, each of which goes on with new documents."""

    def __init__(self, browser: Browser, assignments: Iterator[int], scheme: dict[str, Any]) -> None:
        self.browser, self.assignments, self.scheme = browser, assignments, scheme
        self.waits: list[float] = []
        self.errors: list[str] = []
        self.acknowledged: list[tuple[int, dict[str, Any]]] = []

    def work_until(self, ended: threading.Event) -> None:
        """A save's wait counts from when it was due, so that a slow answer cannot hide those behind it."""
        due = time.monotonic() + random.uniform(0, SECONDS_BETWEEN_SAVES)
        for assignment in self.assignments:
            after = None
            for revision, operation in enumerate(self._operations()):
                if ended.wait(due - time.monotonic()):
                    return
                batch = {"base_revision": revision, "after": after, "operations": [operation]}
                after = operation["key"]
                batch["active_ms"] = {after: 1000 * SECONDS_BETWEEN_SAVES}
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
        answer = self.browser.send(method, path, body)
        if not answer.ok:
            self.errors.append(f"{answer.status_code} {answer.text[:200]}")
        return answer.ok
