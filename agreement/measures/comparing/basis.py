"""What a comparison of two rounds rests on: the documents and annotators that are alike in both."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from agreement.measures.pooling.intervals import unit_key

# Rounds that share this many documents, or half of the smaller round, are compared on those alone.
ENOUGH_SHARED = 30
# On different documents, the comparison keeps to the annotators of both rounds if they cover this share.
ENOUGH_COVERED = 0.9
MOST_DOCUMENTS = 2000  # of a round, where it has to be measured again

Team = Mapping[str, frozenset[str]]  # by annotator who submitted, the questions that they answered
Teams = Mapping[str, Team]  # by document


@dataclass(frozen=True)
class Basis:
    before: Teams
    after: Teams
    paired: bool  # both are the same documents
    same_annotators: bool

    @property
    def sizes_differ(self) -> bool:
        if self.paired:
            return any(len(team) != len(self.after[name]) for name, team in self.before.items())
        return len({len(team) for teams in (self.before, self.after) for team in teams.values()}) > 1

    def sampled(self) -> "Basis":
        """With at most MOST_DOCUMENTS of each round, chosen by a hash of their ids."""
        before, after = (
            {name: teams[name] for name in sorted(teams, key=unit_key)[:MOST_DOCUMENTS]}
            for teams in (self.before, self.after)
        )
        return Basis(before, after, self.paired, self.same_annotators)


def compared(teams: Teams) -> Teams:
    return {name: team for name, team in teams.items() if len(team) > 1}


def annotators_of(teams: Teams) -> set[str]:
    return {annotator for team in teams.values() for annotator in team}


def basis_of(before: Teams, after: Teams, questions: Mapping[str, str]) -> Basis:
    """Both have only compared documents. `questions` has the later name of each that both rounds ask."""
    shared = [name for name in before if name in after]
    if not is_enough(len(shared), min(len(before), len(after))):
        return _on_other_documents(before, after)
    common = {name: before[name].keys() & after[name].keys() for name in shared}
    kept = [name for name in shared if len(common[name]) > 1]
    same_annotators = is_enough(len(kept), len(shared))
    old, new, known = {}, {}, dict[Hashable, tuple[Team, Team]]()
    for name in kept if same_annotators else shared:
        earlier, later = before[name], after[name]
        # Most documents have the same teams as many others.
        if (teams := (tuple(earlier.items()), tuple(later.items()))) not in known:
            if same_annotators:
                earlier, later = ({who: team[who] for who in common[name]} for team in (earlier, later))
            known[teams] = _with_like_answers(earlier, later, questions, same_annotators)
        old[name], new[name] = known[teams]
    return Basis(old, new, paired=True, same_annotators=same_annotators)


def is_enough(count: int, of: int) -> bool:
    return count >= ENOUGH_SHARED or 2 * count >= of > 0


def _on_other_documents(before: Teams, after: Teams) -> Basis:
    both = annotators_of(before) & annotators_of(after)
    old, new = (
        compared({name: {who: team[who] for who in both & team.keys()} for name, team in teams.items()})
        for teams in (before, after)
    )
    if both and len(old) >= ENOUGH_COVERED * len(before) and len(new) >= ENOUGH_COVERED * len(after):
        return Basis(old, new, paired=False, same_annotators=True)
    return Basis(before, after, paired=False, same_annotators=False)


def _with_like_answers(
    earlier: Team, later: Team, questions: Mapping[str, str], same_annotators: bool
) -> tuple[Team, Team]:
    """An answer that one round lacks for a document is left out of the other too."""
    for old, new in questions.items():
        gave_old = {who for who, answered in earlier.items() if old in answered}
        gave_new = {who for who, answered in later.items() if new in answered}
        if same_annotators:
            unmatched = gave_old ^ gave_new
        else:
            unmatched = gave_old | gave_new if min(len(gave_old), len(gave_new)) < 2 else set()
        if unmatched:
            earlier = {who: own - {old} if who in unmatched else own for who, own in earlier.items()}
            later = {who: own - {new} if who in unmatched else own for who, own in later.items()}
    return earlier, later
