"""The archive's tables for discussions and decisions."""

from typing import Any, Literal

from exchange.archive import case_checks, checks
from exchange.archive.shapes import (
    MEMBERS,
    SAID,
    VOTES,
    Count,
    Marked,
    Passages,
    Restated,
    Time,
    row_of,
    text,
)
from exchange.archive.table import Linked, Table
from guidelines.kinds import Value

_ABOUT_A_CASE: dict[str, Any] = {
    "round": row_of("rounds"),
    "document": row_of("documents"),
    "kind": Literal["span", "answer", "relation", "chain", "boundary"],
    "question": text(40),
    "passages": Passages,
    "votes": VOTES,
    "created_at": Time,
    "made_example_at": Time | None,
}
_DECISION: dict[str, Any] = {
    **_ABOUT_A_CASE,
    "outcome": Literal["accepted", "edited", "added", "rejected"],
    "span": Marked | None,
    "label": Value,
    "structure": list[list[Any]] | int | None,
    "annotators": MEMBERS,
    "author": row_of("members"),
    "restated": Linked(
        list[tuple[int, Restated | Value | None]] | None,
        lambda restated, ids: [[ids.of("versions", version), said] for version, said in restated],
    ),
    "bulk": row_of("bulk_changes", optional=True),
    "bulk_item": Count | None,
}
_NEW_IN_2 = dict.fromkeys(["annotators", "structure", "restated", "bulk", "bulk_item"])


def _with_kind(row: checks.Row) -> checks.Row:
    return row | {"kind": "answer" if row.get("question") else "span", "passages": []}


TABLES = [
    Table(
        "threads",
        "curation.Thread",
        "round__project",
        {
            **_ABOUT_A_CASE,
            "cause": Literal["", "unclear_text", "guideline_gap", "slip"],
            "settled_at": Time | None,
        },
        check=case_checks.thread,
        upgrades={1: _with_kind},
    ),
    Table(
        "comments",
        "curation.Comment",
        "thread__round__project",
        {"thread": row_of("threads"), **SAID, "edited_at": Time | None},
        upgrades={1: lambda row: row | {"edited_at": None}},
    ),
    Table(
        "bulk_changes",
        "curation.BulkChange",
        "project",
        {
            "project": row_of("project"),
            "author": row_of("members"),
            "summary": str,
            "search": str,
            "size": Count,
            "created_at": Time,
            "undone_by": row_of("members", optional=True),
            "undone_at": Time | None,
            "restored": Count,
        },
        since=2,
    ),
    Table(
        "decisions",
        "curation.Decision",
        "round__project",
        _DECISION,
        check=case_checks.decision,
        upgrades={1: lambda row: _with_kind(row) | _NEW_IN_2},
    ),
    Table(
        "replaced_decisions",
        "curation.ReplacedDecision",
        "round__project",
        {**_DECISION, "replaced_in": row_of("bulk_changes"), "replaced_by_item": Count},
        since=2,
        check=case_checks.decision,
    ),
]
LEFT_OUT = {
    "curation.Comment.key": "Only a page of this installation can send the comment again.",
    "curation.ListedCase": "It is found again from the submissions.",
    "curation.ListedDocument": "It is found again from the submissions.",
    "curation.CaseList": "It is found again from the submissions.",
    "curation.Evaluation": "It is counted again from gold.",
}
