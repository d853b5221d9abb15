"""A round's ledger from its documents' stored sums. A group's are kept until one of them changes."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from agreement.computing.memos import Memos
from agreement.measures.pooling.ledger import Ledger, added_up, groups_of
from agreement.measures.solver.problems import batches
from agreement.models import GroupSums
from annotation.models import Round
from common.id_lists import id_list
from jobs.registry import Run

DOCUMENTS_A_READ = 3000
States = Mapping[str, tuple[int, ...]]


def ledger_of(
    round_: Round,
    submissions: Mapping[str, int],
    ids: Mapping[str, int],
    versions: Mapping[int, int],
    memos: Memos,
) -> Ledger:
    """Documents are known by name, with their numbers of submissions and their ids."""
    groups = groups_of(submissions)
    kept = memos.recall_each(
        groups,
        lambda names: [versions[ids[name]] for name in names],
        lambda lacking: (b64encode(own).decode() for own in _added_up(round_, lacking, ids)),
    )
    return Ledger(submissions, zip((own[0] for own in groups), map(b64decode, kept), strict=True))


def kept_ledger(
    run: Run,
    round_: Round,
    submissions: Mapping[str, int],
    ids: Mapping[str, int],
    states: States,
) -> Ledger:
    """A document's state differs whenever its sums do."""
    groups = {_key(states, own): own for own in groups_of(submissions)}
    stored = GroupSums.objects.filter(round=round_)
    sums = {key: bytes(own) for key, own in stored.values_list("key", "sums")}
    lacking, gone = [key for key in groups if key not in sums], sums.keys() - groups.keys()
    for key, own in zip(lacking, _added_up(round_, [groups[key] for key in lacking], ids), strict=True):
        run.pulse()
        sums[key] = own
    if lacking or gone:
        with run.writing():
            stored.filter(key__in=gone).delete()
            rows = (GroupSums(round=round_, key=key, sums=sums[key]) for key in lacking)
            GroupSums.objects.bulk_create(rows, ignore_conflicts=True)
    return Ledger(submissions, ((own[0], sums[key]) for key, own in groups.items()))


def _key(states: States, group: list[str]) -> int:
    return hash(tuple(map(states.__getitem__, group)))


def _added_up(round_: Round, groups: Sequence[list[str]], ids: Mapping[str, int]) -> Iterator[bytes]:
    for part in batches(np.array([len(own) for own in groups]), DOCUMENTS_A_READ):
        stored = round_.measurements.filter(
            document__in=id_list(ids[name] for own in groups[part] for name in own)
        )
        sums = dict(stored.values_list("document", "sums"))
        for own in groups[part]:
            yield added_up(bytes(sums[ids[name]]) for name in own)
