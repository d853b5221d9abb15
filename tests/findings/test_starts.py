"""Where to start, when no pattern is beyond chance."""

from agreement.findings.priorities import advice_in_order
from tests.exchange.files import document
from tests.findings.simulated import report_on


def test_the_label_that_is_in_most_disagreements_is_named(db):
    pairs = [("neutral", "sad")] * 9 + [("glad", "neutral")] * 9 + [("sad", "glad")] * 2
    pairs += [("neutral", "neutral")] * 8 + [("sad", "sad"), ("glad", "glad")] * 6
    report = report_on([document(str(n), f"T{n}", a=([], a), b=([], b)) for n, (a, b) in enumerate(pairs)])
    [start] = [item for item in advice_in_order(report) if item["kind"] == "start"]
    assert start["text"].startswith("“neutral” is in 18 of the 20 mix-ups")
