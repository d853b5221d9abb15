"""What reshaping the categories leaves to be rewritten. None of it blocks publishing."""

import re
from collections.abc import Collection

from common.text import quoted_list
from guidelines.models import GuidelineVersion


def loose_ends(previous: GuidelineVersion, version: GuidelineVersion) -> list[str]:
    was, categories = previous.scheme.category_names(), version.scheme.categories
    names = {category.name.casefold() for category in categories}
    gone = [name for name in was.values() if name.casefold() not in names]
    reshaped = [category for category in categories if category.replaces or category.id not in was]
    if not gone and not reshaped:
        return []
    found = []
    if undefined := [category.name for category in reshaped if not category.definition]:
        found.append(f"There is no definition of {quoted_list(undefined)}.")
    if named := _named_in(version.instructions, gone, names):
        found.append(f"The instructions still name {quoted_list(named)}, which this version does not have.")
    for category in categories:
        prose = "\n".join([category.definition, category.boundaries, *category.tests])
        if named := _named_in(prose, gone, names):
            found.append(f"The text of “{category.name}” still names {quoted_list(named)}.")
    if not version.change_note:
        found.append("The change note is empty, so annotators are not told why the categories changed.")
    return found


def _named_in(text: str, gone: list[str], current: Collection[str]) -> list[str]:
    """Those of `gone` that stand in the text, other than as part of a current name."""

    def is_named(name: str) -> bool:
        rest = text.casefold()
        for longer in current:
            rest = rest.replace(longer, " ") if name in longer else rest
        return name in rest and bool(re.search(rf"(?<!\w){re.escape(name)}s?(?!\w)", rest))

    return [name for name in gone if is_named(name.casefold())]
