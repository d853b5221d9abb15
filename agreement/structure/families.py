"""The tasks beyond spans and answers, each with its measures and the words that explain them."""

from typing import NamedTuple

from agreement.measures.pooling.ledger import Ledger
from agreement.measures.results import Result
from agreement.measures.scope import GIVEN, ON_CHAINS, ON_RELATIONS
from agreement.measures.shapes import Figures
from guidelines.scheme import Scheme

# 0 is no agreement at all on these, and no threshold for kappa applies.
UNCORRECTED = frozenset({*ON_RELATIONS, *ON_CHAINS, "boundary_similarity"})


class Family(NamedTuple):
    name: str  # as in a result's "structure" and "limits"
    subject: str
    measures: dict[str, tuple[str, str]]  # each one's title and meaning, with the leading one first
    cases: dict[str, str]

    @property
    def key(self) -> str:
        """That of the measure which speaks for the task."""
        return next(iter(self.measures))

    @property
    def title(self) -> str:
        return self.measures[self.key][0]


GIVEN_SPANS = Family(
    GIVEN,
    "Categories",
    {
        GIVEN: (
            "Kappa on given spans",
            "Fleiss' kappa: how far annotators chose the same category for the spans that they were given.",
        )
    },
    {"kind": "category"},
)
RELATIONS = Family(
    "relations",
    "Relations",
    {
        "relation_f1_aligned": (
            "Relation F1",
            "Where two annotators both marked the spans, the share of their relations that the other made "
            "too, with the same type and direction.",
        ),
        "relation_f1_exact": (
            "Exact relation F1",
            "The share of all their relations that the other made too, between identical spans. Every "
            "disagreement on a span lowers it.",
        ),
    },
    {"structure": "relation"},
)
CHAINS = Family(
    "chains",
    "Chains",
    {
        "coreference_conll": (
            "CoNLL score",
            "How far annotators put the same mentions in one chain: the mean of MUC, B³ and CEAF-e.",
        ),
        "coreference_muc": (
            "MUC",
            "The share of their links that they have in common. Long chains weigh most.",
        ),
        "coreference_b_cubed": (
            "B³",
            "How far a mention has the same companions in both annotators' chains.",
        ),
        "coreference_ceaf_e": (
            "CEAF-e",
            "How alike their chains are when matched one to one. A lone mention weighs like a long chain.",
        ),
    },
    {"structure": "chain"},
)
BOUNDARIES = Family(
    "boundaries",
    "Boundaries",
    {
        "boundary_pi": (
            "Boundary pi",
            "How far annotators divided the text at the same places, beyond chance. A near miss counts half.",
        ),
        "boundary_similarity": (
            "Boundary similarity",
            "The share of their boundaries that match, with half credit for one that is a single unit off.",
        ),
    },
    {"structure": "boundary"},
)
FAMILIES = {own.key: own for own in (GIVEN_SPANS, RELATIONS, CHAINS, BOUNDARIES)}


def families_in(figures: Figures) -> list[Family]:
    return [own for key, own in FAMILIES.items() if key in figures["measures"] or key in figures]


def families_of(scheme: Scheme) -> list[Family]:
    """Those that a guideline declares. Whether spans are given is up to a round."""
    declared = scheme.relations, scheme.chain_categories(), scheme.boundary_task
    return [
        own for own, is_declared in zip((RELATIONS, CHAINS, BOUNDARIES), declared, strict=True) if is_declared
    ]


def measure_in(figures: Figures, key: str) -> Result:
    return (
        figures["given_categories"]["measures"]["fleiss_kappa"] if key == GIVEN else figures["measures"][key]
    )


def documents_with(family: Family, ledger: Ledger) -> int:
    """How many compared documents have a relation, a link, a boundary or a chosen category."""
    return ledger.count("documents with", family.name)
