"""Simulated annotators of relations, chains and boundaries, with the faults that a test plants."""

import random

from annotation.actions.rounds import note_changed_submissions
from projects.actions.projects import add_member
from tests.findings.simulated import computed
from tests.support.cast import make_round, make_user

PERSON = {"id": "person", "name": "Person", "color": "blue"}
PLACE = {"id": "place", "name": "Place", "color": "green"}
TYPES = [{"id": name, "name": name} for name in ("helps", "calls", "pays")]
RELATIONS = {"categories": [PERSON], "relations": TYPES}
CHAINS = {"categories": [PERSON | {"forms_chains": True}]}
SCENES = {"boundary_task": {"name": "Scene", "unit": "sentence"}}
SENTENCE, SENTENCES = "Ada met Tom here. ", 24


def text_of(number):
    """Four sentences make a paragraph."""
    paragraphs = [(SENTENCE * 4).strip() + "\n\n"] * (SENTENCES // 4)
    return "".join(paragraphs) + f"End {number}."


def start_of(sentence):
    return sentence * len(SENTENCE) + sentence // 4


def spans(count, **more):
    """Ada and Tom of the first sentences, in turn."""
    starts = [start_of(number // 2) + 8 * (number % 2) for number in range(count)]
    return [
        {"id": f"s{n}", "start": at, "end": at + 3, "category": "person", **more}
        for n, at in enumerate(starts)
    ]


def related(kinds, **more):
    """A relation in each sentence: a type, a type after "<" if it is reversed, or None."""
    relations = [
        {
            "id": f"r{n}",
            "type": kind.lstrip("<"),
            "from": f"s{2 * n + ('<' in kind)}",
            "to": f"s{2 * n + ('<' not in kind)}",
        }
        for n, kind in enumerate(kinds)
        if kind
    ]
    return {"spans": spans(2 * len(kinds), **more)} | ({"relations": relations} if relations else {})


def chained(letters, **more):
    """Mentions with the same letter are a chain."""
    mentions = zip(spans(len(letters), **more), letters, strict=True)
    return {"spans": [own | ({"chain": x} if letters.count(x) > 1 else {}) for own, x in mentions]}


def divided(sentences):
    return {"boundaries": sorted(map(start_of, set(sentences)))}


def noisy_relations(noise, names=("helps", "calls", "pays")):
    def work(rng, who, document):
        truth = random.Random(document).choices(names, k=6)
        return related([rng.choice([*names, None]) if rng.random() < noise else own for own in truth])

    return work


def team_of(cast):
    return [
        cast.ann,
        cast.bob,
        cast.project.members.filter(name="cy").first()
        or add_member(cast.project, make_user("cy"), "annotator"),
    ]


def fill(round_, work, seed=0):
    """`work(rng, annotator's name, document's number)` gives a submission."""
    rng = random.Random(seed)
    for assignment in round_.assignments.select_related("annotator", "document").order_by(
        "document", "annotator"
    ):
        made = work(rng, assignment.annotator.name, int(assignment.document.name[1:]))
        assignment.revision += assignment.status == "submitted"  # as when the editor replaces a submission
        assignment.status, assignment.submission = "submitted", {"spans": [], "answers": {}} | made
        assignment.save()
    note_changed_submissions(round_.pk)
    round_.refresh_from_db()
    return round_


def opened(cast, scheme, name="R", documents=12):
    texts = {f"d{number}": text_of(number) for number in range(documents)}
    return make_round(cast.project, team_of(cast), texts=texts, scheme=scheme, name=name)


def report_on(cast, scheme, work, name="R", documents=12, seed=0):
    return computed(fill(opened(cast, scheme, name, documents), work, seed), samples=30)


def noisy_chains(noise):
    return lambda rng, who, document: chained(
        "".join(rng.choice("abc") if rng.random() < noise else x for x in "aaabbbccc")
    )


def noisy_scenes(noise):
    return lambda rng, who, document: divided(
        rng.randrange(1, 24) if rng.random() < noise else x for x in (3, 8, 13, 19)
    )
