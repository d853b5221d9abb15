"""The one shape of an API error."""

from collections.abc import Iterator
from typing import Any

from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from common.errors import Refusal

CODES = {400: "invalid", 401: "not_authenticated", 403: "permission_denied", 404: "not_found"}


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(error_body(error.code, error.message, error.details), status=error.status)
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
