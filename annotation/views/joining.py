"""The page behind a class link. It is in this app because whoever joins also enters the open round."""

from contextlib import suppress

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.actions.latecomers import enter_open_round
from annotation.crowds.actions import crowd_of
from annotation.crowds.joining import join_crowd
from annotation.models import UNFINISHED
from annotation.queue.drawing import draw
from annotation.queue.queries import open_queues
from annotation.training.steps import next_exercise
from common.forms import refusals_shown_on
from projects.access import access_class_link, memberships
from projects.actions.seats import WHY_CLOSED, NamesakeArrived, take_seat
from projects.joining_form import JoiningForm
from projects.models import ClassLink, Member, User
from projects.single_sign_on.newcomers import visitor


@login_not_required
def join_class(request: HttpRequest, code: str) -> HttpResponse:
    if (link := access_class_link(code)) is None:
        return render(request, "accounts/join_class.html", status=404)
    if crowd := crowd_of(link):
        return join_crowd(request, crowd)
    why_closed = WHY_CLOSED.get(link.state)
    context = {"link": link, "why_closed": why_closed}
    if user := visitor(request):
        if request.method == "POST":
            member = _seat(link, user, [])
            if not request.user.is_authenticated:
                login(request, user)
            return _start(member)
        seat = memberships(request.user).filter(project=link.project_id).first()
        return render(request, "accounts/join_class.html", context | {"seat": seat, "visitor": user})
    form = JoiningForm(request, link, is_open=not why_closed)
    if form.is_valid():
        with refusals_shown_on(form):
            member = _seat_by_name(link, form)
            login(request, member.user)
            return _start(member)
    return render(request, "accounts/join_class.html", context | {"form": form})


def _seat_by_name(link: ClassLink, form: JoiningForm) -> Member:
    # After a double click, the second try finds the account that the first click made.
    with suppress(NamesakeArrived):
        return _seat(link, *form.account())
    return _seat(link, *form.account())


@transaction.atomic
def _seat(link: ClassLink, user: User, namesakes: list[User]) -> Member:
    member, is_new = take_seat(link, user, namesakes=namesakes)
    if is_new:
        enter_open_round(member)
    return member


def _start(member: Member) -> HttpResponse:
    unfinished = member.assignments.filter(status__in=UNFINISHED, round__discussion_opened_at=None)
    first = unfinished.order_by("-round", "pk").only("pk", "annotator").first()
    drawn = (draw(queue.round, member) for queue in open_queues(member))
    return redirect(next_exercise(member) or first or next(filter(None, drawn), member.project))
