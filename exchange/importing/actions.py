from collections.abc import Callable, Iterable

from django.db import transaction

from annotation.actions.rounds import note_changed_submissions
from annotation.models import Round
from common.errors import Refusal
from common.text import is_storable, quoted_list
from exchange.formats.records import BadInput, Problems, Record
from exchange.importing.plan import Options, Target, survey, targets
from exchange.importing.store import Store, Summary
from guidelines.actions import publish_past_draft
from projects.actions.projects import create_project, lock_project
from projects.models import NAME_LENGTH, Member, Project


def import_records(project: Project | str, read: Callable[[], Iterable[Record]], options: Options) -> Summary:
    """All or nothing. `project` may be a name, which is created if need be; `read` is called twice."""
    if options.round and (len(options.round) > NAME_LENGTH or not is_storable(options.round)):
        raise Refusal(f"A round's name has at most {NAME_LENGTH} characters.")
    try:
        found = survey(read(), options)
        with transaction.atomic():
            if isinstance(project, str):
                project = Project.objects.filter(name=project).first() or create_project(project, None)
            lock_project(project.pk)
            problems, notes = Problems(), list[str]()
            planned = targets(project, found, options, problems)
            rounds = _create_rounds(project, planned, notes)
            members = _create_members(project, list(found.annotators), notes)
            summary = Store(project, options, rounds, members, problems).add(read())
            for name, target in planned.items():
                if options.new_version and target.round and target.round.pk in summary.changed_round_ids:
                    raise Refusal(
                        f"“{name}” is under version {target.round.version.number}. Name a new round."
                    )
            for round_id in sorted(summary.changed_round_ids):
                note_changed_submissions(round_id)
    except BadInput as bad:
        raise Refusal("Nothing was imported.", bad.problems) from None
    summary.notes += notes
    return summary


def _create_rounds(project: Project, planned: dict[str, Target], notes: list[str]) -> dict[str, Round]:
    rounds, published = {}, {}
    for name, target in planned.items():
        if target.round:
            rounds[name] = target.round
            continue
        if target.version is None and id(target.scheme) not in published:
            note = f"The categories and labels of the imported round “{name}”."
            published[id(target.scheme)] = publish_past_draft(project, target.scheme, note)
        version = target.version or published[id(target.scheme)]
        rounds[name] = Round.objects.create(project=project, version=version, name=name)
        kind = "guideline" if target.version else "the new guideline"
        notes.append(f"Created the round “{name}” under {kind} version {version.number}.")
    return rounds


def _create_members(project: Project, names: list[str], notes: list[str]) -> dict[str, Member]:
    members = {member.name: member for member in project.members.all()}
    new = [Member(project=project, name=name) for name in names if name not in members]
    if new:
        notes.append(f"New annotators, who can sign in once invited: {quoted_list(m.name for m in new)}.")
    return members | {member.name: member for member in Member.objects.bulk_create(new)}
