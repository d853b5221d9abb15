from annotation.excerpts import excerpts
from annotation.models import Flag
from tests.support.cast import make_round


def flag_by(member, **fields):
    assignment = member.assignments.get(document__name="lovelace")
    return Flag.objects.create(assignment=assignment, key="k", kind="unsure", start=2, end=14, **fields)


def test_a_lead_reads_a_flag_in_its_text_and_the_annotator_reads_the_reply(cast, client_of):
    flag, url = flag_by(cast.ann, comment="A <b>title</b>?"), f"/projects/{cast.project.pk}/flags/"
    page = client_of(cast.lead).get(url).text
    assert "😀 <mark>Ada Lovelace</mark> met" in page
    assert "A &lt;b&gt;title" in page
    client_of(cast.lead).post(f"{url}{flag.pk}/", {"text": "Leave it out.", "resolved": "yes"})
    assert "Leave it out." in client_of(cast.ann).get(url, {"state": "settled"}).text
    assert not client_of(cast.ann).get(url).context["rows"]


def test_flags_are_hidden_from_other_annotators_and_from_a_blind_lead(cast, client_of):
    flag, url = flag_by(cast.ann), f"/projects/{cast.project.pk}/flags/"
    make_round(cast.project, [cast.lead], name="Round 2")
    for member in cast.bob, cast.lead:
        assert not client_of(member).get(url).context["rows"]
        assert client_of(member).post(f"{url}{flag.pk}/", {"text": "Hello"}).status_code == 404


def test_excerpts_count_code_points_and_end_at_words(cast):
    document = cast.project.documents.get(name="lovelace")
    start = document.text.index("Royal")
    excerpt, _ = excerpts([(document.pk, start, start + 13), (document.pk, 0, 1)], context=15)
    assert (excerpt.before, excerpt.passage, excerpt.after) == (
        "London.\r\nThe ",
        "Royal Society",
        " 👩‍🔬 was",
    )
    assert document.text[excerpt.offset :].startswith(excerpt.text)
