"""What becomes of a form that is sent twice, or after the sign-in has ended."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.messages.storage.base import BaseStorage, Message
from django.contrib.sessions.models import Session
from django.db import Error, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse
from django.views import csrf

from common.middleware import explanation
from common.text import digest

Respond = Callable[[HttpRequest], HttpResponse]

# The first sending of one of these forms would make the second fail.
CARRIED_OUT_ONCE = {
    *("new-project", "draft", "new-round", "rerun-round", "manage-round"),
    *("named-draft", "new-guideline", "guideline-settings", "adopt-version"),
    *("new-groups", "new-trial", "next-text", "manage-set", "delete-set"),
    *("delete-project", "delete-round", "delete-document", "delete-study", "delete-estimate"),
}
SECONDS_A_REPEAT = 60
LAST_FORM = "last_form"
# These forms sign their sender in, which changes the token that their second sending carries.
SIGNING_IN = {"sign-in", "join", "join-class", "first-account", "connect-account"}
# static/js/lib/typed.js reads this cookie, and forgets its copy of the form that it names.
STORED_COOKIE = "accordant_stored"
FORM_KEY = re.compile("[0-9a-f]{32}")


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        """After signing in, the sender of a form returns to its page, as its action may answer no GET."""
        if request.method in ("GET", "HEAD"):
            return super().handle_no_permission(request, view_func)
        page = urlsplit("/")
        with suppress(ValueError):
            page = urlsplit(request.headers.get("Referer", ""))
        back = page._replace(scheme="", netloc="").geturl() if page.netloc == request.get_host() else "/"
        return HttpResponseRedirect(reverse("sign-in", query={"next": back, "unsent": "yes"}))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if _route(request) in SIGNING_IN and request.user.is_authenticated:
        return redirect(request.get_full_path())
    return csrf.csrf_failure(request, reason)


def middleware(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path.startswith("/api/") or not request.user.is_authenticated:
            return get_response(request)
        is_once = _route(request) in CARRIED_OUT_ONCE
        try:
            response = _once(request, get_response) if is_once else get_response(request)
        except Error as error:
            # The transaction begins and commits outside the view, where PageMiddleware sees no errors.
            if explained := explanation(request, error):
                return explained
            raise
        if _succeeded(request, response) and FORM_KEY.fullmatch(key := request.POST.get("form_key", "")):
            response.set_cookie(STORED_COOKIE, key, secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
        return response

    return respond


@transaction.atomic
def _once(request: HttpRequest, get_response: Respond) -> HttpResponse:
    """Answer a repeat of the session's last form as that was answered, and do nothing."""
    form = digest(repr([request.path, sorted(request.POST.lists())]))
    # The lock makes a repeat wait while the first sending is still being carried out.
    session = Session.objects.select_for_update().filter(pk=request.session.session_key).first()
    last = session.get_decoded().get(LAST_FORM) if session else None
    if last and last["form"] == form and time.time() < last["until"]:
        waiting = [str(message) for message in _waiting_messages(request)]
        for level, text, tags in last["messages"]:
            if text not in waiting:
                messages.add_message(request, level, text, tags)
        return HttpResponseRedirect(last["location"])
    earlier = len(_waiting_messages(request))
    response = get_response(request)
    if response.status_code >= 400:
        transaction.set_rollback(True)
    elif _succeeded(request, response):
        request.session[LAST_FORM] = {
            "form": form,
            "until": time.time() + SECONDS_A_REPEAT,
            "location": response["Location"],
            "messages": [[m.level, str(m), m.extra_tags] for m in _waiting_messages(request)[earlier:]],
        }
        request.session.save()
    return response


def _succeeded(request: HttpRequest, response: HttpResponse) -> bool:
    """A view that refuses a form shows it again, or redirects with an error message."""
    return response.status_code == 302 and all(m.level < messages.ERROR for m in _waiting_messages(request))


def _waiting_messages(request: HttpRequest) -> list[Message]:
    storage = messages.get_messages(request)
    waiting = list(storage)
    if isinstance(storage, BaseStorage):
        storage.used = False  # The next page is still to show them.
    return waiting


def _route(request: HttpRequest) -> str | None:
    with suppress(Resolver404):
        return resolve(request.path_info).url_name
    return None
