"""Simulated rounds, and the things that can happen to them, done as people do them."""

import random
from itertools import count

from annotation.actions.deleting import delete
from annotation.actions.staffing import add_annotator, hand_over
from annotation.editor.actions import apply_batch
from annotation.editor.operations import Batch
from annotation.models import UNFINISHED, Status
from exchange.formats import Choices, Source
from exchange.importing.actions import import_records
from exchange.importing.annotators import merge_annotator, rename_annotator
from exchange.importing.files import Files
from exchange.importing.plan import Options
from guidelines.conditions import without_hidden
from projects.actions.projects import add_member
from projects.models import Project
from tests.exchange.files import jsonl, load
from tests.reports import linked
from tests.support.cast import make_round, make_user
from tests.support.codebook import ACTOR, QUESTIONS
from tests.support.suggestions import turned_on

DOCUMENTS = 26  # more than a document's donors
TONE = {"id": "tone", "name": "Tone", "labels": ["cold", "warm"]}
SCHEMES = {
    "spans": {"categories": [linked.PERSON, linked.PLACE, ACTOR], "questions": [TONE]},
    "questions": {"questions": QUESTIONS},
    "structure": linked.CHAINS | {"relations": linked.TYPES} | linked.SCENES,
}


class History:
    """Each event is a method. It picks its document and its annotator by chance."""

    def __init__(self, cast, kind, seed):
        self.cast, self.kind, self.random, self.numbers = cast, kind, random.Random(seed), count(100)
        self.parameters = {}
        self.begin()

    def begin(self):
        team, texts = linked.team_of(self.cast), {f"d{n}": self.text() for n in range(DOCUMENTS)}
        self.round = make_round(self.cast.project, team, texts=texts, scheme=SCHEMES[self.kind], name="Long")
        for assignment in self.round.assignments.order_by("document", "annotator"):
            if self.random.random() < 0.8:
                self._do(assignment, *self._edits(assignment), {"type": "submit"})

    def text(self):
        return linked.text_of(self.random.randrange(10 ** self.random.randrange(1, 30)))

    def submit(self):
        assignment = self._one(status__in=UNFINISHED)
        self._do(assignment, *self._edits(assignment), {"type": "submit"})

    def resubmit(self):
        assignment = self._one(status=Status.SUBMITTED)
        self._do(assignment, {"type": "reopen"}, *self._edits(assignment), {"type": "submit"})

    def reopen(self):
        self._do(self._one(status=Status.SUBMITTED), {"type": "reopen"})

    def reopen_a_whole_document(self):
        document = self._one(status=Status.SUBMITTED).document
        for assignment in self.round.assignments.filter(document=document, status=Status.SUBMITTED):
            self._do(assignment, {"type": "reopen"})

    def withdraw(self):
        self._do(assignment := self._one(status=Status.SUBMITTED), {"type": "reopen"})
        hand_over(self.round, assignment.annotator, None)
        self.late_annotator()  # so that there is still work to submit

    def delete_document(self):
        delete(self._one(status=Status.SUBMITTED).document)

    def late_annotator(self):
        late = add_member(self.round.project, make_user(f"late{next(self.numbers)}"), "annotator")
        add_annotator(self.round, late)
        assignment = self._one(annotator=late)
        self._do(assignment, *self._edits(assignment), {"type": "submit"})

    def import_documents(self):
        self._import([self._entry(f"d{next(self.numbers)}", self.text(), "x", "y") for _ in range(3)])

    def import_a_submission(self):
        document = self._one(status=Status.SUBMITTED).document
        self._import([self._entry(document.name, document.text, f"guest{next(self.numbers)}")])

    def change_parameters(self):
        self.parameters = {"seed": next(self.numbers), "chance": self.random.choice(["corpus", "shuffle"])}

    def submit_under_suggestions(self):
        self.round = turned_on(self.round)
        while not self.round.assignments.filter(lacked_suggestions=True) | self.round.assignments.filter(
            assisted=True
        ):
            self.resubmit()

    def _one(self, **filters):
        return self.random.choice(self.round.assignments.filter(**filters).order_by("document", "annotator"))

    def _do(self, assignment, *operations):
        keyed = [own | {"key": f"k{next(self.numbers)}"} for own in operations]
        batch = Batch.model_validate({"base_revision": assignment.revision, "operations": keyed})
        apply_batch(assignment, assignment.annotator, batch)

    def _edits(self, assignment):
        old, new = assignment.work, self._work(random.Random(assignment.document.name))
        return [
            *({"type": "delete_relation", "id": own["id"]} for own in old.get("relations", [])),
            *({"type": "delete_span", "id": own["id"]} for own in old["spans"]),
            *({"type": "delete_boundary", "offset": own} for own in old.get("boundaries", [])),
            *({"type": "put_span", "span": own} for own in new.get("spans", [])),
            *({"type": "put_relation", "relation": own} for own in new.get("relations", [])),
            *({"type": "put_boundary", "offset": own} for own in new.get("boundaries", [])),
            *({"type": "answer", "question": id_, "label": x} for id_, x in new.get("answers", {}).items()),
        ]

    def _work(self, truth):
        def mostly(*choices):
            usual = truth.choice(choices)
            return usual if self.random.random() < 0.75 else self.random.choice(choices)

        if self.kind == "questions":
            answers = {
                "frames": mostly([], ["economy"], ["economy", "security"]),
                "attack": mostly("no", "yes", "yes"),
                "target": mostly("person", "party"),
                "harsh": mostly("mild", "sharp", "abusive"),
                "claims": mostly(0, 1, 2, 7),
            }
            return {"answers": without_hidden(self.round.version.scheme.questions, answers)}
        if self.kind == "structure":
            work = linked.related([mostly("helps", "calls", "<pays", None) for _ in range(2)])
            work |= linked.chained([mostly("a", "b") for _ in range(4)])
            return work | linked.divided([mostly(4, 5, 8), mostly(12, 16)])
        spans = [
            own | {"category": category, "end": own["end"] + mostly(0, 0, 4)}
            for own in linked.spans(3)
            if (category := mostly("person", "place", "actor", None))
        ]
        for span in spans:
            span["attributes"] = {"Tone": mostly("cold", "warm")} if span["category"] == "actor" else {}
        return {"spans": spans, "answers": {"tone": mostly("cold", "warm")}}

    def _entry(self, name, text, *annotators, categories=("Person",)):
        def annotation(annotator):
            if self.kind == "questions":
                return {"annotator": annotator, "labels": {"Attack": self.random.choice(["no", "yes"])}}
            spans = [
                {"start": own["start"], "end": own["end"], "category": self.random.choice(categories)}
                for own in self.random.sample(linked.spans(4), 3)
            ]
            return {"annotator": annotator, "spans": spans}

        return {"id": name, "text": text, "annotations": [*map(annotation, annotators)]}

    def _import(self, entries):
        load(self.round.project.name, jsonl(*entries), round=self.round.name)


