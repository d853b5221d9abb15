from typing import Any

from agreement.findings.matrix import matrices
from agreement.findings.showing import sources_of
from agreement.models import Report


def tables(report: Report) -> dict[str, list[list[Any]]]:
    """The pooled tables by a name that suits a URL, each with its header as the first row."""
    found: dict[str, list[list[Any]]] = {}
    if sources := sources_of(report):
        rows = [[source.title, source.disorder, source.share] for source in sources]
        found["sources"] = [["Source", "Disorder", "Share"], *rows]
    for matrix in matrices(report):
        name = f"confusion-{matrix.question.id}" if matrix.question else "confusion"
        rows = [[title, *(matrix.count(key, b) for b in matrix.names)] for key, title in matrix.names.items()]
        found[name] = [["Cases", *matrix.names.values()], *rows]
    return found
