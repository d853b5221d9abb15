"""Replacing members' names wherever a pseudonymised export would show them."""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import regex

from common.text import unused_name
from exchange.exporting.submissions import Entry
from exchange.formats.records import DEFAULT_ANNOTATOR, DEFAULT_QUESTION, PLACEHOLDER_TEXT
from guidelines.models import GuidelineVersion
from projects.models import Project
from projects.names import VEIL, veiled

SHARED = "annotator"  # in place of a first name or surname that several members have
_OWN_WORDS = {DEFAULT_ANNOTATOR, DEFAULT_QUESTION, SHARED}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_HUMP = r"(?<=\p{Ll})(?=\p{Lu})"
# A name stands alone, or as in maria_notes, MariaNotes and maria2, but not as in Mariana.
_NAME = (
    rf"(?V1)(?:(?<![\p{{L}}\p{{N}}])|{_HUMP})(?i:\L<spaced>)"
    rf"(?:(?![\p{{L}}\p{{M}}\p{{N}}])|(?<=\p{{L}}{{3}})(?=\d+(?![\p{{L}}\p{{N}}]))|{_HUMP})|\L<unspaced>"
)
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_PART_OF_A_WORD = regex.compile(r"\p{Lu}*[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+")
LONGEST_UNSPACED = 20
_QUOTED = regex.compile("“.*”")
# The keys of an entry under which users' words stand, and those that hold lists of such entries.
_WORDED = {"id", "label", "labels", "category", "question", "attributes", "meta", "shares", "by_label"}
_WORDED |= {"free_text", "type", "chain_categories", "model", "probabilities"}
_CHAIN_NAME = "\0name"  # It is free text, and no question can be called this.
_NESTED = {"annotations", "predictions", "spans", "undecided", "relations", "chains"}


def aliases(project: Project, pseudonyms: Mapping[int, str]) -> dict[str, str]:
    """Each member's name and username, with the usual ways of writing them, and what replaces each."""
    whole: dict[str, str] = {}
    parts: dict[str, str] = {}
    # The member "Anna Müller 2" has an account called "Anna Müller". That name stays with the first Anna.
    members = project.members.order_by("-pk")
    for pk, former, *names in members.values_list(
        "pk", "former_names", "name", "user__username", "user__name"
    ):
        whole |= {name: pseudonyms[pk] for name in former if name.startswith(VEIL)}
        readable = [name for name in [*names, *former] if name and not name.startswith(VEIL)]
        for name in (form for given in readable for form in _forms(given)):
            words = regex.findall(r"[\p{L}\p{M}\p{N}]+", name.partition("@")[0])
            whole |= dict.fromkeys(
                [name, *(joint.join(words) for joint in ("", " ", "_", "-", "."))], pseudonyms[pk]
            )
            # In a name such as "coder 2", no word is personal by itself.
            for word in [] if any(map(str.isdigit, words)) else words:
                if len(word) > 2 or (len(word) == 2 and word in (words[0], words[-1])):
                    parts[word] = (
                        pseudonyms[pk] if parts.get(word, pseudonyms[pk]) == pseudonyms[pk] else SHARED
                    )
    # A surname such as Good must not replace the label "good".
    for version in project.versions.all():
        for term in (
            *version.scheme.category_names().values(),
            *version.scheme.relation_names().values(),
            *(label for q in version.scheme.questions for label in q.labels),
        ):
            parts.pop(term.casefold(), None)
    # A single letter or a number names nobody, and replacing it would wreck ids and labels.
    return {
        name: pseudonym
        for name, pseudonym in (parts | whole).items()
        if len(name) > 1 and any(map(str.isalpha, name)) and name not in _OWN_WORDS
    }


def free_text_names(versions: Iterable[GuidelineVersion]) -> set[str]:
    """The keys of an entry whose values annotators typed."""
    names = set()
    for version in versions:
        questions = version.scheme.questions
        attributes = [
            attribute for category in version.scheme.categories for attribute in category.attributes
        ]
        names |= {question.name for question in questions if question.kind == "text"}
        names |= {attribute.name for attribute in attributes if attribute.kind == "text"}
        if [question.kind for question in questions] == ["text"]:
            names.add("label")
    return names


