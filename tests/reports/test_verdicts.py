import pytest

from agreement.changes import steps
from agreement.charts import history_chart
from agreement.headlines import category_kappas, most_and_least
from agreement.measures.results import NO_VARIATION, TOO_FEW_UNITS
from agreement.models import Comparison, Report
from agreement.queries import history
from agreement.verdicts import verdict
from jobs.queue import run_here
from tests.reports.test_reports import computed
from tests.support.cast import SCHEME, make_round, submit

TEXTS = {f"text {n}": f"Ada left Paris for Rome in {1800 + n}." for n in range(20)}
PERSON, PLACE = SCHEME["categories"]
on_database = pytest.mark.django_db(transaction=True)


def annotated(cast, name, slips, categories=(PERSON, PLACE), **parameters):
    """A computed round in which Bob misses Paris, and differs on the mood, in the first `slips` texts."""
    scheme = {**SCHEME, "categories": list(categories)}
    round_ = make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=scheme, name=name)
    spans = [("Ada", categories[0]["id"]), ("Paris", categories[-1]["id"])]
    for number, text in enumerate(TEXTS):
        moods, slip = ["negative", "positive"], number < slips
        submit(round_, cast.ann, text, spans, mood=moods[number % 2])
        submit(round_, cast.bob, text, spans[: 2 - slip], mood=moods[(number + slip) % 2])
    return computed(round_, **parameters)


@pytest.mark.parametrize(
    ("after", "interval", "reason", "documents", "sentence"),
    [
        (
            0.62,
            [0.05, 0.19],
            None,
            40,
            "rose by 0.12, from 0.50 to 0.62. The true rise is likely between 0.05 and 0.19.",
        ),
        (
            0.38,
            [-0.19, -0.05],
            None,
            40,
            "fell by 0.12, from 0.50 to 0.38. The true fall is likely between 0.05 and",
        ),
        (0.51, [-0.03, 0.05], None, 40, "shows no clear change, from 0.50 to 0.51."),
        (
            0.6,
            [-0.1, 0.3],
            None,
            6,
            "too few documents (6). The true change is likely between −0.10 and 0.30.",
        ),
        (
            0.6,
            [-0.1, 0.3],
            None,
            120,
            "among the 120 documents. The true change is likely between −0.10 and 0.30.",
        ),
        (0.6, None, TOO_FEW_UNITS, 1000, "rests on only a few of the 1,000 documents"),
        (0.6, None, TOO_FEW_UNITS, 3, "too few documents"),
        (1.0, None, NO_VARIATION, 120, "the same whichever document is left out"),
    ],
)
def test_a_verdict_gives_the_interval_and_the_true_reason(after, interval, reason, documents, sentence):
    change = {"before": 0.5, "after": after, "change": after - 0.5, "exact": True}
    said = verdict("Gamma", change | {"interval": interval, "reason": reason}, documents).sentence
    assert sentence in said
    assert ("too few" in said) == ("too few" in sentence)


@pytest.mark.parametrize(
    ("before", "after", "sentence", "shown"),
    [
        (0.834, 0.936, "rose by 0.11, from 0.83 to 0.94.", 0.11),
        (0.944, 0.826, "fell by 0.11, from 0.94 to 0.83.", -0.11),
        (-0.104, 0.104, "rose by 0.20, from −0.10 to 0.10.", 0.2),
    ],
)
def test_the_figures_of_a_verdict_add_up_as_they_are_shown(before, after, sentence, shown):
    size = after - before
    change = {"before": before, "after": after, "change": size, "exact": True, "reason": None}
    found = verdict("Gamma", change | {"interval": [size - 0.05, size + 0.05]}, 40)
    assert found.sentence.startswith(sentence)
    assert (found.shown_change, found.change) == (pytest.approx(shown), size)


