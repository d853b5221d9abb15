"""Asking a model for a sentence, and adding it to the draft or dropping it."""

import re

from django.db import transaction
from django.utils import timezone

from common.errors import Conflict, Deleted, Refusal
from common.filters import counted
from curation.quoting import SENTENCE_END
from guidelines.actions import current_draft, save_draft
from guidelines.models import GuidelineVersion
from guidelines.queries import latest_heir
from jobs import registry
from jobs.models import Lane
from jobs.queue import cancel, enqueue
from predictions.language.asking import ask
from predictions.language.endpoints import endpoint_at
from predictions.language.models import Endpoint
from predictions.language.permission import require_served
from predictions.trying.groups import Group, message_of
from predictions.trying.models import Outcome, Proposal, ShownCase
from predictions.trying.places import INSTRUCTIONS, definitions_in, places_in
from projects.actions.projects import lock_project
from projects.log import record
from projects.models import Verb

JOB = "proposal"
LONGEST_SENTENCE, LONGEST_EDITED = 600, 2000
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[-+#=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


@transaction.atomic
def request_proposal(group: Group, endpoint: Endpoint) -> Proposal:
    """The caller has shown the lead where the texts go. The same request is not sent while it is open."""
    project = group.round.project
    lock_project(project.pk)
    require_served(project.pk, endpoint)
    ids = {case.document_id for case in group.cases}
    if project.documents.filter(pk__in=ids).count() < len(ids):
        raise Deleted("A document")
    if endpoint.longest_request and group.input_tokens > endpoint.longest_request:
        raise Refusal(
            f"The request has about {group.input_tokens:,} tokens, which is over this model's limit."
        )
    asked = {"address": endpoint.address, "model": endpoint.model, "prompt": group.prompt}
    for own in project.proposals.filter(**asked, outcome=Outcome.OPEN):
        if (own.sentence or (own.job and not own.job.is_finished)) and group.message == _message(own):
            return own
    proposal = project.proposals.create(**asked, version=group.round.version, place=group.place)
    for case in group.cases:
        case.proposal = proposal
    ShownCase.objects.bulk_create(group.cases)
    proposal.job = enqueue(JOB, Lane.NETWORK, proposal_id=proposal.pk)
    proposal.save(update_fields=["job"])
    record(project.pk, Verb.EXPORTED, f"passages of {counted(len(ids), 'document')} to the model {endpoint}")
    return proposal


def _message(proposal: Proposal) -> str:
    return message_of(proposal.cases.all())


@registry.handler(JOB)
def propose(run: registry.Run, proposal_id: int) -> None:
    if not (proposal := Proposal.objects.filter(pk=proposal_id).first()):
        raise Deleted("The proposal")
    run.progress(0.1, "The model is writing")
    messages = [
        {"role": "system", "content": proposal.prompt},
        {"role": "user", "content": _message(proposal)},
    ]
    endpoint = endpoint_at(proposal.address, proposal.model)
    require_served(proposal.project_id, endpoint)
    sentence = one_sentence(ask(endpoint, messages))
    with run.finishing():
        Proposal.objects.filter(pk=proposal_id).update(sentence=sentence)


def one_sentence(answer: str) -> str:
    """The answer's first sentence, past any line that only announces it."""
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    line = " ".join(next((own for own in lines if not own.endswith(":")), "").split())
    if _QUOTED.fullmatch(line):
        line = line[1:-1].strip()
    unquoted = _QUOTED.sub(lambda found: "x" * len(found[0]), line)
    ends = (own.end() for own in SENTENCE_END.finditer(unquoted) if not line[own.end() :][:1].islower())
    sentence = line[: next(ends, None)].strip()
    if not 0 < len(sentence) <= LONGEST_SENTENCE:
        raise Refusal("The model did not answer with one short sentence. Ask again, or ask another model.")
    return sentence


def draft_for(proposal: Proposal) -> GuidelineVersion:
    return current_draft(proposal.project, latest_heir(proposal.version).guideline)


@transaction.atomic
def add_to_draft(proposal: Proposal, sentence: str, place: str) -> GuidelineVersion:
    """It joins the draft as that is now, so nothing that another lead has saved is lost."""
    _lock_open(proposal)
    if not proposal.sentence:
        raise Conflict("The model has proposed nothing yet.")
    if not (sentence := " ".join(sentence.split())):
        raise Refusal("The sentence is empty. Write it, or drop the proposal.")
    draft = draft_for(proposal)
    scheme, instructions = draft.scheme.model_copy(deep=True), draft.instructions
    if not (where := places_in(scheme).get(place)):
        raise Conflict(
            "The draft no longer has that label or category. Choose where the sentence belongs now."
        )
    # A guideline is Markdown, in which a model's words must not become a link or a heading.
    plain = _MARKUP.sub(r"\\\g<0>", sentence)
    if place == INSTRUCTIONS:
        instructions = _joined(instructions, plain, "\n\n")
    else:
        _, part = definitions_in(scheme)[place]
        part.definition = _joined(part.definition, plain, "\n\n")
    how = "added" if sentence == proposal.sentence else "edited and added"
    note = f"The model “{proposal.model}” proposed a sentence for {where}, which a lead {how}."
    proposal.outcome, proposal.place, proposal.changed_at = Outcome.ADDED, place, timezone.now()
    proposal.save()
    return save_draft(
        proposal.project,
        draft.guideline,
        instructions=instructions,
        scheme=scheme,
        change_note=_joined(draft.change_note, note, "\n"),
    )


@transaction.atomic
def drop(proposal: Proposal) -> None:
    """Its cases are kept, since the lead has read the sentence and may write it into the draft by hand."""
    _lock_open(proposal)
    if proposal.job:
        cancel(proposal.job)
    proposal.outcome = Outcome.DROPPED
    proposal.save(update_fields=["outcome"])


def _lock_open(proposal: Proposal) -> None:
    lock_project(proposal.project_id)
    try:
        proposal.refresh_from_db()
    except Proposal.DoesNotExist:
        raise Deleted("The proposal") from None
    if proposal.outcome != Outcome.OPEN:
        raise Conflict(f"This proposal has been {proposal.outcome} already.")


def _joined(earlier: str, added: str, gap: str) -> str:
    return f"{earlier.rstrip()}{gap}{added}" if earlier.strip() else added
