from contextlib import nullcontext
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from accordant.browser import open_browser
from accordant.first_account import first_account_link
from accordant.management.base import DatabaseCommand
from accordant.server import listen, names_for, serve
from accordant.supervisor import embedded_workers, exit_when_terminated
from common.errors import Refusal
from projects.models import User


class Command(DatabaseCommand):
    help = "Run the web application, with workers unless REDIS_URL is set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            metavar="ADDRESS",
            help="where to listen; the default, 127.0.0.1, admits this computer only",
        )
        parser.add_argument(
            "--demo", action="store_true", help="add a demo project, unless there is one or it was deleted"
        )
        parser.add_argument(
            "--open", action="store_true", help="open it in the browser, if there is a screen"
        )

    def prepare(self) -> None:
        if settings.PUBLIC_URL:
            raise Refusal("ACCORDANT_URL is for `accordant web`, behind a proxy. Run that, or unset it.")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        exit_when_terminated()
        with listen(host, port) as listener, nullcontext() if settings.REDIS_URL else embedded_workers():
            if demo:
                from accordant.demo import create_demo, was_demo_deleted

                if not was_demo_deleted():
                    create_demo()
            names = names_for(host)
            address = f"http://{names[0]}:{listener.getsockname()[1]}/"
            settings.ADMITS_OTHERS |= not ip_address(listener.getsockname()[0]).is_loopback
            if not User.objects.exists():
                self.stdout.write(f"Create the first account at {first_account_link(address)}")
            self.stdout.write(f"Accordant is at {address} (Ctrl-C stops it)")
            self.stdout.flush()
            if options["open"]:
                open_browser(
                    address
                )  # Without the key, which every user could read in the list of processes.
            serve(listener, names)
