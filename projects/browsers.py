"""What the server knows of the browser that a request comes from, and the cookies by which it knows."""

import ipaddress
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.crypto import constant_time_compare, salted_hmac

from projects.attempts import Source
from projects.models import Member, User

# A mark for each account that has signed in here. It names nobody and opens nothing.
MARKS_COOKIE = "accordant_marks"
MOST_MARKS = 40
# Scripts read whose browser this is now, so that a page made for another account can empty itself.
ACCOUNT_COOKIE = "accordant_account"
NOBODY = "nobody"
COOKIE_LIFETIME = timedelta(days=365)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        earlier = request.session.session_key
        response = get_response(request)
        # Only signing in and changing the password give a session a new key.
        if request.session.session_key not in (earlier, None) and isinstance(request.user, User):
            own = _mark_for(request, request.user) or _mark(request.user, secrets.token_hex(8))
            marks = [own, *(mark for mark in _marks(request) if mark != own)][:MOST_MARKS]
            _set_cookie(response, MARKS_COOKIE, ".".join(marks), httponly=True)
        # After an outage, reading the session would only fail again.
        account = request.session.accessed and response.status_code < 500 and request.session.get(SESSION_KEY)
        if account and account != request.COOKIES.get(ACCOUNT_COOKIE):
            _set_cookie(response, ACCOUNT_COOKIE, account)
        return response

    return respond


def note_signed_out(response: HttpResponse) -> None:
    _set_cookie(response, ACCOUNT_COOKIE, NOBODY)


def was_signed_out(request: HttpRequest) -> bool:
    return request.COOKIES.get(ACCOUNT_COOKIE) == NOBODY


def storage_owner(member: Member) -> str:
    """What a member's edits are stored under. The time tells apart installations at the same address."""
    return f"{member.pk}@{member.project.created_at.timestamp():.0f}"


def source_of(request: HttpRequest, user: User | None = None) -> Source:
    """For an attempt on the account `user`."""
    # A stand-in keeps the work the same for a name that has no account.
    if mark := _mark_for(request, user or User()):
        return Source(mark)
    get_token(request)  # No form is accepted without this cookie, so it tells browsers apart.
    return Source(request.META["CSRF_COOKIE"], _address(request))


def _address(request: HttpRequest) -> str:
    given = request.META["REMOTE_ADDR"]
    if settings.PUBLIC_URL:
        # The last entry is the proxy's own. The sender can have made up any before it.
        given = request.headers.get("X-Forwarded-For", given).rpartition(",")[2].strip()
    try:
        address = ipaddress.ip_address(given)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        # One household or machine has a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def _marks(request: HttpRequest) -> list[str]:
    return [mark for mark in request.COOKIES.get(MARKS_COOKIE, "").split(".") if mark.isalnum()][:MOST_MARKS]


def _mark_for(request: HttpRequest, user: User) -> str | None:
    return next(
        (mark for mark in _marks(request) if constant_time_compare(mark, _mark(user, mark[:16]))), None
    )


def _mark(user: User, nonce: str) -> str:
    """It ends with the password, so that someone who once knew that keeps no allowance."""
    signed = f"{nonce} {user.pk} {user.password}"
    return nonce + salted_hmac("accordant.mark", signed, algorithm="sha256").hexdigest()[:24]


def _set_cookie(response: HttpResponse, name: str, value: str, *, httponly: bool = False) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, COOKIE_LIFETIME, secure=secure, httponly=httponly, samesite="Lax")
