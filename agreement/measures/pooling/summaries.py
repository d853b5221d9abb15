"""The work done on each batch of documents. Its results are plain JSON and do not depend on the batching.

A round is measured by calling `summarize`, then `complete` on whatever `lacks` some of the `samples_wanted`
until nothing does, then `pool`. Give all of them the same settings, `attributes`, `structure` and `only`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

import numpy as np

from agreement.measures.chance.borrowing import Lender
from agreement.measures.chance.donors import breadth_of, donor_ids, donor_order
from agreement.measures.chance.expected import MOST_STORED_SAMPLES, Drawn, Model, models_of, samples_needed
from agreement.measures.chance.sampling import Pulse, lengths_of, pack_documents, shuffler
from agreement.measures.inputs import (
    DEFAULTS,
    NO_STRUCTURE,
    Attributes,
    Document,
    Settings,
    Structure,
    fixed_of,
)
from agreement.measures.labels.answers import plain
from agreement.measures.pooling.entries import chance_entries, ledger_of
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.pooling.summary import Summary
from agreement.measures.pooling.whole import pool
from agreement.measures.scope import ATTRIBUTES, GAMMAS, ON_STRUCTURE, ON_TOKENS, Only, Scope, scope_of
from agreement.measures.solver.problems import batches
from agreement.measures.spans.attributes import attribute_items, has_attributes
from agreement.measures.spans.disorder import FIRST_SAMPLES, MOST_REALIGNED, Chance, draw, joined, observe
from agreement.measures.spans.positions import has_spans, placed, stretch_count
from agreement.measures.spans.subgroups import align_subgroups, borrow_for_subgroups, pair_matches, struck_out
from agreement.measures.spans.token_kappa import tally_tokens
from agreement.measures.structures.given import given_in, groups_by_edges
from agreement.measures.structures.tallies import tally_structure

__all__ = [
    "VERSION",
    "Summary",
    "check_sample_count",
    "complete",
    "donor_ids",
    "lacks",
    "pool",
    "samples_wanted",
    "samples_wanted_in",
    "summarize",
]

VERSION = 9  # raised whenever stored summaries would mean something else
_GROWING = frozenset({"gamma_position", "gamma_cat"})  # they use the later samples too
Donors = Mapping[Model, Mapping[str, Sequence[Document]]]  # for each borrowing model, by document
_SPANS_AT_ONCE = 5000
_SPANS_WITH_ATTRIBUTES = 150  # their table grows with the square of the kinds in a batch and its donors


def has_spans_to_compare(document: Document) -> bool:
    return len(document.submissions) > 1 and has_spans(document)


def check_sample_count(documents: Sequence[Document], settings: Settings) -> None:
    """Raise ValueError if more samples are asked for than fit in memory."""
    count = sum(map(has_spans_to_compare, documents))
    most = max(FIRST_SAMPLES, MOST_STORED_SAMPLES // max(1, count))
    if settings.samples and settings.samples > most:
        raise ValueError(
            f"{settings.samples:,} chance samples are too many for {count:,} documents. "
            f"Ask for {most:,} or fewer, or leave the number open."
        )


def summarize(
    documents: Sequence[Document],
    settings: Settings = DEFAULTS,
    *,
    attributes: Attributes | None = None,
    structure: Structure = NO_STRUCTURE,
    pulse: Pulse | None = None,
    only: Only = None,
) -> list[Summary]:
    """Align and tally each document, and draw its first shuffled samples.

    `pulse` is called between steps of the work; an exception that it raises ends the work.
    """
    scope, pulse = scope_of(only, settings), pulse or _no_pulse
    summaries = []
    for number, document in enumerate(documents):
        if number % 200 == 0 or len(document.text) > 10_000:
            pulse()
        document.check()
        summaries.append(_tally(document, scope))
    on_gamma, on_attributes = scope.intersection(GAMMAS), ATTRIBUTES in scope
    alignable = [
        index
        for index, document in enumerate(documents)
        if has_spans_to_compare(document)
        and (on_gamma or (on_attributes and has_attributes(document, attributes)))
    ]
    for part in _parts(documents, alignable, settings):
        _align([documents[i] for i in part], [summaries[i] for i in part], settings, scope, pulse)
    for document, summary in zip(documents, summaries, strict=True):
        groups = summary["disorders"]["alignment"] if summary["disorders"] else []
        unusual = [
            span
            for own in document.submissions
            for span in own.spans
            if len(span) > 4 and (span[4] or span[-1])
        ]
        if any(map(fixed_of, unusual)):
            summary["given"] = given_in(document, by_edges := groups_by_edges(document))
            groups = groups + by_edges
        if on_attributes and groups:
            summary["attributes"] = attribute_items(document, groups, attributes)
        if in_pieces := sum(not fixed_of(span) for span in unusual):
            summary["in_pieces"] = in_pieces
    if structure.is_measured and scope.intersection(ON_STRUCTURE):
        for summary, sums in zip(summaries, tally_structure(documents, structure, pulse), strict=True):
            summary["structure"] = sums
    return summaries


def samples_wanted(summaries: Sequence[Summary], settings: Settings = DEFAULTS, *, only: Only = None) -> int:
    """How many samples a whole round's summaries should hold, as far as those they have can tell."""
    return samples_wanted_in(ledger_of(summaries, chance_entries), settings, only=only)


