"""What becomes of a category from version to version."""

from common.errors import Refusal
from guidelines.models import GuidelineVersion
from guidelines.scheme import Scheme


def category_map(old: GuidelineVersion, new: GuidelineVersion) -> dict[str, list[str]]:
    """For each category id of `old`, the ids that it has become in `new`, through every version between.

    That is one id if it was kept, renamed or merged, several if it was split, and none if it was retired.
    If `new` is the earlier version, they are the ids that it came from.
    """
    ids = list(old.scheme.category_names())
    if old.number > new.number:
        forward = category_map(new, old)
        return {id_: [source for source, heirs in forward.items() if id_ in heirs] for id_ in ids}
    mapping = {id_: [id_] for id_ in ids}
    if old.number == new.number:
        return mapping
    between = GuidelineVersion.objects.filter(
        project=old.project_id, number__gt=old.number, number__lt=new.number
    )
    for version in [*between.defer("instructions"), new]:
        heirs = _heirs(version.scheme)
        mapping = {
            id_: list(dict.fromkeys(heir for each in current for heir in heirs.get(each, [])))
            for id_, current in mapping.items()
        }
    return mapping


def _heirs(scheme: Scheme) -> dict[str, list[str]]:
    heirs: dict[str, list[str]] = {}
    for category in scheme.categories:
        for source in [category.id, *category.replaces]:
            heirs.setdefault(source, []).append(category.id)
    return heirs


def check_replacements(previous: Scheme, scheme: Scheme) -> None:
    known = previous.category_names().keys()
    for category in scheme.categories:
        if category.id in category.replaces or not known >= set(category.replaces):
            raise Refusal(
                f"“{category.name}” can only take the spans of another category of the previous version. "
                "Undo its merge or split, and make it again."
            )
