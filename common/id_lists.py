from collections.abc import Iterable

from django.db.models.expressions import RawSQL


def id_list(ids: Iterable[int]) -> RawSQL:
    """For `__in`. Django takes longer to prepare hundreds of parameters than the database takes to answer."""
    return RawSQL(",".join([str(int(pk)) for pk in ids]) or "NULL", [])
