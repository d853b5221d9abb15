"""Which reports, and which variables in one, a reader may not see yet. `annotation.pooled` has the rule."""

from copy import copy, deepcopy
from typing import Any

from django.db.models import Exists, OuterRef

from agreement.findings.advice import task_of
from agreement.measures.results import result
from agreement.measures.scope import ON_LABELS
from agreement.models import DocumentResult, Report
from agreement.reliability.rows import WITHHELD, documents_behind
from agreement.reliability.variables import Variable, variables_of
from agreement.structure.families import GIVEN_SPANS, Family, families_in
from annotation.access import blind_to
from annotation.models import Round
from annotation.pooled import FEWEST_POOLED, Withheld, blind_rounds, withheld_rounds
from projects.models import Member


def withheld_from(reader: Member | None) -> set[int]:
    """Ids of rounds. The command line has no reader, and nothing is withheld from it.

    A report on a larger round can rest on few documents too: if it is out of date, or if most documents have
    only one submission so far.
    """
    if reader is None:
        return set()
    later = Report.objects.filter(round=OuterRef("round"), pk__gt=OuterRef("pk"), finished_at__isnull=False)
    small = Report.objects.filter(
        ~Exists(later), round__project=reader.project_id, result__counts__compared_documents__lt=FEWEST_POOLED
    )
    rows = DocumentResult.objects.filter(DocumentResult.of_report(OuterRef("pk")), round=OuterRef("round"))
    telling = small.filter(Exists(rows.filter(blind_to(reader), submissions__gt=1)))
    return withheld_rounds(reader) | set(telling.values_list("round", flat=True))


def refuse_if_withheld(round_: Round, reader: Member) -> None:
    if round_.pk in withheld_from(reader):
        raise Withheld


def as_seen_by(reader: Member | None, reports: list[Report]) -> list[Report]:
    """The reports, with copies in place of those in which a variable has to be withheld. Never save a copy.

    A conditional question, an attribute or a kind of structure can rest on a few documents of a large round.
    If the reader is blind to any document of that round, it is withheld, whether or not that document is one
    of the few: otherwise the withholding itself would tell.
    """
    thin = [(_on_few_items(report), _on_few_documents(report)) for report in reports]
    telling = [report.round_id for report, hidden in zip(reports, thin, strict=True) if any(hidden)]
    blind = blind_rounds(reader, telling) if reader else set()
    return [
        _without(report, *hidden) if any(hidden) and report.round_id in blind else report
        for report, hidden in zip(reports, thin, strict=True)
    ]


def _on_few_items(report: Report) -> list[Variable]:
    variables = variables_of(report.scheme) if report.result else []
    found = [(own, of) for own in variables if (of := own.result_in(report.figures))]
    return [own for own, of in found if (count := documents_behind(of)) is not None and count < FEWEST_POOLED]


def _on_few_documents(report: Report) -> list[Family]:
    families = families_in(report.figures) if report.result else []
    return [own for own in families if report.documents_with(own.key) < FEWEST_POOLED]


def _without(original: Report, variables: list[Variable], families: list[Family]) -> Report:
    report = copy(original)
    report.original, report.withheld = (
        original,
        frozenset([own.key for own in variables] + [own.key for own in families]),
    )
    report.result, report.by_annotator = deepcopy(original.result), deepcopy(original.by_annotator)
    figures, people = report.figures, report.people
    for variable in variables:
        _blank(variable.result_in(figures))
    for family in families:
        _blank_structure(report, family)
    names = {own.name for own in variables if not own.category}
    for own in [*people["pairs"], *(annotator["without"] for annotator in people["annotators"])]:
        own["questions"].update({name: result(reason=WITHHELD) for name in names & own["questions"].keys()})
    if next(iter(report.scheme.question_names().values()), None) in names:
        figures["measures"].update({name: result(reason=WITHHELD) for name in ON_LABELS})
    figures["resampling"]["shifts"] = {}  # They say what single documents do to each measure.
    confusion, advice = original.findings.get("confusion", {}), original.findings.get("advice", [])
    hidden = report.withheld | ({""} if GIVEN_SPANS in families else set())  # That key has the categories.
    report.findings = original.findings | {
        "confusion": {key: cells for key, cells in confusion.items() if key not in hidden},
        "advice": [item for item in advice if not _is_about(item, report.withheld, names)],
    }
    return report


def _is_about(advice: dict[str, Any], keys: frozenset[str], names: set[str]) -> bool:
    """Advice on a condition counts the documents on which the later questions were asked."""
    later = advice["facts"]["names"] if advice["kind"] == "condition" else []
    return task_of(advice) in keys or not names.isdisjoint(later)


def _blank_structure(report: Report, family: Family) -> None:
    figures: Any = report.result
    for own in figures["measures"], *(pair["measures"] for pair in report.people["pairs"]):
        own.update({key: result(reason=WITHHELD) for key in family.measures if key in own})
    _blank(figures.get(family.name, {}))
    for part in figures.get("structure", {}), figures["limits"]:
        part.pop(family.name, None)
    figures["documents_with"].pop(family.key, None)
    for annotator in report.people["annotators"]:
        annotator.get("structure", {}).pop("links" if family.name == "chains" else family.name, None)
    # Where all spans were given, a category's count says how often it was chosen.
    for category in (
        figures["categories"].values() if family is GIVEN_SPANS and not report.measures_spans else ()
    ):
        category["spans"] = 0


def _blank(part: Any) -> None:
    """Empty every measure, share and count in a variable's part of a result."""
    for key, value in part.items():
        if isinstance(value, dict) and isinstance(value.get("exact"), bool):
            part[key] = result(reason=WITHHELD)
        elif isinstance(value, dict):
            _blank(value)
        elif isinstance(value, int | float):
            part[key] = None
