from random import Random

import numpy as np
import pytest
from statsmodels.stats import inter_rater

from agreement.measures import Document, Question, Submission, fleiss_kappa, measure
from agreement.measures.tokens import tokenize

from .oracles import random_documents


def peer_kappa(items):
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(np.array(items))[0])


def test_random_tables_match_statsmodels():
    random = np.random.default_rng(0)
    for raters in range(2, 9):
        items = random.choice(4, size=(25, raters), p=[0.6, 0.2, 0.1, 0.1]).tolist()
        assert fleiss_kappa(items)["value"] == pytest.approx(peer_kappa(items))


def test_items_weigh_the_same_whatever_their_number_of_raters():
    found = fleiss_kappa([["a", "a"], ["a", "b", "b", "b"], ["c", None], []])
    assert found["observed"] == pytest.approx((1 + 6 / 12) / 2)
    assert found["expected"] == pytest.approx((5 / 8) ** 2 + (3 / 8) ** 2)


def token_ratings(documents):
    return [
        [
            "".join(sorted({span.category for span in s.spans if span.start < end and start < span.end}))
            for s in document.submissions
        ]
        for document in documents
        for start, end in tokenize(document.text)
    ]


@pytest.mark.parametrize("raters", [2, 3, 4])
def test_token_kappas_match_statsmodels_on_ratings_listed_token_by_token(raters):
    documents = [d for d in random_documents(Random(raters), 40) if len(d.submissions) == raters]
    items, found = token_ratings(documents), measure(documents)
    assert found["measures"]["fleiss_kappa_tokens"]["value"] == pytest.approx(peer_kappa(items))
    marked = peer_kappa([item for item in items if any(item)])
    assert found["measures"]["fleiss_kappa_marked_tokens"]["value"] == pytest.approx(marked)
    for name in "ABC":
        alone = peer_kappa([[name in rating for rating in item] for item in items])
        assert found["categories"][name]["measures"]["fleiss_kappa_tokens"]["value"] == pytest.approx(alone)


def test_token_kappa_with_a_varying_number_of_raters():
    documents = random_documents(Random(5), 40)
    listed = fleiss_kappa(token_ratings(documents))
    found = measure(documents)["measures"]["fleiss_kappa_tokens"]
    assert found | {"interval": None} == pytest.approx(listed)


def test_the_documents_label_kappas_average_to_the_rounds():
    found = measure(random_documents(Random(6), 30, most=0))
    values = [document["measures"]["fleiss_kappa_labels"]["value"] for document in found["documents"]]
    mean = np.mean([value for value in values if value is not None])
    assert mean == pytest.approx(found["measures"]["fleiss_kappa_labels"]["value"])


def test_the_first_question_is_the_headline_and_unused_labels_are_listed():
    answers = [{"topic": "sport", "mood": "up"}, {"topic": "arts", "mood": "up"}]
    document = Document("d", "Text", [Submission(str(i), labels=own) for i, own in enumerate(answers)])
    found = measure(
        [document], questions=[Question("topic", ["sport", "war", "arts"]), Question("mood", ["up"])]
    )
    assert found["measures"]["fleiss_kappa_labels"]["value"] == -1
    shares = [(name, label["share"]) for name, label in found["questions"]["topic"]["labels"].items()]
    assert shares == [("sport", 0.5), ("war", 0), ("arts", 0.5)]
    assert "same label" in found["questions"]["mood"]["measures"]["fleiss_kappa"]["reason"]
