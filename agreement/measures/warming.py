"""Runs every compiled loop once, so that no later measure waits for the compiler or for an import."""

from random import Random

from agreement.measures.cores import using_cores
from agreement.measures.inputs import DEFAULTS, Document, Settings, Span, Submission
from agreement.measures.rounds import measure
from agreement.measures.solver.problems import Budget
from agreement.measures.solver.solve import solve
from agreement.measures.spans.units import pack

_TEXT = "Ada met Tom near the old museum in Lisbon."
# The sweep would take a problem this small, so these send it to the methods for crowds.
_PAST_THE_SWEEP = (
    Budget(sweep_steps_per_span=0, crowd_spans=0),
    Budget(sweep_steps_per_span=0, crowd_steps=10**7, priced_annotators=0, search_steps=0),
)


def warm_up() -> None:
    """What most rounds need comes first."""
    random = Random(0)

    def spans() -> list[Span]:
        starts = random.sample(range(30), 3)
        return [Span(start, start + random.randint(4, 9), random.choice("AB")) for start in starts]

    with using_cores(1):
        for team, chance in (3, "mix"), (4, "shuffle"), (2, "corpus"):
            documents = [
                Document(name, _TEXT, [Submission(str(a), spans(), {"q": name}) for a in range(team)])
                for name in "abcdef"
            ]
            measure(documents, settings=Settings(samples=2, chance=chance))
    crowd = pack([[spans() for _ in range(9)]], DEFAULTS)
    for budget in _PAST_THE_SWEEP:
        solve(crowd.problems, crowd.dissimilarity, budget)
