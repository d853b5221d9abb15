from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.access import access_round, blind_to
from annotation.excerpts import excerpts
from annotation.models import UNFINISHED, Round
from annotation.pooled import Withheld
from common.downloads import download
from common.pages import page_of
from common.spreadsheets import CSV_TYPE, csv_lines
from curation.browsing.filters import structures_of
from curation.evaluations import followed_evaluation, is_withheld, request_evaluation, stamp_of
from curation.gold import Rule, offered_rules
from curation.gold.rules import STRICT
from curation.score_tables import numbers_in, score_rows, scored, subjects
from guidelines.queries import latest_heir
from guidelines.scheme import Scheme
from jobs.queue import cancel, workers_alive
from projects.models import Member

SHOWN = 8


class RuleForm(forms.Form):
    rule = forms.ChoiceField(label="Where no lead has decided", choices=Rule.choices)


def _rule_form(rule: Rule, scheme: Scheme) -> RuleForm:
    form = RuleForm(initial={"rule": rule})
    if rule != Rule.UNANIMOUS:
        form.fields["rule"].widget.choices = offered_rules([scheme])
    return form


def _rule(request: HttpRequest) -> Rule:
    form = RuleForm(request.POST if "rule" in request.POST else request.GET)
    return Rule(form.cleaned_data["rule"]) if form.is_valid() else Rule.MAJORITY


def gold_page(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id, lead=True)
    rule, scheme = _rule(request), round_.version.scheme
    if request.method == "POST":
        request_evaluation(round_, rule)
        return redirect(reverse("gold", args=[round_id], query={"rule": rule}))
    stamp = stamp_of(round_)
    # The page reloads when its count ends. While people submit, another count then would never let it rest.
    is_reloading = urlsplit(request.headers.get("Referer", ""))[2:4] == urlsplit(request.get_full_path())[2:4]
    evaluation = followed_evaluation(round_, rule, stamp, renews=not is_reloading)
    context: dict[str, Any] = {
        "member": member,
        "round": round_,
        "rule": rule,
        "form": _rule_form(rule, scheme),
        "decisions": round_.decisions.count(),
        "has_later_version": latest_heir(round_.version) != round_.version,
        "job": evaluation and evaluation.job,
        "workers_alive": workers_alive(),
        "withheld": is_withheld(round_, rule, member),
    }
    if evaluation and not context["withheld"] and (result := evaluation.result):
        choices = subjects(scheme)
        question = asked if (asked := request.GET.get("question")) in choices else next(iter(choices), "")
        context |= {
            "result": result,
            "is_stale": evaluation.stamp != stamp,
            "is_lenient": rule not in STRICT and _needs_the_rule(result, round_),
            "open_cases": _in_context(result["listed"]["open"], member),
            "to_review": _in_context(result["listed"]["to_review"], member),
            "kinds": _by_kind(result, scheme),
            "subjects": choices,
            "question": question,
            "is_number": question in numbers_in(scheme),
            "texts": [
                (own, result["texts"][own.id])
                for own in scheme.questions
                if own.id in result.get("texts", {})
            ],
            "page": page_of(request, scored(result, scheme, question), 20),
        }
    return render(request, "curation/gold.html", context)


def _needs_the_rule(result: dict[str, Any], round_: Round) -> bool:
    """Whether cases are decided here that the rule `gold` may leave open."""
    if result["decided"].keys() & {"majority", "dawid-skene", "median"}:
        return True
    return "single" in result["decided"] and round_.assignments.filter(status__in=UNFINISHED).exists()


def _by_kind(result: dict[str, Any], scheme: Scheme) -> list[dict[str, Any]]:
    """A row of counts for each kind of case that the scheme has, if it has structure."""
    structures, counts = structures_of(scheme), result.get("kinds", {})
    titles = {"span": scheme.categories and "Spans", "answer": scheme.questions and "Answers", **structures}
    return [
        {"title": title, "structure": kind if kind in structures else "", **counts[kind]}
        for kind, title in titles.items()
        if title and kind in counts
    ]


def _in_context(listed: list[dict[str, Any]], member: Member) -> list[tuple[dict[str, Any], Any]]:
    documents = member.project.documents.filter(pk__in=[entry["document"] for entry in listed])
    names = dict(documents.exclude(blind_to(member, "pk")).values_list("pk", "name"))
    visible = [entry for entry in listed if entry["document"] in names][:SHOWN]
    shown: list[dict[str, Any]] = [entry | {"name": names[entry["document"]]} for entry in visible]
    return list(zip(shown, excerpts([(e["document"], e["start"], e["end"]) for e in shown], 60), strict=True))


@require_POST
def cancel_evaluation(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, _ = access_round(request.user, round_id, lead=True)
    for evaluation in round_.evaluations.select_related("job"):
        if evaluation.job:
            cancel(evaluation.job)
    return redirect(reverse("gold", args=[round_id], query={"rule": _rule(request)}))


def scores_csv(request: HttpRequest, round_id: int) -> HttpResponseBase:
    round_, member = access_round(request.user, round_id, lead=True)
    if is_withheld(round_, _rule(request), member):
        raise Withheld
    evaluation = get_object_or_404(round_.evaluations, rule=_rule(request), result__isnull=False)
    if evaluation.stamp != stamp_of(round_):
        request_evaluation(round_, _rule(request))
        messages.info(
            request, "The scores were out of date, and are being counted again. Download them then."
        )
        return redirect(reverse("gold", args=[round_id], query={"rule": evaluation.rule}))
    rows = score_rows(evaluation.result, round_.version.scheme)
    return download(csv_lines(rows), f"{round_} scores {evaluation.rule}", "csv", CSV_TYPE)
