"""The rows of the reliability table, each with its verdict. They need a result, but no guideline."""

from dataclasses import dataclass, field, replace

from agreement.enough import Judgement, State, judged
from agreement.measures import results
from agreement.measures.results import Result
from agreement.measures.shapes import Measures, QuestionResult
from agreement.reliability.variables import LEVEL_TITLES
from common.filters import counted, percent
from common.text import quoted_list

WITHHELD = "It rests on so few documents that it is withheld until you have finished your own."
NO_MEASURE = Judgement(State.UNDEFINED, "Free text has no measure. Read the answers among the cases.")
# What the table says where the data cannot give an alpha: the sentence, and its short form.
WITHOUT_ALPHA = {
    results.UNUSED_LABEL: (
        "Nobody chose it, so nothing shows whether they would agree on it. Add documents to which it "
        "applies, or retire it.",
        "nobody chose it",
    ),
    results.ONE_LABEL: (
        "Everyone always gave the same answer, so agreement cannot be told apart from chance. Add "
        "documents that call for another.",
        "the answer never varied",
    ),
    results.TOO_FEW_ANSWERS: (
        "No two annotators have answered it for the same item. Add documents to which it applies.",
        "nothing to compare",
    ),
}
# Kappa is put down to a rare label if one answer has this share, and raw agreement is at least as high.
LOPSIDED = 0.85


@dataclass(frozen=True)
class Row:
    """A variable, or one label of a set."""

    name: str
    judgement: Judgement
    level: str | None = None  # of its alpha; free text has none
    items: int | None = None
    agreement: Result | None = None
    alpha: Result | None = None
    kappa: Result | None = None
    gwet: Result | None = None
    share: float | None = None  # of the answers that have this label
    rarity: str = ""  # a sentence, if kappa is low because a label is rare
    labels: list["Row"] = field(default_factory=list)  # of a set
    key: str = ""  # the same in every version
    cases: dict[str, str] = field(default_factory=dict)  # the filter for the cases behind it
    condition: str = ""

    @property
    def level_title(self) -> str:
        return LEVEL_TITLES[self.level] if self.level else ""

    @property
    def gwet_title(self) -> str:
        return "" if self.gwet is None else "AC1" if self.level == "nominal" else "AC2"

    @property
    def is_withheld(self) -> bool:
        return self.judgement.sentence == WITHHELD

    @property
    def verdict(self) -> str:
        if self.level is None:
            return "No measure"
        return "Withheld" if self.is_withheld else self.judgement.word


def variable_row(
    name: str, found: QuestionResult | None, level: str | None, documents: int, threshold: float
) -> Row:
    """`found` is the variable's part of a result in which `documents` were compared."""
    if level is None:
        return Row(name, NO_MEASURE, items=found and found.get("items"))
    if found is None:
        return Row(name, Judgement(State.CANNOT_TELL, *_without_alpha(results.TOO_FEW_ANSWERS)), level, 0)
    items, labels = found.get("items"), found["labels"]
    row = _row(name, found["measures"], level, found, documents, threshold)
    if level != "masi":
        commonest = max(labels, key=lambda label: labels[label]["share"] or 0, default=None)
        if commonest is None or not _is_skewed(row, share := labels[commonest]["share"], threshold):
            return row
        return replace(row, rarity=_rarity(row, f"{percent(share)} of the answers are “{commonest}”"))
    if row.is_withheld:
        return row
    rows = []
    for label, own in labels.items():
        part = replace(
            _row(label, own["measures"], "nominal", found, documents, threshold), share=own["share"]
        )
        if _is_skewed(part, max(own["share"], 1 - own["share"]), threshold):
            part = replace(
                part, rarity=_rarity(part, f"{percent(own['share'])} of the answers have this label")
            )
        rows.append(part)
    return replace(row, labels=rows, judgement=_by_labels(rows) if items and rows else row.judgement)


def documents_behind(found: QuestionResult) -> int | None:
    """A question's items are documents, while an attribute's are spans. Earlier releases did not count."""
    return found.get("documents", found.get("items"))


def _row(name: str, of: Measures, level: str, found: QuestionResult, documents: int, threshold: float) -> Row:
    """`of` has the measures of the variable that was `found`, or those of one of its labels."""
    alpha = of[f"krippendorff_alpha_{level}"]
    if alpha["reason"] == WITHHELD:
        return Row(name, Judgement(State.UNDEFINED, WITHHELD, brief="until you have finished"), level)
    if alpha["value"] is None:
        judgement = Judgement(State.CANNOT_TELL, *_without_alpha(alpha["reason"] or ""))
    else:
        judgement = judged(alpha, documents, threshold, bearing=documents_behind(found))
    gwet = of.get("gwet_ac1" if level == "nominal" else "gwet_ac2") if level != "masi" else None
    kappa = None if level in ("interval", "ratio") else of["fleiss_kappa"]
    return Row(name, judgement, level, found.get("items"), of.get("percent_agreement"), alpha, kappa, gwet)


def _without_alpha(reason: str) -> tuple[str, None, str]:
    sentence, brief = WITHOUT_ALPHA.get(reason, (reason, "alpha is undefined"))
    return sentence, None, brief


def _by_labels(labels: list[Row]) -> Judgement:
    """A set is ready when its labels are, since those are the columns that will be analysed."""
    short = [own for own in labels if own.judgement.state != State.ENOUGH]
    brief = f"{len(labels) - len(short)} of {counted(len(labels), 'label')} ready"
    if not short:
        return Judgement(State.ENOUGH, "Each of its labels is ready.", brief=brief)
    if failing := [own.name for own in short if own.judgement.state == State.NOT_YET]:
        sentence = f"A set is ready when its labels are. Not yet ready: {quoted_list(failing)}."
        return Judgement(State.NOT_YET, sentence, brief=brief)
    sentence = (
        f"A set is ready when its labels are. Cannot tell for {quoted_list(own.name for own in short)}."
    )
    needed = [own.judgement.more_documents for own in short]
    if not all(needed):
        return Judgement(State.CANNOT_TELL, sentence, brief=brief)
    more = max(filter(None, needed))
    sentence += f" If agreement stays as it is, about {counted(more, 'more document')} would tell"
    sentence += f" for “{short[needed.index(more)].name}”, which needs the most." if len(short) > 1 else "."
    return Judgement(State.CANNOT_TELL, sentence, more, brief)


def _is_skewed(row: Row, commonest: float | None, threshold: float) -> bool:
    agreement, kappa = (own and own["value"] for own in (row.agreement, row.kappa))
    if agreement is None or kappa is None or commonest is None:
        return False
    return min(commonest, agreement) >= LOPSIDED and kappa < min(threshold, agreement - 0.1)


def _rarity(row: Row, cause: str) -> str:
    assert row.agreement
    return (
        f"Kappa is low at {percent(row.agreement['value'])} raw agreement because {cause}, so most of that "
        "agreement would come about by chance."
    )
