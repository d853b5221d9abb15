"""What to send to each route so that it does its work."""

import io
import json
from urllib.parse import urlencode

from django.http import QueryDict

from annotation.actions.deleting import losses
from annotation.samples.plan import plan_sample
from annotation.selection import Selection
from annotation.sets.forms import TrialForm
from curation.browsing.access import token_for
from curation.bulk.edits import Action, Edit
from exchange.codebooks.loading import plan_loading
from exchange.codebooks.sheets.table import Findings
from exchange.codebooks.starters import starter
from guidelines.actions import current_draft
from predictions.language.estimates import estimate
from predictions.trying.groups import group_in
from predictions.trying.planning import plan_try
from search.bulk.finding import preview
from search.query import Query
from tests.access.material import SCHEME
from tests.support.cast import PASSWORD


def upload(name, content):
    file = io.BytesIO(content)
    file.name = name
    return file


def sides(world):
    """The two versions that met in the trial."""
    return {"before": "version:2", "after": f"version:{world.rival.pk}.1"}


def _trial_form(world):
    """With the sign that the lead has seen the plan, so that the trial starts."""
    versions = list(world.trial.rounds.values_list("version", flat=True))
    form = {"name": "Another", "versions": versions, "annotators": [world.lead.pk, world.dan.pk]}
    form |= {"source": "all", "team_size": 2, "change": 0.1}
    return form | {"start": TrialForm(world.project, QueryDict(urlencode(form, doseq=True))).fingerprint()}


def _load_form(lead, guideline):
    """With the sign that the result has been seen, so that it is stored."""
    plan = plan_loading(lead, guideline, starter("entities"), Findings())
    return {"origin": "entities", "load": plan.fingerprint}


def _run_form(world):
    """With the sign that the preview has been seen, so that the run starts."""
    version, ids = world.first.version, Selection(world.project).document_ids()
    form = {"endpoint": world.endpoint.stamp, "version": version.pk, "source": "all", "temperature": 0}
    return form | {"start": estimate(world.endpoint, version, ids).fingerprint}


