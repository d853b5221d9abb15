"""Anyone may read the manual, since whoever cannot sign in needs it most."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accordant.manual.pages import CONTENTS, FOLDER, files, page_called, search

MOST_FOUND = 20
LONGEST_SEARCH = 200


@login_not_required
def manual(request: HttpRequest, name: str = CONTENTS) -> HttpResponse:
    if name not in files():
        raise Http404("The manual has no such page.")
    if words := request.GET.get("words", "")[:LONGEST_SEARCH].strip():
        return render(request, "manual/found.html", {"words": words, "found": search(words)[:MOST_FOUND]})
    return render(request, "manual/page.html", {"page": page_called(name)})


@login_not_required
def picture(request: HttpRequest, name: str) -> HttpResponse:
    if not (path := FOLDER / "images" / f"{name}.png").is_file():
        raise Http404("The manual has no such picture.")
    return HttpResponse(path.read_bytes(), content_type="image/png")
