"""Documents that a format would misrepresent, and what the lead chose to do about them."""

from collections import Counter, defaultdict
from collections.abc import Container

from agreement.measures.tokens import tokenize
from common.errors import Refusal
from common.filters import counted
from exchange.exporting.options import (
    ALL,
    FLAT_TOOLS,
    OMIT,
    ONLY_ANSWERS,
    ONLY_SPANS,
    STRUCTURE_TABLES,
    TOOLS,
    WRITE,
    Options,
)
from exchange.exporting.structure import KINDS
from exchange.exporting.submissions import Entry, kind_of_case
from exchange.exporting.tally import Tally
from exchange.formats.records import PLACEHOLDER_TEXT, Span
from exchange.formats.tools.conll_writer import overlapping

# The formats that cannot mark what they lack, as a sentence calls them.
SILENT = {"conll": "CoNLL", "spacy": "spaCy's span group", **TOOLS, "pygamma": "pygamma-agreement's CSV"}
OPEN_SPAN = "undecided span"
OPEN_TEXT = "whole text with undecided spans,whole texts with undecided spans"
OPEN_LABEL = "undecided label"
OVERLAP = "span that overlaps another,spans that overlap another"
IN_PIECES = "span in pieces,spans in pieces"
# By the kind of case.
OPEN_STRUCTURE = {kind: f"undecided {kind},undecided {key}" for key, kind in KINDS.items()}
# The kinds of case, other than answers, that a format is for. The others are for all of them.
_HOLDS = {
    **dict.fromkeys(ONLY_ANSWERS, ()),
    **dict.fromkeys(["spans-csv", "conll", "tokens", "spacy"], ("span",)),
    **{name: (KINDS[key],) for name, key in STRUCTURE_TABLES.items()},
    **dict.fromkeys(TOOLS, ("span", "relation", "chain")),
    "refi-qda": ("span",),
}
EMPTY = "submission without a span,submissions without a span"
WAYS_TO_CHOOSE = (
    "On the Export page, choose under “Incomplete documents”. The command takes --incomplete omit or "
    "--incomplete write, and the API incomplete=omit or incomplete=write."
)


def may_mislead(options: Options, is_gold: bool) -> bool:
    """Whether the export has to be read through before it is known that it can be written."""
    return not options.incomplete and options.format in SILENT and (is_gold or options.format != "brat")


def admits(entry: Entry, options: Options, tally: Tally, notes: Container[str]) -> bool:
    """Whether the document goes into the file. What the format would hide of it is counted.

    `notes` are the names of the free-text questions. People rarely type the same words, so an undecided one
    does not make a document incomplete.
    """
    if options.labels != ALL and entry["meta"].get(PLACEHOLDER_TEXT) is True:
        if options.incomplete == OMIT:
            tally.left_out["it has no text, and leaving it out was chosen"] += 1
            return False
        tally.textless += 1
    if options.incomplete != OMIT and options.format not in SILENT:
        return True
    gaps = _gaps(entry, options.format, notes, omits=options.incomplete == OMIT)
    if gaps and options.incomplete == OMIT:
        kinds = " and ".join(kind.partition(",")[2] or f"{kind}s" for kind in gaps)
        tally.left_out[f"it has {kinds}, and leaving it out was chosen"] += 1
        return False
    tally.hidden.update(gaps)
    tally.hiding_documents += bool(gaps)
    return True


def unmarked(options: Options, tally: Tally, scale: float = 1) -> str | None:
    """A sentence on what the format lacks and cannot mark. `scale` turns a sample's counts into estimates."""
    textless = _textless(tally, scale)
    if not tally.hidden:
        return textless or None
    kinds = " and ".join(counted(round(count * scale), kind) for kind, count in tally.hidden.items())
    where = counted(round(tally.hiding_documents * scale), "document")
    harm = (
        "Without those annotators, its figures are wrong."
        if options.format == "pygamma"
        else "A model would learn the words between the pieces as part of the span."
        if tally.hidden.keys() == {IN_PIECES}
        else "They would look like questions that have no answer."
        if tally.hidden.keys() == {OPEN_LABEL}
        else "A model would learn from them as negative examples."
    )
    about = "" if scale == 1 else "about "
    return f"{SILENT[options.format]} cannot show {about}{kinds}, in {where}. {harm} {textless}".strip()


def _textless(tally: Tally, scale: float) -> str:
    count = f"{'' if scale == 1 else 'about '}{counted(round(tally.textless * scale), 'document')}"
    return f"The id stands in for the text in {count}, which came without one." if tally.textless else ""


def refusal(options: Options, tally: Tally, scale: float = 1) -> Refusal | None:
    """None if the file can be written as it is."""
    if not (tally.hidden or tally.textless) or options.incomplete == WRITE:
        return None
    remedies = {
        **dict.fromkeys([OPEN_SPAN, OPEN_LABEL, *OPEN_STRUCTURE.values()], "adjudicate the open cases"),
        OPEN_TEXT: "rerun the documents under the guideline version",
    }
    ways = list(dict.fromkeys(way for kind, way in remedies.items() if kind in tally.hidden))
    if tally.in_doubt.total() and tally.hidden.keys() & {OPEN_SPAN, OPEN_LABEL}:
        ways.insert(0, "search for “Outdated gold” and change it in bulk, since the guideline has changed")
    ways += ["use JSON Lines, which holds everything"] * bool(tally.hidden)
    ways += ["import a file of ids and texts, which fills them in"] * bool(tally.textless)
    return Refusal(
        f"{unmarked(options, tally, scale)} "
        f"You can {', or '.join(ways)}. "
        "Or choose to leave those documents out, or to write them all the same.",
        [WAYS_TO_CHOOSE],
    )


def _gaps(entry: Entry, format_: str, notes: Container[str], *, omits: bool) -> Counter[str]:
    """What is open in the document or does not fit the format, among the things that the format is for."""
    gaps = Counter[str]()
    for case in entry.get("undecided", []):
        if (kind := kind_of_case(case)) == "answer":
            holds_labels = format_ in FLAT_TOOLS or format_ not in (*SILENT, *ONLY_SPANS, *STRUCTURE_TABLES)
            holds_labels |= format_ == "spacy" and omits  # It marks them, by leaving their cats out.
            gaps[OPEN_LABEL] += holds_labels and case["question"] not in notes
        elif kind not in _HOLDS.get(format_, [kind]):
            continue
        elif kind != "span":
            gaps[OPEN_STRUCTURE[kind]] += 1
        else:
            is_carried = entry["guideline_version"] != entry["target_version"]
            is_carried |= entry.get("guideline") != entry.get("target_guideline")
            if is_carried and (case["start"], case["end"]) == (0, len(entry["text"])):
                gaps[OPEN_TEXT] = 1
            else:
                gaps[OPEN_SPAN] += 1
    annotations = entry.get("annotations", [entry])
    if format_ == "conll":
        for annotation in annotations:
            spans = [Span(span["start"], span["end"], span["category"]) for span in annotation["spans"]]
            gaps[OVERLAP] += overlapping(entry["text"], spans, tokenize)
    if format_ in ("conll", "spacy") or format_ in FLAT_TOOLS:
        gaps[IN_PIECES] = sum(bool(span.get("pieces")) for own in annotations for span in own["spans"])
    if format_ == "pygamma":
        has_spans = defaultdict(list)
        for annotation in annotations:
            has_spans[annotation["round"]].append(any("fixed" not in s for s in annotation["spans"]))
        gaps[EMPTY] = sum(found.count(False) for found in has_spans.values() if any(found))
    return +gaps
