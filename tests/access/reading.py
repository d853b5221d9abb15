"""Everything that one member can fetch: each route, about each thing, with each of its choices."""

from itertools import product
from urllib.parse import urlencode

from annotation.models import Flag
from curation.gold import Rule
from exchange.exporting.options import ALL, FORMATS
from tests.access.bodies import bodies, sides
from tests.access.material import awkward
from tests.access.table import ACCESS
from tests.access.visiting import Visitor, address, open_ids, routes

TABLES = ["documents", "measures", "pairs", "annotators", "categories", "sources", "confusion"]
RULES = [{"rule": rule} for rule in Rule.values]
EXPORTS = [{"labels": labels, "format": name} for labels, name in product([ALL, *Rule.values], FORMATS)]
CASES = [
    {"kind": "all", "order": "text"},
    {"kind": "all", "document": "secret"},
    {"kind": "missed", "names": "hidden"},
    {"kind": "all", "question": "kind"},
    {"kind": "all", "question": "mood", "document": awkward("document")},
    {"kind": "all", "decided": "yes"},
    {"cause": "guideline_gap", "annotator": awkward("bob")},
    {"document": awkward("sought")},
]
QUERIES = {
    "cases": CASES,
    "api-cases": CASES,
    "flags": [{"state": "settled"}, {"kind": "skipped"}],
    "api-flags": [{"open": "false"}],
    "report-table": [{"name": "secret"}, {"name": awkward("sought")}],
    "history-chart": [{"download": ""}],
    "guideline-table": [{"measure": "kind"}],
    "gold": [*RULES, {"question": "kind"}, {"question": "mood"}],
    "scores-csv": RULES,
    "adjudicate": [{"names": "hidden"}],
    "export": [{"labels": ALL}, {"labels": "majority", "card": ""}],
    "export-counts": [{"labels": ALL}, {"labels": "majority", "exact": ""}],
    "api-export": [
        *EXPORTS,
        {"pseudonymise": "true"},
        {"labels": "majority", "format": "dataset", "split": "50/25/25", "group_by": awkward("key")},
    ],
    "api-export-card": [{"labels": rule} for rule in Rule.values],
    "api-export-counts": [{"labels": rule} for rule in Rule.values],
    "api-estimate-file": [{"format": "json"}],
    "api-series-paper": [{"format": "csv"}, {"format": "svg"}],
}
# Of a group's part, a lead fetches only the pages that differ from those of another round.
OF_A_PART = {"round", "manage-round", "report", "cases", "comparison", "api-round", "api-own-result"}
OF_A_PART |= {"training", "answer-key", "api-keys"}


def subjects(world):
    usual = open_ids(world)
    secret = usual | {
        "document_id": world.secret.pk,
        "flag_id": world.secret_flag.pk,
        "case_id": world.secret_case.pk,
        "thread_id": world.first.threads.get(document=world.secret).pk,
        "decision_id": world.secret_decision.pk,
        "import_id": world.failed_import.pk,
    }
    yield from (usual, secret, secret | {"round_id": world.second.pk, "number": 2})
    yield from (usual | {"assignment_id": assignment.pk} for assignment in world.secret.assignments.all())
    yield from (
        usual | {"name": name} for name in [*TABLES, "reliability", "confusion-mood", "confusion-kind"]
    )
    yield from (usual | rule for rule in RULES)
    yield from (usual | {"chart": "shift", "suffix": "svg"}, usual | {"chart": "learning", "suffix": "json"})


def subjects_in_groups(world):
    """The sets, a test, the guideline of the first group, and that group's work on the shared document."""
    usual, part = open_ids(world), world.their_part
    yield from (usual | {"set_id": round_set.pk} for round_set in (world.groups, world.trial))
    yield usual | {"round_id": world.test.pk, "document_id": world.tested.pk}
    yield usual | {"guideline_id": part.group.guideline_id}
    flag = Flag.objects.get(assignment__round=part)
    yield usual | {
        "round_id": part.pk,
        "document_id": world.shared.pk,
        "assignment_id": flag.assignment_id,
        "flag_id": flag.pk,
        "case_id": part.cases.get(question="").pk,
        "thread_id": part.threads.get().pk,
    }
    yield usual | {"round_id": world.own_part.pk, "document_id": world.shared.pk}
    yield usual | {"round_id": world.next_text.rounds.first().pk, "document_id": world.secret.pk}


def queries_about(world):
    """Those that name things of the project."""
    compared = [
        sides(world),
        {"before": f"round:{world.first.pk}", "after": f"round:{world.second.pk}"},
        {"before": f"set:{world.groups.pk}", "after": f"set:{world.next_text.pk}"},
    ]
    named = [{"to": f"{pk}.1"} for pk in (world.rival.pk, world.their_part.group.guideline_id)]
    return {"compare": compared, "api-compare": compared, "guideline-changes": named}


def everything_for(world, member):
    """Also the answers to what a member can send about a round or a piece of work."""
    visitor, sent, answers = Visitor(member.user), bodies(world, world.secret_case), {}
    queries = QUERIES | queries_about(world)
    # A group's part is an ordinary round, so the choices of its pages are not tried again.
    tried = [*((ids, True) for ids in subjects(world)), *((ids, False) for ids in subjects_in_groups(world))]
    for (ids, in_full), route in product(tried, routes()):
        if route.name in ("api-schema", "reset-password", "manual-picture"):  # They are about no project.
            continue
        if not in_full and member.is_lead and "round_id" in route.parameters and route.name not in OF_A_PART:
            continue
        for method in ACCESS[route.name]:
            path = address(world, route, ids)
            if method == "GET":
                choices = queries.get(route.name, []) if in_full else []
                requests = [(f"{path}?{urlencode(query)}", None) for query in [{}, *choices]]
            else:
                requests = [(path, sent.get(route.name))] if route.parameters else []
            for target, body in requests:
                if (method, target) not in answers:
                    answers[method, target] = visitor.ask(route, method, target, body)
    return list(answers.values())
