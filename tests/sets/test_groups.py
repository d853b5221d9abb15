"""A round in groups: who is with whom, what stays hidden, and what the figures say."""

import io
import json
from statistics import fmean, stdev

import pytest
from scipy.stats import t

from agreement.actions import compute_reports
from agreement.pooled.sums import compute_sums
from agreement.queries import latest_report
from annotation.actions import deleting
from annotation.actions.latecomers import enter_open_round
from annotation.models import Group, RoundSet
from annotation.queries import find_round
from annotation.sets import actions, groups
from annotation.sets.queries import assignments_of, members_by_part
from common.errors import Refusal
from curation.discussion import comment
from curation.gold import document_gold
from exchange.archive.reading import Archive
from exchange.archive.restoring import restore
from exchange.archive.writing import archive_of
from exchange.exporting.files import written
from exchange.exporting.forms import ExportForm
from guidelines.actions import parse_scheme, save_draft
from projects.actions.members import remove_member
from projects.actions.projects import add_member
from tests.support.cast import make_user
from tests.support.seminar import SPANS_ONLY, exported, make_seminar, post, run_jobs, settled, work

pytestmark = pytest.mark.django_db


def in_pairs(seminar, **options):
    teams = list(zip(seminar.students[::2], seminar.students[1::2], strict=True))
    return groups.open_groups(
        seminar.version, name="Text 1", document_ids=seminar.ids[:1], teams=teams, **options
    )


def teams(round_set):
    return sorted([member.name for member in team] for team in members_by_part(round_set).values())


def arrive(project, name):
    member = add_member(project, make_user(name), "annotator")
    enter_open_round(member)
    return member


def test_random_groups_leave_nobody_alone_and_a_group_of_one_is_refused(client_of):
    seminar = make_seminar(students=5)
    lead, path = client_of(seminar.lead), f"projects/{seminar.project.pk}/rounds-in-groups/"
    for body, words in [
        ({"groups": [["student0", "student1"], ["student2"]]}, "Put “student2” in a group with others"),
        ({"size": 1}, "A group needs two people"),
        ({"groups": [["student0", "student1"], ["student1", "student2"]]}, "Choose one group for “student1”"),
    ]:
        assert words in post(lead, path, body | {"name": "A"}).json()["error"]["message"]
    assert not RoundSet.objects.exists()
    parts = post(lead, path, {"name": "A"}).json()["parts"]
    assert sorted(len(part["annotators"]) for part in parts) == [2, 3]
    assert sorted(name for part in parts for name in part["annotators"]) == [s.name for s in seminar.students]


def test_the_form_makes_groups_by_hand(client_of):
    seminar = make_seminar(students=5)
    numbers = {f"group_{s.pk}": n for s, n in zip(seminar.students, [7, 2, 2, 7], strict=False)}
    given = {"name": "A", "version": seminar.version.pk, "source": "all", "sample": 2, "size": 2}
    path = f"/projects/{seminar.project.pk}/rounds/new/groups/"
    assert client_of(seminar.lead).post(path, given | numbers | {"forming": "by_hand"}).status_code == 302
    round_set = RoundSet.objects.get()
    assert teams(round_set) == [["student0", "student3"], ["student1", "student2"]]
    assert set(assignments_of(round_set).values_list("document", flat=True)) == set(seminar.ids[:2])


def test_latecomers_pair_up_and_the_last_one_joins_a_group_with_their_work(client_of):
    seminar = make_seminar(students=0)
    round_set = in_pairs(seminar, own_guidelines=True)
    *_, eve = (arrive(seminar.project, name) for name in "abcde")
    assert teams(round_set) == [["a", "b"], ["c", "d"], ["e"]]
    assert "is alone in Group 3" in client_of(seminar.lead).get(round_set.get_absolute_url()).text
    work(assignments_of(round_set), 0.2)
    own = eve.assignments.get()
    assert actions.open_discussion(round_set) == ["e was alone, and has joined Group 1."]
    assert teams(round_set) == [["a", "b", "e"], ["c", "d"]]
    assert eve.assignments.get().submission == own.submission
    assert [g.name for g in seminar.project.guidelines.all()] == ["Group 1", "Group 2"]
    assert seminar.project.guidelines.get(editors__member=eve).name == "Group 1"
    # Her editor still knows the group that she has left.
    onward = client_of(eve).get(f"/rounds/{own.round_id}/next/?after={own.pk}", follow=True)
    assert "How far your group agrees" in onward.text

    late = arrive(seminar.project, "f")
    assert not late.assignments.exists()
    remove_member(seminar.project.members.get(name="a"))
    second, _ = groups.next_text(round_set, document_ids=seminar.ids[1:2])
    assert teams(second) == [["b", "e", "f"], ["c", "d"]]
    with pytest.raises(Refusal, match="already moved on"):
        groups.next_text(round_set, document_ids=seminar.ids[2:])