class ImportedHistory(History):
    """Only annotators without an account can be renamed or merged, and only an imported guideline grows."""

    def begin(self):
        teams = ["xy", "xz"] * (DOCUMENTS // 2)
        entries = [
            self._entry(f"d{n}", self.text(), *team, categories=["B", "C"]) for n, team in enumerate(teams)
        ]
        load("Imported", jsonl(*entries))
        self.round = Project.objects.get(name="Imported").rounds.get()

    def rename(self):
        rename_annotator(self.round.project.members.get(name="x"), "zoe")

    def merge(self):
        members = self.round.project.members
        merge_annotator(members.get(name="z"), members.get(name="y"), members.filter(role="lead").first())

    def grow(self):
        entry = self._entry("grown", self.text(), "v", "w", categories=["A", "B"])
        files = Files([Source.of_bytes("more.jsonl", jsonl(entry))], Choices(new_labels="add"))
        import_records("Imported", files, Options())
        assert len(type(self.round).objects.get(pk=self.round.pk).version.scheme.categories) == 3

    def change_a_submission(self):
        assignment = self._one(status=Status.SUBMITTED)
        gone = {"type": "delete_span", "id": assignment.submission["spans"][0]["id"]}
        self._do(assignment, {"type": "reopen"}, gone, {"type": "submit"})
