"""Resetting a forgotten password, with a link that came by mail or from the administrator."""

from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from common.forms import refusals_shown_on
from projects.actions.passwords import after_reset
from projects.attempts import count_mail
from projects.browsers import source_of
from projects.credentials import refuse_if_passwords_are_off
from projects.forms import ForgottenForm
from projects.models import User
from projects.single_sign_on.newcomers import connect, vouched_for


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None)
    sends_links = settings.SENDS_MAIL and settings.ALLOWS_PASSWORDS
    if sends_links and form.is_valid():
        with refusals_shown_on(form):
            count_mail(form.cleaned_data["email"], source_of(request))
            form.save(
                domain_override=request.get_host(),
                use_https=request.is_secure(),
                subject_template_name="accounts/reset_subject.txt",
                email_template_name="accounts/reset_mail.txt",
            )
            messages.success(request, "If an account has that address, a link is on its way.")
            return redirect("sign-in")
    return render(request, "accounts/forgotten.html", {"form": form if sends_links else None})


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(**given, identity=vouched_for(self.request))

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The link can also connect the account to single sign-on, which is all it does without passwords."""
        if "connect" not in request.POST:
            refuse_if_passwords_are_off()
            return super().post(request, *args, **kwargs)
        if not (identity := vouched_for(request)):
            return redirect(request.path)
        user = cast(User, self.user)
        with transaction.atomic():
            after_reset(user)
            user.set_unusable_password()  # This also uses up the link, and signs other browsers out.
            user.save(update_fields=["password"])
            connect(user, identity)
        login(request, user)
        return redirect("home")

    def form_valid(self, form: Any) -> HttpResponse:
        after_reset(form.user)
        return super().form_valid(form)
