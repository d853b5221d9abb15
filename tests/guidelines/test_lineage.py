import pytest

from common.errors import Refusal
from guidelines.actions import current_draft, parse_scheme, publish_draft, publish_past_draft, save_draft
from guidelines.diffs import diff
from guidelines.lineage import category_map


def draft(project, note="", **replaced):
    """Each keyword is a category's id, with the ids that it replaces."""
    categories = [{"id": id_, "name": id_.title(), "replaces": old.split()} for id_, old in replaced.items()]
    return save_draft(
        project, instructions="", scheme=parse_scheme({"categories": categories}), change_note=note
    )


def publish(project, note="", **replaced):
    draft(project, note, **replaced)
    return publish_draft(project, None)


def told(old, new):
    return {
        entry.name: (entry.change, *entry.history) for entry in diff(old, new).entries if entry.is_category
    }


def test_categories_are_followed_through_every_version(cast):
    first = cast.round.version
    split = publish(cast.project, person="", city="place", land="place")
    merged = publish(cast.project, actor="person land", city="")
    retired = publish(cast.project, city="")
    assert category_map(first, first) == {"person": ["person"], "place": ["place"]}
    assert category_map(first, split) == {"person": ["person"], "place": ["city", "land"]}
    assert category_map(first, merged) == {"person": ["actor"], "place": ["city", "actor"]}
    assert category_map(first, retired) == {"person": [], "place": ["city"]}
    assert category_map(merged, first) == {"actor": ["person", "place"], "city": ["place"]}


def test_a_split_that_is_merged_again_is_one_category(cast):
    publish(cast.project, place="", city="place")
    assert category_map(cast.round.version, publish(cast.project, place="city"))["place"] == ["place"]


def test_the_diff_tells_merges_and_splits(cast):
    first = cast.round.version
    assert told(first, draft(cast.project, person="place")) == {
        "Person": ("changed", "Merged from “Person”, “Place”"),
        "Place": ("merged", "Merged into “Person”"),
    }
    assert told(first, draft(cast.project, city="place", land="place")) == {
        "City": ("new", "Split from “Place”"),
        "Land": ("new", "Split from “Place”"),
        "Person": ("retired",),
        "Place": ("split", "Split into “City”, “Land”"),
    }


def test_a_merge_is_not_carried_into_later_versions(cast):
    merged = publish(cast.project, person="place")
    assert current_draft(cast.project).scheme.categories[0].replaces == []
    assert publish_past_draft(cast.project, merged.scheme, "Imported").scheme.categories[0].replaces == []


@pytest.mark.parametrize("replaced", ["unknown", "person"])
def test_only_another_category_of_the_previous_version_can_be_replaced(cast, replaced):
    with pytest.raises(Refusal, match="“Person” can only take"):
        publish(cast.project, person=replaced)
    assert current_draft(cast.project).number == 2


def test_any_two_published_versions_are_compared_with_the_notes_between(cast, client_of):
    publish(cast.project, "Second note", person="place")
    publish(cast.project, "Third note", person="")
    draft(cast.project, "Secret note", person="")
    client, url = client_of(cast.ann), f"/projects/{cast.project.pk}/guideline/changes/"

    def notes(query):
        page = client.get(url + query).text
        return [word for word in ("Second", "Third", "Secret") if f"{word} note" in page]

    assert notes("") == ["Third"]
    assert notes("?to=2") == ["Second"]
    assert notes("?from=1&to=3") == notes("?from=3&to=1") == ["Second", "Third"]
    assert "Merged into “Person”" in client.get(url + "?from=1").text
    assert [client.get(url + query).status_code for query in ("?to=4", "?from=x")] == [404, 404]
    assert client_of(cast.outsider).get(url).status_code == 404
