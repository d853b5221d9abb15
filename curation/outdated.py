"""Which gold a later guideline version puts in doubt."""

from curation.gold import Item
from guidelines.lineage import category_map
from guidelines.models import GuidelineVersion
from guidelines.queries import latest_version

# What decides whether a span belongs to a category, as opposed to how it is shown or illustrated.
MEANING = {"definition", "boundaries", "attributes"}


class Outdated:
    def __init__(self, version: GuidelineVersion) -> None:
        latest = latest_version(version.project) or version
        now = {category.id: category for category in latest.scheme.categories}
        heirs = category_map(version, latest)
        self._categories = {}
        for category in version.scheme.categories:
            became = heirs[category.id]
            if len(became) != 1:
                self._categories[category.id] = f"“{category.name}” was {'split' if became else 'retired'}"
            elif became == [category.id] and (
                category.model_dump(include=MEANING) != now[category.id].model_dump(include=MEANING)
            ):
                self._categories[category.id] = f"“{category.name}” was redefined"
        self._labels = {question.id: question.labels for question in latest.scheme.questions}

    def reason(self, item: Item) -> str | None:
        if item.label and item.label not in self._labels.get(item.question, []):
            return f"The label “{item.label}” is gone"
        return self._categories.get(item.span["category"]) if item.span else None
