from annotation.actions.rounds import open_discussion
from annotation.models import Assignment
from projects.models import Project
from tests.support.cast import submit


def manage(cast, client_of, **data):
    return client_of(cast.lead).post(f"/rounds/{cast.round.pk}/manage/", data, follow=True)


def statuses(member):
    return dict(member.assignments.values_list("document__name", "status"))


def test_handing_over_keeps_submitted_work(cast, client_of):
    submit(cast.round, cast.ann, "curie")
    manage(cast, client_of, action="hand-over", giver=cast.ann.pk, taker=cast.lead.pk)
    assert (statuses(cast.ann), statuses(cast.lead)) == ({"curie": "submitted"}, {"lovelace": "to_do"})


def test_withdrawing_keeps_work_that_was_begun(cast, client_of):
    cast.ann.assignments.filter(document__name="curie").update(status="in_progress", revision=1)
    manage(cast, client_of, action="hand-over", giver=cast.ann.pk)
    assert statuses(cast.ann) == {"curie": "withdrawn"}


def test_a_latecomer_joins_only_while_the_round_is_blind(cast, client_of):
    manage(cast, client_of, action="add", annotator=cast.lead.pk)
    assert len(statuses(cast.lead)) == 2
    open_discussion(cast.round)
    assert "can already see" in manage(cast, client_of, action="add", annotator=cast.lead.pk).text


def test_deleting_says_what_would_go_and_asks_again_if_more_arrived(cast, client_of):
    client, url = client_of(cast.lead), f"/projects/{cast.project.pk}/delete/"
    submit(cast.round, cast.ann, "curie")
    shown = client.get(url).context["losses"]
    assert shown == ["1 submission", "2 documents", "1 round", "1 guideline version"]
    submit(cast.round, cast.bob, "curie")
    again = client.post(url, {"confirm": str(shown)})
    assert Assignment.objects.count() == 4
    client.post(url, {"confirm": str(again.context["losses"])})
    assert [project.name for project in Project.objects.all()] == ["Elsewhere"]
