"""One export: a selection and options, checked, and read as entries."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from django.db.models import QuerySet

from annotation.models import Assignment, Document
from common.errors import Refusal
from common.text import quoted_list
from curation.gold import Rule
from exchange.exporting.columns import Type, meta_types
from exchange.exporting.options import ALL, Options
from exchange.exporting.selection import Selection
from exchange.exporting.splits import parse_split, with_splits
from exchange.exporting.submissions import Entry, corpus_entries, labels_in, tallied
from exchange.exporting.tally import Tally
from exchange.exporting.training import Training
from guidelines.models import GuidelineVersion
from guidelines.queries import published_versions


class Export:
    """Whatever is refused is refused here, before a byte is sent. `tally` fills as entries are read."""

    def __init__(self, selection: Selection, options: Options) -> None:
        self.selection = replace(selection, numbers_rounds=options.pseudonymise)
        self.options, self.tally = options, Tally()
        self.shares = parse_split(options.split) if options.split else {}
        self.rule = None if options.labels == ALL else Rule(options.labels)
        self.version = self._chosen_version() if self.rule else None
        if options.group_by and options.group_by not in self.meta and selection.sample is None:
            raise Refusal(
                f"No submitted document has “{options.group_by}” in its metadata. "
                f"The keys are: {quoted_list(self.meta)}."
            )
        self.names = selection.annotator_names(options.pseudonymise)

    @property
    def title(self) -> str:
        rounds = self.selection.rounds.values() if self.selection.chosen_rounds else ()
        return " ".join(map(str, [self.selection.project, *rounds, self.options.labels]))

    @property
    def has_unsubmitted(self) -> bool:
        """Only the corpus file holds documents that nobody has submitted."""
        return not self.rule and self.options.format == "corpus"

    @cached_property
    def meta(self) -> dict[str, Type]:
        return meta_types(self.selection.submitted_documents().values_list("meta", flat=True).iterator())

    @cached_property
    def training(self) -> Training:
        assert self.rule
        assert self.version
        return Training(self.selection, self.rule, self.version, self.meta)

    def entries(self) -> Iterator[Entry]:
        if not self.rule:
            selection = self.selection
            documents = selection.documents() if self.has_unsubmitted else selection.submitted_documents()
            return tallied(self.submitted(documents, selection.submissions()), self.tally)
        entries = self.training.entries(self.names, self.tally)
        return self._split(entries) if self.shares else entries

    def submitted(self, documents: QuerySet[Document], submissions: QuerySet[Assignment]) -> Iterator[Entry]:
        return corpus_entries(documents, submissions, self.selection.rounds.values(), self.names)

    def count_unread(self) -> None:
        """Add to the tally the documents that `entries` never comes to."""
        selection = self.selection
        unread = {"you have yet to annotate it, and must stay blind to it": selection.blind_count()}
        if not self.has_unsubmitted:
            unread["nobody has submitted it"] = selection.unsubmitted_count()
        self.tally.left_out.update({reason: count for reason, count in unread.items() if count})

    def _split(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        self.tally.splits.update(dict.fromkeys(self.shares, 0))
        for entry in with_splits(entries, self.shares, self.options.seed, self.options.group_by):
            self.tally.splits[entry["split"]] += 1
            for question, label in labels_in(entry).items():
                self.tally.split_labels[question, label, entry["split"]] += 1
            yield entry

    def _chosen_version(self) -> GuidelineVersion:
        project, number = self.selection.project, self.options.version
        versions = {version.number: version for version in published_versions(project)}
        if version := self.selection.latest_version() if number is None else versions.get(number):
            return version
        if not versions:
            raise Refusal(f"“{project}” has no gold yet. Publish a guideline and run a round first.")
        raise Refusal(f"“{project}” has no published version {number}. The latest is {max(versions)}.")