def samples_wanted_in(ledger: Ledger, settings: Settings = DEFAULTS, *, only: Only = None) -> int:
    models = models_of(ledger, scope_of(only, settings))
    return max((samples_needed(Drawn(ledger, model), settings) for model in models), default=0)


def lacks(summary: Summary, samples: int, borrowing: Iterable[Model]) -> bool:
    """Whether `complete` has anything to add. `borrowing` are the models under which it has donors."""
    models: list[Model] = ["shuffle"] if summary["shuffle"] else []
    return any(_held(summary, model) < samples for model in [*models, *borrowing])


def complete(
    documents: Sequence[Document],
    summaries: Sequence[Summary],
    samples: int,
    donors: Donors,
    settings: Settings = DEFAULTS,
    *,
    pulse: Pulse | None = None,
    only: Only = None,
) -> list[Summary]:
    """The documents' summaries with at least so many samples. Those passed in are left as they are.

    Neighbours in `donor_order` share their donors, so it is quicker to pass them together.
    """
    scope, pulse = scope_of(only, settings), pulse or _no_pulse
    done = [summary.copy() for summary in summaries]
    short = [index for index, summary in enumerate(done) if lacks(summary, samples, borrowing=[])]
    for part in _parts(documents, short, settings):
        own = [placed(documents[index], settings) for index in part]
        sampler = shuffler(own, pack_documents(own, settings), settings)
        wanted = [range(_held(done[index], "shuffle"), samples) for index in part]
        needs = _secondary("shuffle", settings, scope) & _GROWING
        for index, new in zip(part, draw(sampler, wanted, settings, needs, pulse), strict=True):
            done[index]["shuffle"] = joined(cast(Chance, done[index]["shuffle"]), new)
    for model, own_donors in donors.items():
        short = [i for i, s in enumerate(done) if s["id"] in own_donors and _held(s, model) < samples]
        short.sort(key=lambda index: donor_order(done[index]["id"], done[index]["length"]))
        fresh = [index for index in short if not done[index][model]]
        begun = [index for index in short if done[index][model]]
        secondary = _secondary(model, settings, scope)
        for indices, needs in (fresh, secondary), (begun, secondary & _GROWING):
            for part in _parts(documents, indices, settings):
                lender = Lender(model, [documents[index] for index in part], own_donors, settings)
                places = [len(documents[index].submissions) for index in part]
                wanted = [range(_held(done[index], model), samples) for index in part]
                chances = draw(lender.sampler(places), wanted, settings, needs, pulse)
                borrow_for_subgroups(chances, lender, places, settings, needs, pulse)
                for index, new in zip(part, chances, strict=True):
                    old = done[index][model]
                    done[index][model] = joined(old, new) if old else new
    return done


def _no_pulse() -> None:
    pass


def _held(summary: Summary, model: Model) -> int:
    chance = summary[model]
    return len(chance["costs"]) if chance else 0


def _secondary(model: Model, settings: Settings, scope: Scope) -> Scope:
    """Gamma's relatives use the chosen chance model alone."""
    return scope if model == settings.chance else frozenset()


def _parts(documents: Sequence[Document], indices: list[int], settings: Settings) -> Iterator[list[int]]:
    sizes = np.array([sum(len(s.spans) for s in documents[index].submissions) for index in indices])
    for part in batches(sizes, _SPANS_WITH_ATTRIBUTES if settings.attributes else _SPANS_AT_ONCE):
        yield indices[part]


def _tally(document: Document, scope: Scope) -> Summary:
    submissions = document.submissions
    given = [{question: plain(answer) for question, answer in s.labels.items()} for s in submissions]
    questions = sorted({question for own in given for question in own if own[question] is not None})
    on_tokens = len(submissions) > 1 and scope.intersection(ON_TOKENS)
    marked = [submission.marked for submission in submissions]
    return Summary(
        id=document.id,
        length=document.extent,
        annotators=[submission.annotator for submission in submissions],
        marked=list(map(len, marked)),
        spans=dict(Counter([span[2] for own in marked for span in own])),
        breadth=list(breadth_of(document)),
        answers={question: [own.get(question) for own in given] for question in questions},
        attributes={},
        tokens=tally_tokens(document, stretch_count(document)) if on_tokens else [],
        disorders=None,
        subgroups={},
        matches=[],
        shuffle=None,
        mix=None,
        corpus=None,
    )


def _align(
    documents: list[Document], summaries: list[Summary], settings: Settings, scope: Scope, pulse: Pulse
) -> None:
    own = [placed(document, settings) for document in documents]
    packed = pack_documents(own, settings)
    disorders, solution = observe(documents, lengths_of(own), packed, scope, pulse)
    observed, expected = align_subgroups(own, packed, settings, scope, pulse)
    for index, summary in enumerate(summaries):
        summary["disorders"], summary["subgroups"] = disorders[index], observed[index]
        if "annotators" in scope and len(summary["annotators"]) > MOST_REALIGNED:
            summary["subgroups"]["without"] = struck_out(packed, solution, index)
        if "pairs" in scope:
            summary["matches"] = pair_matches(documents[index], pulse)
    if "gamma_shuffle" in scope:
        wanted = [range(settings.samples or FIRST_SAMPLES)] * len(own)
        needs = _secondary("shuffle", settings, scope)
        chances = draw(shuffler(own, packed, settings), wanted, settings, needs, pulse)
        for summary, chance, rows in zip(summaries, chances, expected, strict=True):
            summary["shuffle"] = cast(Chance, {**chance, **rows})
