"""A round's agreement within each pair of annotators, and with each annotator left out."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations

from agreement.measures import results
from agreement.measures.inputs import is_anonymous
from agreement.measures.pooling import people_gamma
from agreement.measures.pooling.adding import Additive
from agreement.measures.pooling.gamma import undefined_gamma
from agreement.measures.pooling.ground import Ground
from agreement.measures.pooling.people_answers import Pair, Shared, sums_for
from agreement.measures.pooling.people_gamma import GammaSums, Part
from agreement.measures.pooling.structures import made_by_each
from agreement.measures.pooling.summary import Summary, disorders_of
from agreement.measures.results import Result, result
from agreement.measures.shapes import AnnotatorResult, Counts, PairResult, People
from agreement.measures.spans.disorder import MOST_REALIGNED
from agreement.measures.spans.subgroups import MOST_PAIRED
from agreement.measures.structures.terms import added

MOST_PAIRS = 1000


def pairs_in(team: Sequence[str]) -> Iterator[Pair]:
    """The pairs of a document's annotators that can have figures."""
    named = sorted(name for name in team if not is_anonymous(name)) if len(team) <= MOST_PAIRED else []
    return combinations(named, 2)


def listed_pairs(teams: Iterable[Sequence[str]]) -> set[Pair]:
    """Those that share most documents."""
    counts = Counter[Pair]()
    for team, times in Counter(map(tuple, teams)).items():
        for pair in pairs_in(team):
            counts[pair] += times
    return set(sorted(counts, key=lambda pair: (-counts[pair], pair))[:MOST_PAIRS])


def between_pairs(counts: Counts, pairs: Sequence[PairResult]) -> float | None:
    """The mean of the pairs' gammas, by their documents, if some document has more than two annotators."""
    gammas = ((own["documents"], own["measures"]["gamma"]["value"]) for own in pairs)
    known = [(documents, value) for documents, value in gammas if value is not None]
    if not known or sum(own["documents"] for own in pairs) <= counts["compared_documents"]:
        return None
    return sum(documents * value for documents, value in known) / sum(documents for documents, _ in known)


class _PairSums(Additive):
    SUMS = ("documents", "given", "marked", "in_groups", "in_part", "matches", "gamma", "structure")

    def __init__(self) -> None:
        # Its documents, and those with given spans and with marked ones.
        self.documents = self.given = self.marked = 0
        # Of those in its gamma, the ones that others did too, and where some span is not the whole text.
        self.in_groups = self.in_part = 0
        self.matches, self.gamma = [0.0] * 3, GammaSums()
        self.structure: dict[str, list[float]] = defaultdict(list)

    def add(self, shared: Shared, ground: Ground) -> None:
        parts, matches = [], [self.matches]
        for summary, number, _, _ in shared:
            self.documents += 1
            self.given += "given" in summary
            self.marked += bool(summary["disorders"])
            if summary["matches"]:
                matches.append([*summary["matches"][number]])
            if not ground.why_no_gamma and summary[ground.model]:
                parts.append(people_gamma.of_pair(summary, number, ground.model))
                self.in_groups += len(summary["annotators"]) > 2
                self.in_part += not disorders_of(summary)["whole_text"]
            for family, row in (
                summary["structure"]["pairs"][number].items() if "structure" in summary else ()
            ):
                self.structure[family] = added(self.structure[family], row)
        self.matches = [sum(column) for column in zip(*matches, strict=True)]
        self.gamma.add(parts, ground.samples)

    def measures(self, ground: Ground) -> dict[str, Result]:
        spans, exact, overlap = self.matches
        why_none = results.ONLY_GIVEN if self.given else results.NO_SPANS
        return {
            "gamma": self._gamma(ground, why_none),
            "span_f1_exact": result(2 * exact / spans) if spans else result(reason=why_none),
            "span_f1_overlap": result(2 * overlap / spans) if spans else result(reason=why_none),
            **ground.on_structure([self.structure]),
        }

    def _gamma(self, ground: Ground, why_none: str) -> Result:
        if ground.why_no_gamma or not self.marked or self.gamma.sums is None:
            return undefined_gamma(ground.why_no_gamma or why_none)
        if self.in_groups:
            return people_gamma.gamma_of(self.gamma.sums, ground.model)
        found = people_gamma.gamma_of_documents(self.gamma.sums, ground, is_whole_text=not self.in_part)
        return found | {"samples": ground.samples}


