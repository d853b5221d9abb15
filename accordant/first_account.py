"""On the internet, the first account goes to whoever reads the server's log, not whoever comes first."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.deprecation import MiddlewareMixin

from projects.models import User


def first_account_link() -> str:
    return f"{settings.PUBLIC_URL}{reverse('first-account')}?key={_key()}"


class Guard(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        match = request.resolver_match
        if not settings.PUBLIC_URL or not match or match.url_name != "first-account":
            return None
        if constant_time_compare(request.GET.get("key", ""), _key()) or User.objects.exists():
            return None
        return render(request, "accounts/not_set_up.html", status=403)


def _key() -> str:
    return salted_hmac("accordant.first_account", settings.PUBLIC_URL, algorithm="sha256").hexdigest()[:32]
