"""How the API reads a request, and the one shape of its errors."""

from collections.abc import Iterator
from typing import Any, TypeVar

from django.core.exceptions import SuspiciousOperation
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel, ValidationError
from rest_framework import exceptions, serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from common.direction import without_reversals
from common.errors import Refusal
from common.limit_words import reword_serializers, why_too_large, with_place
from common.pages import FromTheNearerEnd, turning

CODES = {400: "invalid", 401: "not_authenticated", 403: "permission_denied", 404: "not_found"}
CONFIRM = OpenApiParameter(
    "confirm", description="Its name. Without it, the answer is 409 and says what would go."
)
Body = TypeVar("Body", bound=BaseModel)

reword_serializers()


class JobSerializer(serializers.Serializer[Any]):
    """Background work. Poll until its status is done, failed or cancelled."""

    id = serializers.IntegerField()
    status = serializers.ChoiceField(["queued", "running", "waiting", "done", "failed", "cancelled"])
    progress = serializers.FloatField()
    message = serializers.CharField(allow_blank=True)
    error = serializers.CharField(allow_blank=True)


class ErrorsAsJson(DefaultContentNegotiation):
    """Here `format` names the file's format, and not one of the framework's renderers."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Pages(PageNumberPagination):
    django_paginator_class = FromTheNearerEnd
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        with turning(request.query_params.get(self.page_query_param)):
            return super().paginate_queryset(queryset, request, view)


def checked(shape: type[serializers.BaseSerializer[Any]], data: Any, **options: Any) -> dict[str, Any]:
    serializer = shape(data=_filled_in(data) if isinstance(data, QueryDict) else data, **options)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def _filled_in(form: QueryDict) -> "MultiValueDict[str, Any]":
    """A form sends a field that was left empty, where JSON would leave out the key."""
    filled = {name: [value for value in values if value != ""] for name, values in form.lists()}
    return MultiValueDict({name: values for name, values in filled.items() if values})


def parsed(shape: type[Body], request: Request) -> Body:
    return validated(shape, request.body)


def validated(shape: type[Body], body: bytes) -> Body:
    try:
        # Pydantic's reader also refuses lone surrogates, which no database can store.
        return shape.model_validate_json(body)
    except ValidationError as error:
        problems = [with_place(problem) for problem in error.errors()[:20]]
        raise Refusal("The request is not valid.", problems) from error


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(error_body(error.code, error.message, error.details), status=error.status)
    if isinstance(error, RecursionError):
        error = exceptions.ParseError("The request is nested too deeply.")
    elif isinstance(error, SuspiciousOperation):
        error = exceptions.ParseError(why_too_large(error) or str(error))
    response = exception_handler(error, context)
    if response is None:
        return None
    code = CODES.get(response.status_code, getattr(error, "default_code", "error"))
    if isinstance(error, exceptions.ValidationError):
        response.data = error_body(code, "The request is not valid.", list(_problems(error.detail)))
    else:
        response.data = error_body(code, str(response.data["detail"]), [])
    return response


def error_body(code: str, message: str, details: list[str]) -> dict[str, Any]:
    message, *details = map(without_reversals, [message, *details])
    return {"error": {"code": code, "message": message, "details": details}}


def _problems(detail: Any, place: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _problems(inner, f"{place}.{key}" if place else str(key))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(inner, f"{place}[{index}]" if isinstance(inner, dict) else place)
    else:
        yield f"{place}: {detail}" if place else str(detail)
