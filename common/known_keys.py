"""Refuses what a request says and its route would not read. The API's schema tells what each route reads."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.http import QueryDict
from django.urls import path, resolve
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from common.errors import Refusal

if TYPE_CHECKING:  # That module imports this one, through the settings.
    from rest_framework.views import APIView

Schema = dict[str, Any]
MOST_PROBLEMS = 20
_generating = threading.Lock()


class KnownKeysOnly(BasePermission):
    """A default permission, since that is the one hook that every view passes once it knows who asks."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        getattr(view, "member", None)  # A project's view checks access before anything is parsed.
        match = request.resolver_match
        method = "get" if request.method == "HEAD" else str(request.method).lower()
        body = _body_of(request)
        if not match or not (request.query_params or body):
            return True
        route = _route(match.route, match.func)
        if method in route.operations:
            found = [route.query_problems(method, request.query_params), route.body_problems(method, body)]
            if problems := [problem for each in found for problem in islice(each, MOST_PROBLEMS)]:
                raise Refusal(f"The request was not carried out. {problems[0]}", problems)
        return True


def learn_route(address: str) -> None:
    """Work out now what the route reads, which takes a second the first time."""
    match = resolve(address)
    _route(match.route, match.func)


def _body_of(request: Request) -> Any:
    if request.content_type.startswith("multipart/"):
        takes_forms = any(isinstance(parser, MultiPartParser) for parser in request.parsers or [])
        return request.data if takes_forms else request._request.POST
    try:
        return json.loads(request.body)
    except (ValueError, RecursionError):
        # A view that reads JSON says itself what is wrong with it.
        is_form = request.content_type.startswith("application/x-www-form-urlencoded")
        return QueryDict(request.body) if is_form else None


@cache
def _route(pattern: str, view: Callable[..., Any]) -> "_Route":
    from drf_spectacular.generators import SchemaGenerator  # It too imports the views.

    with _generating:  # The generator keeps state on the view's class.
        return _Route(SchemaGenerator(patterns=[path(pattern, view)]).get_schema(public=True))


class _Route:
    def __init__(self, schema: Schema) -> None:
        self.operations: dict[str, Schema] = next(iter(schema["paths"].values()), {})
        self._components = schema["components"].get("schemas", {})

    def query_problems(self, method: str, query: QueryDict) -> Iterator[str]:
        listed = self.operations[method].get("parameters", [])
        known = {each["name"]: each["schema"] for each in listed if each["in"] == "query"}
        # The framework takes `format=json` on every route.
        tolerated = ["format"] if query.get("format") == "json" else []
        return _field_problems("parameter", query, known, tolerated)

    def body_problems(self, method: str, body: Any) -> Iterator[str]:
        known = self._keys(self.operations[method].get("requestBody", {}))
        if isinstance(body, QueryDict):
            yield from _field_problems("field", body, known, ["csrfmiddlewaretoken"])
        elif isinstance(body, dict):
            echoed = self._echoed(method, body) - known.keys()
            yield from self._problems(
                {k: v for k, v in body.items() if k not in echoed}, {"properties": known}
            )

    def _echoed(self, method: str, body: Schema) -> set[str]:
        """The keys that are there only because an object is sent back as it came."""
        if method == "delete":
            sent = [self._keys(other.get("requestBody", {})) for other in self.operations.values()]
            return set().union(*sent, *map(self._answered, self.operations if "id" in body else []))
        read_only = {key for key, shape in self._answered(method).items() if shape.get("readOnly")}
        # Without its id or the rest, a read-only key is a try at changing it, which must not seem to work.
        return read_only if "id" in read_only & body.keys() or read_only <= body.keys() else set()

    def _answered(self, method: str) -> Schema:
        responses = self.operations.get(method, {}).get("responses", {})
        return self._keys(next((each for status, each in responses.items() if status.startswith("2")), {}))

    def _keys(self, message: Schema) -> Schema:
        shape: Schema = next((media["schema"] for media in message.get("content", {}).values()), {})
        return self._resolved(shape).get("properties", {})

    def _problems(self, value: Any, shape: Schema, place: str = "") -> Iterator[str]:
        if not isinstance(value, dict | list):
            return
        shape = self._resolved(shape)
        if (tag := shape.get("discriminator")) and isinstance(value, dict):
            chosen = tag["mapping"].get(str(value.get(tag["propertyName"])))
            yield from self._problems(value, {"$ref": chosen} if chosen else {}, place)
        elif options := shape.get("oneOf") or shape.get("anyOf") or shape.get("allOf"):
            kind = "array" if isinstance(value, list) else "object"
            fitting = [option for option in options if self._resolved(option).get("type", kind) == kind]
            yield from min(
                (list(self._problems(value, each, place)) for each in fitting), key=len, default=[]
            )
        elif isinstance(value, list):
            for index, item in enumerate(value if "items" in shape else []):
                yield from self._problems(item, shape["items"], f"{place}[{index}]")
        else:
            known, others = (
                shape.get("properties", {}),
                shape.get("additionalProperties", "properties" not in shape),
            )
            for key, inner in value.items():
                here = f"{place}.{key}" if place else key
                if others is False and key not in known:
                    yield _unknown("key", here, known)
                elif isinstance(inner_shape := known.get(key, others), dict):
                    yield from self._problems(inner, inner_shape, here)

    def _resolved(self, shape: Schema) -> Schema:
        return self._components[shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape


def _field_problems(kind: str, given: QueryDict, known: Schema, tolerated: list[str]) -> Iterator[str]:
    for name, values in given.lists():
        if name not in known and name not in tolerated:
            yield _unknown(kind, name, known)
        elif known.get(name, {}).get("type") != "array" and len(set(values)) > 1:
            yield f"The {kind} “{name}” takes one value, and was given {len(values)}."


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    valid = f"The {kind}s are {names}." if (names := ", ".join(known)) else "This request takes none."
    # JSON can spell a lone surrogate, which no answer could carry.
    return f"Unknown {kind}: “{name[:200].encode(errors='replace').decode()}”. {valid}"
