"""Advice on sets, numbers and conditions: planted faults are named, and noise is not."""

import json
from random import Random

import pytest

from agreement.findings.answers import BY_KIND
from agreement.findings.showing import advice_for
from agreement.hiding_names import hide_names
from agreement.queries import Stage
from guidelines.actions import parse_scheme
from guidelines.scheme import Question
from tests.findings.simulated import computed
from tests.support.cast import make_round, submit
from tests.support.codebook import ACTOR, CODEBOOK
from tests.support.coding import coded_report

SHARES = {"economy": 0.4, "morality": 0.3, "security": 0.25, "health": 0.1}
FRAMES = Question(id="f", name="Frames", kind="set", labels=list(SHARES))
CLAIMS = Question(id="c", name="Claims", kind="number")


def advice_on(items, question, questions=()):
    """Each half is tallied by itself, as the blocks of a large round are."""
    whole, *halves = (BY_KIND[question.kind](question, questions) for _ in range(3))
    for half, own in zip(halves, (items[::2], items[1::2]), strict=True):
        half.add(own)
        whole.absorb(json.loads(json.dumps(half.dumped())))
    return list(whole.advice())


def sets(seed, coders="abc", count=200, *, swapped=(), eager=None):
    rng, items = Random(seed), []
    for _ in range(count):
        truth, noise = {x for x, share in SHARES.items() if rng.random() < share}, rng.choice([0.02, 0.15])
        items.append({})
        for coder in coders:
            own = {label for label in SHARES if (label in truth) != (rng.random() < noise)}
            if len(own & set(swapped)) == 1 and rng.random() < 0.4:
                own ^= set(swapped)
            if coder == eager and rng.random() < 0.3:
                own.add("health")
            items[-1][coder] = tuple(label for label in SHARES if label in own)
    return items


def numbers(seed, coders="abc", *, higher=0):
    rng = Random(seed)
    truths = [rng.randint(0, 50) for _ in range(80)]
    return [{c: x + round(rng.gauss(higher * (c == "b"), 2)) for c in coders} for x in truths]


@pytest.mark.parametrize("coders", ["ab", "abc", "abcdefgh"])
def test_noise_on_hard_and_easy_documents_seldom_raises_advice(coders):
    raised = [
        [*advice_on(sets(seed, coders, 80), FRAMES), *advice_on(numbers(seed, coders), CLAIMS)]
        for seed in range(60)
    ]
    # Four rules allow themselves 1% each.
    assert sum(map(bool, raised)) <= 3


@pytest.mark.parametrize("coders", ["ab", "abc"])
def test_swapped_labels_and_an_eager_annotator_are_each_named_and_nothing_else(coders):
    found = advice_on(sets(1, coders, swapped=("economy", "security"), eager="b"), FRAMES)
    leaning, swap = found
    assert leaning.title == "b chooses “health” more often than the others for “Frames”"
    assert swap.title == "“economy” and “security” are confused for “Frames”"
    assert swap.links[0][1] == {"question": "f", "category": ["0", "2"]}


def test_annotators_who_always_choose_one_label_confuse_no_pair_in_particular():
    rng = Random(0)
    items = [{coder: (rng.choice(FRAMES.labels),) for coder in "ab"} for _ in range(2000)]
    assert list(advice_on(items, FRAMES)) == []


@pytest.mark.parametrize("coders", ["ab", "abc"])
def test_higher_numbers_are_named_with_both_means(coders):
    items = numbers(2, coders, higher=3)
    [found] = advice_on(items, CLAIMS)
    assert found.title == "b gives higher numbers than the others for “Claims”"
    assert f"answered {sum(item['b'] for item in items) / 80:.1f} on average" in found.text


def test_a_typing_error_among_close_numbers_is_found():
    [found] = advice_on([*numbers(3), {"a": 12, "b": 120, "c": 13}], CLAIMS)
    assert (found.kind, found.facts["cases"]) == ("far_off", 1)
    assert "12 and 120" in found.text


