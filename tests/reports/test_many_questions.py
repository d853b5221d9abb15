"""The charts of a codebook with as many questions as a guideline can have."""

import random
import re
from itertools import pairwise

import pytest

from agreement.actions import compute_reports
from guidelines.scheme import MOST_QUESTIONS
from tests.support.cast import make_round, submit

QUESTIONS = [
    {"id": f"q{number}", "name": f"Question {number} on how the text frames it", "labels": ["yes", "no"]}
    for number in range(MOST_QUESTIONS)
]


@pytest.mark.filterwarnings("error:constrained_layout")
def test_each_question_has_a_row_of_its_own(cast, client_of):
    chance, texts = random.Random(0), {f"t{number}": f"Text {number}." for number in range(10)}
    round_ = make_round(
        cast.project, [cast.ann, cast.bob], texts=texts, scheme={"questions": QUESTIONS}, name="R"
    )
    for name in texts:
        first = {own["id"]: chance.choice(own["labels"]) for own in QUESTIONS}
        submit(round_, cast.ann, name, **first)
        submit(
            round_, cast.bob, name, **{key: chance.choice([said] * 4 + ["no"]) for key, said in first.items()}
        )
    compute_reports(cast.project, lambda *_: None)

    for path in f"/rounds/{round_.pk}/report/chart.svg", f"/projects/{cast.project.pk}/history.svg":
        chart = client_of(cast.lead).get(path).text
        heights = [float(y) for y in re.findall(r' y="([\d.]+)"[^>]*>Question', chart)]
        assert len(heights) == MOST_QUESTIONS
        assert min(lower - upper for upper, lower in pairwise(heights)) > 12  # The type is 10 high.