def _forms(name: str) -> set[str]:
    apart = normalize("NFD", name.casefold())
    return {apart, normalize("NFC", apart), regex.sub(r"(?<=\p{Latin})\p{M}+", "", apart)}


class Mask:
    """Without aliases, it changes nothing."""

    def __init__(self, aliases: Mapping[str, str], free_text: Container[str] = ()) -> None:
        self._aliases, self._free_text = aliases, free_text
        unspaced = {name for name in aliases if _UNSPACED.match(name)}
        # An empty list would match everywhere, and no stored text has a NUL.
        self._pattern = regex.compile(
            _NAME, spaced=[*aliases.keys() - unspaced, "\0"], unspaced=[*unspaced, "\0"]
        )
        self._has_veiled = any(name.startswith(VEIL) for name in aliases)
        self._replaced = lru_cache(10_000)(self._replace)
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()

    def text(self, text: str) -> str:
        """Two texts that differed still do, since they may be ids or keys."""
        if not self._aliases or (masked := self._replaced(text)) == text:
            return text
        if text not in self._given:
            self._given[text] = unused_name(masked, self._taken)
            self._taken.add(self._given[text])
        return self._given[text]

    def prose(self, text: str) -> str:
        """For a note or a definition, which need not stay different from every other."""
        return self._replaced(text) if self._aliases else text

    def quotes(self, sentence: str) -> str:
        """For the product's own sentences, in which users' words are between quotation marks."""
        return _QUOTED.sub(lambda found: self._replaced(found[0]), sentence)

    def entry(self, entry: Entry) -> Entry:
        """All but the text, into which offsets point."""
        if not self._aliases:
            return entry
        masked = self._parts(entry, self._value)
        if entry["meta"].get(PLACEHOLDER_TEXT) is True and not any(
            a["spans"] or a.get("boundaries") for a in entry.get("annotations", [entry])
        ):
            masked["text"] = self.text(entry["text"])
        return masked

    def types(self, types: Entry) -> Entry:
        """The types of masked entries."""
        return self._parts(types, self._keys)

    def _parts(self, entry: Entry, mask: Any) -> Entry:
        masked = dict(entry)
        for key, value in entry.items():
            if key in _WORDED:
                masked[key] = mask(value, key)
            elif key in _NESTED:
                # A chain or an open case lists its spans by their ids.
                masked[key] = [
                    mask(own, "id") if isinstance(own, str) else self._parts(own, mask) for own in value
                ]
            elif key in ("from", "to"):
                masked[key] = mask(value, "id")
            elif key == "name":
                masked[key] = mask(value, _CHAIN_NAME)
            elif key in ("decided_by", "why_missing"):
                masked[key] = self._keys(value)
            elif key in ("detail", "problem"):
                masked[key] = self.prose(value)
            elif key == "reason":
                masked[key] = self.quotes(value)
        return masked

    def _value(self, value: Any, under: str = "") -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._value(inner, key) for key, inner in value.items()}
        if isinstance(value, str) and (under in self._free_text or under == _CHAIN_NAME) and under != "id":
            return self.prose(value)
        if isinstance(value, list):
            return list(map(self._value, value))
        return self.text(value) if isinstance(value, str) else value

    def _keys(self, value: Any, under: str = "") -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._keys(inner) for key, inner in value.items()}
        return value

    def _replace(self, text: str) -> str:
        text = self._pattern.sub(lambda found: self._aliases.get(found[0].casefold(), SHARED), text)
        return _WORD.sub(lambda found: self._unveil(found[0]), text) if self._has_veiled else text

    def _unveil(self, word: str) -> str:
        """Only hashes are left of a deleted account's names, so each thing that could be one is tried."""
        tried = [word, *_PART_OF_A_WORD.findall(word)]
        for start in (found.start() for found in _UNSPACED.finditer(word)):
            tried += [word[start:end] for end in range(min(len(word), start + LONGEST_UNSPACED), start, -1)]
        for part in tried:
            if pseudonym := self._aliases.get(veiled(part.casefold())):
                before, _, after = word.partition(part)
                return self._unveil(before) + pseudonym + self._unveil(after)
        return word
