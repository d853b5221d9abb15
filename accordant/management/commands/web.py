import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from accordant.first_account import first_account_link
from accordant.management.base import DatabaseCommand
from accordant.server import listen
from common.errors import Refusal
from projects.models import User

MAX_PROCESSES = 64


class Command(DatabaseCommand):
    help = "Run the web application for a team, behind an HTTPS proxy. Workers run separately."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            metavar="ADDRESS",
            help="where to listen; only the proxy should reach it (default: 127.0.0.1)",
        )
        parser.add_argument("--processes", type=int, default=2, metavar="N", help="default: 2")

    def prepare(self) -> None:
        if sys.platform == "win32":
            raise Refusal(
                "`accordant web` does not run on Windows. Use `accordant serve`, or the Docker image."
            )
        if not settings.PUBLIC_URL:
            raise Refusal(
                "Set ACCORDANT_URL to the proxy's address, such as https://annotate.example.org. "
                "Without a proxy, use `accordant serve`."
            )

    def handle(self, *, host: str, port: int, processes: int, **options: Any) -> None:
        from accordant.team_server import TeamServer  # Windows has no gunicorn.

        if not 1 <= processes <= MAX_PROCESSES:
            raise Refusal(f"--processes must be between 1 and {MAX_PROCESSES}, not {processes}.")
        listener = listen(host, port)
        if not User.objects.exists():
            self.stdout.write(f"Create the first account at {first_account_link(settings.PUBLIC_URL)}")
        self.stdout.write(f"Accordant is at {settings.PUBLIC_URL}/ (Ctrl-C stops it)")
        self.stdout.flush()
        TeamServer(listener, processes).run()
