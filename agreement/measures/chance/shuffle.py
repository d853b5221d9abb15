"""The `shuffle` chance model: annotators drawn with replacement, each on a text cut and swapped at random."""

import hashlib

import numpy as np

from agreement.measures.solver.compiling import compiled
from agreement.measures.solver.problems import Problems


def document_key(seed: int, document_id: str) -> int:
    """64 bits that, with a sample's number, decide everything random in that sample."""
    name = f"{seed}:{document_id}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), "little")


def shuffle(
    source: Problems, lengths: np.ndarray, keys: np.ndarray, documents: np.ndarray, samples: np.ndarray
) -> Problems:
    """Problem i of the result is sample number `samples[i]` of problem `documents[i]` of the source."""
    offsets, copied, start, owner = _draw(
        source.offsets, source.annotators, source.start, source.end, source.owner, lengths, keys, documents,
        samples,
    )  # fmt: skip
    end = start + (source.end[copied] - source.start[copied])
    return Problems(offsets, source.annotators[documents], start, end, source.category[copied], owner)


@compiled
def split_mix(state: np.uint64, step: int) -> np.uint64:
    """Output number `step` of SplitMix64 (Steele, Lea and Flood 2014), which needs no earlier output."""
    bits = state + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@compiled
def uniform(state: np.uint64, step: int) -> float:
    return float(split_mix(state, step) >> np.uint64(11)) / 2.0**53


@compiled
def uniforms(keys: np.ndarray, samples: np.ndarray, count: int) -> np.ndarray:
    """For each key and sample number, the first `count` of its random numbers from 0 to 1."""
    drawn = np.empty((len(keys), count))
    for row in range(len(keys)):
        state = split_mix(keys[row], samples[row])
        for step in range(count):
            drawn[row, step] = uniform(state, step)
    return drawn


@compiled
def _cuts(state: np.uint64, places: int, length: float, gap: float) -> np.ndarray:
    """Points on a circle, uniformly random among the arrangements that keep them `gap` apart."""
    cuts = np.empty(places)
    total = 0.0
    for place in range(places):
        # Exponential draws, scaled to their sum, divide the spare length uniformly.
        total -= np.log(1 - uniform(state, places + place))
        cuts[place] = total
    turn = uniform(state, 2 * places) * length
    for place in range(places):
        cuts[place] = (turn + place * gap + cuts[place] / total * (length - places * gap)) % length
    return cuts


@compiled
def _draw(
    offsets: np.ndarray,
    annotators: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    owner: np.ndarray,
    lengths: np.ndarray,
    keys: np.ndarray,
    documents: np.ndarray,
    samples: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    new_offsets = np.zeros(len(documents) + 1, np.int64)
    copied, new_start, new_owner = np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64)
    for fill in (False, True):  # the first pass only counts
        size = 0
        for problem, document in enumerate(documents):
            places, length = annotators[document], lengths[document]
            low, high = offsets[document], offsets[document + 1]
            first = np.zeros(places + 1, np.int64)
            marked = 0.0
            for span in range(low, high):
                first[owner[span] + 1] += 1
                marked += end[span] - start[span]
            for place in range(places):
                first[place + 1] += first[place]
            state = split_mix(keys[document], samples[problem])
            cuts = _cuts(state, places, length, min(marked / max(1, high - low) / 2, length / places))
            for place in range(places):
                drawn = int(uniform(state, place) * places)
                for span in range(low + first[drawn], low + first[drawn + 1]):
                    if fill:
                        moved = start[span] - cuts[place]
                        new_start[size] = moved + length if moved < 0 else moved
                        copied[size], new_owner[size] = span, place
                    size += 1
            new_offsets[problem + 1] = size
        if not fill:
            copied, new_start, new_owner = np.empty(size, np.int64), np.empty(size), np.empty(size, np.int64)
    return new_offsets, copied, new_start, new_owner
