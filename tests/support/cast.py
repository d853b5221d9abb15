"""A fixed cast for tests: a lead, two annotators and an outsider around one small project."""

from types import SimpleNamespace

import pytest

PASSWORD = "correct horse battery"
TEXTS = {
    "lovelace": "😀 Ada Lovelace met Charles Babbage in London.\r\nThe Royal Society 👩‍🔬 was delighted.",
    "curie": "Marie Curie left Warsaw for Paris.",
}
SCHEME = {
    "categories": [
        {"id": "person", "name": "Person", "key": "p", "color": "blue", "definition": "A named human."},
        {"id": "place", "name": "Place", "key": "l", "color": "green", "definition": "A named location."},
    ],
    "questions": [
        {"id": "mood", "name": "Sentiment", "labels": ["negative", "neutral", "positive"], "ordered": True}
    ],
}


def make_user(username, **fields):
    from projects.models import User

    user = User(username=username, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_round(project, annotators, *, texts=TEXTS, scheme=SCHEME, name="Round 1"):
    """Publish `scheme` as the next version and assign `texts` to all the annotators."""
    from annotation.actions.rounds import open_round
    from common.text import digest
    from guidelines.actions import parse_scheme, publish_draft, save_draft

    save_draft(project, instructions="# How to annotate\n\nMark every name.", scheme=parse_scheme(scheme))
    documents = [
        project.documents.get_or_create(name=title, text=text, length=len(text), text_hash=digest(text))[0]
        for title, text in texts.items()
    ]
    version = publish_draft(project, None)
    return open_round(version, name=name, document_ids=[d.pk for d in documents], annotators=annotators)


def submit(round_, member, document, spans=(), **answers):
    """Store a submission. `spans` are (words, category id) pairs, found in the document's text."""
    from annotation.actions.rounds import note_changed_submissions

    assignment = round_.assignments.get(annotator=member, document__name=document)
    text = assignment.document.text
    assignment.revision += assignment.status == "submitted"  # as when the editor replaces a submission
    assignment.status = "submitted"
    assignment.submission = {
        "spans": [
            {
                "id": f"s{i}",
                "start": text.index(words),
                "end": text.index(words) + len(words),
                "category": id_,
            }
            for i, (words, id_) in enumerate(spans)
        ],
        "answers": answers,
    }
    assignment.save()
    note_changed_submissions(round_.pk)
    round_.refresh_from_db()
    return assignment


def make_cast():
    """Members `lead`, `ann` and `bob` of `project`, whose `round` is untouched; `outsider` leads another."""
    from projects.actions.projects import add_member, create_project

    project = create_project("Letters", make_user("lead", is_administrator=True))
    lead = project.members.get()
    ann, bob = (add_member(project, make_user(name), "annotator") for name in ("ann", "bob"))
    outsider = create_project("Elsewhere", make_user("outsider")).members.get()
    round_ = make_round(project, [ann, bob])
    return SimpleNamespace(project=project, lead=lead, ann=ann, bob=bob, outsider=outsider, round=round_)


@pytest.fixture
def cast(db):
    return make_cast()


@pytest.fixture
def client_of():
    """`client_of(member)` is a test client signed in as that member."""
    from django.test import Client

    def signed_in(member):
        client = Client()
        client.force_login(member.user)
        return client

    return signed_in
