import time
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from accordant.management.base import DatabaseCommand
from accordant.supervisor import exit_when_terminated, workers
from common.errors import Refusal

MAX_CONCURRENCY = 64


class Command(DatabaseCommand):
    help = "Run background jobs, such as reports and imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency",
            type=int,
            default=1,
            metavar="N",
            help="long jobs at a time, a process each; short ones do not wait for them (default: 1)",
        )

    def handle(self, *, concurrency: int, **options: Any) -> None:
        if not 1 <= concurrency <= MAX_CONCURRENCY:
            raise Refusal(f"--concurrency must be between 1 and {MAX_CONCURRENCY}, not {concurrency}.")
        connection.close()
        exit_when_terminated()
        with workers(concurrency):
            source = "Redis" if settings.REDIS_URL else "the database"
            self.stderr.write(f"Taking jobs from {source}, {concurrency} at a time (Ctrl-C stops it)", str)
            while True:
                time.sleep(3600)
