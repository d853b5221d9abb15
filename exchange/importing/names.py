"""The project's spelling of what a file names: its annotators, categories and questions."""

import re
from collections.abc import Collection, Iterable
from unicodedata import combining, normalize

from django.db.models import Exists, OuterRef

from annotation.models import Assignment
from common.text import is_storable, quoted_list
from exchange.formats import BadInput, Reading
from exchange.formats.ambiguities import Way
from exchange.formats.choices import given_for
from exchange.formats.records import DEFAULT_ANNOTATOR, Annotation
from exchange.formats.variables import forms_of
from guidelines.scheme import Scheme
from projects.models import NAME_LENGTH, Project
from projects.names import VEIL, veiled

# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"( ?\([0-9]{1,2}\)|( -)? (copy|kopie|copie|copia)( [0-9]{1,2})?)+$", re.IGNORECASE)
MOST_OFFERED = 30


class Annotators:
    """Who each of the files' annotators is in the project."""

    def __init__(self, project: Project | None, names: Collection[str], reading: Reading) -> None:
        self._reading = reading
        works = Exists(Assignment.objects.filter(annotator=OuterRef("pk")))
        members = list(project.members.annotate(works=works).order_by("pk")) if project else []
        self._members = {member.name for member in members}
        self._spelt: dict[str, set[str]] = {}
        for member in members:
            for name in member.name, *member.former_names:
                self._spelt.setdefault(name if name.startswith(VEIL) else forms_of(name)[1], set()).add(
                    member.name
                )
        self._working = {member.name: _words(member.name) for member in members if member.works}
        # Names such as “Anna” or “anna (1)”, which stand for a member unless their work contradicts hers.
        self._copies: set[str] = set()
        self._asked: set[str] = set()
        given = reading.choices.members
        if unknown := [name for name in given if not any(given_for(own, {name: name}) for own in names)]:
            reading.warn(f"A member is given for {quoted_list(unknown)}, whom the files do not name.")
        self.member_of = {name: self._member(name, names) for name in names}

    def ask_if_copy(self, name: str, place: str) -> bool:
        """Call this where the annotator's work contradicts the member's. Returns whether that is asked."""
        if name in self._copies and name not in self._asked:
            self._ask(name, [self.member_of[name]], place, "has other work than")
        return name in self._asked

    def describe(self) -> None:
        shown: dict[str, str] = {}
        for name, member in self.member_of.items():
            is_open = self._working and name not in self._members and len(shown) < MOST_OFFERED
            if name not in self._asked and (is_open or name != member):
                shown[name] = member
            if name not in self._asked and name != member:
                self._reading.warn(f"“{name}” is taken to be the annotator “{member}”.")
        if shown := shown | dict(self._reading.choices.members):
            self._reading.used["members"] = shown

    def _member(self, name: str, names: Collection[str]) -> str:
        if chosen := given_for(name, self._reading.choices.members):
            if len(chosen) > NAME_LENGTH or not is_storable(chosen):
                raise BadInput([f"Give “{name}” a member's name of at most {NAME_LENGTH} characters."])
            found = self._spelt_like(chosen)
            return found[0] if len(found) == 1 and chosen != name else chosen
        stem = _COPY.sub("", name)
        if len(found := self._spelt_like(name) or self._spelt_like(stem)) == 1:
            if found[0] == name:
                return name
            # Every file that names nobody has this name, whoever made it.
            if name == DEFAULT_ANNOTATOR:
                self._ask(name, found, "The files", "was an earlier name of")
                return name
            self._copies.add(name)
            return found[0]
        if stem != name and stem in names:
            found = [stem]
        elif not found:
            own = _words(stem)
            found = [m for m, words in self._working.items() if m not in names and _begin_alike(own, words)]
        if found:
            self._ask(name, found, "The files", "looks like")
        return name

    def _spelt_like(self, name: str) -> list[str]:
        form = forms_of(name)[1]
        found = self._spelt.get(form) or self._spelt.get(veiled(form), set())
        return [name] if name in self._members else sorted(found)

    def _ask(self, name: str, members: list[str], place: str, relation: str) -> None:
        self._asked.add(name)
        same = [
            Way(
                f"“{name}” is “{member}”; where their work differs, keep what came first",
                {"members": {name: member}, "conflicts": "leave-out"},
            )
            for member in members[:5]
        ]
        other = Way(f"“{name}” is another person", {"members": {name: name}})
        ways = [*same, other] if name in self._copies else [other, *same]
        self._reading.ask(place, f"“{name}” {relation} {quoted_list(members)}. Who is it?", *ways)


def _words(name: str) -> list[str]:
    plain = "".join(letter for letter in normalize("NFKD", name.casefold()) if not combining(letter))
    return re.findall(r"[^\W\d_]+|\d+", plain)


def _begin_alike(one: list[str], other: list[str]) -> bool:
    """As “anna”, “anna_final” and “Anna Müller” do, but not “coder 1” and “coder 2”."""
    return bool(one and other) and all(a == b for a, b in zip(one, other, strict=False))


class Terms:
    """Respells categories and questions as a guideline has them. Labels are respelt as they are fitted."""

    def __init__(self, scheme: Scheme, reading: Reading) -> None:
        self._reading = reading
        self._categories = _by_form(scheme.category_names().values())
        self._questions = _by_form(scheme.question_names().values())

    def respell(self, annotation: Annotation) -> None:
        if self._categories:
            for span in annotation.spans:
                span.category = self._known(self._categories, span.category)
            annotation.chain_categories = [
                self._known(self._categories, name) for name in annotation.chain_categories
            ]
        if self._questions:
            labels = {self._known(self._questions, name): own for name, own in annotation.labels.items()}
            if len(labels) == len(annotation.labels):
                annotation.labels = labels

    def _known(self, by_form: dict[str, list[str]], name: str) -> str:
        known = by_form.get(forms_of(name)[1], [])
        if len(known) != 1 or known[0] == name:
            return name
        self._reading.warn(f"“{name}” is taken to be “{known[0]}”. If they are two, rename one.")
        return known[0]


def _by_form(names: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in names:
        found.setdefault(forms_of(name)[1], []).append(name)
    return found