def test_nothing_of_one_group_reaches_another(client_of):
    seminar = make_seminar()
    round_set = in_pairs(seminar, own_guidelines=True)
    work(assignments_of(round_set), 0.3)
    actions.open_discussion(round_set)
    (own, other), project, document = round_set.rounds.all(), seminar.project.pk, seminar.ids[0]
    case = document_gold(other, document).cases[0]
    thread = comment(other, document, case, seminar.students[2], "Secret remark").thread
    thread.cause = "guideline_gap"
    thread.save()
    theirs, scheme = other.group.guideline, parse_scheme(SPANS_ONLY)
    save_draft(seminar.project, theirs, instructions="Secret rule", scheme=scheme)
    groups.next_text(round_set, document_ids=seminar.ids[1:2])
    student, insider = client_of(seminar.students[0]), client_of(seminar.students[2])
    for path in [
        *(f"/rounds/{other.pk}/{rest}" for rest in ("", "cases/", f"documents/{document}/")),
        *(f"/api/v1/rounds/{other.pk}/{rest}" for rest in ("", "submissions/", "cases/", "own-result/")),
        *(f"/projects/{project}/guideline/named/{theirs.pk}/{rest}" for rest in ("1/", "draft/")),
        *(
            f"/api/v1/projects/{project}/guidelines/{theirs.pk}/{rest}"
            for rest in ("", "versions/", "draft/")
        ),
        f"/projects/{project}/guideline/changes/?to={theirs.pk}.1",
    ]:
        assert (student.get(path).status_code, insider.get(path).status_code) == (404, 200), path
    for path in [
        *(f"/projects/{project}/{rest}" for rest in ("", "flags/", "guideline/1/", "guideline/changes/")),
        f"/projects/{project}/guideline/named/{own.group.guideline_id}/draft/",
        *(f"/api/v1/projects/{project}/{rest}" for rest in ("rounds/", "guidelines/")),
        f"/api/v1/round-sets/{round_set.pk}/",
        f"/rounds/{own.pk}/documents/{document}/",
    ]:
        page = student.get(path)
        assert page.status_code == 200
        assert not [word for word in ("Secret", "Group 2", "student2") if word in page.text], path
    assert "Secret remark" in insider.get(f"/projects/{project}/guideline/named/{theirs.pk}/draft/").text


def test_nobody_is_moved_or_added_where_they_could_have_read_the_work(client_of):
    seminar = make_seminar()
    round_set = in_pairs(seminar)
    first, second = round_set.rounds.all()
    lead = client_of(seminar.lead)
    work(assignments_of(round_set), 0.2)
    assert post(lead, f"rounds/{first.pk}/open-discussion/").status_code == 200
    seat = f"round-sets/{round_set.pk}/annotators/"
    for annotator, group in ("student0", "Group 2"), ("student2", "Group 1"), ("lecturer", "Group 2"):
        assert post(lead, seat, {"annotator": annotator, "group": group}).status_code == 400
    assert post(lead, f"rounds/{second.pk}/annotators/", {"annotator": "student0"}).status_code == 400
    assert teams(round_set) == [["student0", "student1"], ["student2", "student3"]]


def test_twelve_pairs_with_one_text_each_can_tell(client_of):
    seminar = make_seminar(students=24)
    lead, first = client_of(seminar.lead), in_pairs(seminar, own_guidelines=True)
    work(assignments_of(first), 0.3)
    actions.open_discussion(first)
    for part in first.rounds.all()[:11]:
        editor = client_of(part.assignments.first().annotator)
        draft = f"projects/{seminar.project.pk}/guidelines/{part.group.guideline_id}/draft/"
        assert post(editor, draft, {"instructions": "Ours", "scheme": SPANS_ONLY}, "put").status_code == 200
    page = lead.get(first.get_absolute_url()).text
    assert (page.count("their own: a draft saved"), page.count("their own: not begun")) == (11, 1)
    moved = post(lead, f"round-sets/{first.pk}/next-text/").json()
    assert [bool(part["guideline"]) for part in moved["parts"]] == [True] * 11 + [False]
    second = RoundSet.objects.get(pk=moved["id"])
    assert set(assignments_of(second).values_list("document", flat=True)) == {seminar.ids[1]}
    work(assignments_of(second), 0.08)

    before, after = (settled(lead, f"round-sets/{own.pk}/figures/") for own in (first, second))
    [outcome] = after["outcomes"]
    gamma = outcome["verdicts"]["gamma"]
    assert (gamma["direction"], outcome["basis"]["groups"]) == ("rose", [12, 12])
    assert "an easier text or practice may explain it" in " ".join(outcome["cautions"])
    # A paired t-test on the groups' own gammas is another way to the same interval.
    old, new = ([part["figures"]["gamma"]["value"] for part in own["parts"]] for own in (before, after))
    changes = [b - a for a, b in zip(old, new, strict=True)]
    margin = t.ppf(0.975, 11) * stdev(changes) / 12**0.5
    assert gamma["interval"] == pytest.approx([fmean(changes) - margin, fmean(changes) + margin], abs=0.03)
    compared = settled(
        lead, f"projects/{seminar.project.pk}/compare/", before=f"set:{first.pk}", after=f"set:{second.pk}"
    )
    assert compared["result"]["verdicts"]["gamma"] == gamma
    for page in second.get_absolute_url(), seminar.project.get_absolute_url():
        shown = lead.get(page).text
        assert gamma["sentence"] in shown
        assert "Each group is set against itself" in shown


