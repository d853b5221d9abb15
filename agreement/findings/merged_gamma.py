"""What gamma would be if two categories were one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from agreement import measures
from agreement.computing.memos import Memos
from agreement.computing.whole import Measured
from agreement.inputs import measurable
from agreement.measures.chance.expected import MODELS
from agreement.measures.pooling.intervals import unit_key
from agreement.measures.pooling.summary import Summary
from agreement.measures.rounds import pooled_measures
from agreement.measures.scope import scope_of
from agreement.measures.spans.disorder import FIRST_SAMPLES
from annotation.submissions import Submitted

EFFORT = 1_000_000  # of one gamma, in the solver's unit of roughly a microsecond
FEWEST_DOCUMENTS = 3
SUMMARIES_A_READ = 50


class MergedGamma:
    """Aligns anew and draws new chance samples: on the whole round, or else on a seeded sample of it."""

    def __init__(self, measured: Measured, reported: float | None, pulse: Callable[[], None]) -> None:
        self.measured, self.reported, self.pulse = measured, reported, pulse
        self.memos = Memos(measured.report.round_id, "merged")
        self._compared = [own.id for own in measured.outline if own.submissions > 1]

    def of(self, kept: str, dropped: str) -> dict[str, Any]:
        """Takes the categories' names."""
        if self.reported is None:
            return {"measure": "gamma", "before": None, "after": None}
        return {
            "measure": "gamma",
            "before": self._recalled(kept="", dropped="") if self._is_sample else self.reported,
            "after": self._recalled(kept, dropped),
            "sample": len(self._ids) if self._is_sample else None,
        }

    def _recalled(self, kept: str, dropped: str) -> float | None:
        report = self.measured.report
        stored = report.round.measurements.filter(document__in=self._ids).order_by("document")
        inputs = [
            list(stored.values_list("document__name", "fingerprint")),
            report.round.version.scheme.model_dump_json(),
            report.parameters,
            (self._is_sample, kept, dropped),
        ]
        return self.memos.recall(inputs, lambda: self._gamma(kept, dropped))

    def _gamma(self, kept: str, dropped: str) -> float | None:
        def relabelled(submission: measures.Submission) -> measures.Submission:
            spans = [s._replace(category=kept) if s.category == dropped else s for s in submission.spans]
            return replace(submission, spans=spans)

        documents = [replace(d, submissions=[*map(relabelled, d.submissions)]) for d in self._documents]
        distances: dict[tuple[str, str], float] = {}
        for names, distance in self.measured.settings.distances.items():
            one, other = sorted(kept if name == dropped else name for name in names)
            if one != other:
                distances[one, other] = min(distance, distances.get((one, other), 1.0))
        settings = replace(self.measured.settings, distances=distances)
        if self._is_sample:
            settings = replace(settings, samples=FIRST_SAMPLES)
        scope = scope_of(["gamma"], settings)
        found = pooled_measures(documents, None, settings, scope, lambda share: self.pulse())
        value: float | None = found["measures"]["gamma"]["value"]
        return value

    @cached_property
    def _ids(self) -> list[int]:
        """They are drawn by a hash, so that most submissions leave the sample as it was."""
        seed, ids, effort = self.measured.settings.seed, list[int](), 0.0
        drawn = [
            self.measured.ids[name] for name in sorted(self._compared, key=lambda own: unit_key(own, seed))
        ]
        for start in range(0, len(drawn), SUMMARIES_A_READ):
            summaries = dict(self.measured.stream(some := drawn[start : start + SUMMARIES_A_READ]))
            for pk in filter(summaries.__contains__, some):
                if effort > EFFORT and len(ids) >= FEWEST_DOCUMENTS:
                    return ids
                ids.append(pk)
                effort += _effort(summaries[pk])
        return ids

    @property
    def _is_sample(self) -> bool:
        return len(self._ids) < len(self._compared)

    @cached_property
    def _documents(self) -> list[measures.Document]:
        round_ = self.measured.report.round
        stored = round_.measurements.filter(document__in=self._ids).select_related("document")
        return [
            measurable(row.document, map(Submitted._make, row.submissions), round_.version.scheme)
            for row in stored.defer("summary").order_by("document")
        ]


def _effort(summary: Summary) -> float:
    """The solver's effort on the document's first chance samples, and an allowance for handling it."""
    solving = sum(chance["effort"] for model in MODELS if (chance := summary[model]))
    return solving + 500 + 50 * sum(summary["marked"]) + summary["length"] / 10
