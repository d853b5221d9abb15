"""Opening a round in groups, seating people in it, and moving on to the next text."""

from collections.abc import Sequence
from itertools import count
from random import Random

from django.db import transaction

from annotation.access import exposed_documents, given_documents
from annotation.actions import deleting
from annotation.actions.rounds import check_opening, note_changed_submissions, round_names
from annotation.actions.staffing import assign
from annotation.assistance.actions import extend_to
from annotation.locks import lock_round, lock_set
from annotation.models import Assignment, Group, Round, RoundSet, SetDocument, SetKind, Status
from annotation.sets.dealing import random_teams
from annotation.sets.queries import assignments_of, members_by_part, newcomers, part_name, parts_of
from common.errors import Conflict, Refusal
from common.inserting import insert_rows
from common.text import quoted_list, unused_name
from guidelines.actions import current_draft, publish_draft
from guidelines.branching import restart_if_unwritten, start_guideline, unused_guideline_name
from guidelines.models import Editor, GuidelineVersion
from guidelines.queries import latest_version
from projects.log import record
from projects.models import Member, Project, Verb

MOST_GROUPS = 200
GROUP_OF_ONE = "A group needs two people, or it has nobody to agree with."


@transaction.atomic
def open_groups(
    version: GuidelineVersion,
    *,
    name: str,
    document_ids: Sequence[int],
    teams: Sequence[Sequence[Member]],
    size: int = 2,
    own_guidelines: bool = False,
) -> RoundSet:
    """Every group gets all the documents. `teams` may be empty: who joins later makes groups of `size`."""
    people = [member for team in teams for member in team]
    if size < 2:
        raise Refusal(f"{GROUP_OF_ONE} Make the groups larger.")
    if len(teams) > 1 and (alone := [team[0].name for team in teams if len(team) == 1]):
        raise Refusal(f"{GROUP_OF_ONE} Put {quoted_list(alone)} in a group with others.")
    if twice := sorted({member.name for member in people if people.count(member) > 1}):
        raise Refusal(f"Nobody can be in two groups. Choose one group for {quoted_list(twice)}.")
    if len(teams) > MOST_GROUPS:
        raise Refusal(f"A round has at most {MOST_GROUPS} groups. Make them larger.")
    check_opening(version, name, document_ids, max(len(people), size))
    round_set = _new_set(version, name, document_ids, group_size=size, own_guidelines=own_guidelines)
    for team in teams:
        _open_part(round_set, _new_group(round_set), version, team)
    return round_set


@transaction.atomic
def next_text(
    previous: RoundSet, *, document_ids: Sequence[int], name: str = "", publish_drafts: bool = True
) -> tuple[RoundSet, list[str]]:
    """Give the same groups other documents, each under the latest version of its guideline.

    Returns the new round with sentences on the drafts that could not be published, and on who has joined.
    """
    lock_set(previous)
    if later := previous.followers.first():
        raise Conflict(f"These groups have already moved on, to “{later}”.")
    project, members = previous.project, members_by_part(previous)
    assert previous.version  # Only a trial has none.
    usual = latest_version(project, previous.version.guideline) or previous.version
    name = name or next_name(project)
    check_opening(usual, name, document_ids, sum(map(len, members.values())))
    settings = {"group_size": previous.group_size, "own_guidelines": previous.own_guidelines}
    round_set, notes = _new_set(usual, name, document_ids, follows=previous, **settings), []
    for part in parts_of(previous):
        assert part.group
        if team := [member for member in members[part.pk] if member.removed_at is None]:
            notes += _publish_draft(part.group) if publish_drafts else []
            if part.group.guideline:
                restart_if_unwritten(part.group.guideline, usual)
            own = part.group.guideline and latest_version(project, part.group.guideline)
            _open_part(round_set, part.group, own or usual, team)
    if late := list(newcomers(project)):
        _seat_newcomers(round_set, late)
        notes.append(f"Now in a group for the first time: {quoted_list(member.name for member in late)}.")
    return round_set, notes


