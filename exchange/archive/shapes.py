"""The types of the archive's fields, and where ids hide in them."""

from datetime import UTC, datetime
from typing import Annotated, Any, NotRequired

from pydantic import AwareDatetime, Field
from typing_extensions import TypedDict

from exchange.archive.table import Linked, Renumbering

Count = Annotated[int, Field(ge=0, lt=2**31)]
Time = Annotated[
    AwareDatetime, Field(gt=datetime(1900, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Object = dict[str, Any]


def text(longest: int, shortest: int = 0) -> Any:
    return Annotated[str, Field(min_length=shortest, max_length=longest)]


def row_of(table: str, *, optional: bool = False) -> Linked:
    return Linked(int | None if optional else int, lambda key, ids: ids.of(table, key))


class Marked(TypedDict):
    start: int
    end: int
    category: str
    attributes: NotRequired[dict[str, str | bool]]


class Span(Marked):
    id: str


class Work(TypedDict):
    spans: list[Span]
    answers: dict[str, str]


class ReportResult(TypedDict):
    """What every page about a report starts from. The other keys are kept as they are."""

    measures: Object
    counts: Object
    settings: Object
    measured: dict[str, str]


class _Advice(TypedDict):
    kind: str
    links: list[tuple[str, Object]]
    examples: list[int]


class _Findings(TypedDict):
    advice: NotRequired[list[_Advice]]


class _Place(TypedDict):
    document: int


class _Evaluated(TypedDict):
    listed: dict[str, list[_Place]]


def _votes(votes: list[list[Any]], ids: Renumbering) -> list[list[Any]]:
    return [[ids.voter(member), *said] for member, *said in votes]


def _members(members: str, ids: Renumbering) -> str:
    """In their old order, which is that of the names on a report's page."""
    return "|".join(member and str(ids.voter(int(member))) for member in members.split("|"))


def _findings(findings: Object, ids: Renumbering) -> Object:
    """Only a round's latest report keeps its cases, so an example may be gone."""
    if "advice" not in findings:
        return findings
    advice = [
        item | {"examples": [ids.of("cases", case) for case in item["examples"] if ids.has("cases", case)]}
        for item in findings["advice"]
    ]
    return findings | {"advice": advice}


def _evaluated(result: Object, ids: Renumbering) -> Object:
    listed = {
        name: [
            place | {"document": ids.of("documents", place["document"])}
            for place in places
            if ids.has("documents", place["document"])
        ]
        for name, places in result["listed"].items()
    }
    return result | {"listed": listed}


VOTES = Linked(list[tuple[int, int, int, str] | tuple[int, str]], _votes)
MEMBER_SET = Linked(Annotated[str, Field(pattern=r"^(\|-?[0-9]{1,10})*\|$")], _members)
FINDINGS = Linked(_Findings, _findings)
EVALUATED = Linked(_Evaluated, _evaluated)