def bodies(world, case):
    """By route. A DELETE has its confirmation in the address."""
    project, named = world.project, {"name": "Another"}
    texts, archive = upload("a.txt", b"Some words."), upload("a.zip", world.archive)
    language_run = {"address": world.endpoint.address, "model": world.endpoint.model}
    endpoint = language_run | {"model": "another", "at_once": 1, "timeout": 9, "longest_answer": 99}
    trying, group = (
        plan_try(world.lead, None, world.endpoint, 1),
        group_in(project.rounds.get(pk=world.first.pk), world.lead, QueryDict()),
    )
    rating = {"coverage": 3, "applicability": 3, "usefulness": 3}
    draft = {"scheme": json.dumps(SCHEME), "base": current_draft(project).stamp, "instructions": "New"}
    round_ = named | {"version": world.first.version_id, "source": "all", "annotators": [world.bob.pk]}
    named_draft = draft | {"base": current_draft(project, world.rival).stamp}
    example = {"example": "⟦Ada⟧ left.", "category": "person"}
    sampling = plan_sample(Selection(project), 2)
    confirming = {"action": "confirm", "question": "mood"}
    confirmed = preview(world.lead, Query(), Edit(Action.CONFIRM, question="mood"))
    trial = {"versions": [{}, {"guideline": world.rival.pk}], "annotators": ["lead", "dan"]}
    return {
        "api-judgement": {"epsilon": 0.2},
        "sign-in": {"username": "lead", "password": PASSWORD},
        "join": {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD},
        "join-class": {"name": "Anna Müller", "password": PASSWORD},
        "class-link": {"seats": 50},
        "api-class-link": {"seats": 50},
        **{name: {"round": world.queue.pk, "completion_code": "C1"} for name in ("crowd", "api-crowd")},
        "account": named,
        "all-accounts": {"account": "bob"},
        **{name: {"password": PASSWORD} for name in ("delete-account", "api-delete-account")},
        "new-project": named,
        "api-projects": named,
        "project-settings": named,
        "api-project": named,
        "delete-project": {"confirm": str(losses(project))},
        "people": {"role": "lead"},
        "change-member": {"role": "lead"},
        "api-member": {"role": "lead"},
        "annotator": named,
        "api-rename-member": named,
        "api-merge-member": {"into": world.bob.pk},
        "version": rating,
        "api-rating": rating,
        "draft": draft,
        "draft-preview": draft,
        "api-draft": {"scheme": SCHEME},
        "api-examples": example,
        "load-guideline": _load_form(world.lead, None),
        "named-load-guideline": _load_form(world.lead, world.rival),
        "api-load-guideline": {"starter": "entities", "stamp": draft["base"]},
        "api-named-load-guideline": {"starter": "entities", "stamp": named_draft["base"]},
        "new-guideline": named | {"origin": world.first.version_id},
        "named-version": rating,
        "named-draft": named_draft,
        "named-draft-preview": named_draft,
        "guideline-settings": named,
        "api-guidelines": named,
        "api-guideline": named,
        "api-named-rating": rating,
        "api-named-draft": {"scheme": SCHEME},
        "api-named-examples": example,
        "delete-document": {"confirm": str(losses(world.open))},
        "samples": named | {"source": "all", "size": 2, "seed": 1, "draw": sampling.fingerprint},
        "sample": {"size": 4},
        "api-samples": named | {"size": 2},
        "api-sample": {"size": 4},
        "api-bulk-preview": confirming,
        "api-bulk-changes": confirming | {"fingerprint": confirmed.fingerprint},
        "api-sample-preview": {"size": 2},
        "add-to-round": {"source": "all", "annotators": [world.bob.pk]},
        "api-add-to-round": {"selection": {}},
        "new-round": round_,
        "rerun-round": round_,
        "manage-round": named | {"action": "rename"},
        "delete-round": {"confirm": str(losses(world.first))},
        "api-rounds": named | {"annotators": ["annotator"]},
        "api-round": named,
        "api-add-annotator": {"annotator": "lead"},
        "api-queue": {"state": "paused"},
        "training": {"action": "close"},
        "new-exercise": {
            "purpose": "practice",
            "version": world.first.version_id,
            "annotator": world.bob.pk,
            "most": 1,
        },
        "answer-key": {"reason": "Because."},
        "api-key": {"reason": "Because."},
        "api-exercises": named | {"purpose": "test", "keys_from": {"round": world.keyed.pk}},
        "api-exercise": {"pass_mark": 50},
        "api-screening": {"test": None},
        "api-admissions": {"annotator": "dan", "decision": "bar"},
        "api-hand-over": {"giver": "annotator"},
        "new-groups": named | {"version": world.first.version_id, "source": "all", "sample": 1, "size": 2},
        "new-trial": _trial_form(world),
        "manage-set": named | {"action": "rename"},
        "delete-set": {"confirm": str(losses(world.next_text))},
        "next-text": {"source": "all", "sample": 1},
        "api-new-groups": named | {"documents": [world.open.pk]},
        "api-new-trial": named | trial,
        "api-trial-plan": trial,
        "api-set": named,
        "api-seat": {"annotator": "dan"},
        "api-next-text": {"documents": [world.open.pk]},
        "api-compare": sides(world),
        "answer-flag": {"text": "Yes."},
        "change-reply": {"text": "No."},
        "api-reply": {"text": "No."},
        "api-answer-flag": {"reply": "Yes."},
        "api-assignment-changes": {
            "base_revision": 0,
            "operations": [{"key": "new", "type": "answer", "question": "kind", "label": "plain"}],
        },
        "report-all-rounds": {"chance": "corpus"},
        "api-report": {"seed": 5},
        "change-comment": {"text": "No."},
        "api-comment": {"text": "No."},
        "answer-case": {"case": token_for(world.first, case.document_id, case.case), "text": "Why?"},
        "api-discuss": {"comment": "Why?"},
        "flag-example": {"target": "person"},
        "api-decisions": {"span": {"start": 4, "end": 7, "category": "place"}},
        "api-post-predictions": {"model": "script", "predictions": [{"id": world.open.name, "spans": []}]},
        "import-predictions": {"remove": world.first.runs.first().model},
        "new-learner": {"version": world.first.version_id, "rule": "majority"},
        "doubted": {"action": "order", "round": world.queue.pk},
        "api-new-learner": {"version": world.first.version.number},
        "suggestions": {"run": world.project.runs.first().pk, "percent": 20},
        "api-suggestions": {"run": world.project.runs.first().pk},
        "api-doubt-order": {"run": world.learnt.pk},
        "import": {"paste": "", "text": "Some words."},
        "import-new": named | {"uploads": texts},
        "import-preview": {"seen": world.preview.job_id, "encoding": "utf-8", "offsets": "code-points"},
        "api-imports": {"files": texts},
        "restore": {"file": archive},
        "api-restorations": {"file": archive},
        "restoration": named,
        "endpoints": endpoint,
        "endpoint": endpoint,
        "api-endpoints": endpoint,
        "api-endpoint": endpoint,
        "new-run": _run_form(world),
        "api-language-runs": language_run,
        "api-language-run-plan": language_run,
        "try-draft": {"endpoint": world.endpoint.stamp, "most": 1, "start": trying.fingerprint},
        "api-tries": language_run | {"most": 1},
        "api-try-plan": language_run,
        "new-proposal": {"endpoint": world.endpoint.stamp, "start": group.fingerprint},
        "api-new-proposal": language_run,
        "proposal": {"sentence": "Mark it.", "place": "instructions"},
        "api-add-proposal": {"sentence": "Mark it.", "place": "instructions"},
        "prevalence": {"question": "mood", "rule": "majority"},
        "api-studies": {"question": "mood"},
        "new-estimate": {"source": "file", "file": texts},
        "api-estimates": {"file": texts},
        "new-series": {"subject": "mood", "rule": "majority"},
        "series": {"do": "extend"},
        "api-all-series": {"question": "mood"},
        "api-series-sample": {"annotators": [world.annotator.name], "size": 2},
    }
