"""The cases that illustrate a piece of advice. They are the plainest of those that its first link opens."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q
from django.http import QueryDict

from agreement.findings.structure_examples import structure_example
from annotation.excerpts import LONGEST_PASSAGE, Excerpt, excerpts, words_of
from annotation.models import Document, Round
from curation.browsing.cards import member_names, visible_cases
from curation.browsing.filters import DISAGREES, CaseFilterForm
from curation.browsing.lanes import shown_attributes
from curation.browsing.listing import current_list
from curation.cases.case import AnswerCase, Kind, SpanCase, StructureCase
from curation.cases.votes import Mark
from curation.models import ListedCase
from guidelines.kinds import kind_of
from guidelines.scheme import Category, Scheme
from projects.models import Member

EXAMPLES_SHOWN = 3
CANDIDATES = 400
CONTEXT = 70
BRIEF = 300
MOST_NAMES = 3
_DIFFERENCES = ("is_missed", "differs_in_boundary", "differs_in_category", "leading", "trailing")

Example = dict[str, Any]


def examples_for(
    round_: Round,
    advice: Sequence[Mapping[str, Any]],
    member: Member | None,
    pseudonyms: Mapping[int, str] | None,
) -> list[list[Example]]:
    """For each piece of advice, the examples that this member may see."""
    if not any(item["links"] for item in advice):
        return [[] for _ in advice]
    current_list(round_, wait=member is None)
    names = member_names(round_)
    chosen = [
        _plainest(round_, member, names, item["links"][0][1]) if item["links"] else [] for item in advice
    ]
    rows = ListedCase.objects.select_related("document").defer(
        "document__text", "document__meta", "document__layout"
    )
    shown = _shown(
        round_, list(rows.filter(pk__in=[pk for own in chosen for pk in own])), pseudonyms or names
    )
    return [[shown[pk] for pk in own if pk in shown] for own in chosen]


def brief(excerpt: Excerpt) -> Excerpt:
    if len(excerpt.passage) >= LONGEST_PASSAGE:  # Its end was not read.
        return excerpt._replace(passage=excerpt.passage[:BRIEF], after="", is_cut_after=True)
    return excerpt._replace(passage=_shortened(excerpt.passage, BRIEF))


def _plainest(
    round_: Round, member: Member | None, names: dict[int, str], filters: Mapping[str, Any]
) -> list[int]:
    """Cases from different documents, in which as little else as possible goes on."""
    form = CaseFilterForm(round_, names, QueryDict(urlencode({**filters, "order": "text"}, doseq=True)))
    cases = form.filtered(visible_cases(round_, member), by_document=True)
    # A case that is listed only because it awaits a lead shows no disagreement, and may have no votes at all.
    cases = cases.filter(DISAGREES | Q(is_asked_again=False, lacks_votes=False))
    rows = cases.values_list("pk", "document", "categories", *_DIFFERENCES)[:CANDIDATES]
    seen, ranked = Counter[int](), []
    for place, (pk, document, *_) in enumerate(sorted(rows, key=_clutter)):
        ranked.append((seen[document], place, pk))
        seen[document] += 1
    return [pk for *_, pk in sorted(ranked)[:EXAMPLES_SHOWN]]


def _clutter(row: tuple[Any, ...]) -> int:
    _, _, categories, *differences = row
    return int(categories.count("|")) + sum(map(bool, differences))


def _shortened(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[: most // 2]} […] {words[-most // 2 :]}"


def _shown(round_: Round, rows: list[ListedCase], people: Mapping[int, str]) -> dict[int, Example]:
    scheme, found = round_.version.scheme, {}
    for kind, context in (Kind.SPAN, CONTEXT), (Kind.ANSWER, BRIEF):
        own = [row for row in rows if row.kind == kind]
        passages = excerpts([(row.document_id, row.start, row.end) for row in own], context)
        for row, excerpt in zip(own, passages, strict=True):
            found[row.pk] = _example(row, brief(excerpt), _said(row, scheme, excerpt.passage), people)
    linked = [(row, case) for row in rows if isinstance(case := row.case, StructureCase)]
    documents = Document.objects.filter(pk__in=[row.document_id for row, _ in linked])
    texts = dict(documents.values_list("pk", "text"))
    for row, case in linked:
        excerpt, said = structure_example(case, texts[row.document_id], scheme)
        found[row.pk] = _example(row, excerpt, {member: (own, "") for member, own in said.items()}, people)
    return found


def _example(
    row: ListedCase, excerpt: Excerpt, said: Mapping[int, tuple[str, str]], people: Mapping[int, str]
) -> Example:
    camps = defaultdict(list)
    for pk, own in said.items():
        camps[own].append(people.get(pk, "a former member"))
    return {
        "document": row.document.name,
        "kind": row.kind,
        "excerpt": excerpt,
        "camps": [
            {"choice": choice, "words": words, "names": who[:MOST_NAMES], "more": len(who[MOST_NAMES:])}
            for (choice, words), who in sorted(camps.items(), key=lambda camp: -len(camp[1]))
        ],
    }


def _said(row: ListedCase, scheme: Scheme, passage: str) -> dict[int, tuple[str, str]]:
    """Each annotator's choice and, where the boundaries differ, the words that they marked."""
    if isinstance(case := row.case, AnswerCase):
        kind = kind_of(next(question for question in scheme.questions if question.id == case.question))
        return {member: (kind.shown(answer), "") for member, answer in case.votes}
    assert isinstance(case, SpanCase)
    categories = {category.id: category for category in scheme.categories}
    said = dict.fromkeys(case.annotators, ("", ""))
    for member, mark in case.votes:
        is_quoted = row.differs_in_boundary and mark.end - row.start <= len(passage)
        words = words_of(passage, *mark.edges, offset=row.start) if is_quoted else ""
        said[member] = _choice(mark, case.options, categories[mark.category]), _shortened(words, 60)
    return said


def _choice(mark: Mark, marks: Sequence[Mark], category: Category) -> str:
    """The category, with those of its attributes on which the others who chose it differ."""
    own = shown_attributes(mark, category)
    others = [shown_attributes(other, category) for other in marks if other.category == mark.category]
    disputed = [": ".join(value) for value in own if any(value not in other for other in others)]
    return category.name + (f" ({_shortened('; '.join(disputed), 80)})" if disputed else "")
