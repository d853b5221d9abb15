"""Every route, with every method that it answers, as everyone."""

from urllib.parse import urlencode

import pytest

from tests.access.bodies import bodies, sides
from tests.access.table import ACCESS
from tests.access.visiting import Visitor, address, open_ids, routes

pytestmark = pytest.mark.django_db

LEADS = {"lead", "lead's token"}
OWNER = {"annotator", "annotator's token"}
EDITORS = LEADS | OWNER | {"second lead"}
MEMBERS = EDITORS | {"second annotator", "third annotator"}
ACCOUNTS = MEMBERS | {"another project's lead", "administrator", "removed lead", "removed lead's token"}
ADMITTED = {
    "public": ACCOUNTS | {"stranger"},
    "account": ACCOUNTS,
    "member": MEMBERS,
    "lead": LEADS | {"second lead"},
    "annotator": MEMBERS - LEADS - {"second lead"},
    "reader": EDITORS | {"second annotator"},
    "editor": EDITORS,
    "own": OWNER,
    "own+lead": OWNER | LEADS | {"second lead"},
    "author": LEADS,
    "uploader": LEADS,
    "administrator": {"administrator"},
}
PERSONAL = {"own", "own+lead", "author", "uploader", "reader", "editor"}
# Whoever is admitted to these writes nothing: no job is running, or the thing is done already.
IDLE = {name for name in ACCESS if "cancel" in name} | {
    *("forgotten-password", "all-accounts", "draft-preview", "open-discussion", "api-open-discussion"),
    *("report", "gold", "api-evaluation", "api-report", "estimate", "show-class-link"),
    *("named-draft-preview", "round-set", "compare", "api-compare", "guideline-table", "api-trial-plan"),
    *("api-sample-preview", "bulk-change", "api-bulk-preview", "consistency", "api-consistency"),
    "api-former-order",
    *("api-language-run-plan", "api-try-plan", "api-proposal-plan", "named-try-draft", "draft-try"),
    *("round-models", "judged-run", "run-disagreements"),
}
# A search brings its index up to date before it answers.
SEARCH_INDEX = {f"search_{own}" for own in ("indexedround", "staledocument", "indexedgold", "markterm")}
IN_A_TEST = [
    "training",
    "begin-exercise",
    "answer-key",
    "api-exercise",
    "api-begin",
    "api-key",
    "api-admissions",
]
# These are not there without one. tests/projects/test_single_sign_on.py asks for them.
NEED_A_PROVIDER = {"provider", "provider-return", "connect-account"}
# One admitted visitor is enough for these.
SLOW = {"add-demo", "api-schema", "api-report-file", "project-report-file"}
SLOW |= {"api-bulk-changes"}
SLOW |= {name for name in ACCESS if name.endswith("-chart")}


def methods_of(view):
    return {name.upper() for name in view.cls.http_method_names if hasattr(view.cls, name)} - {
        "HEAD",
        "OPTIONS",
    }


def test_the_table_knows_every_route_and_every_method_of_the_api():
    assert sorted(route.name for route in routes()) == sorted(ACCESS)
    api = {route.name: methods_of(route.view) for route in routes() if hasattr(route.view, "cls")}
    assert api == {name: set(methods) for name, methods in ACCESS.items() if name.startswith("api-")}


@pytest.fixture(scope="module")
def visitors(world):
    return {
        "lead": Visitor(world.lead.user),
        "second lead": Visitor(world.blind_lead.user),
        "annotator": Visitor(world.annotator.user),
        "second annotator": Visitor(world.bob.user),
        "third annotator": Visitor(world.dan.user),
        "another project's lead": Visitor(world.outsider.user),
        "administrator": Visitor(world.administrator),
        "removed lead": Visitor(world.removed.user),
        "stranger": Visitor(),
        "lead's token": Visitor(token=world.tokens["lead"]),
        "annotator's token": Visitor(token=world.tokens["annotator"]),
        "removed lead's token": Visitor(token=world.tokens["removed"]),
    }


