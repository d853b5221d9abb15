"""The names of the measures, and which work each of them needs."""

from collections.abc import Collection

from agreement.measures.inputs import Settings
from agreement.measures.labels.alpha import ALL_LEVELS
from agreement.measures.parameters import CHANCE_MODELS

BY_MODEL = tuple(f"gamma_{model}" for model in CHANCE_MODELS)
GAMMAS = ("gamma", "gamma_position", "gamma_cat", *BY_MODEL)
ON_TOKENS = ("fleiss_kappa_tokens", "fleiss_kappa_marked_tokens")
ON_LABELS = ("fleiss_kappa_labels", "krippendorff_alpha_labels")
MEASURES = (*GAMMAS, ON_LABELS[0], *ON_TOKENS, ON_LABELS[1])
# A result has these only where the guideline or the documents have such structure.
ON_RELATIONS = ("relation_f1_exact", "relation_f1_aligned")
ON_CHAINS = ("coreference_muc", "coreference_b_cubed", "coreference_ceaf_e", "coreference_conll")
ON_BOUNDARIES = ("boundary_similarity", "boundary_pi")
ON_STRUCTURE = (*ON_RELATIONS, *ON_CHAINS, *ON_BOUNDARIES)
GIVEN = "given_categories"
TABLES = ("pairs", "annotators")
ATTRIBUTES = "attributes"
# A question's measures are computed together, so any of their names asks for them all.
OF_QUESTIONS = (
    "fleiss_kappa",
    *(f"krippendorff_alpha_{level}" for level in ALL_LEVELS),
    "percent_agreement",
    "gwet_ac1",
    "gwet_ac2",
)
NAMES = (*MEASURES, *ON_STRUCTURE, *OF_QUESTIONS, *TABLES, ATTRIBUTES, GIVEN)
NO_ALIGNMENTS = "no alignments"  # In a scope, this spares listing the groups, for a caller that shows none.

Only = Collection[str] | None
Scope = frozenset[str]


def scope_of(only: Only, settings: Settings) -> Scope:
    """What was asked for, with all that it rests on. Other chance models than the chosen must be named."""
    if only is None:
        only = set(NAMES).difference(BY_MODEL)
    names = {only} if isinstance(only, str) else set(only)
    if unknown := names.difference(NAMES, [NO_ALIGNMENTS]):
        raise ValueError(f"There is no measure {min(unknown)!r}. Choose from {', '.join(NAMES)}.")
    if names.intersection(OF_QUESTIONS):
        names.update(ON_LABELS)
    if names & {"gamma", "gamma_position", "gamma_cat", *TABLES}:
        names |= {"gamma", f"gamma_{settings.chance}"}
    return frozenset(names)
