"""A round's submissions as a comparison reads them. What it works out from them is kept for the next."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from django.db.models import Count, Q

from agreement import measures
from agreement.computing.memos import Memos
from agreement.computing.same_spans import has_evidently_given_spans
from agreement.computing.stamps import Stamp, stamps_of
from agreement.inputs import attributes_of, measurable, questions_of, structure_of
from agreement.measures.comparing.basis import Team, Teams
from agreement.measures.comparing.evidence import Evidence, missing_in
from agreement.measures.shapes import Figures
from agreement.models import Report
from annotation.assistance.reliability import is_set_aside, measured_submissions
from annotation.models import Round, Status
from annotation.queue.queries import queue_of, short_of_a_pair
from annotation.submissions import with_submissions
from annotation.training.checks import has_key
from guidelines.quotes import Quotes

SHARES = 31  # into which a large round's documents are dealt, so that a submission leaves most as they were
LARGE = 500


class RoundEvidence:
    """The round's submissions as they are now, without the documents that its guideline quotes."""

    def __init__(self, report: Report) -> None:
        self.round = round_ = report.round
        self.scheme, self.submitted = round_.version.scheme, measured_submissions(round_)
        self.all_given = has_evidently_given_spans(round_)
        self.ground = [self.scheme.model_dump_json(), self.all_given]
        stamps = stamps_of(self.submitted)
        self.keys = {stamp.name: stamp.key for stamp in stamps.values()}
        teams, quoted = self._teams(stamps)
        quoted = quoted if report.findings.get("quoted_documents") else set()
        self.teams = {name: team for name, team in teams.items() if name not in quoted}
        self.missing = _missing(round_, teams)
        revision = Round.objects.values_list("revision", flat=True).get(pk=round_.pk)
        self.is_current = revision == report.round_revision and not quoted

    def against(self, other: Round) -> Evidence:
        def recall(teams: Teams, method: Any, measure: Callable[[], Figures]) -> Figures:
            work = [
                (self.keys[name], sorted((who, sorted(answered)) for who, answered in teams[name].items()))
                for name in sorted(teams)
            ]
            memos = Memos(self.round.pk, f"against {other.pk}")
            found = memos.recall([self.ground, work, method], measure)
            memos.forget_others()
            return found

        scheme = self.scheme
        return Evidence(
            self.teams,
            self._read,
            questions_of(scheme),
            self.missing,
            self.is_current,
            attributes_of(scheme),
            structure_of(scheme),
            recall,
        )

    def _read(self, names: Collection[str]) -> Iterator[measures.Document]:
        entries = with_submissions(self.round.project.documents.filter(name__in=list(names)), self.submitted)
        return (measurable(*entry, self.scheme, all_given=self.all_given) for entry in entries)

    def _teams(self, stamps: dict[int, Stamp]) -> tuple[dict[str, Team], set[str]]:
        """All documents' teams, and the documents whose answers the guideline's examples give away."""
        dealt = defaultdict(list)
        for pk in sorted(stamps):
            dealt[pk % SHARES if len(stamps) > LARGE else 0].append(pk)
        memos, teams, quoted = Memos(self.round.pk, "teams"), dict[int, Team](), set[int]()
        for distinct, by_document, own_quoted in memos.recall_each(
            list(dealt.values()),
            lambda ids: [self.ground, [(pk, stamps[pk].key) for pk in ids]],
            lambda shares: map(self._share, shares),
        ):
            shared = [{who: frozenset(answered) for who, answered in team} for team in distinct]
            teams.update((pk, shared[number]) for pk, number in by_document)
            quoted.update(own_quoted)
        memos.forget_others()
        return {stamps[pk].name: teams[pk] for pk in sorted(teams)}, {stamps[pk].name for pk in quoted}

    def _share(self, ids: list[int]) -> list[Any]:
        """Many documents have the same annotators, who answer the same questions, and can share one team."""
        teams, questions = defaultdict(list), self.scheme.question_names()
        given = self.submitted.filter(document__in=ids).order_by("document", "annotator")
        for pk, who, answers in given.values_list("document", "annotator__name", "submission__answers"):
            teams[pk].append((who, tuple(sorted(questions[id_] for id_ in answers))))
        numbers: dict[Any, int] = {}
        by_document = [(pk, numbers.setdefault(tuple(team), len(numbers))) for pk, team in teams.items()]
        quotes, texts = Quotes(self.scheme), self.round.project.documents.filter(pk__in=ids)
        rows = texts.values_list("pk", "text").iterator() if quotes.texts else ()
        return [list(numbers), by_document, [pk for pk, text in rows if quotes.are_from(text)]]


def _missing(round_: Round, teams: Teams) -> int:
    if queue_of(round_):
        return short_of_a_pair([round_]).get(round_.pk, 0)
    by_document = (
        round_.assignments.filter(~has_key(), ~is_set_aside())
        .values("document")
        .alias(assigned=Count("*"), done=Count("status", filter=Q(status=Status.SUBMITTED)))
    )
    return max(missing_in(teams), by_document.filter(assigned__gt=1, done__lt=2).count())
