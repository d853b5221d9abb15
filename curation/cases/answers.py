"""A document's answers to one question as a case, and whether a lead's decision on it still applies."""

from collections.abc import Hashable, Iterator, Sequence

from annotation.submissions import Submitted
from curation.cases.case import AnswerCase
from curation.cases.votes import LabelVote
from curation.models import Decision
from guidelines.conditions import holds
from guidelines.kinds import Frozen, frozen, kind_of
from guidelines.scheme import Question


def answer_cases(
    submissions: Sequence[Submitted], newest_first: Sequence[Decision], questions: Sequence[Question]
) -> Iterator[AnswerCase]:
    """One for each question. Only those to whom a question was shown have a say in it."""
    sheets = [(submitted.annotator_id, submitted.work["answers"]) for submitted in submissions]
    hidden: dict[str, list[int]] = {}  # by question, the members who were not asked it
    for question in questions:
        id_, rule, asked = question.id, question.shown_if, sheets
        case = AnswerCase(question=id_, is_free_text=question.kind == "text")
        if rule:
            # An answer to a hidden question opens nothing.
            before = hidden[rule.question]
            unasked = [m for m, own in sheets if m in before or not holds(rule, own.get(rule.question))]
            asked = [sheet for sheet in sheets if sheet[0] not in unasked]
        case.unasked = hidden[id_] = unasked if rule else []
        case.votes = [LabelVote(m, frozen(said)) for m, own in asked if (said := own.get(id_)) is not None]
        # Only an import can lack a required answer, and its annotator may never have been asked.
        case.annotators = [member for member, _ in (case.votes if question.required else asked)]
        # Where several groups' votes count together, each group can have a decision. The newest holds.
        if decisions := newest_first and [own for own in newest_first if own.question == id_]:
            decision = decisions[0]
            if _has_news(case, decisions, question) or _have_come_to_agree(case, decision, question):
                case.earlier = decision
            else:
                case.decision = decision
        yield case


def _claims(answer: Frozen | None, question: Question) -> set[Hashable]:
    """What an answer says. A set says of each label whether it applies."""
    if isinstance(answer, tuple):
        return {(label, label in answer) for label in question.labels}
    return {None if answer is None else kind_of(question).comparable(answer)}


def _has_news(case: AnswerCase, decisions: Sequence[Decision], question: Question) -> bool:
    """Whether someone says what the lead neither saw nor chose."""
    if decisions[0].annotators is None:  # Release 0.1.0 did not store what the lead saw.
        return False
    known = [decisions[0].answer, *(vote.said for own in decisions for vote in own.label_votes)]
    if numbers := [own for own in known if isinstance(own, int | float)]:
        given = [own for own in case.options if isinstance(own, int | float)]
        return any(not min(numbers) <= own <= max(numbers) for own in given)
    claims = set().union(*(_claims(own, question) for own in known))
    return any(not _claims(own, question) <= claims for own in case.options)


def _have_come_to_agree(case: AnswerCase, decision: Decision, question: Question) -> bool:
    """Whether someone whom the lead heard has changed their answer, so that all now agree against it."""
    if len(case.annotators) < 2:
        return False
    before, now = dict(decision.label_votes), dict(case.votes)
    agreed = set.intersection(*(_claims(now.get(member), question) for member in case.annotators))
    against = agreed - _claims(decision.answer, question)
    heard = set(decision.annotators or before).intersection(case.annotators)
    return any(against - _claims(before.get(member), question) for member in heard)
