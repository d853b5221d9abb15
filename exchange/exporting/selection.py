"""Which documents and submissions an export reads, and what it calls their annotators."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from annotation.access import blind_to
from annotation.models import Assignment, Document, Round, Status
from annotation.training.checks import has_key
from curation.bulk.restating import restating_versions
from exchange.exporting.columns import meta_types
from exchange.formats.records import ANONYMOUS, PLACEHOLDER_TEXT
from guidelines.models import Guideline, GuidelineVersion
from guidelines.queries import published_versions
from projects.models import Member, Project
from projects.pseudonyms import pseudonyms

META_SAMPLE = 5000


@dataclass(frozen=True)
class Selection:
    """The blind documents of `reader`, who is None on the command line, stay out."""

    project: Project
    chosen_rounds: Sequence[Round] = ()  # none means all
    reader: Member | None = None
    sample: Sequence[int] | None = None  # only the documents with these ids
    numbers_rounds: bool = False  # in place of their names, which may be people's

    @cached_property
    def rounds(self) -> dict[int, Round]:
        """Copies that bear the names which the export gives them, and so must not be saved."""
        rounds = list(self.project.rounds.select_related("version__guideline", "part_of", "group"))
        sets = list(dict.fromkeys(round_.part_of_id for round_ in rounds if round_.part_of_id))
        for number, round_ in enumerate(rounds if self.numbers_rounds else [], start=1):
            round_.name = f"round-{number}"
            if round_.part_of:
                round_.part_of.name = f"{round_.part_of.noun}-set-{sets.index(round_.part_of.pk) + 1}"
            self.as_named(round_.version)
        return {r.pk: r for r in rounds if not self.chosen_rounds or r in self.chosen_rounds}

    @cached_property
    def submitted_rounds(self) -> list[Round]:
        # In this order an index gives the first submission at once. EXISTS may read them all.
        own = Assignment.objects.filter(round=OuterRef("pk"), status=Status.SUBMITTED).order_by("annotator")
        firsts = dict(self.project.rounds.values_list("pk", Subquery(own.values("status")[:1])))
        return [round_ for pk, round_ in self.rounds.items() if firsts.get(pk)]

    def as_named(self, version: GuidelineVersion) -> GuidelineVersion:
        """The version, with the name that the export gives its guideline."""
        if self.numbers_rounds and version.guideline:
            version.guideline.name = version.guideline.pseudonym
        return version

    def latest_version(self, guideline: Guideline | None = None) -> GuidelineVersion | None:
        """The latest of this guideline under which anything here was submitted, or restated in bulk.

        If none is named and all the work is under one named guideline, that one is meant. Otherwise it is
        the main one, for which work under an adopted version counts too.
        """
        used = {round_.version for round_ in self.submitted_rounds}
        if guideline is None and len(owners := {version.guideline for version in used}) == 1:
            guideline = owners.pop()
        ids = {version.pk for version in used} | {
            own.pk for _, own in restating_versions(self.submitted_rounds)
        }
        versions = published_versions(self.project, guideline).select_related("guideline")
        return versions.filter(Q(pk__in=ids) | Q(based_on__in=ids, guideline=None)).last() or versions.last()

    def documents(self) -> QuerySet[Document]:
        documents = self._with_blind()
        return documents.exclude(blind_to(self.reader, "pk")) if self.reader else documents

    def submitted_documents(self) -> QuerySet[Document]:
        return self.documents().filter(Exists(self.submissions().filter(document=OuterRef("pk"))))

    def common_meta_keys(self) -> list[str]:
        """Those in an even sample of the documents, which is quick enough for a page."""
        step = self.documents().count() // META_SAMPLE + 1
        sample = self.documents().alias(rest=F("pk") % step).filter(rest=0)
        return [key for key in meta_types(sample.values_list("meta", flat=True)) if key != PLACEHOLDER_TEXT]

    def unsubmitted_count(self) -> int:
        return self.documents().count() - self.submitted_documents().count()

    def blind_count(self) -> int:
        return self._with_blind().filter(blind_to(self.reader, "pk")).count() if self.reader else 0

    def submissions(self) -> QuerySet[Assignment]:
        """To be read for `documents` only, which is what keeps the reader blind."""
        return Assignment.objects.filter(status=Status.SUBMITTED, round__in=self.rounds)

    def annotator_names(self, pseudonymise: bool) -> dict[int, str]:
        """By member, in the order in which an export lists them."""
        names = dict(self.project.members.order_by("pk").values_list("pk", "name"))
        if not pseudonymise:
            return names
        # Under a pseudonym, a counted vote would pass for a person's when the file is read again.
        votes = {pk: name for pk, name in names.items() if name.rstrip("0123456789") == ANONYMOUS}
        return pseudonyms(self.project) | votes

    def _with_blind(self) -> QuerySet[Document]:
        documents = self.project.documents.all()
        if self.sample is not None:
            documents = documents.filter(pk__in=self.sample)
        if self.chosen_rounds:
            assigned = Assignment.objects.filter(~has_key(), round__in=self.rounds, document=OuterRef("pk"))
            documents = documents.filter(Exists(assigned))
        return documents
