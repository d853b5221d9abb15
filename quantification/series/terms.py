"""What a series counts, as one version of the guideline names it."""

from dataclasses import dataclass
from functools import cached_property

from common.errors import Refusal
from common.text import quoted_list
from exchange.exporting.selection import Selection
from guidelines.label_lineage import LabelLineage
from guidelines.lineage import category_map
from guidelines.models import GuidelineVersion
from guidelines.queries import all_published, latest_version
from guidelines.scheme import Question
from projects.models import Project
from quantification.models import Study
from quantification.queries import id_meant, versions_in_use
from quantification.texts.examples import MISSING_CLASSES

SPANS = "(spans)"  # It stands in place of a question's id, which cannot hold brackets.
SPANS_NAME = "Has a span of each category"


@dataclass(frozen=True)
class Terms:
    version: GuidelineVersion
    subject: str  # a question's id, or SPANS

    @cached_property
    def question(self) -> Question | None:
        return next((own for own in self.version.scheme.questions if own.id == self.subject), None)

    @property
    def name(self) -> str:
        return self.question.name if self.question else SPANS_NAME

    @cached_property
    def labels(self) -> list[str]:
        """It is empty if this version has nothing of the kind to count."""
        if self.subject == SPANS:
            return [category.name for category in self.version.scheme.categories]
        return self.question.labels if self.question else []

    @cached_property
    def columns(self) -> list[str]:
        """The labels, and the classes of texts that have no answer."""
        return list(dict.fromkeys([*self.labels, *(MISSING_CLASSES if self.question else ())]))

    @property
    def adds_up(self) -> bool:
        return self.question is not None and self.question.kind == "choice"

    def heirs_in(self, other: "Terms") -> dict[str, list[str]]:
        """What each column has become there: one, several after a split, or none."""
        if self.subject == SPANS:
            names = {category.id: category.name for category in other.version.scheme.categories}
            heirs = category_map(self.version, other.version)
            return {own.name: [names[id_] for id_ in heirs[own.id]] for own in self.version.scheme.categories}
        if self.adds_up != other.adds_up:
            return {column: [] for column in self.columns}
        missing = {name: [name] for name in MISSING_CLASSES}
        return missing | LabelLineage(self.version, other.version).heirs[self.subject]


def subjects_of(project: Project) -> dict[str, list[Terms]]:
    """By subject, the versions that work was done under, newest first. Without any, it is the latest."""
    found: dict[str, list[Terms]] = {}
    latest = latest_version(project)
    for version in [*reversed(versions_in_use(Selection(project))), None]:
        if own := version or latest:
            for subject in [*(question.id for question in own.scheme.questions), SPANS]:
                if (terms := Terms(own, subject)).labels and (version or subject not in found):
                    found.setdefault(subject, []).append(terms)
    return found


def terms_for(project: Project, subject: str) -> list[Terms]:
    """`subject` is a question's id or name, or `SPANS`."""
    subjects = subjects_of(project)
    names = {id_: SPANS if id_ == SPANS else terms[0].name for id_, terms in subjects.items()}
    if (meant := id_meant(subject, names)) is None:
        choices = quoted_list(names.values())
        raise Refusal(f"The guideline has no “{subject}” with labels to count. Choose from: {choices}.")
    return subjects[meant]


def terms_of_study(study: Study) -> Terms:
    """Those that its quantifier learnt. A study from an earlier release knows them only by their names."""
    if study.version:
        return Terms(study.version, study.subject)
    labels = set((study.result or {})["labels"])
    fitting = [
        terms
        for version in all_published(study.project)
        for question in version.scheme.questions
        if question.name == study.question and labels <= {*(terms := Terms(version, question.id)).columns}
    ]
    if not fitting:
        raise Refusal(f"No guideline here asks “{study}” with this quantifier's labels. Train another.")
    return max(
        fitting,
        key=lambda own: (
            (own.version.published_at or study.created_at) <= study.created_at,
            own.version.standing,
        ),
    )
