"""The archive's tables for the project and its members."""

from typing import Annotated, Literal

from pydantic import Field

from exchange.archive.shapes import NAME, Time, row_of, text
from exchange.archive.table import Table
from projects.models import new_pseudonym
from projects.thresholds import CUSTOMARY, HIGHEST, LOWEST

TABLES = [
    Table(
        "project",
        "projects.Project",
        "pk",
        {
            "name": NAME,
            "description": str,
            "is_simulated": bool,
            "threshold": Annotated[float, Field(ge=LOWEST, le=HIGHEST)],
            "allows_precedent": bool,
            "created_at": Time,
        },
        upgrades={1: lambda row: row | {"threshold": CUSTOMARY, "allows_precedent": False}},
    ),
    Table(
        "members",
        "projects.Member",
        "project",
        {
            "project": row_of("project"),
            "name": NAME,
            "role": Literal["lead", "annotator"],
            "removed_at": Time | None,
            "led_until": Time | None,
            "pseudonym": text(40, 1),
            "former_names": list[NAME],
        },
        upgrades={1: lambda row: row | {"pseudonym": new_pseudonym(), "former_names": [], "led_until": None}},
    ),
]
LEFT_OUT = {
    "projects.User": "Accounts belong to an installation.",
    "projects.Member.user": "Accounts belong to an installation.",
    "projects.Member.promoted_at": "It is about an account, and those belong to an installation.",
    "projects.DeletedAccount": "Accounts belong to an installation.",
    "projects.Token": "A secret.",
    "projects.Invitation": "A secret.",
    "projects.ClassLink": "A secret.",
    "projects.Member.class_link": "Class links are left out.",
    "annotation.Crowd": "Class links are left out.",
    "annotation.CrowdWorker": "A Prolific id names a person, and is only for paying them.",
    "projects.Attempt": "Accounts belong to an installation.",
    "projects.Event": "The log is an installation's own record, which an uploaded file must not add to.",
    "sessions.Session": "A secret.",
    "jobs.Job": "Background work belongs to an installation.",
    "jobs.Worker": "Background work belongs to an installation.",
}
