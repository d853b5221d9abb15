import json
import re

import pytest

from common.errors import Conflict, Refusal
from guidelines.actions import current_draft, parse_scheme, publish_draft, save_draft
from tests.support.cast import SCHEME


def post_draft(client, project, base, **fields):
    data = {"instructions": "", "scheme": json.dumps(SCHEME), "base": base, **fields}
    return client.post(f"/projects/{project.pk}/guideline/draft/", data)


def test_a_published_version_never_changes_and_the_next_draft_starts_from_it(cast):
    first = cast.round.version
    draft = current_draft(cast.project)
    assert (draft.number, draft.instructions, draft.scheme) == (2, first.instructions, first.scheme)
    save_draft(cast.project, instructions="Other", scheme=draft.scheme)
    assert publish_draft(cast.project, cast.lead).number == 2
    first.refresh_from_db()
    assert "Mark every name" in first.instructions
    first.instructions = "Rewritten"
    with pytest.raises(Conflict):
        first.save()


def test_two_leads_do_not_overwrite_each_other_silently(cast, client_of):
    client, base = client_of(cast.lead), current_draft(cast.project).stamp
    post_draft(client, cast.project, base, instructions="One")
    response = post_draft(client, cast.project, base, instructions="Two")
    assert "elsewhere" in response.text
    assert "Two" in response.text
    assert current_draft(cast.project).instructions == "One"


def test_an_empty_scheme_is_not_published(cast):
    save_draft(cast.project, instructions="Words only", scheme=parse_scheme({}))
    with pytest.raises(Refusal, match="something to annotate"):
        publish_draft(cast.project, cast.lead)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ({"categories": [{"id": "a", "name": "X"}, {"id": "b", "name": "X"}]}, "called “X”"),
        ({"categories": [{"id": "a", "name": " "}]}, "Category 1 name: is empty"),
        ({"questions": [{"id": "q", "name": "Q", "labels": []}]}, "needs labels"),
        (
            {"questions": [{"id": "q", "name": "Q", "labels": [str(n) for n in range(23_600)]}]},
            "Question 1: there are 23,600 labels, and a question can have at most 500",
        ),
        (
            {"categories": [{"id": f"c{n}", "name": str(n)} for n in range(501)]},
            "There are 501 categories, and a guideline can have at most 500",
        ),
        (
            {"questions": [{"id": "q", "name": "Q", "labels": ["a", "b" * 151]}]},
            "Question 1 label 2: has 151 characters, and can have at most 150",
        ),
        ({**SCHEME, "distances": [{"first": "person", "second": "gone", "value": 0.5}]}, "two different"),
        ({**SCHEME, "distances": [{"first": "person", "second": "place", "value": 2}]}, "can be at most 1"),
    ],
)
def test_a_bad_scheme_says_what_is_wrong(scheme, message):
    with pytest.raises(Refusal, match=message):
        parse_scheme(scheme)


def test_markup_in_a_guideline_stays_text(cast, client_of):
    instructions = "**bold** <script>alert(1)</script> [link](javascript:alert(1))"
    save_draft(cast.project, instructions=instructions, scheme=parse_scheme(SCHEME))
    page = client_of(cast.ann).get(publish_draft(cast.project, cast.lead).get_absolute_url()).text
    assert "<strong>bold</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page


def test_annotators_do_not_see_the_draft(cast, client_of):
    save_draft(cast.project, instructions="Secret", scheme=parse_scheme(SCHEME))
    client = client_of(cast.ann)
    assert client.get(f"/projects/{cast.project.pk}/guideline/2/").status_code == 404
    assert client.get(f"/projects/{cast.project.pk}/guideline/draft/").status_code == 403


def test_a_mistake_in_the_form_does_not_hide_a_conflict(cast, client_of):
    client, base = client_of(cast.lead), current_draft(cast.project).stamp
    post_draft(client, cast.project, base, instructions="One")
    assert (
        post_draft(client, cast.project, base, scheme='{"snap": "x"}').context["form"]["base"].value() == base
    )


def test_a_version_shows_its_distances_and_opens_a_round_under_itself(cast, client_of):
    scheme = SCHEME | {"distances": [{"first": "person", "second": "place", "value": 0.25}]}
    for _ in range(2):
        save_draft(cast.project, instructions="", scheme=parse_scheme(scheme))
        publish_draft(cast.project, None)
    client, second = client_of(cast.lead), cast.project.versions.get(number=2)
    page = client.get(second.get_absolute_url()).text
    assert "<bdi>Person</bdi> and <bdi>Place</bdi>: 0.25" in page
    form = client.get(re.search(r'href="([^"]+)">Open a round', page)[1]).text
    assert f'<option value="{second.pk}" selected>Version 2' in form


def with_parents(**parents):
    return {"categories": [{"id": id_, "name": id_, "parent": parent} for id_, parent in parents.items()]}


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({"a": "a"}, "“a” would stand under itself"),
        ({"c": "a", "a": "b", "b": "a"}, "“a” would stand under itself"),
        ({"a": "gone"}, "parent of “a” is not"),
        (dict(zip("abcdefg", [None, *"abcdef"], strict=True)), "“g” is more than 6 levels"),
    ],
)
def test_levels_form_a_tree(parents, message):
    with pytest.raises(Refusal, match=message):
        parse_scheme(with_parents(**parents))


def test_an_outline_puts_each_category_under_its_parent():
    outline = parse_scheme(with_parents(c="b", d=None, a=None, b="a", e="d")).outline()
    assert ["".join(c.id for c in [*above, category]) for category, above in outline] == [
        "d",
        "de",
        "a",
        "ab",
        "abc",
    ]


def test_a_preview_is_for_leads_and_stores_nothing(cast, client_of):
    url = f"/projects/{cast.project.pk}/guideline/draft/preview/"
    data = {"instructions": "*New*", "scheme": json.dumps(SCHEME), "base": "2.0"}
    assert "<em>New</em>" in client_of(cast.lead).post(url, data).text
    assert (
        "under itself"
        in client_of(cast.lead).post(url, data | {"scheme": json.dumps(with_parents(a="a"))}).text
    )
    assert client_of(cast.ann).post(url, data).status_code == 403
    assert current_draft(cast.project).pk is None
