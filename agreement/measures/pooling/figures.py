"""A round's pooled figures, without those of single people or documents."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from agreement.measures import results
from agreement.measures.chance.expected import models_of
from agreement.measures.inputs import (
    DEFAULTS,
    NO_STRUCTURE,
    Attributes,
    Question,
    Settings,
    Structure,
    is_anonymous,
)
from agreement.measures.parameters import CHANCE_MODELS
from agreement.measures.pooling import people
from agreement.measures.pooling.gamma import PooledGamma, undefined_gamma
from agreement.measures.pooling.given import pool_given_categories
from agreement.measures.pooling.intervals import Jackknife
from agreement.measures.pooling.labels import ALPHA, shifts_name
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.pooling.questions import pool_attributes, pool_question
from agreement.measures.pooling.structure_counts import count_structure, structure_limits
from agreement.measures.pooling.structures import PooledStructure
from agreement.measures.pooling.tokens import pool_categories, pool_tokens, why_no_spans_in
from agreement.measures.results import Result, result
from agreement.measures.scope import (
    ATTRIBUTES,
    GAMMAS,
    GIVEN,
    MEASURES,
    ON_LABELS,
    ON_TOKENS,
    TABLES,
    Only,
    Scope,
    scope_of,
)
from agreement.measures.shapes import CategoryResult, Figures, Measures, QuestionResult
from agreement.measures.spans.categorial import ALL, category_key
from agreement.measures.spans.disorder import MOST_REALIGNED
from agreement.measures.spans.subgroups import MOST_PAIRED, subgroup_samples


def pool_figures(
    ledger: Ledger,
    *,
    questions: Sequence[Question],
    attributes: Attributes | None = None,
    structure: Structure = NO_STRUCTURE,
    settings: Settings = DEFAULTS,
    only: Only = None,
    in_brief: bool = False,
) -> Figures:
    """From the sums of complete summaries that were made with the same settings."""
    scope, jackknife = scope_of(only, settings), Jackknife(ledger.compared)
    on_labels = scope.intersection(ON_LABELS + TABLES)
    asked = [pool_question(ledger, question, jackknife) for question in questions if on_labels]
    by_question = {own.question.name: own.result(in_brief=in_brief) for own in asked}
    by_attribute = pool_attributes(ledger, attributes, jackknife) if ATTRIBUTES in scope else {}
    first = min(asked, key=lambda own: own.question.kind == "text", default=None)
    models = _models(ledger, settings, scope)
    chosen = models[settings.chance]
    measures, by_category = _gammas(models, settings, scope, jackknife)
    measures |= {name: pool_tokens(ledger, name, jackknife) for name in ON_TOKENS if name in scope}
    # The headline measures that repeat another, and where the jackknife keeps that one.
    same = {"gamma": f"gamma_{settings.chance}"}
    if first:
        for name, own in zip(ON_LABELS, ("fleiss_kappa", ALPHA + first.level), strict=True):
            measures[name] = by_question[first.question.name]["measures"][own].copy()
            same[name] = shifts_name(own, first.subject)
    else:
        measures |= {name: result(reason=results.NO_QUESTION) for name in ON_LABELS if name in scope}
    linked = PooledStructure(ledger, structure, scope)
    measures = {name: measures.get(name) or result(reason=results.NOT_ASKED) for name in MEASURES}
    measures |= linked.measures(jackknife)
    relations = linked.relations(jackknife)
    is_chosen = GIVEN in scope and ledger.rows("chosen")
    given = pool_given_categories(ledger, structure.categories, jackknife) if is_chosen else None
    teams = ledger.counts("teams")
    found: Figures = {
        "measures": measures,
        "recommended_chance": DEFAULTS.chance,
        "questions": by_question,
        "categories": _categories(ledger, measures["gamma_cat"], by_category, by_attribute, scope, jackknife),
        "limits": _limits(ledger, teams, settings, scope),
        "counts": {
            "documents": sum(teams.values()),
            "compared_documents": len(ledger.compared),
            "annotators": len({name for team in teams for name in team}),
            "submissions": sum(len(team) * count for team, count in teams.items()),
            "spans": ledger.count("spans"),
        },
        "settings": {
            "alpha": float(settings.alpha),
            "beta": float(settings.beta),
            "distances": sorted([*pair, float(value)] for pair, value in settings.distances.items()),
            "chance": settings.chance,
            "position": settings.position,
            "attributes": settings.attributes,
            "samples": 0 if isinstance(chosen, str) else chosen.samples,
            "seed": int(settings.seed),
        },
        "resampling": jackknife.stored(same),
    }
    if relations:
        found["relations"] = relations
    if given:
        found["given_categories"] = given
    if counts := count_structure(ledger, linked.structure):
        found["structure"] = counts
        found["limits"] |= structure_limits(ledger, counts)
    return found


def _models(ledger: Ledger, settings: Settings, scope: Scope) -> dict[str, PooledGamma | str]:
    """For each chance model the pooled documents, or the reason why there are none."""
    unusable = why_no_spans_in(ledger)
    models: dict[str, PooledGamma | str] = {
        model: (unusable or results.NO_DONORS) if f"gamma_{model}" in scope else results.NOT_ASKED
        for model in CHANCE_MODELS
    }
    for model in models_of(ledger, scope) if not unusable else ():
        models[model] = PooledGamma(ledger, model, settings)
    return models


def _gammas(
    models: Mapping[str, PooledGamma | str], settings: Settings, scope: Scope, jackknife: Jackknife
) -> tuple[dict[str, Result], dict[str, Result]]:
    """The measures of the gamma family, and the categorial ones by their keys."""
    measures, categorial = {name: undefined_gamma(results.NOT_ASKED) for name in GAMMAS}, {}
    for model, own in models.items():
        measures[f"gamma_{model}"] = undefined_gamma(own) if isinstance(own, str) else own.gamma(jackknife)
    measures["gamma"], chosen = measures[f"gamma_{settings.chance}"].copy(), models[settings.chance]
    if isinstance(chosen, str):
        return measures | {n: undefined_gamma(chosen) for n in scope & {"gamma_position", "gamma_cat"}}, {}
    if "gamma_position" in scope:
        measures["gamma_position"] = chosen.position(jackknife)
    if "gamma_cat" in scope:
        categorial = chosen.categorial(jackknife)
        measures["gamma_cat"] = categorial[ALL]
    return measures, categorial


def _categories(
    ledger: Ledger,
    gamma_cat: Result,
    categorial: Mapping[str, Result],
    attributes: Mapping[str, dict[str, QuestionResult]],
    scope: Scope,
    jackknife: Jackknife,
) -> dict[str, CategoryResult]:
    spans, chosen = (
        Counter({name: n for (name,), n in ledger.counts(own).items()}) for own in ("spans", "chosen")
    )
    on_tokens = "fleiss_kappa_tokens" in scope
    kappas = pool_categories(ledger, jackknife) if on_tokens else {}
    no_kappa = results.UNCOMPARED_CATEGORY if on_tokens else results.NOT_ASKED
    no_gamma = (None if categorial else gamma_cat["reason"]) or results.NO_ALIGNED_SPANS

    def measures(name: str) -> Measures:
        why_given = None if name in spans else results.ONLY_GIVEN
        return {
            "fleiss_kappa_tokens": kappas.get(name) or result(reason=why_given or no_kappa),
            "gamma_k": categorial.get(category_key(name)) or undefined_gamma(why_given or no_gamma),
        }

    return {
        name: {"spans": count, "measures": measures(name), "attributes": attributes.get(name, {})}
        for name, count in sorted((spans + chosen).items())
    }


def _limits(
    ledger: Ledger, teams: Iterable[Sequence[str]], settings: Settings, scope: Scope
) -> dict[str, list[str]]:
    """What was left out of the two tables, or approximated in them, in sentences for the reader."""
    limits: dict[str, list[str]] = {name: [] for name in TABLES}
    most = max((places for (places,) in ledger.counts("aligned")), default=0)
    fewest = subgroup_samples(most, settings)
    teams = [team for team in teams if len(team) > 1]
    named = ([name for name in team if not is_anonymous(name)] for team in teams if len(team) <= MOST_PAIRED)
    if (pairs := len({pair for team in named for pair in combinations(team, 2)})) > people.MOST_PAIRS:
        limits["pairs"].append(
            f"Of {pairs:,} pairs, only the {people.MOST_PAIRS:,} that share the most documents are listed."
        )
    if any(len(team) > MOST_PAIRED for team in teams):
        limits["pairs"].append(f"Documents with more than {MOST_PAIRED} annotators are left out.")
    if any(is_anonymous(name) for team in teams for name in team):
        limits["pairs"].append("Anonymous votes have no figures for single annotators or for pairs.")
    for name in TABLES if most > 2 else ():
        limits[name].append(f"Gamma here rests on as few as {fewest} chance samples of each document.")
    if most > MOST_REALIGNED:
        limits["annotators"].append(
            f"Where a document has more than {MOST_REALIGNED} annotators, gamma is approximate: the "
            "annotator is struck from the alignment, and the others are not aligned anew."
        )
    return {name: sentences if name in scope else [] for name, sentences in limits.items()}
