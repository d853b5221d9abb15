"""Which documents and submissions an export reads, and what it calls their annotators."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac

from annotation.access import blind_documents
from annotation.models import Assignment, Document, Round, Status
from common.text import unused_name
from guidelines.models import GuidelineVersion
from guidelines.queries import latest_version
from projects.models import Member, Project


@dataclass(frozen=True)
class Selection:
    """The blind documents of `reader`, who is None on the command line, stay out."""

    project: Project
    chosen_rounds: Sequence[Round] = ()  # none means all
    reader: Member | None = None
    sample: Sequence[int] | None = None  # only the documents with these ids

    @cached_property
    def rounds(self) -> dict[int, Round]:
        rounds = self.project.rounds.select_related("version")
        if self.chosen_rounds:
            rounds = rounds.filter(pk__in=[round_.pk for round_ in self.chosen_rounds])
        return {round_.pk: round_ for round_ in rounds}

    @cached_property
    def submitted_rounds(self) -> list[Round]:
        return [r for r in self.rounds.values() if self.submissions().filter(round=r).exists()]

    def latest_version(self) -> GuidelineVersion | None:
        """The latest under which anything here was submitted."""
        versions = [round_.version for round_ in self.submitted_rounds]
        return max(versions, key=lambda version: version.number, default=latest_version(self.project))

    def documents(self) -> QuerySet[Document]:
        documents = self._with_blind()
        return documents.exclude(pk__in=blind_documents(self.reader)) if self.reader else documents

    def submitted_documents(self) -> QuerySet[Document]:
        return self.documents().filter(Exists(self.submissions().filter(document=OuterRef("pk"))))

    def unsubmitted_count(self) -> int:
        return self.documents().count() - self.submitted_documents().count()

    def blind_count(self) -> int:
        return self._with_blind().filter(pk__in=blind_documents(self.reader)).count() if self.reader else 0

    def submissions(self) -> QuerySet[Assignment]:
        """To be read for `documents` only, which is what keeps the reader blind."""
        return Assignment.objects.filter(status=Status.SUBMITTED, round__in=self.rounds)

    def annotator_names(self, pseudonymise: bool) -> dict[int, str]:
        """By member. A pseudonym is the same in every export, and cannot be traced without the secret key."""
        names = dict(self.project.members.order_by("pk").values_list("pk", "name"))
        if not pseudonymise:
            return names
        pseudonyms: dict[str, int] = {}
        for pk in names:
            code = salted_hmac("pseudonym", str(pk), algorithm="sha256").hexdigest()[:8]
            pseudonyms[unused_name(f"annotator-{code}", pseudonyms)] = pk
        # In a new order, since the one in which members joined would give them away.
        return {pk: pseudonym for pseudonym, pk in sorted(pseudonyms.items())}

    def _with_blind(self) -> QuerySet[Document]:
        documents = self.project.documents.all()
        if self.sample is not None:
            documents = documents.filter(pk__in=self.sample)
        if self.chosen_rounds:
            assigned = Assignment.objects.filter(round__in=self.rounds, document=OuterRef("pk"))
            documents = documents.filter(Exists(assigned))
        return documents
