from hypothesis import given, settings
from hypothesis import strategies as st

from guidelines.actions import publish_draft, save_draft
from guidelines.diffs import diff, word_diff


@settings(derandomize=True, deadline=None)
@given(st.text("ab \n.é😀"), st.text("ab \n.é😀"))
def test_a_word_diff_holds_both_texts_whole(old, new):
    pieces = word_diff(old, new)
    assert "".join(piece.text for piece in pieces if piece.change != "added") == old
    assert "".join(piece.text for piece in pieces if piece.change != "removed") == new


def test_a_diff_follows_categories_by_identity(cast):
    old = cast.round.version
    scheme = old.scheme.model_copy(deep=True)
    scheme.categories[0].name = "Human"
    del scheme.categories[1]
    save_draft(
        cast.project, instructions=old.instructions.replace("every", "each"), scheme=scheme, change_note="Why"
    )
    found = diff(old, publish_draft(cast.project, None))
    assert [(entry.name, entry.change) for entry in found.entries] == [
        ("Human", "changed"),
        ("Place", "retired"),
    ]
    assert [piece for piece in found.instructions[0] if piece.change != "same"] == [
        ("removed", "every"),
        ("added", "each"),
    ]
    assert [version.change_note for version in found.notes] == ["Why"]
