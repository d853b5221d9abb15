"""Which spans of different annotators vote on the same case."""

from collections import defaultdict
from collections.abc import Sequence

from agreement.inputs import measurable, settings_for
from agreement.models import Case
from annotation.models import Document, Round
from annotation.submissions import Submitted
from annotation.work import Span

Group = dict[int, Span]  # by member
Entry = tuple[Document, list[Submitted]]
# Gold must not move when a lead tries other parameters in a report.
PARAMETERS = {"alpha": 1.0, "beta": 1.0, "position": "characters", "attributes": False}


def aligned(round_: Round, entries: Sequence[Entry]) -> dict[int, list[Group]]:
    """Each document's groups, by its id."""
    groups = {document.pk: _obvious(submissions) for document, submissions in entries}
    groups |= _from_report(round_, [entry for entry in entries if groups[entry[0].pk] is None])
    solved = _solved(round_, [entry for entry in entries if groups[entry[0].pk] is None])
    return {pk: solved[pk] if found is None else found for pk, found in groups.items()}


def _distinct(submissions: list[Submitted]) -> dict[tuple[int, int, int, str], Span]:
    """By vote. Of an annotator's identical spans the first counts, as in gamma."""
    return {
        (submitted.annotator_id, span["start"], span["end"], span["category"]): span
        for submitted in submissions
        for span in reversed(submitted.work["spans"])
    }


def _obvious(submissions: list[Submitted]) -> list[Group] | None:
    """Where all who marked anything marked the same."""
    groups: dict[tuple[int, int, str], Group] = defaultdict(dict)
    for (member, start, end, category), span in _distinct(submissions).items():
        groups[start, end, category][member] = span
    markers = sum(bool(submitted.work["spans"]) for submitted in submissions)
    return list(groups.values()) if all(len(group) == markers for group in groups.values()) else None


def _from_report(round_: Round, entries: Sequence[Entry]) -> dict[int, list[Group]]:
    """The latest report's groups, for the documents whose votes are still the same."""
    report = round_.reports.exclude(finished_at=None).only("parameters", "round").last() if entries else None
    if report is None or any(report.parameters[name] != value for name, value in PARAMETERS.items()):
        return {}
    cases = defaultdict(list)
    found = Case.objects.filter(
        report=report, question="", document__in=[document.pk for document, _ in entries]
    )
    for pk, annotators, votes in found.order_by("number").values_list("document", "annotators", "votes"):
        cases[pk, annotators.count("|") - 1].append([tuple(vote) for vote in votes])
    groups = {}
    for document, submissions in entries:
        spans, stored = _distinct(submissions), cases[document.pk, len(submissions)]
        if {vote for votes in stored for vote in votes} == spans.keys():
            groups[document.pk] = [{vote[0]: spans[vote] for vote in votes} for votes in stored]
    return groups


def _solved(round_: Round, entries: Sequence[Entry]) -> dict[int, list[Group]]:
    if not entries:
        return {}
    from agreement.measures.alignment import read_groups
    from agreement.measures.solver.solve import solve
    from agreement.measures.units import pack

    scheme = round_.version.scheme
    documents = [measurable(document, submissions, scheme) for document, submissions in entries]
    packed = pack([[s.spans for s in d.submissions] for d in documents], settings_for(scheme, PARAMETERS))
    alignments = read_groups(packed, solve(packed.problems, packed.dissimilarity))
    return {
        document.pk: [
            {submissions[who].annotator_id: submissions[who].work["spans"][i] for who, i in group["spans"]}
            for group in groups
        ]
        for (document, submissions), groups in zip(entries, alignments, strict=True)
    }
