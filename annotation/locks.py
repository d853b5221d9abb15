"""The order of locks. A transaction takes those that it needs in this order, so none can deadlock.

1. The project (`lock_project`). Writes take it first, a job's too (`Run.writing`). The editor does not.
2. Rounds. Submitting and drawing share the round (`share_round`), so they do not wait for each other.
   Reopening, skipping, opening the discussion, Manage and deleting have it alone (`hold_round`).
3. The round's queue, so that one person draws at a time.
4. Assignments. Every save takes its own.
5. The queue's rows for documents.
6. The round's own row. A submission takes it only to raise the revision, as its last statement.

Only a holder of the project's lock waits for more than one round, or for other people's assignments.
Other rows, such as reports and jobs, come after these. A lock lasts until its transaction ends, and what
was read before it may have been deleted since, so each `lock_` function raises `Deleted` if its row is gone.
SQLite has one writer at a time, so there they only check that.
"""

from django.db import connection

from annotation.models import Assignment, Flag, Round, RoundSet
from common.errors import Deleted
from common.prepared import execute
from projects.actions.projects import lock_project

# PostgreSQL has room for only some thousands of advisory locks, so a project's rounds share this many.
LOCKS_A_PROJECT = 64


def share_round(round_id: int) -> None:
    """Keep out whoever needs the round alone. Read the round after this, and do not go on to hold it."""
    _lock(round_id, "pg_advisory_xact_lock_shared")


def hold_round(round_id: int) -> None:
    """Wait for the submissions and draws that are under way, and keep further ones out."""
    _lock(round_id, "pg_advisory_xact_lock")


def _lock(round_id: int, function: str) -> None:
    """A shared lock on the row would let new sharers pass a waiting lead for as long as they came."""
    if connection.vendor == "postgresql":
        key = f"project_id::int, mod(id, {LOCKS_A_PROJECT})::int"
        execute(f"SELECT {function}({key}) FROM annotation_round WHERE id = %s", [round_id])


def raise_revision(round_id: int) -> None:
    """In the transaction that changes the submissions, which shares or holds the round."""
    execute("UPDATE annotation_round SET revision = revision + 1 WHERE id = %s AND purpose = ''", [round_id])


def lock_round(round_: Round) -> None:
    """Lock the project and the round, and bring up to date what others can change in `round_`."""
    lock_project(round_.project_id)
    hold_round(round_.pk)
    _refresh(round_)


def lock_project_for(round_: Round) -> None:
    """Like `lock_round`, but submissions go on, so the revision may rise again at any moment."""
    lock_project(round_.project_id)
    _refresh(round_)


def _refresh(round_: Round) -> None:
    found = Round.with_training.filter(pk=round_.pk)
    if not (current := found.values_list("discussion_opened_at", "revision").first()):
        raise Deleted("The round")
    round_.discussion_opened_at, round_.revision = current


def lock_set(round_set: RoundSet) -> None:
    """A set of rounds changes only under its project's lock. This takes that, and reads the set anew."""
    lock_project(round_set.project_id)
    try:
        round_set.refresh_from_db()
    except RoundSet.DoesNotExist:
        raise Deleted(f"The {round_set.noun}") from None


def lock_flag(flag: Flag) -> None:
    """Lock the project and the flag's assignment, through which the editor changes and deletes flags."""
    lock_project(flag.assignment.annotator.project_id)
    locked = Assignment.objects.select_for_update(no_key=True).filter(pk=flag.assignment_id).values("pk")
    if not locked or not Flag.objects.filter(pk=flag.pk).exists():
        raise Deleted("The flag")
