from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.access import access_round, blind_documents, secret_keys, shown_as_submitted, visible_flags
from annotation.metadata import shown_meta
from annotation.models import UNFINISHED, Document
from annotation.queries import previews, rounds_of
from annotation.structure_tallies import shared_structure
from annotation.tallies import answers_in, pair_counts, shared_spans
from annotation.work import empty_work
from common.pages import number_in, page_of
from projects.access import access_project


def documents(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    page = page_of(request, member.project.documents.order_by("id").values_list("id", flat=True))
    found = previews(page)
    context = {"member": member, "page": page, "documents": [found[pk] for pk in page if pk in found]}
    return render(request, "annotation/documents.html", context)


def document(request: HttpRequest, project_id: int, document_id: int) -> HttpResponse:
    """The whole text. The passage of `?flag=ID`, or that from `?start=` to `?end=`, is marked in it."""
    member = access_project(request.user, project_id, lead=True)
    found = get_object_or_404(member.project.documents, pk=document_id)
    rounds = rounds_of(found)
    flag = visible_flags(member).filter(pk=number_in(request, "flag", 0), assignment__document=found).first()
    asked = sorted([number_in(request, "start", 0), number_in(request, "end", 0)])
    start, end = (flag.start or 0, flag.end or 0) if flag else asked
    context = {
        "member": member,
        "document": found,
        "rounds": rounds,
        "flag": flag,
        "before": found.text[:start],
        "passage": found.text[start:end],
        "after": found.text[end:],
    }
    return render(request, "annotation/document.html", context)


def comparison(request: HttpRequest, round_id: int, document_id: int) -> HttpResponse:
    """The submissions on one document that the reader may see. `?people=ID&people=ID` chooses among them."""
    round_, member = access_round(request.user, round_id)
    assignments = round_.assignments.filter(document=document_id)
    mine = assignments.filter(annotator=member).first()
    if round_.hides_names and not member.is_lead:
        mine = None  # The address would tell them the document's id.
    is_open = round_.in_discussion and not secret_keys(member).filter(document=document_id).exists()
    if not (mine or ((member.is_lead or is_open) and assignments.exists())):
        raise Http404("There is no such document in your part of this round.")
    found = Document.objects.get(pk=document_id)
    visible = shown_as_submitted(member, round_).filter(document=found)
    submitted = sorted(
        visible.select_related("annotator").defer("draft"),
        key=lambda assignment: (assignment.annotator != member, assignment.annotator.name.casefold()),
    )
    asked = set(request.GET.getlist("people"))
    chosen = [assignment for assignment in submitted if str(assignment.annotator_id) in asked]
    shown = chosen or submitted
    works = [assignment.handed_in or empty_work() for assignment in shown]
    names = ["you" if each.annotator == member else each.annotator.name for each in shown]
    scheme = round_.version.scheme
    spans = shared_spans(works, scheme)
    structure = shared_structure(works, spans, scheme, found.text)
    context = {
        "member": member,
        "round": round_,
        "document": found,
        "mine": mine,
        "shown_meta": shown_meta(found.meta, scheme),
        "unfinished": member.assignments.filter(document=found, status__in=UNFINISHED).first(),
        "is_blind": blind_documents(member).filter(document=found.pk).exists,
        "people": [assignment.annotator for assignment in submitted],
        "shown": [assignment.annotator for assignment in shown],
        "asks_for_others": len(chosen) < len(asked),
        "answers": answers_in(works, scheme, names),
        "pair": pair_counts(spans) if len(shown) == 2 else None,
        "edited": [assignment for assignment in shown if member.is_lead and assignment.revision],
        "comparison": {
            "text": found.text,
            "layout": found.layout,
            "categories": [c.model_dump(include={"id", "name", "color"}) for c in scheme.categories],
            "people": names,
            "reader_is_first": any(assignment.annotator == member for assignment in shown),
            "spans": spans,
            **({"structure": structure} if structure else {}),
        },
    }
    return render(request, "annotation/comparison.html", context)