@on_database
def test_other_settings_stop_only_gamma_until_a_button_makes_them_alike(cast, client_of):
    annotated(cast, "Before", 10)
    after = annotated(cast, "After", 2, beta=2.0)
    lead = client_of(cast.lead)
    page = lead.get(f"/projects/{cast.project.pk}/rounds/").text
    assert "cannot be compared. The two reports differ in their beta." in page
    # Half and then nine tenths of the answers agree, where chance is a half.
    assert "Kappa on Sentiment</bdi></a></strong> rose by 0.80, from 0.00 to 0.80." in page
    chart = history_chart(history(cast.project, None))
    assert "line-mood-0" in chart
    assert "line-gamma-0" not in chart
    assert "without a line" in chart

    button = f"/rounds/{after.round_id}/report/all-rounds/"
    assert button in page
    lead.post(button)
    run_here(Report.objects.get(finished_at=None).job)
    [step] = steps(history(cast.project, None))
    assert step.verdicts["gamma"].direction == "rose"
    assert [(moved.subject, moved.direction) for moved in step.categories] == [("Place", "rose")]
    assert "line-gamma-0" in history_chart(history(cast.project, None))

    lead.post(button, {"chance": "corpus"})
    assert [r.parameters["chance"] for r in Report.objects.filter(finished_at=None)] == ["corpus"] * 2


@on_database
@pytest.mark.parametrize(
    ("categories", "sentence", "moved"),
    [
        ([PERSON, PLACE | {"name": "Site"}], "“Place” is now called “Site”.", ["Site"]),
        ([PERSON, PLACE | {"id": "other"}], "Retired: “Place”.", []),
        ([PLACE | {"replaces": ["person"]}], "“Person”, “Place” were merged into “Place”.", []),
        (
            [PERSON, {"id": "land", "name": "Land", "replaces": ["place"]}, PLACE],
            "“Place” was split into “Land”, “Place”.",
            [],
        ),
    ],
)
def test_a_category_is_compared_only_with_what_it_still_is(cast, categories, sentence, moved):
    annotated(cast, "Before", 10)
    annotated(cast, "After", 2, categories)
    [step] = steps(history(cast.project, None))
    assert sentence in step.restructured
    assert [found.subject for found in step.categories] == moved


@on_database
def test_an_inexact_value_is_marked_wherever_it_is_shown(cast, client_of):
    annotated(cast, "Before", 10)
    report = annotated(cast, "After", 2)
    project, round_ = f"/projects/{cast.project.pk}/", f"/rounds/{report.round_id}/report/"
    paths = [project, f"{project}history.svg", round_, f"{round_}chart.svg"]
    lead = client_of(cast.lead)
    assert not any("not exact" in lead.get(path).text for path in paths)
    report.result["measures"]["gamma"]["exact"] = False
    report.save()
    Comparison.objects.all().delete()
    assert all("not exact" in lead.get(path).text for path in paths)
    assert "(not exact)" in steps(history(cast.project, None))[0].verdicts["gamma"].sentence


@on_database
def test_a_rerun_is_also_compared_with_its_original(cast):
    annotated(cast, "First", 10)
    between = make_round(cast.project, [cast.ann, cast.bob], name="Between")
    for member in cast.ann, cast.bob:
        submit(between, member, "curie", [("Paris", "place")], mood="neutral")
    computed(between)
    annotated(cast, "Again", 2)
    found = [(s.before.round.name, s.after.round.name, s.paired) for s in steps(history(cast.project, None))]
    assert found == [("First", "Between", False), ("Between", "Again", False), ("First", "Again", True)]


@on_database
def test_documents_that_became_examples_are_left_out(cast):
    annotated(cast, "Before", 10)
    examples = [f"Ada left ⟦Paris⟧ for Rome in {year}." for year in (1800, 1801, 1999)]
    annotated(cast, "After", 2, [PERSON, PLACE | {"examples": examples}])
    [step] = steps(history(cast.project, None))
    assert step.basis["documents"] == [18, 18]
    assert step.rests_on.endswith(
        "It leaves out 2 documents that version 3 quotes as examples, since that gives the answers away."
    )


def test_only_categories_with_enough_data_are_ranked():
    kappas = {"wide": (0.9, [0, 1]), "best": (0.6, [0.5, 0.7]), "worst": (0.3, [0.2, 0.4]), "bare": (0, None)}
    categories = {
        name: {"spans": 50, "measures": {"fleiss_kappa_tokens": {"value": value, "interval": interval}}}
        for name, (value, interval) in kappas.items()
    }
    assert most_and_least(category_kappas({"categories": categories}), "categories") == (
        "Of the 2 categories with enough data, they agree most on “best” and least on “worst”."
    )
