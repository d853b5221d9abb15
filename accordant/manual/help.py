"""Which section of the manual a page's Help opens. A test checks that every page has one that exists."""

from django.http import HttpRequest
from django.urls import reverse

# By the manual's page and heading, the names of the routes.
SECTIONS = {
    "access#a-class-link": "join-class class-link",
    "access#deleting-an-account": "delete-account",
    "access#joining-and-leaving": "sign-in join people",
    "access#passwords": "forgotten-password reset-password account all-accounts reset-member",
    "access#signing-out": "sign-out",
    "access#single-sign-on": "provider provider-return connect-account",
    "access#the-first-account": "first-account",
    "access#the-log": "log",
    "annotating": "editor next-assignment",
    "annotating#compare-your-work": "comparison",
    "annotating#your-work-is-saved-as-you-go": "assignment-history",
    "archive#restoring": "restore restoration",
    "classes": "new-groups",
    "classes#groups": "manage-set",
    "classes#in-class": "round-set next-text",
    "codebooks": "load-guideline named-load-guideline",
    "exporting": "export",
    "gold": "gold",
    "gold#adjudicating": "adjudicate next-open",
    "gold#discussing-disagreements": "cases thread",
    "guidelines": "guideline",
    "guidelines#comparing-printing-and-rating": "guideline-changes version named-version",
    "guidelines#the-draft": "draft named-draft",
    "importing": "import import-new",
    "importing#files-that-arrive-one-at-a-time": "annotator",
    "importing#the-preview": "import-preview",
    "language-models#a-sentence-from-a-model": "new-proposal proposal",
    "language-models#running-a-guideline": "new-run",
    "language-models#setting-an-endpoint": "endpoints endpoint",
    "language-models#trying-a-draft": "try-draft named-try-draft draft-try",
    "models#how-good-is-it": "round-models judged-run run-disagreements",
    "models#predictions-in-a-file": "import-predictions",
    "models#runs": "models run prediction",
    "papers": "series-paper",
    "prevalence": "prevalence study",
    "prevalence#apply": "new-estimate estimate",
    "queue#workers-from-prolific": "crowd",
    "reports#across-versions": "history",
    "reports#is-that-enough": "project-settings",
    "reports#one-round": "report",
    "rounds#deleting": "delete-project delete-round delete-set delete-document",
    "rounds#documents": "documents document",
    "rounds#flags-and-replies": "flags",
    "rounds#from-blind-work-to-discussion": "round",
    "rounds#managing-a-round": "manage-round",
    "rounds#opening-a-round": "new-round",
    "rounds#rerunning-a-round": "rerun-round",
    "samples": "samples sample",
    "samples#adding-documents-to-an-open-round": "add-to-round",
    "samples#how-many-documents": "planner",
    "search": "search",
    "search#changing-gold-in-bulk": "bulk-change bulk-changes",
    "search#consistency": "consistency",
    "series": "new-series series",
    "suggestions": "suggestions",
    "suggestions#contradicted-gold": "contradictions",
    "suggestions#the-built-in-learner": "new-learner",
    "suggestions#what-to-look-at-next": "doubted",
    "training": "training new-exercise answer-key",
    "trials#a-trial": "new-trial",
    "trials#comparing-any-two": "compare",
    "trials#rival-guidelines": "new-guideline named-guideline guideline-settings",
    "trials#the-table-of-guidelines": "guideline-table",
    "tutorial": "home new-project project",
}
SECTION_OF = {route: section for section, routes in SECTIONS.items() for route in routes.split()}
# An annotator who opens one of these is not running the study.
FOR_ANNOTATORS = dict.fromkeys(["project", "round", "round-set", "guideline"], "annotating")
# A trial shares these routes with a round in groups.
FOR_TRIALS = dict.fromkeys(["round-set", "manage-set"], "trials#a-trial")


def help_links(request: HttpRequest) -> dict[str, str]:
    route = (request.resolver_match and request.resolver_match.url_name) or ""
    return {
        "help_url": _url(SECTION_OF.get(route, "")),
        "trial_help_url": _url((SECTION_OF | FOR_TRIALS).get(route, "")),
        "annotators_help_url": _url((SECTION_OF | FOR_ANNOTATORS).get(route, "")),
    }


def _url(section: str) -> str:
    name, _, anchor = section.partition("#")
    return reverse("manual-page", args=[name], fragment=anchor or None) if name else reverse("manual")
