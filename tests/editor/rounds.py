"""A round for the editor's tests, whose guideline has one of everything that the editor can ask for."""

from django.utils import timezone

from annotation.models import Assignment, Document, Round
from guidelines.models import GuidelineVersion
from projects.models import Member, Project, User

SCHEME = {
    "categories": [
        {"id": "person", "name": "Person", "key": "p", "definition": "A named human being."},
        {"id": "place", "name": "Place", "key": "l", "color": "orange"},
        {
            "id": "opinion",
            "name": "Opinion",
            "key": "o",
            "color": "green",
            "attributes": [
                {"name": "polarity", "choices": ["for", "against"], "required": True},
                {"name": "ironic", "kind": "boolean"},
                {"name": "note", "kind": "text"},
            ],
        },
    ],
    "questions": [{"id": "tone", "name": "Tone", "labels": ["warm", "cold"]}],
}


def assign(*texts, scheme=SCHEME, user=None):
    """One annotator's assignments, one a text."""
    project = Project.objects.create(name="More letters" if user else "Letters")
    annotator = Member.objects.create(
        project=project, name="ada", user=user or User.objects.create(username="ada")
    )
    version = GuidelineVersion.objects.create(
        project=project, number=1, instructions="Mark names.", scheme_data=scheme, published_at=timezone.now()
    )
    round_ = Round.objects.create(project=project, version=version, name="Pilot")
    documents = [
        Document.objects.create(project=project, name=f"letter-{number}", text=text, length=len(text))
        for number, text in enumerate(texts, 1)
    ]
    return [Assignment.objects.create(round=round_, document=d, annotator=annotator) for d in documents]


def start_discussion(assignment):
    Round.objects.filter(pk=assignment.round_id).update(discussion_opened_at=timezone.now())
