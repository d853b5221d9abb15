"""The counts behind a round's measures of structure, and what a reader must know to read them rightly."""

from collections import Counter
from collections.abc import Iterator

from agreement.measures.inputs import Structure
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.scope import ON_CHAINS
from agreement.measures.shapes import ChainCounts, RelationCounts, StructureCounts
from agreement.measures.structures.formulas import FORMULAS

Counts = Counter[tuple[str, ...]]


def count_structure(ledger: Ledger, structure: Structure) -> StructureCounts:
    counts = Counts(ledger.counts("structure counts"))
    found = StructureCounts()
    if structure.relations:
        found["relations"] = _relations(counts, structure)
    if structure.chain_categories:
        found["chains"] = _chains(counts, structure, ledger.total("unlinked"))
    if structure.unit:
        matched, near, missed = (counts["boundaries", kind] for kind in ("matched", "near", "missed"))
        found["boundaries"] = {"unit": structure.unit, "matched": matched, "near": near, "missed": missed}
    if given := ledger.counts("given spans"):
        found["given"] = {kind: count for (kind,), count in given.items()}
    if in_pieces := ledger.count("in pieces"):
        found["in_pieces"] = in_pieces
    return found


def _relations(counts: Counts, structure: Structure) -> RelationCounts:
    def by_types(kind: str) -> list[tuple[tuple[str, ...], int]]:
        own = ((key[2:], count) for key, count in counts.items() if key[:2] == ("relations", kind))
        return sorted(own, key=lambda item: (-item[1], item[0]))

    turned, confused, one_sided = map(by_types, ("reversed", "confused", "one_sided"))
    return {
        "total": counts["relations", "total"],
        "exact": counts["relations", "exact"],
        "alike": counts["relations", "alike"],
        "reversed": sum(count for _, count in turned),
        "confused": sum(count for _, count in confused),
        "one_sided": sum(count for _, count in one_sided),
        "lacking_end": counts["relations", "lacking_end"],
        "reversed_types": {types[0]: count for types, count in turned},
        "confused_types": [{"types": list(types), "count": count} for types, count in confused],
        "one_sided_types": {types[0]: count for types, count in one_sided},
        "symmetric": sorted(name for name, is_symmetric in structure.relations.items() if is_symmetric),
    }


def _chains(counts: Counts, structure: Structure, unlinked: list[float]) -> ChainCounts:
    return {
        "categories": sorted(structure.chain_categories),
        "mentions": counts["chains", "mentions"],
        "matched": counts["chains", "matched"],
        "identical": counts["chains", "identical"],
        "lone": counts["chains", "lone"],
        "comparisons": counts["chains", "comparisons"],
        "without_links": counts["chains", "without_links"],
        "unlinked_scores": {name: FORMULAS[name].of(unlinked)["value"] for name in ON_CHAINS},
    }


def structure_limits(ledger: Ledger, counts: StructureCounts) -> dict[str, list[str]]:
    """Sentences by subject. A subject with nothing to say is left out."""

    def idle(what: str, deed: str) -> list[str]:
        made = list(ledger.counts("made", what).values())
        count = made.count(0)
        return [f"{count:,} of the {len(made):,} annotators {deed}."] * (0 < count < len(made))

    limits = {
        "spans": list(_on_spans(counts)),
        "relations": [*_on_relations(counts.get("relations")), *idle("relations", "made no relation")],
        "chains": [*_on_chains(counts.get("chains")), *idle("links", "linked no mentions")],
        "boundaries": idle("boundaries", "placed no boundary"),
    }
    return {subject: sentences for subject, sentences in limits.items() if sentences}


def _on_spans(counts: StructureCounts) -> Iterator[str]:
    if "given" in counts:
        yield "Spans that the annotators were given do not count in gamma, kappa on tokens or span F1."
    if count := counts.get("in_pieces"):
        yield (
            f"{count:,} {'span is' if count == 1 else 'spans are'} in pieces. Gamma and overlapping span "
            "F1 take such a span from its first edge to its last. Exact matches and kappa on tokens use the "
            "pieces."
        )


def _on_relations(counts: RelationCounts | None) -> Iterator[str]:
    if counts and counts["lacking_end"]:
        share = _share(counts["lacking_end"], counts["total"])
        yield (
            f"Relation F1 among the spans that both marked leaves out {share} of the relations, because the "
            "other annotator did not mark one of their ends."
        )


def _on_chains(counts: ChainCounts | None) -> Iterator[str]:
    if not counts or counts["without_links"] == counts["comparisons"]:
        return
    if counts["identical"] < counts["mentions"]:
        matched, identical = (_share(n, counts["mentions"]) for n in (counts["matched"], counts["identical"]))
        yield (
            f"Of the mentions, {matched} were matched with one of the other annotator's, and {identical} are "
            "identical. A mention without a match counts as disagreement."
        )
    _, b_cubed, ceaf, conll = (counts["unlinked_scores"][name] for name in ON_CHAINS)
    yield (
        "A lone mention counts as a chain, so someone who marked the same mentions and linked none would "
        f"still get {b_cubed:.2f} on B³, {ceaf:.2f} on CEAF-e and {conll:.2f} on CoNLL, but 0 on MUC."
    )
    if counts["without_links"]:
        yield (
            f"In {counts['without_links']:,} of {counts['comparisons']:,} pairs of submissions, neither "
            "annotator linked anything. MUC leaves those out, but B³ and CEAF-e count their matched mentions "
            "as agreement."
        )


def _share(part: int, whole: int) -> str:
    """Rounding must not turn a few into none, or most into all."""
    share = part / whole
    return "under 1%" if 0 < share < 0.01 else "99%" if 0.99 < share < 1 else f"{share:.0%}"
