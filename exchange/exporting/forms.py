from collections import defaultdict
from typing import Any, cast

from django import forms

from curation.gold import offered_rules
from exchange.exporting.export import Export
from exchange.exporting.options import (
    ALL,
    FLAT_TOOLS,
    FORMATS,
    INCOMPLETE,
    LABELS,
    LARGEST_SEED,
    ONLY_SPANS,
    STRUCTURE_TABLES,
    TOOLS,
    WIDE,
    Options,
)
from exchange.exporting.selection import Selection
from exchange.exporting.structure import asked_by
from guidelines.queries import all_published
from projects.models import Member

_ANOTHER_TOOL = ("tool", "For another tool")


class ExportForm(forms.Form):
    labels = forms.ChoiceField(
        label="What to download",
        widget=forms.RadioSelect,
        initial=ALL,
        choices=LABELS,
    )
    round = forms.MultipleChoiceField(
        label="Rounds",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all of them.",
    )
    format = forms.ChoiceField(choices=[*FORMATS.items(), _ANOTHER_TOOL], required=False)
    tool = forms.ChoiceField(choices=TOOLS.items(), required=False)
    sample = forms.ChoiceField(
        label="Chances from the sample",
        required=False,
        help_text="The chances of samples whose populations overlap cannot be mixed in one file.",
    )
    pseudonymise = forms.BooleanField(
        label="Replace annotators' names with pseudonyms",
        required=False,
        help_text="Also in ids, metadata and the card. Rounds are numbered, and texts stay as they are.",
    )
    incomplete = forms.ChoiceField(
        label="Incomplete documents",
        required=False,
        widget=forms.RadioSelect,
        initial="",
        choices=[("", "Mark what is missing, and stop if the file cannot"), *INCOMPLETE],
        help_text="Those with no text, undecided cases, or spans that the format cannot hold.",
    )
    version = forms.ChoiceField(
        label="Guideline version",
        required=False,
        help_text="Gold from other versions follows renames and merges. What is in doubt is undecided.",
    )
    keep_outdated = forms.BooleanField(
        label="Gold from other versions still holds",
        required=False,
        help_text="Tick this if the changes, such as a corrected typo, would alter no annotation.",
    )
    split = forms.CharField(
        label="Train, dev and test split",
        required=False,
        max_length=50,
        help_text="Percentages, such as 80/10/10. Each split gets its share of every label.",
    )
    group_by = forms.CharField(
        label="Keep together",
        required=False,
        widget=forms.Select,
        help_text="Documents that share this metadata, such as their author, go in one split.",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        initial=0,
        required=False,
        help_text="With the same percentages, grouping and seed, a document always keeps its split.",
    )

    def __init__(self, reader: Member, *args: Any) -> None:
        super().__init__(*args)
        self._reader = reader
        self._rounds, titles = defaultdict(list), {}
        for round_ in reader.project.rounds.select_related("part_of"):
            whole = {f"set-{round_.part_of_id}": f"{round_.part_of}, all of it"} if round_.part_of else {}
            for code, title in (whole | {str(round_.pk): round_.name}).items():
                self._rounds[code].append(round_)
                titles[code] = title
        cast(forms.ChoiceField, self.fields["round"]).choices = list(titles.items())
        published = all_published(reader.project).defer("instructions", "scheme_data")
        self._versions = {version.code: version for version in published}
        versions = [
            ("", "The latest with submissions"),
            *((code, str(v)) for code, v in self._versions.items()),
        ]
        cast(forms.ChoiceField, self.fields["version"]).choices = versions
        samples = [(name, name) for name in reader.project.samples.values_list("name", flat=True)]
        cast(forms.ChoiceField, self.fields["sample"]).choices = [("", "The most fully coded"), *samples]
        self.has_samples = len(samples) > 1
        self.has_versions = len(self._versions) > 1

    def labels_field(self) -> forms.BoundField:
        used = all_published(self._reader.project).filter(
            pk__in=self._reader.project.rounds.values("version")
        )
        schemes = (version.scheme for version in used.defer("instructions"))
        rules = ("Gold, or training data, with disagreements decided by a rule", offered_rules(schemes))
        self.fields["labels"].widget.choices = [LABELS[0], rules]
        return self["labels"]

    def format_field(self) -> forms.BoundField:
        """None that would be empty is offered, and the wide table only for more than one plain question."""
        schemes = [version.scheme for version in all_published(self._reader.project).defer("instructions")]
        is_codebook = any(len(s.questions) > 1 or not all(q.is_plain for q in s.questions) for s in schemes)
        hidden = ["wide-csv"] if is_codebook else list(WIDE)
        asked = {key for scheme in schemes for key in asked_by(scheme)}
        hidden += [name for name, key in STRUCTURE_TABLES.items() if key not in asked]
        hidden += [] if self._reader.project.source_files.exists() else ["tei"]
        hidden += [] if any(scheme.questions for scheme in schemes) else ["csv"]
        hidden += [] if any(scheme.categories for scheme in schemes) else ONLY_SPANS
        self.fields["tool"].widget.choices = [pair for pair in TOOLS.items() if pair[0] not in hidden]
        offered = [pair for pair in FORMATS.items() if pair[0] not in (*hidden, *TOOLS)]
        self.fields["format"].widget.choices = [*offered, _ANOTHER_TOOL]
        return self["format"]

    def partial_formats(self) -> str:
        """Those that may be unable to hold a submission, and so need a choice about incomplete documents."""
        has_pieces = any(
            version.scheme.pieces for version in all_published(self._reader.project).defer("instructions")
        )
        return " ".join(["conll", "pygamma", *(FLAT_TOOLS if has_pieces else ())])

    def group_by_field(self) -> forms.BoundField:
        """With its choices, which only the page needs, and not each count."""
        keys = Selection(self._reader.project, reader=self._reader).common_meta_keys()
        self.fields["group_by"].widget.choices = [
            ("", "Only copies and near-duplicates"),
            *((key, key) for key in keys),
        ]
        return self["group_by"]

    def export(self) -> Export:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        tool = chosen.pop("tool", "brat")
        if chosen.get("format") == _ANOTHER_TOOL[0]:
            chosen["format"] = tool
        rounds = [round_ for code in chosen.pop("round", []) for round_ in self._rounds[code]]
        if version := self._versions.get(chosen.get("version", "")):
            chosen |= {"version": version.number, "guideline": str(version.guideline or "")}
        return Export(Selection(self._reader.project, rounds, self._reader), Options(**chosen))
