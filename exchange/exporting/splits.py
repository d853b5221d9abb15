"""Seeded, stratified train, dev and test splits."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from tempfile import TemporaryFile

from common.errors import Refusal
from exchange.exporting.submissions import Entry, labels_in


def parse_split(typed: str) -> dict[str, float]:
    """ "80/10/10" as the shares of train, dev and test. Two numbers are train and test."""
    parts = re.split(r"[\s/,;:%-]+", typed.strip(" %"))
    numbers = [float(part) for part in parts if re.fullmatch(r"[0-9]{0,3}\.?[0-9]{1,20}", part)]
    total = sum(numbers)
    is_whole = abs(total - 100) <= 1 or abs(total - 1) < 0.011
    if len(numbers) != len(parts) or len(numbers) not in (2, 3) or not is_whole or not numbers[0]:
        raise Refusal(
            "Give the split as percentages for train, dev and test that add up to 100, such as 80/10/10, "
            "or 80/20 for train and test."
        )
    names = ["train", "dev", "test"] if len(numbers) == 3 else ["train", "test"]
    return {name: number / total for name, number in zip(names, numbers, strict=True) if number}


def with_splits(
    entries: Iterable[Entry], shares: Mapping[str, float], seed: int, group_by: str
) -> Iterator[Entry]:
    """Each with its `split`, and split after split. The entries wait on disk until all are known."""
    with TemporaryFile() as waiting:
        offsets, members, strata = [], [], dict[Hashable, int]()
        for entry in entries:
            offsets.append(waiting.tell())
            waiting.write(json.dumps(entry).encode() + b"\n")
            group = sha256(f"{seed} {_group(entry, group_by)}".encode()).digest()
            members.append((group, strata.setdefault(_stratum(entry), len(strata))))
        split_of = _deal(members, shares)
        for name in shares:
            for offset, (group, _) in zip(offsets, members, strict=True):
                if split_of[group] == name:
                    waiting.seek(offset)
                    yield json.loads(waiting.readline()) | {"split": name}


def by_split(entries: Iterable[Entry]) -> Iterator[tuple[str, Iterator[Entry]]]:
    """Without splits, everything is in train."""
    return groupby(entries, lambda entry: entry.get("split", "train"))


def _group(entry: Entry, key: str) -> str:
    """Outside any group, copies of one text still stay together."""
    value = entry["meta"].get(key) if key else None
    return f"text {entry['text']}" if value in (None, "", []) else f"group {value}"


def _stratum(entry: Entry) -> Hashable:
    return tuple(labels_in(entry).items()) or frozenset(span["category"] for span in entry["spans"])


def _deal(members: Sequence[tuple[bytes, int]], shares: Mapping[str, float]) -> dict[bytes, str]:
    """Largest first, each group goes to the split that is furthest behind, in its strata and in all."""
    groups = [(group, [s for _, s in rows]) for group, rows in groupby(sorted(members), itemgetter(0))]
    behind: dict[str, dict[int | None, float]] = {name: defaultdict(float) for name in shares}
    split_of = {}
    for group, strata in sorted(groups, key=lambda pair: -len(pair[1])):
        sizes = [*Counter(strata).items(), (None, len(strata))]
        for name, share in shares.items():
            for stratum, size in sizes:
                behind[name][stratum] += share * size
        need = {name: sum(size * behind[name][stratum] for stratum, size in sizes) for name in shares}
        split_of[group] = chosen = max(need, key=need.__getitem__)
        for stratum, size in sizes:
            behind[chosen][stratum] -= size
    return split_of