def test_a_condition_is_blamed_only_if_it_often_splits_those_who_are_asked():
    questions = parse_scheme(CODEBOOK).questions

    def gate_advice(items):
        return [own for own in advice_on(items, questions[1], questions) if own.kind == "condition"]

    agreed, split = [{"a": "yes", "b": "yes"}], [{"a": "yes", "b": "no"}]
    neither = [{"a": "no", "b": "no"}] * 100
    [found] = gate_advice(agreed * 10 + split * 6 + neither)
    assert found.title == "Settle “Attack” before “Target”"
    assert found.text.startswith("On 6 of the 16 documents")
    assert gate_advice(agreed * 30 + split * 6) == []


@pytest.mark.about_the_figures
@pytest.mark.django_db(transaction=True)
def test_a_codebooks_advice_has_examples_and_keeps_names_out_of_a_report_with_pseudonyms(cast):
    texts = {f"post{n}": f"Post number {n}." for n in range(30)}
    round_ = make_round(cast.project, [cast.ann, cast.bob], texts=texts, scheme=CODEBOOK, name="Training")
    for n, name in enumerate(texts):
        frames = ["economy"] * (n % 2)
        submit(round_, cast.ann, name, frames=frames, attack="no", claims=n % 7, note=f"ann's {n}")
        more = {"attack": "yes", "target": "party"} if n < 8 else {"attack": "no"}
        submit(round_, cast.bob, name, frames=frames + ["security"] * (n < 22), claims=n % 7, **more)
    report = computed(round_)
    found = {item["kind"]: item for item in advice_for(report, cast.lead)}
    assert found["condition"]["title"] == "Settle “Attack” before “Target”"
    assert found["leaning"]["text"].startswith("bob chose “security” on 73% of their documents")
    camps = found["leaning"]["examples"][0]["camps"]
    assert {camp["choice"] for camp in camps} == {"None of these", "security"}
    hide_names(cast.project, [Stage(round_, report)])
    assert not [item for item in report.findings["advice"] if "bob" in item["title"] + item["text"]]


def coin(*seed):
    return Random(repr(seed)).random() < 0.5


@pytest.mark.django_db(transaction=True)
def test_sets_numbers_and_attributes_get_a_start_below_one_warning_for_all_lopsided_questions(cast):
    rare = [{"id": f"rare{n}", "name": f"Rare {n}", "labels": ["no", "yes"]} for n in range(21)]
    actor = ACTOR | {"attributes": [{"id": "named", "name": "Named", "kind": "boolean"}]}
    scheme = {"categories": [actor], "questions": [*CODEBOOK["questions"], *rare]}

    def answers(number, coder):
        frames = ["economy"] * (number % 2) + ["morality"] * coin(number, coder)
        given = {"frames": frames, "attack": "no", "claims": Random(f"{number} {coder}").randrange(20)}
        return given | {"note": str(coder)} | {own["id"]: "yes" if number < 2 else "no" for own in rare}

    def spans(number, coder):
        attributes = {"Named": coin("named", number, coder)}
        return [{"id": "s", "start": 0, "end": 3, "category": "actor", "attributes": attributes}]

    warning, *rest = advice_for(coded_report(cast, scheme, 40, answers, spans=spans), cast.lead)
    assert warning["title"].endswith("“Attack”, “Rare 0”, “Rare 1” and 19 more rests on one label each")
    assert len(warning["links"]) == 22
    starts = {item["facts"]["question"]: item for item in rest[:3]}
    assert {key: item["title"] for key, item in starts.items()} == {
        "frames": "Read the disagreements on “morality” for “Frames”",
        "claims": "Read the disagreements on “Claims”",
        "actor/named": "Read the disagreements on “Actor › Named”",
    }
    assert [len(item["examples"]) for item in starts.values()] == [3, 3, 3]
    assert {camp["choice"] for camp in starts["actor/named"]["examples"][0]["camps"]} == {
        "Actor (Named: yes)",
        "Actor (Named: no)",
    }
