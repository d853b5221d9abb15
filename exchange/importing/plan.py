"""The first pass of an import: read everything, write nothing, and decide where it goes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.models import Round
from exchange.formats.records import Annotation, BadInput, Problems, Record
from exchange.formats.vocabulary import Vocabulary
from exchange.importing.schemes import extended, unknown_names
from guidelines.actions import current_draft
from guidelines.models import GuidelineVersion
from guidelines.queries import latest_version
from guidelines.scheme import Scheme
from projects.models import Project

DEFAULT_ROUND = "Imported"
NEW_VERSION_HINT = " Mend the file, or import it as a new round under a new guideline version."


@dataclass(frozen=True)
class Options:
    round: str | None = None
    new_version: bool = False
    # Names the round of a file that asks for a new version and names none.
    title: str = DEFAULT_ROUND

    def round_of(self, annotation: Annotation) -> str:
        return self.round or annotation.round or (self.title if self.new_version else DEFAULT_ROUND)


@dataclass
class Survey:
    documents: int = 0
    annotators: dict[str, None] = field(default_factory=dict)
    vocabularies: dict[str, Vocabulary] = field(default_factory=lambda: defaultdict(Vocabulary))
    # The guideline version that the file gives for a round, if it is one of our exports.
    stated_versions: dict[str, int] = field(default_factory=dict)


@dataclass
class Target:
    """A round of the file: one that exists, or a new one under an existing or a new version."""

    scheme: Scheme
    round: Round | None = None
    version: GuidelineVersion | None = None


def survey(records: Iterable[Record], options: Options) -> Survey:
    found = Survey()
    for record in records:
        found.documents += 1
        for annotation in record.annotations:
            name = options.round_of(annotation)
            found.annotators[annotation.annotator] = None
            found.vocabularies[name].add(annotation, record.place)
            found.stated_versions.setdefault(name, annotation.guideline_version or 0)
    return found


def targets(project: Project, found: Survey, options: Options, problems: Problems) -> dict[str, Target]:
    """By round name, in the order of their versions. Rounds under one new version share its Scheme."""
    existing = {round_.name: round_ for round_ in project.rounds.select_related("version")}
    latest, draft = latest_version(project), current_draft(project).scheme
    scheme = latest.scheme if latest else Scheme()
    planned: dict[str, Target] = {}
    stated_for_new = {number for name, number in found.stated_versions.items() if name not in existing}
    if latest and len(stated_for_new) > 1 and not options.new_version:
        raise BadInput(
            ["The file's rounds are under different guideline versions. Import it under new ones."]
        )
    for stated in sorted(set(found.stated_versions.values())):
        names = [name for name, number in found.stated_versions.items() if number == stated]
        new = [name for name in names if name not in existing]
        version = None if options.new_version else latest
        for name in new if version is None else []:
            scheme = extended(scheme, found.vocabularies[name], draft)
        planned |= {name: Target(scheme, version=version) for name in new}
        planned |= {n: Target(existing[n].version.scheme, existing[n]) for n in names if n in existing}
    for name, target in planned.items():
        for place, cause in unknown_names(target.scheme, found.vocabularies[name]):
            problems.add(place, cause + NEW_VERSION_HINT)
    problems.raise_if_any()
    return planned
