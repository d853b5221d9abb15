"""Putting a member's pseudonym wherever Accordant itself stored their name."""

from django.db.models import Q
from django.utils import timezone

from agreement.hiding_names import rename_in_stored_reports
from agreement.models import GroupSums, Measurement, Memo, Report
from annotation.actions.rounds import note_changed_submissions
from common.text import unused_name
from curation.models import BulkChange, Evaluation
from exchange.exporting.masking import Mask, aliases
from exchange.formats.variables import forms_of
from exchange.models import Import, Restoration
from projects.jobs import cancel_jobs
from projects.models import Member, Verb
from projects.names import folded, veiled
from projects.pseudonyms import pseudonyms


def erase_name(member: Member) -> None:
    """The caller holds the project's lock."""
    assert member.user
    project, by_member = member.project, pseudonyms(member.project)
    others = set(project.members.exclude(pk=member.pk).values_list("name", flat=True))
    pseudonym = unused_name(by_member[member.pk], others)
    names = {member.name, *member.former_names}
    spellings = {name for name, own in aliases(project, by_member).items() if own == by_member[member.pk]}
    # "Anna 2" is someone else, and stays as she is when "Anna" goes.
    kept = {name.casefold(): name for name in others}
    in_full = set(map(folded, [*names, member.user.username]))
    whole = Mask({name: pseudonym for name in spellings if folded(name) in in_full} | kept)
    for round_id in sorted(set(member.assignments.values_list("round", flat=True))):
        note_changed_submissions(round_id)
    _rewrite_log(member, pseudonym, whole, Mask(dict.fromkeys(spellings, pseudonym) | kept))
    for change in BulkChange.objects.filter(project=project, search__contains="by "):
        change.search = whole.prose(change.search)
        change.save(update_fields=["search"])
    rename_in_stored_reports(project, dict.fromkeys(names - others, pseudonym))
    _delete_derived(member)
    # Files that are imported again still have the name, and so may what people typed.
    member.former_names = sorted(map(veiled, spellings | {forms_of(name)[1] for name in names}))
    member.name, member.user, member.removed_at = pseudonym, None, member.removed_at or timezone.now()
    member.save()


def _rewrite_log(member: Member, pseudonym: str, whole: Mask, mask: Mask) -> None:
    """Parts of the name are replaced only in what people typed, since a surname can be To or Round."""
    assert member.user
    events = member.project.events
    actors = [member.user.username, member.name] if member.user.name else [member.user.username]
    events.filter(actor__in=actors).update(actor=pseudonym)
    for verb, subject in set(events.values_list("verb", "subject")):
        has_note = verb == Verb.INVITED or subject.startswith("the invitation link for ")
        if (masked := mask.prose(subject) if has_note else mask.quotes(whole.prose(subject))) != subject:
            events.filter(verb=verb, subject=subject).update(subject=masked)
    for invitation in member.project.invitations.exclude(note=""):
        invitation.note = "" if mask.prose(invitation.note) != invitation.note else invitation.note
        invitation.save(update_fields=["note"])


def _delete_derived(member: Member) -> None:
    """These rows list annotators by name. They can be computed again, or were only a preview."""
    own = member.assignments.all()
    for owner in Report, Evaluation:  # One that is under way would store the name again.
        cancel_jobs(owner.objects.filter(round__in=own.values("round")).values("job"))
    Measurement.objects.filter(round__in=own.values("round"), document__in=own.values("document")).delete()
    for model in GroupSums, Memo:
        model.objects.filter(round__in=own.values("round")).delete()
    Evaluation.objects.filter(round__in=own.values("round"), result__isnull=False).delete()
    Import.objects.filter(~Q(imported_at=None), project=member.project_id).delete()
    Restoration.objects.filter(project=member.project_id).delete()