@transaction.atomic
def allow_guidelines(round_set: RoundSet) -> None:
    """Give each group a guideline of its own, which starts from the version that it works under."""
    lock_set(round_set)
    round_set.own_guidelines = True
    round_set.save(update_fields=["own_guidelines"])
    for part in parts_of(round_set):
        _provide_guideline(part)


@transaction.atomic
def seat(round_set: RoundSet, member: Member, part: Round | None = None) -> Round:
    """Put a member into a group, or move them there with their work. Without `part`, a group is chosen."""
    lock_set(round_set)
    held, parts = assignments_of(round_set).filter(annotator=member), parts_of(round_set)
    present = parts.filter(pk__in=held.values("round")).first()
    is_working = held.exclude(status=Status.WITHDRAWN).exists()
    part = part or present
    if round_set.in_discussion or (part and not parts.filter(pk=part.pk, discussion_opened_at=None)):
        raise Refusal(
            f"That discussion is open, so {member} could see the others' work. Add them to the next text."
        )
    if present and is_working and part == present:
        raise Conflict(f"{member} is in {present.group} already.")
    if not (document_ids := _document_ids(round_set)):
        raise Refusal(f"“{round_set}” has no documents left. Move the groups to the next text.")
    part = part or _place_for_latecomer(round_set)
    # Every group has the same documents, so a lead who is new here must not have read any group's work.
    readable = [part, present] if present else round_set.rounds.all()
    as_gold = given_documents(member).filter(round__given_from__in=readable)
    if exposed_documents(member).filter(round__in=readable).exists() or as_gold.exists():
        raise Refusal(f"{member} has been able to read others’ work there, so theirs would not be blind.")
    if present and part != present:
        _move(member, present, part)
    if not is_working:
        lock_round(part)
        assign(part, member, document_ids)
        _make_editor(member, part)
    return part


def next_name(project: Project) -> str:
    taken, first = round_names(project.pk), project.round_sets.filter(kind=SetKind.GROUPS).count() + 1
    return next(name for number in count(first) if (name := f"Text {number}") not in taken)


def join_lone_members(round_set: RoundSet) -> list[str]:
    """Move everyone who is alone into the smallest group under the same version. The set must be locked."""
    notes = []
    for lone in parts_of(round_set).filter(discussion_opened_at=None):
        members = members_by_part(round_set)
        blind = (
            parts_of(round_set).filter(discussion_opened_at=None, version=lone.version).exclude(pk=lone.pk)
        )
        others = [part for part in blind if members[part.pk]]
        if len(members[lone.pk]) == 1 and others:
            [member], part = members[lone.pk], min(others, key=lambda part: len(members[part.pk]))
            if not exposed_documents(member).filter(round__in=[part, lone]).exists():
                _move(member, lone, part)
                notes.append(f"{member} was alone, and has joined {part.group}.")
    return notes


def _new_set(version: GuidelineVersion, name: str, document_ids: Sequence[int], **more: object) -> RoundSet:
    round_set = RoundSet.objects.create(
        project_id=version.project_id, kind=SetKind.GROUPS, name=name, version=version, **more
    )
    insert_rows(SetDocument(round_set=round_set), ["document"], ((pk,) for pk in document_ids))
    record(version.project_id, Verb.OPENED, f"the round “{name}” in groups")
    return round_set


def _new_group(round_set: RoundSet) -> Group:
    taken = set(round_set.project.groups.values_list("name", flat=True))
    name = next(name for number in count(1) if (name := f"Group {number}") not in taken)
    return Group.objects.create(project_id=round_set.project_id, name=name)


def _new_part(round_set: RoundSet, group: Group, version: GuidelineVersion) -> Round:
    name = unused_name(part_name(round_set.name, group.name), round_names(round_set.project_id))
    part = round_set.rounds.create(project_id=round_set.project_id, version=version, group=group, name=name)
    extend_to(part)
    return part


