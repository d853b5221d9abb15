"""However the work is split, cached or narrowed, the result is the same."""

import json
from dataclasses import replace
from random import Random

import pytest

from agreement.measures import MEASURES, Document, Settings, Span, Submission, measure, results, using_cores
from agreement.measures.chance.donors import Outline
from agreement.measures.pooling.summaries import complete, donor_ids, lacks, pool, samples_wanted, summarize
from agreement.measures.pooling.summary import outline_of

from .oracles import random_documents, random_spans


def varied_documents(seed, count):
    random = Random(seed)
    documents = [
        replace(random_documents(random, 1, length=random.choice([20, 30, 31, 60]))[0], id=f"d{number}")
        for number in range(count)
    ]
    crowd = [Submission(f"a{n}", own) for n, own in enumerate(random_spans(random, annotators=9, most=1))]
    return [*documents, Document("crowd", "an old cat, " * 200, crowd)]


def at_once(documents, settings):
    found = measure(documents, settings=settings)
    del found["resampling"]["evidence"]
    return found


def in_batches(documents, settings, random, cache):
    """As workers do it: any batches, in any order, through JSON."""

    def batches(items):
        items, size = random.sample(items, len(items)), random.randint(1, 7)
        return [items[low : low + size] for low in range(0, len(items), size)]

    def store(summaries):
        cache.update((own["id"], json.loads(json.dumps(own, sort_keys=True))) for own in summaries)

    for batch in batches([d for d in documents if d.id not in cache]):
        store(summarize(batch, settings))
    by_id = {d.id: d for d in documents}
    ids = donor_ids([outline_of(cache[d.id]) for d in reversed(documents)], settings.chance)
    donors = {name: [by_id[donor] for donor in reversed(own)] for name, own in ids.items()}
    while True:
        samples = samples_wanted([cache[name] for name in by_id], settings)
        if not (
            short := [
                d for d in documents if lacks(cache[d.id], samples, [settings.chance] * (d.id in donors))
            ]
        ):
            return pool([cache[name] for name in by_id], settings=settings)
        for batch in batches(short):
            store(complete(batch, [cache[d.id] for d in batch], samples, {settings.chance: donors}, settings))


@pytest.mark.parametrize(
    ("count", "settings"),
    [
        (6, Settings()),
        (6, Settings(chance="shuffle")),
        (50, Settings(position="tokens", distances={("A", "B"): 0.5})),
        (6, Settings(chance="corpus", attributes=True)),
        (50, Settings(chance="corpus", samples=40)),
    ],
)
def test_any_split_gives_the_same_result(count, settings):
    documents = varied_documents(0, count)
    found = at_once(documents, settings)
    assert in_batches(documents, settings, Random(1), {}) == found
    assert json.loads(json.dumps(found, allow_nan=False)) == found


@pytest.mark.parametrize("settings", [Settings(), Settings(chance="corpus")])
def test_cached_summaries_with_spare_samples_give_a_fresh_result(settings):
    documents, cache = varied_documents(2, 25), {}
    small = in_batches(documents[:9], settings, Random(3), cache)
    for summary in cache.values():
        summary["mix"] = summary["corpus"] = None
    large = in_batches(documents, settings, Random(3), cache)
    assert small["settings"]["samples"] > large["settings"]["samples"]
    assert large == at_once(documents, settings)


def test_donors_are_the_nearest_in_length():
    random = Random(4)
    outline = [
        Outline(str(number), random.randint(10, 90), random.randint(1, 3), 1, 0.1) for number in range(90)
    ]
    lengths = {name: length for name, length, submissions, *_ in outline if submissions > 1}
    donors = donor_ids(outline, "corpus")
    assert donors.keys() == lengths.keys()
    for name, own in donors.items():
        apart = {other: abs(length - lengths[name]) for other, length in lengths.items() if other != name}
        assert sorted(apart[donor] for donor in set(own)) == sorted(apart.values())[:20]


@pytest.mark.parametrize("chance", ["mix", "shuffle", "corpus"])
def test_only_changes_no_value(chance):
    documents, settings = varied_documents(5, 45), Settings(chance=chance, samples=5)
    whole = measure(documents, settings=settings, only=[*MEASURES, "pairs", "annotators"])
    for name in MEASURES:
        found = measure(documents, settings=settings, only=[name])
        assert found["measures"][name] == whole["measures"][name]
        assert found["measures"][name]["value"] is not None
        assert not found["pairs"]
    for name in "pairs", "annotators":
        found = measure(documents, settings=settings, only=[name])
        assert found[name] == whole[name]
        assert found["measures"]["gamma_cat"]["reason"] == results.NOT_ASKED
    with pytest.raises(ValueError, match="no measure 'gama'"):
        measure(documents, only=["gama"])


@pytest.mark.parametrize("cores", [1, 2])
def test_the_pulse_comes_within_one_large_document(cores):
    def pulses(length):
        spans, found = [Span(start, start + 5, "A") for start in range(0, length, 20)], []
        document = Document("d", "", [Submission("a", spans), Submission("b", spans)])
        with using_cores(cores):
            measure([document], settings=Settings(samples=30), progress=found.append, only=["gamma"])
        return len(found)

    assert pulses(800_000) > 2 * pulses(200)
