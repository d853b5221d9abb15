"""How two versions are related. Each version comes from one other, so a project's versions form a tree."""

from typing import NamedTuple

from guidelines.models import GuidelineVersion


class Path(NamedTuple):
    """The way from one version to another: back to the last that both come from, and forward from there."""

    fork: GuidelineVersion
    goes_back: bool  # This is false if the second version descends from the first.
    forward: list[GuidelineVersion]  # the versions after the fork, ending with the second


def path(old: GuidelineVersion, new: GuidelineVersion) -> Path:
    """`new` need not be saved. Two states of one draft count as one version."""
    if old.code == new.code:
        return Path(old, False, [])
    if (new.guideline_id, new.number, new.based_on_id) == (old.guideline_id, old.number + 1, None):
        return Path(old, False, [new])
    tree = _Tree(old.project_id)
    behind_old, behind_new = tree.ancestors(old), tree.ancestors(new)
    if new.pk in behind_old:
        return Path(new, True, [])
    fork = next(pk for pk in behind_new if pk == old.pk or pk in behind_old)
    between = behind_new[: behind_new.index(fork)][::-1]
    found = GuidelineVersion.objects.defer("instructions").in_bulk({fork, *between} - {old.pk})
    for version in found.values():
        version.share_scheme()
    return Path(found.get(fork, old), fork != old.pk, [*(found[pk] for pk in between), new])


def ancestor_ids(version: GuidelineVersion) -> list[int]:
    """The ids of the versions that this one comes from, the nearest first."""
    return _Tree(version.project_id).ancestors(version)


class _Tree:
    def __init__(self, project_id: int) -> None:
        published = GuidelineVersion.objects.filter(project=project_id).exclude(published_at=None)
        rows = published.values_list("pk", "guideline", "number", "based_on")
        self._ids: dict[tuple[int | None, int], int] = {
            (guideline, number): pk for pk, guideline, number, _ in rows
        }
        self._parents = {pk: self._parent(guideline, number, base) for pk, guideline, number, base in rows}

    def _parent(self, guideline: int | None, number: int, based_on: int | None) -> int | None:
        return based_on or self._ids.get((guideline, number - 1))

    def ancestors(self, version: GuidelineVersion) -> list[int]:
        found, parent = list[int](), self._parent(version.guideline_id, version.number, version.based_on_id)
        while parent and parent not in found:
            found.append(parent)
            parent = self._parents.get(parent)
        return found
