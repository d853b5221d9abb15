from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from accordant.management.base import DatabaseCommand
from common.errors import Refusal
from common.text import quoted_list
from projects.actions.passwords import reset_path
from projects.models import User


class Command(DatabaseCommand):
    help = "Print a link with which an account's password can be set anew."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *, name: str, **options: Any) -> None:
        user = User.objects.filter(folded_username=name.casefold()).first()
        if user is None:
            names = quoted_list(User.objects.order_by("pk").values_list("username", flat=True))
            raise Refusal(f"There is no account called “{name}”. The accounts are: {names}.")
        if not settings.PUBLIC_URL:
            self.stderr.write("Put this after the address of your installation.", str)
        self.stdout.write(settings.PUBLIC_URL + reset_path(user))
