"""The Markdown page that says what an export holds and how it came about."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from agreement.headlines import headlines
from agreement.queries import latest_report
from annotation.models import Round
from common.filters import counted, figure
from curation.gold import Rule
from exchange.exporting.card_usage import usage
from exchange.exporting.columns import features
from exchange.exporting.export import Export
from exchange.exporting.tally import Tally
from exchange.formats import corpus
from guidelines.models import GuidelineVersion

RULES = {
    Rule.GOLD: "Every other case is unanimous, and a document with an open disagreement is left out.",
    Rule.UNANIMOUS: "Any other case is decided only if all annotators gave the same.",
    Rule.MAJORITY: "Any other case is decided by more than half of the annotators.",
    Rule.DAWID_SKENE: (
        "Any other label is the most probable under Dawid and Skene's model (1979), which weights annotators "
        "by their record in the round. Any other span is decided by more than half of the annotators."
    ),
}


def card(export: Export) -> str:
    """To be called once the export's tally is whole."""
    blocks = [*_opening(export), *_contents(export), *_agreement(export), *_deciding(export)]
    return _front_matter(export) + "\n\n".join([*blocks, *_left_out(export.tally), *usage(export)]) + "\n"


def _front_matter(export: Export) -> str:
    """For Hugging Face `datasets`. It is YAML, of which JSON is a part."""
    if export.options.format != "dataset":
        return ""
    types = export.training.types() | ({"split": "string"} if export.shares else {})
    files = [{"split": split, "path": f"{split}.jsonl"} for split in +export.tally.splits or ["train"]]
    configs = corpus.line({"config_name": "default", "data_files": files})
    return f"---\nconfigs:\n- {configs}dataset_info: {corpus.line({'features': features(types)})}---\n\n"


def _opening(export: Export) -> Iterator[str]:
    project, tally, options = export.selection.project, export.tally, export.options
    yield f"# {_plain(project.name)}"
    if project.is_simulated:
        yield "**The annotations are simulated: no person made them.**"
    if project.description:
        yield _plain(project.description)
    version = f", in the terms of guideline version {export.version.number}" if export.version else ""
    held = {
        "label": sum(labels.total() for labels in tally.labels.values()),
        "span": tally.categories.total(),
    }
    content = " and ".join(counted(count, noun) for noun, count in held.items() if count) or "no annotation"
    yield (
        f"{counted(tally.documents, 'document')} with {content}{version}, "
        f"from {counted(tally.submissions, 'submission')} by {counted(len(tally.annotators), 'annotator')}."
        + (" Offsets are Unicode code points, end exclusive." if held["span"] else "")
        + (
            " Annotators' names are replaced by pseudonyms, and rounds are numbered."
            if options.pseudonymise
            else ""
        )
    )
    if export.shares:
        together = (
            f"Documents with the same “{_plain(options.group_by)}”"
            if options.group_by
            else "Copies of a text"
        )
        yield "## Splits"
        yield f"Stratified, with seed {options.seed}. {together} are in the same split."
        yield _shares("Split", "Documents", export.shares, tally.splits)


def _contents(export: Export) -> Iterator[str]:
    rounds, tally = export.selection.submitted_rounds, export.tally
    versions: list[GuidelineVersion] = [export.version] if export.version else [r.version for r in rounds]
    questions = {question.name: question for version in versions for question in version.scheme.questions}
    for name, question in questions.items():
        yield "## Labels" if name == "label" else f"## Labels: {_plain(name)}"
        yield "The labels are ordered, as listed." if question.ordered else "The labels have no order."
        labels = dict.fromkeys([*question.labels, *tally.labels[name]])
        yield _shares("Label", "Documents" if export.rule else "Submissions", labels, tally.labels[name])
        if export.shares:
            rows = ([label, *(tally.split_labels[name, label, s] for s in export.shares)] for label in labels)
            yield _table(["Documents by split", *export.shares], rows)
    if categories := dict.fromkeys(c.name for version in versions for c in version.scheme.categories):
        yield "## Span categories"
        yield _shares("Category", "Spans", categories, tally.categories)


def _agreement(export: Export) -> Iterator[str]:
    if rows := [row for round_ in export.selection.submitted_rounds for row in _measures(round_)]:
        yield "## Agreement"
        yield (
            "From each round's latest report, over all of its submissions and before any adjudication. "
            "0 is what chance would give, and 1 is perfect agreement."
        )
        yield _table(["Round", "Guideline version", "Measure", "Value", "95% interval"], rows)


def _measures(round_: Round) -> Iterator[list[object]]:
    report, head = latest_report(round_), [round_.name, round_.version.number]
    if not report or not report.result:
        yield [*head, "No report has been computed", "", ""]
        return
    doubt = " (submissions have changed since)" if report.is_stale else ""
    for headline in headlines(report.result, round_.version.scheme):
        if headline.leads or headline.key.endswith((".nominal", ".ordinal")):
            measure = headline.measure
            about = "about " if measure["value"] is not None and not measure["exact"] else ""
            interval = " to ".join(map(figure, measure["interval"] or []))
            yield [*head, _in_full(headline.title) + doubt, about + figure(measure["value"]), interval]


def _in_full(title: str) -> str:
    """There are several kappas and alphas, and a card is read without the report."""
    named = re.sub(r"^(\w+) alpha", lambda found: f"Krippendorff's {found[1].lower()} alpha", title)
    return re.sub("^Kappa", "Fleiss' kappa", named)


def _deciding(export: Export) -> Iterator[str]:
    if export.rule:
        yield "## How gold was decided"
        yield (
            f"The rule is `{export.rule.value}`. A lead's decision on a case always counts. "
            f"{RULES[export.rule]} "
            "A tie is never broken. `single` means that only one annotator gave an annotation."
        )
        if decided_by := export.tally.decided_by:
            yield _shares("Decided by", "Labels and spans", sorted(decided_by), decided_by)


def _left_out(tally: Tally) -> Iterator[str]:
    yield "## What was left out"
    if tally.left_out:
        yield _table(["Why a document is left out", "Documents"], tally.left_out.most_common())
    if tally.lost:
        yield _table(["Missing from the documents that are here", "Count"], tally.lost.most_common())
    if not tally.left_out and not tally.lost:
        yield "Nothing."


def _shares(title: str, unit: str, names: Iterable[str], counts: Counter[str]) -> str:
    total = counts.total()
    rows = [[name, counts[name], f"{counts[name] / total:.1%}" if total else ""] for name in names]
    return _table([title, unit, "Share"], rows)


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else _plain(str(cell)) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *cells])


def _plain(text: str) -> str:
    """On one line, and shown as typed."""
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", " ".join(text.split()))