def requests_of(world, ids):
    sent = bodies(world, world.case)
    confirmed = {"api-project": world.project, "api-round": world.first, "api-document": world.open}
    # Only a guideline that nobody has worked under can be deleted.
    unused = world.own_part.group.guideline
    confirmed |= {"api-set": world.next_text, "api-guideline": unused, "api-sample": world.sample}
    # The first round is over, and the annotator's work on the open document can no longer change.
    still_open = {
        "api-add-annotator": {"round_id": world.second.pk},
        **{
            name: {"member_id": world.imported.pk}
            for name in ("annotator", "api-rename-member", "api-merge-member")
        },
        **{
            name: {"round_id": world.queue.pk}
            for name in ("draw", "api-draw", "api-queue", "api-former-order", "api-doubt-order")
        },
        **{name: {"round_id": world.second.pk} for name in ("add-to-round", "api-add-to-round")},
        **{name: {"link_id": world.crowd_link.pk} for name in ("crowd", "api-crowd")},
        **{name: {"round_id": world.test.pk, "document_id": world.tested.pk} for name in IN_A_TEST},
        "api-seat": {"set_id": world.empty_set.pk},
        "api-hand-over": {"round_id": world.second.pk},
        "api-assignment-changes": {"assignment_id": world.annotator.assignments.filter(revision=0).last().pk},
    }
    for route in routes():
        for method, level in ACCESS[route.name].items() if route.name not in NEED_A_PROVIDER else ():
            deleted = {"guideline_id": unused.pk} if method == "DELETE" else {}
            path = address(world, route, ids | still_open.get(route.name, {}) | deleted)
            if method == "DELETE" and route.name in confirmed:
                path += "?" + urlencode({"confirm": confirmed[route.name].name})
            if route.name == "compare" or (route.name, method) == ("api-compare", "GET"):
                path += "?" + urlencode(sides(world))
            yield level, (route, method, path, None if method == "GET" else sent.get(route.name))


def faults_of(answer, is_admitted, who):
    if answer.type == "text/html" and "default-src 'self'" not in answer.headers.get(
        "Content-Security-Policy", ""
    ):
        yield "has no Content-Security-Policy"
    if not is_admitted:
        if not answer.is_refusal or answer.written:
            yield f"is not refused, or wrote to {answer.written}"
        return
    # The lead is not chosen for the queue, since one who could draw is blind and gets no archive.
    is_idle = answer.route in IDLE or (who in LEADS and answer.route in ("draw", "api-draw"))
    is_get = answer.request.startswith("GET")
    # No worker runs here, so the installation is not healthy.
    expected = answer.status == 503 if answer.route == "health" else answer.status < 400
    if answer.is_refusal or not expected:
        yield f"does not get through: {answer.content[:200]}"
    # Django moves a reset link's secret from the address to the session.
    elif is_get and answer.written - SEARCH_INDEX - {
        "django_session" if answer.route == "reset-password" else "projects_event"
    }:
        yield f"wrote to {answer.written}"
    elif not (is_get or answer.written or is_idle):
        yield "did nothing"


def test_each_route_admits_those_in_the_table_and_nobody_else(world, visitors):
    faults = []
    for level, request in requests_of(world, open_ids(world)):
        route, was_admitted = request[0], False
        for who, visitor in visitors.items():
            # A token opens the API and no page.
            is_at_a_page = "token" in who and not route.name.startswith("api-")
            is_admitted = ("stranger" if is_at_a_page else who) in ADMITTED[level]
            if ("second" in who and level not in PERSONAL) or (is_at_a_page and who != "lead's token"):
                continue
            if "third" in who and level != "reader":
                continue
            if is_admitted and was_admitted and route.name in SLOW:
                continue
            if route.name == "join-class" and request[1] == "POST" and who == "removed lead":
                continue  # tests/projects/test_class_links.py has the refusal.
            if route.name in ("join", "join-class") and request[1] == "POST" and who in MEMBERS:
                continue  # They have joined.
            if route.name.endswith("delete-account") and is_admitted and who != "annotator":
                continue  # A project's only lead and the administrator have to hand over first.
            was_admitted |= is_admitted
            answer = visitor.ask(*request)
            faults += [f"{who}: {answer} {fault}" for fault in faults_of(answer, is_admitted, who)]
    assert not faults, "\n".join(faults)


def test_ones_own_project_in_the_address_opens_nothing_of_another(world, visitors):
    own = {"project_id": world.outsider.project_id, "round_id": world.other_round.pk}
    answers = [
        visitors["another project's lead"].ask(*request)
        for _, request in requests_of(world, open_ids(world) | own)
        if own.keys() & request[0].parameters
        and sum(name.endswith("_id") for name in request[0].parameters) > 1
    ]
    assert len(answers) > 40
    assert [answer for answer in answers if answer.written] == []
    # Withdrawing a link that is not there goes back to the list.
    assert [answer.route for answer in answers if not answer.is_refusal] == ["withdraw-invitation"]


def test_a_method_that_the_table_lacks_is_no_way_in_to_a_page(world, visitors):
    ids, faults = open_ids(world), []
    for route in routes():
        levels = ACCESS[route.name]
        if route.name.startswith("api-"):
            continue
        admitted = set().union(*(ADMITTED[level] for level in levels.values()))
        # A page reads no form from other methods, so DELETE stands for them all.
        for method in {"GET", "POST", "DELETE"} - levels.keys():
            for who in "lead", "annotator", "another project's lead":
                if who in admitted and (method == "DELETE" or route.name in SLOW):
                    continue
                answer = visitors[who].ask(route, method, address(world, route, ids))
                is_shut = answer.is_refusal or answer.status == 405
                if answer.written - {"projects_event"} or not (is_shut or who in admitted):
                    faults.append(f"{who}: {answer} wrote to {answer.written}")
    assert not faults, "\n".join(faults)