class PeopleSums(Additive):
    SUMS = ("pairs", "documents", "spans", "made", "total", "changes", "crowded", "answers")

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.pairs: dict[Pair, _PairSums] = defaultdict(_PairSums)
        self.documents, self.spans = Counter[str](), Counter[str]()
        self.made: dict[str, Counter[str]] = defaultdict(Counter)
        # Each annotator changes the round's totals by what they add to their own documents.
        self.total, self.changes = GammaSums(), defaultdict[str, GammaSums](GammaSums)
        self.crowded = 0
        self.answers = {own.name: sums_for(own) for own in ground.questions}

    def add(self, summaries: Sequence[Summary], listed: Container[Pair] | None) -> None:
        """Only the `listed` pairs get figures. None stands for all."""
        shared = _shared(summaries, listed) if "pairs" in self.ground.scope else {}
        for pair, own in shared.items():
            self.pairs[pair].add(own, self.ground)
        for sums in self.answers.values():
            sums.add(summaries, shared)
        if "annotators" not in self.ground.scope:
            return
        for summary in summaries:
            for name, marked in zip(summary["annotators"], summary["marked"], strict=True):
                self.documents[name] += 1
                self.spans[name] += marked
        for name, counts in made_by_each(summaries).items():
            self.made[name].update(counts)
        if not self.ground.why_no_gamma:
            self._add_gamma([summary for summary in summaries if summary[self.ground.model]])

    def people(self) -> People:
        return {"pairs": self._pairs(), "annotators": self._annotators()}

    def _add_gamma(self, aligned: Sequence[Summary]) -> None:
        ground, wholes = self.ground, [people_gamma.whole(own, self.ground.model) for own in aligned]
        removed, left = defaultdict[str, list[Part]](list), defaultdict[str, list[Part]](list)
        for summary, whole in zip(aligned, wholes, strict=True):
            self.crowded += whole.places > MOST_REALIGNED
            for name in summary["annotators"]:
                removed[name].append(whole)
            for name, part in zip(
                summary["annotators"], people_gamma.without_each(summary, ground), strict=False
            ):
                left[name].append(part)
        if not wholes:
            return
        self.total.add_sums(of_all := people_gamma.sums_of(wholes, ground.samples))
        for name, own in removed.items():
            self.changes[name].add(left[name], ground.samples)
            of_own = of_all if len(own) == len(wholes) else people_gamma.sums_of(own, ground.samples)
            self.changes[name].add_sums(-of_own)

    def _pairs(self) -> list[PairResult]:
        pairs = sorted(self.pairs)
        answers = {question: sums.within(pairs) for question, sums in self.answers.items()} if pairs else {}
        return [
            {
                "annotators": list(pair),
                "documents": self.pairs[pair].documents,
                "measures": self.pairs[pair].measures(self.ground),
                "questions": {question: found[place] for question, found in answers.items()},
            }
            for place, pair in enumerate(pairs)
        ]

    def _annotators(self) -> list[AnnotatorResult]:
        names = sorted(self.documents)
        answers = {question: sums.without(names) for question, sums in self.answers.items()} if names else {}
        entries: list[AnnotatorResult] = [
            {
                "name": name,
                "documents": self.documents[name],
                "spans": self.spans[name],
                "without": {
                    "gamma": self._gamma_without(name),
                    "questions": {question: found[place] for question, found in answers.items()},
                },
            }
            for place, name in enumerate(names)
            if not is_anonymous(name)
        ]
        for entry in entries if self.made else ():
            entry["structure"] = dict(sorted(self.made[entry["name"]].items()))
        return entries

    def _gamma_without(self, name: str) -> Result:
        if reason := self.ground.why_no_gamma:
            return undefined_gamma(reason)
        found = people_gamma.gamma_after(self.changes[name], self.total, self.ground.model)
        return found | {"exact": False, "bounds": None} if self.crowded else found


def _shared(summaries: Sequence[Summary], listed: Container[Pair] | None) -> dict[Pair, Shared]:
    shared: dict[Pair, Shared] = defaultdict(list)
    for summary in (own for own in summaries if len(own["annotators"]) <= MOST_PAIRED):
        names = summary["annotators"]
        for number, (a, b) in enumerate(combinations(range(len(names)), 2)):
            one, other = (a, b) if names[a] < names[b] else (b, a)
            if listed is None or (names[one], names[other]) in listed:
                shared[names[one], names[other]].append((summary, number, one, other))
    return {pair: own for pair, own in shared.items() if not any(map(is_anonymous, pair))}
