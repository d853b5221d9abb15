"""The way to the provider and back, and the page on which an account is connected to it."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from common.forms import refusals_shown_on
from projects.browsers import was_signed_out
from projects.forms import SignInForm
from projects.single_sign_on.newcomers import IN_SESSION, connect, remember, vouched_for
from projects.single_sign_on.sessions import sign_in_through_provider

NEXT_PAGE = "after_provider"
# These pages can give a newcomer an account.
WELCOMING = {"join", "join-class", "first-account", "reset-password"}


@login_not_required
@require_GET  # The pages' policy would not let a form lead to another site.
def to_provider(request: HttpRequest) -> HttpResponse:
    _require_provider()
    from projects.single_sign_on.provider import send_to_provider

    wanted = request.GET.get("next", "")
    request.session[NEXT_PAGE] = wanted if url_has_allowed_host_and_scheme(wanted, None) else ""
    # The provider's own session outlasts ours, and the next person at the computer must not inherit it.
    was_used = was_signed_out(request) or request.user.is_authenticated or IN_SESSION in request.session
    return send_to_provider(request, ask_again=was_used)


@login_not_required
@require_GET
def from_provider(request: HttpRequest) -> HttpResponse:
    _require_provider()
    from projects.single_sign_on.provider import identity_in

    identity = identity_in(request)
    page = request.session.pop(NEXT_PAGE, "") or reverse("home")
    if user := identity.account():
        sign_in_through_provider(request, user)
        return redirect(page)
    remember(request, identity)
    return redirect(page if _is_welcoming(page) else "connect-account")


@login_not_required
def connect_account(request: HttpRequest) -> HttpResponse:
    """It takes the account's password even from someone who is signed in, as changing that does."""
    _require_provider()
    if not (identity := vouched_for(request)):
        return redirect("home")
    form = SignInForm(request, request.POST or None, initial={"username": request.user.get_username()})
    if form.is_valid():
        with refusals_shown_on(form):
            connect(form.get_user(), identity)
            sign_in_through_provider(request, form.get_user())
            messages.success(request, f"You can now sign in with {settings.OIDC_PROVIDER['name']}.")
            return redirect("home")
    return render(request, "accounts/connect.html", {"form": form, "identity": identity})


def _require_provider() -> None:
    if not settings.OIDC_PROVIDER:
        raise Http404("Single sign-on is not set up here.")


def _is_welcoming(page: str) -> bool:
    try:
        return resolve(page.partition("?")[0]).url_name in WELCOMING
    except Resolver404:
        return False
