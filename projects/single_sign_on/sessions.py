"""Turning passwords off also ends the sign-ins that were begun with one."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse

from projects.models import User

THROUGH_PROVIDER = "through_provider"


def sign_in_through_provider(request: HttpRequest, user: User) -> None:
    login(request, user)
    request.session[THROUGH_PROVIDER] = True


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        if not settings.ALLOWS_PASSWORDS and _rests_on_a_password(request):
            # The browser is not told that someone signed out, so it keeps their unsent edits.
            logout(request)
        return get_response(request)

    return respond


def _rests_on_a_password(request: HttpRequest) -> bool:
    """An account without a password, such as a crowd worker's, has come in some other way."""
    user = request.user
    return isinstance(user, User) and user.has_usable_password() and THROUGH_PROVIDER not in request.session
