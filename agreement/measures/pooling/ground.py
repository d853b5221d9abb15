"""What the figures of pairs, annotators and single documents need to know of their round."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from agreement.measures import results
from agreement.measures.chance.expected import Model
from agreement.measures.inputs import Question, Settings, Structure
from agreement.measures.pooling.structures import measures_of
from agreement.measures.results import result
from agreement.measures.scope import Scope
from agreement.measures.shapes import Figures, Measures
from agreement.measures.structures.formulas import FORMULAS
from agreement.measures.structures.terms import added


class Ground(NamedTuple):
    settings: Settings
    questions: Sequence[Question]
    structure: Structure
    scope: Scope
    samples: int  # that the round's gamma used, or 0 where it drew none
    why_no_gamma: str | None  # in any part of the round

    @property
    def model(self) -> Model:
        return cast(Model, self.settings.chance)

    def on_structure(self, parts: Iterable[Mapping[str, Sequence[float]]]) -> Measures:
        """From rows of sums by family."""
        totals: dict[str, list[float]] = {}
        for part in parts:
            for family, row in part.items():
                totals[family] = added(totals.get(family), row)
        return {
            name: FORMULAS[name].of(totals.get(FORMULAS[name].family))
            if name in self.scope
            else result(reason=results.NOT_ASKED)
            for name in measures_of(self.structure)
        }


def chance_in(figures: Figures) -> tuple[int, str | None]:
    """A ground's `samples` and `why_no_gamma`."""
    samples, reason = figures["settings"]["samples"], figures["measures"]["gamma"]["reason"]
    return samples, reason if not samples or reason == results.WHOLE_TEXT else None
