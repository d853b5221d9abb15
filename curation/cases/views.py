from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access import access_round


def case_list(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id)
    return render(request, "annotation/round_base.html", {"round": round_, "member": member})
