"""What gold that was made under one guideline version means under another."""

from typing import Any

from common.text import quoted_list
from exchange.translation import allows
from guidelines.lineage import category_map
from guidelines.models import GuidelineVersion
from guidelines.scheme import Category, Question


class Carrier:
    """From `source` to `target`, which may be the earlier one. The ids are those of `source`."""

    def __init__(self, source: GuidelineVersion, target: GuidelineVersion) -> None:
        self._target = f"version {target.number}"
        self._is_same = source == target
        self.categories: dict[str, Category] = {}
        self.why_not_category: dict[str, str] = {}
        self.ambiguous: set[str] = set()  # those with several meanings, as opposed to none
        by_id = {category.id: category for category in target.scheme.categories}
        names, is_forward = source.scheme.category_names(), source.number < target.number
        lineage = category_map(source, target)
        for id_, heirs in lineage.items():
            if len(heirs) == 1:
                self.categories[id_] = by_id[heirs[0]]
            elif heirs:
                self.ambiguous.add(id_)
                fate = "was split" if is_forward else f"is several categories in {self._target}"
                self.why_not_category[id_] = f"“{names[id_]}” {fate}"
            else:
                fate = "was retired" if is_forward else f"is not in {self._target}"
                self.why_not_category[id_] = f"“{names[id_]}” {fate}"
        self.has_spans = bool(self.categories)
        self.dropped_questions = {
            id_: f"answers to “{name}”, which is not in {self._target}"
            for id_, name in source.scheme.question_names().items()
            if id_ not in target.scheme.question_names()
        }
        reached = {heir for heirs in lineage.values() for heir in heirs}
        unasked = [category.name for id_, category in by_id.items() if id_ not in reached]
        gap = f"spans of {quoted_list(unasked, 3)}, which version {source.number} lacks (counted by document)"
        self.gaps = [gap] if unasked else []

    def why_not_label(self, question: Question, label: str | None) -> str | None:
        return f"“{label}” is not in {self._target}" if label and label not in question.labels else None

    def attributes(self, category: Category, values: dict[str, Any], lost: list[str]) -> dict[str, Any]:
        """Those that `category` allows. The others are added to `lost`."""
        if self._is_same:
            return values
        kept = {a.name: values[a.name] for a in category.attributes if allows(a, values.get(a.name))}
        lost += [f"values of “{name}” that are not in {self._target}" for name in values if name not in kept]
        return kept
