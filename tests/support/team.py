"""People at work on a running `site`, through its API."""

import json
import threading
from contextlib import AbstractContextManager

import requests

from tests.support.servers import wait_until

TEXT = "Ada Lovelace met Tom in New York. " * 100
SEED = f"""
from django.test import Client
from projects.actions.accounts import create_token
from projects.actions.projects import create_project
from tests.editor.rounds import assign
[assignment] = assign({TEXT!r})
user = assignment.annotator.user
client = Client()
client.force_login(user)
result = [
    create_token(user, "test"), client.cookies["sessionid"].value,
    assignment.pk, create_project("Imports", user).pk,
]
"""


class Team:
    """One account, which has an assignment in one project and leads another, empty one."""

    def __init__(self, site):
        self.site = site
        self.token, self.session, self.assignment, self.project = site.evaluate(SEED)

    def api(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.site.request(method, f"/api/v1/{path}", headers=headers, **options)

    def page(self, path):
        return self.site.get(path, cookies={"sessionid": self.session})

    def mark(self, number):
        """Send the annotator's edit with this number, counting from 0."""
        span = {"id": f"s{number}", "start": number // 100, "end": 100 + number % 100, "category": "person"}
        operations = [{"key": f"k{number}", "type": "put_span", "span": span}]
        batch = {"base_revision": number, "operations": operations}
        return self.api("POST", f"assignments/{self.assignment}/changes/", json=batch)

    def start_import(self, documents, padding=0, **options):
        """Texts with two annotators' spans. Returns the import's path."""
        spans = [{"start": 0, "end": 3, "category": "Person"}]
        work = [{"annotator": name, "spans": spans} for name in ("ann", "bo")]
        lines = (
            json.dumps({"text": f"Ada wrote letter {number}." + " And so on." * padding, "annotations": work})
            for number in range(documents)
        )
        files = {"files": ("letters.jsonl", "\n".join(lines))}
        response = self.api("POST", f"projects/{self.project}/imports/", files=files, data=options)
        assert response.status_code == 202, response.text
        return f"imports/{response.json()['id']}/"

    def job(self, path):
        return self.api("GET", path).json()["job"]

    def ended(self, path):
        wait_until(lambda: self.job(path)["status"] in ("done", "failed"))
        return self.job(path)

    def count(self, what):
        return self.api("GET", f"projects/{self.project}/{what}/").json()["count"]


class Annotating(AbstractContextManager):
    """Streams edits during the block, and like the editor sends each again until it is acknowledged."""

    def __init__(self, team):
        self.team = team
        self.acknowledged = 0
        self.obstacles = []  # HTTP statuses, and None for no answer.
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._stream)
        self._thread.start()

    def goes_on(self):
        before = self.acknowledged
        wait_until(lambda: self.acknowledged > before + 2 or 409 in self.obstacles)
        assert 409 not in self.obstacles, "the server has forgotten an edit that it acknowledged"

    def __exit__(self, *error):
        self._ended.set()
        self._thread.join()

    def stored_and_acknowledged(self):
        state = self.team.api("GET", f"assignments/{self.team.assignment}/").json()
        return {span["id"] for span in state["work"]["spans"]}, {f"s{n}" for n in range(self.acknowledged)}

    def _stream(self):
        while not self._ended.wait(0.05):
            try:
                status = self.team.mark(self.acknowledged).status_code
            except requests.RequestException:
                status = None
            if status == 200:
                self.acknowledged += 1
            else:
                self.obstacles.append(status)