def _open_part(round_set: RoundSet, group: Group, version: GuidelineVersion, team: Sequence[Member]) -> None:
    part = _new_part(round_set, group, version)
    rows = [(document, member.pk) for document in _document_ids(round_set) for member in team]
    insert_rows(Assignment(round=part), ["document", "annotator"], rows)
    _provide_guideline(part)


def _document_ids(round_set: RoundSet) -> list[int]:
    return list(round_set.documents.order_by("pk").values_list("document", flat=True))


def _provide_guideline(part: Round) -> None:
    """Start the group's guideline, with its members as editors, if it is to have one and has none."""
    group, round_set = part.group, part.part_of
    if group and round_set and round_set.own_guidelines and not group.guideline_id:
        name = unused_guideline_name(round_set.project, group.name)
        group.guideline = start_guideline(part.version, name, members_by_part(round_set)[part.pk])
        group.save(update_fields=["guideline"])


def _make_editor(member: Member, part: Round) -> None:
    """Let the member edit the guideline of this part's group, and that of no other group in the round."""
    _provide_guideline(part)
    others = Group.objects.filter(rounds__part_of=part.part_of_id).exclude(rounds=part)
    Editor.objects.filter(member=member, guideline__in=others.values("guideline")).delete()
    if part.group and part.group.guideline_id:
        Editor.objects.get_or_create(guideline_id=part.group.guideline_id, member=member)


def _seat_newcomers(round_set: RoundSet, people: list[Member]) -> None:
    """They form groups of their own if they are enough for one, and otherwise join the others."""
    assert round_set.version
    teams = random_teams(people, round_set.group_size, Random())
    if len(people) >= round_set.group_size and round_set.rounds.count() + len(teams) <= MOST_GROUPS:
        for team in teams:
            _open_part(round_set, _new_group(round_set), round_set.version, team)
    else:
        for member in people:
            seat(round_set, member)


def _place_for_latecomer(round_set: RoundSet) -> Round:
    """The smallest group if it has room, and otherwise a new one.

    On a later text a partner is unlikely to follow, so there a group has room for twice its size.
    """
    members, room = members_by_part(round_set), round_set.group_size * (2 if round_set.follows_id else 1)
    parts = list(parts_of(round_set))
    blind = [part for part in parts if not part.in_discussion]
    smallest = min(blind, key=lambda part: len(members[part.pk]), default=None)
    if smallest and (len(members[smallest.pk]) < room or len(parts) >= MOST_GROUPS):
        return smallest
    assert round_set.version
    return _new_part(round_set, _new_group(round_set), round_set.version)


def _move(member: Member, source: Round, target: Round) -> None:
    for part in sorted([source, target], key=lambda part: part.pk):
        lock_round(part)
    own = source.assignments.filter(annotator=member)
    list(own.select_for_update(no_key=True).values_list("pk"))
    if source.in_discussion:
        raise Refusal(
            f"{source.group} is in discussion, so {member} stays there. Move them on the next text."
        )
    if source.version != target.version:
        if own.exclude(status=Status.TO_DO, revision=0).exists():
            raise Refusal(
                f"{member} has begun under {source.version.full_title}, and {target.group} works under "
                f"{target.version.full_title}. Move them on the next text."
            )
        # An open editor has the old version's categories, so its assignments must not live on.
        document_ids = list(own.order_by("pk").values_list("document", flat=True))
        own.delete()
        assign(target, member, document_ids)
    else:
        own.update(round=target)
    for part in source, target:
        note_changed_submissions(part.pk)
    _make_editor(member, target)
    if not source.assignments.exists() and not deleting.losses(source):
        deleting.delete(source)


def _publish_draft(group: Group) -> list[str]:
    """Publish what the group has saved, if anything."""
    if not group.guideline or not current_draft(group.project, group.guideline).revision:
        return []
    try:
        publish_draft(group.project, None, group.guideline)
    except Refusal as refusal:
        return [f"The draft of “{group.guideline}” was not published. {refusal.message}"]
    return []