def test_a_student_gets_the_figure_of_their_groups_report_without_a_report(client_of):
    seminar = make_seminar()
    round_set = in_pairs(seminar)
    part, student = round_set.rounds.first(), client_of(seminar.students[0])
    work(assignments_of(round_set), 0.3)
    assert student.get(f"/api/v1/rounds/{part.pk}/own-result/").status_code == 400
    assert "You have finished" in student.get(round_set.get_absolute_url()).text
    run_jobs()
    actions.open_discussion(round_set)
    own = student.get(f"/api/v1/rounds/{part.pk}/own-result/").json()
    assert own["job"] is None
    assert not part.reports.exists()
    assert [partner["name"] for partner in own["partners"]] == ["student1"]
    compute_reports(seminar.project, lambda *_: None)
    assert own["figures"]["gamma"]["value"] == latest_report(part).figures["measures"]["gamma"]["value"] < 1
    compute_sums(seminar.project, lambda *_: None)
    for query in {}, {"pseudonymise": "true"}:
        file = (
            client_of(seminar.lead)
            .get(f"/projects/{seminar.project.pk}/report.html", query)
            .getvalue()
            .decode()
        )
        assert "All 2 groups together" in file
        assert f'href="#set-{round_set.pk}"' in file
        assert f'id="set-{round_set.pk}"' in file
        assert ("student0" in file, "Text 1" in file) == (not query, not query)


def test_a_class_is_first_offered_its_two_texts_to_compare(client_of):
    seminar = make_seminar(students=6)
    first = in_pairs(seminar)
    actions.open_discussion(first)
    second, _ = groups.next_text(first, document_ids=seminar.ids[1:2])
    page = client_of(seminar.lead).get(f"/projects/{seminar.project.pk}/rounds/compare/")
    assert page.context["form"].initial == {"before": f"set:{first.pk}", "after": f"set:{second.pk}"}


def test_gold_counts_the_votes_of_every_group(client_of):
    seminar = make_seminar(students=6)
    round_set, lead = in_pairs(seminar), client_of(seminar.lead)
    work(assignments_of(round_set), 0)
    for assignment in round_set.rounds.first().assignments.all():
        assignment.submission["spans"].pop()
        assignment.save()
    [gold], [majority] = (
        exported(lead, seminar.project, labels=rule, round="Text 1") for rule in ("gold", "majority")
    )
    assert (gold["round"], gold["submissions"], len(gold["spans"]), len(gold["undecided"])) == (
        "Text 1",
        6,
        11,
        1,
    )
    assert len(majority["spans"]) == 12
    [alone] = exported(lead, seminar.project, labels="gold", round="Text 1, Group 3")
    assert (alone["submissions"], len(alone["spans"]), alone["undecided"]) == (2, 12, [])
    form = ExportForm(seminar.lead, {"labels": "gold", "round": [f"set-{round_set.pk}"]})
    assert form.is_valid()
    assert json.loads(b"".join(written(form.export()).chunks)) == gold
    [line] = exported(lead, seminar.project, round="Text 1")
    assert [own["group"] for own in line["annotations"]] == [f"Group {n}" for n in (1, 1, 2, 2, 3, 3)]


def test_groups_go_on_in_a_restored_archive_and_are_deleted_whole(client_of):
    seminar = make_seminar()
    round_set = in_pairs(seminar, own_guidelines=True)
    work(assignments_of(round_set), 0.2)
    figures = settled(client_of(seminar.lead), f"round-sets/{round_set.pk}/figures/")["together"]
    content = io.BytesIO(b"".join(archive_of(seminar.project)))
    copy = restore(Archive("copy.zip", content), seminar.lead.user, seat="lecturer")
    restored = copy.round_sets.get()
    assert settled(client_of(seminar.lead), f"round-sets/{restored.pk}/figures/")["together"] == figures
    second, _ = groups.next_text(restored, document_ids=[copy.documents.last().pk])
    assert teams(second) == teams(round_set)

    assert deleting.losses(round_set) == ["4 submissions"]
    deleting.delete(round_set)
    assert not [
        *seminar.project.rounds.all(),
        *seminar.project.groups.all(),
        *seminar.project.guidelines.all(),
    ]
    deleting.delete(copy)
    assert not Group.objects.exists()


def test_a_command_that_needs_one_round_names_the_groups_to_choose_from():
    seminar = make_seminar(students=4)
    first, second = in_pairs(seminar).rounds.order_by("pk")
    assert find_round(seminar.project, second.name) == second
    with pytest.raises(Refusal, match=f"Name one of them: .*{first.name}"):
        find_round(seminar.project, "Text 1")
