"""Reading the manual's Markdown. Its links and anchors are written as a repository's web page needs them."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

FOLDER = settings.ASSETS_DIR / "docs"
CONTENTS = "README"

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").use(anchors_plugin, max_level=4)


class Section(NamedTuple):
    level: int
    title: str
    anchor: str
    text: str


class Page(NamedTuple):
    name: str
    html: SafeString
    sections: list[Section]
    links: list[str]  # as they are written, pictures included

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def url(self) -> str:
        return url_of(self.name)


@cache
def files() -> dict[str, Path]:
    return {path.stem: path for path in [*sorted(FOLDER.glob("*.md")), settings.ASSETS_DIR / "CHANGELOG.md"]}


def url_of(name: str) -> str:
    return reverse("manual") if name == CONTENTS else reverse("manual-page", args=[name])


@cache
def page_called(name: str) -> Page:
    tokens, links = _markdown.parse(files()[name].read_text(encoding="utf-8")), []
    for token in (child for parent in tokens for child in parent.children or ()):
        if attribute := {"link_open": "href", "image": "src"}.get(token.type):
            links.append(str(token.attrs[attribute]))
            token.attrs[attribute] = _address(links[-1])
    html = _markdown.renderer.render(tokens, _markdown.options, {})
    starts = [number for number, token in enumerate(tokens) if token.type == "heading_open"]
    sections = [_section(tokens[start:end]) for start, end in pairwise([*starts, len(tokens)])]
    return Page(name, mark_safe(html), sections, links)


def search(words: str) -> list[tuple[Page, Section]]:
    """The sections that have every word. Those with more of them in their headings come first."""
    wanted, found = words.casefold().split(), []
    for page in map(page_called, files()):
        for section in page.sections:
            headings, text = f"{page.title} {section.title}".casefold(), section.text.casefold()
            if all(word in headings or word in text for word in wanted):
                rank = sum(word in headings for word in wanted), sum(map(text.count, wanted))
                found.append((rank, page, section))
    return [(page, section) for _, page, section in sorted(found, key=lambda own: own[0], reverse=True)]


def _address(link: str) -> str:
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    path = Path(parts.path)
    if path.suffix == ".png":
        return reverse("manual-picture", args=[path.stem])
    return parts._replace(path=url_of(path.stem)).geturl()


def _section(tokens: list[Token]) -> Section:
    title, *rest = (
        "".join(child.content or " " * child.type.endswith("break") for child in token.children or [token])
        for token in tokens
        if token.content
    )
    return Section(int(tokens[0].tag[1]), title, str(tokens[0].attrs["id"]), " ".join(rest))
