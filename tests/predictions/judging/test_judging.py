"""Runs judged against a round of simulated work, through the API and the pages."""

import copy
import random
import re
from types import SimpleNamespace

import pytest
from sklearn.metrics import accuracy_score

from agreement.actions import compute_reports, request_report
from agreement.downloads import standalone_report
from agreement.measures import Document, Question, Submission, alternative_annotator_test
from annotation.actions.deleting import delete
from annotation.actions.rounds import note_changed_submissions, open_round
from curation.decisions import decide
from curation.gold import round_gold
from guidelines.actions import parse_scheme, publish_draft, save_draft
from guidelines.branching import start_guideline
from jobs.queue import run_here
from predictions.actions import delete_run, store_predictions
from predictions.judging.actions import compute_judgements, request_judgement, set_epsilon
from predictions.judging.disagreements import like_disagreements
from predictions.judging.queries import is_stale, judgement_of
from predictions.judging.showing import shown_judgement
from predictions.models import Prediction
from projects.actions.projects import add_member
from tests.exchange.everything import packed, restored
from tests.support.cast import make_round, make_user

LABELS = ["negative", "neutral", "positive"]
MOOD = {"questions": [{"id": "mood", "name": "Mood", "labels": LABELS}]}
ALPHA = "krippendorff_alpha_nominal"
TEXT = "Ada Lovelace met Tom in London on day {}."


def work(*spans, **answers):
    """A span is its words and its category."""
    places = [(TEXT.index(words), len(words), category) for words, category in spans]
    marked = [{"id": f"s{at}", "start": at, "end": at + size, "category": id_} for at, size, id_ in places]
    return {"spans": marked, "answers": answers}


def coded(cast, scheme, rows):
    """A round in which three people gave each row's works."""
    people = [cast.ann, cast.bob, add_member(cast.project, make_user("cyd"), "annotator")]
    texts = {f"d{number}": TEXT.format(number) for number in range(len(rows))}
    round_ = make_round(cast.project, people, texts=texts, scheme=scheme, name="Coded")
    ids = dict(cast.project.documents.values_list("name", "pk"))
    documents = [ids[name] for name in texts]
    for document, row in zip(documents, rows, strict=True):
        for member, own in zip(people, row, strict=True):
            round_.assignments.filter(document=document, annotator=member).update(
                status="submitted", submission=own
            )
    note_changed_submissions(round_.pk)
    round_.refresh_from_db()
    return round_, documents


def run_of(version, documents, works, model="m"):
    """None stands for a failure."""
    run = version.project.runs.create(model=model, source="imported", version=version)
    rows = zip(documents, works, strict=False)
    store_predictions(
        run, [Prediction(document_id=pk, work=own, problem="" if own else "refused") for pk, own in rows]
    )
    return run


def judge(round_):
    job = run_here(request_judgement(round_).job)
    assert job.status == "done", job.error


def published(project, scheme):
    save_draft(project, instructions="Amended", scheme=parse_scheme(scheme))
    return publish_draft(project, None)


@pytest.fixture
def study(cast, client_of):
    """Two of three people always give the true label, so it is gold."""
    rng = random.Random(5)
    truth = [rng.choice(LABELS) for _ in range(45)]
    said = [[rng.choice(LABELS) if n % 3 == k else label for k in range(3)] for n, label in enumerate(truth)]
    guessed = [rng.choice(LABELS) if rng.random() < 0.2 else label for label in truth]
    round_, documents = coded(cast, MOOD, [[work(mood=label) for label in row] for row in said])
    run, client = (
        run_of(round_.version, documents, [work(mood=label) for label in guessed]),
        client_of(cast.lead),
    )
    url = f"/api/v1/rounds/{round_.pk}/judgement/"

    def judged():
        judge(round_)
        return client.get(url).json()["runs"]

    return SimpleNamespace(
        round=round_,
        documents=documents,
        truth=truth,
        said=said,
        guessed=guessed,
        run=run,
        client=client,
        url=url,
        judged=judged,
    )


def test_the_figures_are_those_of_the_measures_and_people_keep_theirs(study, cast):
    def report():
        found = request_report(study.round, {"seed": study.round.reports.count()})
        run_here(found.job)
        found.refresh_from_db()
        return found

    assert study.client.post(study.url).status_code == 202
    [mood] = study.judged()[0]["subjects"]
    documents = [
        Document(
            str(n),
            "",
            [
                Submission(*own)
                for own in zip(["ann", "bob", "cyd"], [()] * 3, [{"q": x} for x in row], strict=True)
            ],
        )
        for n, row in enumerate(study.said)
    ]
    predicted = {str(n): Submission("m", labels={"q": label}) for n, label in enumerate(study.guessed)}
    assert mood["test"] == alternative_annotator_test(documents, predicted, Question("q", LABELS))
    assert mood["gold"]["measures"]["recall"]["value"] == accuracy_score(study.truth, study.guessed)
    assert [own["annotator"] for own in mood["people"]] == ["ann", "bob", "cyd"]

    beside = report()
    assert mood["together"]["people"][ALPHA] == beside.result["questions"]["Mood"]["measures"][ALPHA]
    assert "Beside the people" in study.client.get(f"/rounds/{study.round.pk}/report/").text
    assert "alternative annotator test (Calderon" in standalone_report(cast.project, cast.lead)
    delete_run(study.run)
    assert not beside.is_stale
    alone = report()
    assert alone.pk != beside.pk
    assert (alone.fingerprint, alone.result["questions"]) == (beside.fingerprint, beside.result["questions"])
    assert "Beside the people" not in study.client.get(f"/rounds/{study.round.pk}/report/").text
    assert "Beside the people" not in standalone_report(cast.project, cast.lead)


def test_the_leads_epsilon_changes_the_verdict_at_once_and_is_archived(study, cast):
    study.judged()
    page = f"/rounds/{study.round.pk}/models/"
    strict = study.client.post(page, {"epsilon": "0"}, follow=True).text
    assert re.search(r"Does not pass</span>\s*<div[^>]*>proven for (0|only 1) of 3 people", strict)
    answer = study.client.post(study.url, {"epsilon": 0.3}, content_type="application/json").json()
    assert (answer["is_stale"], answer["runs"][0]["subjects"][0]["test"]["passes"]) == (False, True)
    assert "an epsilon of 0.3" in answer["runs"][0]["methods"]
    assert study.client.post(study.url, {"epsilon": 15}, content_type="application/json").status_code == 400
    assert cast.project.events.last().subject.endswith("from 0 to 0.3")
    project = restored(packed(cast.project), make_user("keeper"), seat="lead")
    assert judgement_of(project.rounds.get(name="Coded")).epsilon == 0.3
    judge(again := project.rounds.get(name="Coded"))
    before, after = (shown_judgement(own, None).runs[0].rows[0] for own in (study.round, again))
    assert (after.test, after.against_gold) == (before.test, before.against_gold)


def test_every_change_to_what_it_read_makes_it_stale(study, cast):
    round_, first = study.round, study.documents[0]
    changes = [
        lambda: note_changed_submissions(round_.pk),
        lambda: decide(round_, first, cast.lead, question="mood", label="neutral"),
        lambda: store_predictions(study.run, [Prediction(document_id=first, work=work(mood="neutral"))]),
        lambda: run_of(round_.version, [first], [work(mood="neutral")], "other"),
        lambda: delete(cast.project.documents.get(pk=study.documents[1])),
        lambda: delete_run(study.run),
    ]
    for change in changes:
        judge(round_)
        assert not is_stale(judgement_of(round_))
        change()
        assert is_stale(judgement_of(round_))
        assert study.client.get(f"/rounds/{round_.pk}/models/").status_code == 200
    compute_reports(cast.project, lambda *_: None)
    compute_judgements(cast.project, lambda *_: None)
    assert not is_stale(judgement_of(round_))


def test_what_would_flatter_it_is_left_out_and_counted_and_a_failure_is_wrong(study, cast):
    ids, scheme = study.documents, copy.deepcopy(MOOD)
    scheme["questions"][0]["examples"] = [f"{TEXT.format(0)} → neutral"]
    works = [work(mood=label) for label in study.truth[:-1]]
    works[5] = works[6] = None
    run = run_of(published(cast.project, scheme), ids, works, "perfect")
    run.predictions.filter(document__in=ids[1:3]).update(saw_gold=True)
    study.round.assignments.filter(document=ids[3], annotator=cast.ann).update(assisted=True)
    found = study.judged()[1]
    assert found["left_out"] == {"quoted": 1, "saw_gold": 2, "assisted": 1, "not_given": 1, "not_carried": 0}
    [mood] = found["subjects"]
    assert (found["documents"], found["failed"], mood["together"]["documents"]) == (40, 2, 38)
    assert mood["gold"]["measures"]["recall"]["value"] == 38 / 40
    assert [own["person_wins"] for own in mood["test"]["people"]] == [2, 2, 2]
    assert not run.disagreements.exists()
    assert (
        "1 document that the guideline quotes" in study.client.get(f"/rounds/{study.round.pk}/models/").text
    )


def test_a_run_that_omits_documents_gets_no_pass_unless_they_would_not_count(study, cast):
    run_of(study.round.version, study.documents[:36], [work(mood=label) for label in study.truth], "shy")
    test = study.judged()[1]["subjects"][0]["test"]
    assert test["passes"] is None and "only 36 of the 45 documents" in test["reason"]
    study.round.assignments.filter(document__in=study.documents[38:]).update(assisted=True)
    note_changed_submissions(study.round.pk)
    found = study.judged()[1]
    assert found["subjects"][0]["test"]["passes"] and "36 of the 38 documents" in found["methods"]
    assert "on 36 of the 38 documents" in study.client.get(f"/rounds/{study.round.pk}/models/").text


def test_versions_are_compared_on_the_same_documents_across_a_rename(study, cast):
    scheme = study.round.version.scheme.model_dump()
    scheme["questions"][0]["labels"][1] = scheme["questions"][0]["label_details"][1]["name"] = "calm"
    version = published(cast.project, scheme)
    works = [work(mood=label.replace("neutral", "calm")) for label in study.truth]
    later = run_of(version, study.documents[:40], works)
    run_of(version, study.documents[:3], works)  # A short try does not narrow the comparison.
    versions = study.judged()[0]["subjects"][0]["versions"]
    before = accuracy_score(study.truth[:40], study.guessed[:40])
    assert versions["documents"] == 40
    assert [(row["run"], row["score"]["value"]) for row in versions["rows"]] == [
        (study.run.pk, before),
        (later.pk, 1),
    ]
    change = versions["rows"][1]["change"]
    margin = 2.0227 * (before * (1 - before) / 39) ** 0.5  # Student's t with 39 degrees of freedom
    assert change["interval"] == pytest.approx([1 - before - margin, 1 - before + margin], abs=1e-4)
    page = study.client.get(f"/rounds/{study.round.pk}/models/{later.pk}/").text
    assert "By guideline version" in page
    assert f">+{1 - float(f'{before:.2f}'):.2f} <" in page


def test_a_run_whose_label_has_no_single_meaning_here_gets_no_verdict(study, cast):
    scheme = study.round.version.scheme.model_dump()
    question = scheme["questions"][0]
    question["labels"].remove("negative")
    question["label_details"][0]["replaces"] = [question["label_details"].pop(0)["id"]]
    works = [work(mood=label.replace("negative", "neutral")) for label in study.truth]
    run_of(published(cast.project, scheme), study.documents, works, "merged")
    found = study.judged()[1]
    assert found["left_out"]["not_carried"] == 45 - study.truth.count("positive")
    assert "no single meaning under this round’s version" in found["subjects"][0]["test"]["reason"]


def test_a_model_does_not_fail_for_a_category_that_its_version_lacked(cast):
    person, place = ({"id": name.lower(), "name": name} for name in ("Person", "Place"))
    old = published(cast.project, {"categories": [person]})
    both = work(("Tom", "person"), ("London", "place"))
    round_, documents = coded(cast, {"categories": [person, place]}, [[both] * 3] * 30)
    run_of(old, documents, [work(("Tom", "person"))] * 30)
    judge(round_)
    test = shown_judgement(round_, None).runs[0].rows[0].test
    assert test["passes"] is None and "never looked for “Place”" in test["reason"]


def test_disagreements_are_grouped_filtered_and_hidden_from_a_lead_who_has_yet_to_annotate(study, cast):
    study.judged()
    wrong = [
        (pk, a, b) for pk, a, b in zip(study.documents, study.truth, study.guessed, strict=True) if a != b
    ]
    groups = like_disagreements(study.run, study.round, cast.lead, cases=9)
    assert (
        sorted((case.row.document_id, own.people, own.model) for own in groups for case in own.cases) == wrong
    )
    pk, people, model = wrong[0]
    [group] = [own for own in groups if own.title == f"People: {people}, model: {model}"]
    api, page = (
        f"{study.url}runs/{study.run.pk}/",
        f"/rounds/{study.round.pk}/models/{study.run.pk}/disagreements/",
    )
    assert study.client.get(api + "disagreements/", group.filters).json()["count"] == group.size
    assert sum(own["size"] for own in study.client.get(api + "confusions/").json()) == len(wrong)
    text, shown = TEXT.format(study.documents.index(pk)), study.client.get(page, group.filters).text
    assert text in shown
    assert shown.count("/gold/") == group.size + 1  # and the tab
    assert study.client.get(group.cases[0].adjudication_url).status_code == 200

    few = run_of(study.round.version, [pk], [work(mood=model)], "few")
    study.judged()
    open_round(study.round.version, name="Again", document_ids=[pk], annotators=[cast.lead])
    assert text not in study.client.get(page).text
    assert study.client.get(api + "disagreements/").json()["count"] == len(wrong) - 1
    assert not like_disagreements(few, study.round, cast.lead)
    answer = study.client.get(study.url).json()
    assert ([own["run"] for own in answer["runs"]], answer["withheld"]) == ([study.run.pk], [few.pk])


def test_each_kind_of_confusion(cast, client_of):
    scheme = {
        "categories": [{"id": "person", "name": "Person"}, {"id": "place", "name": "Place"}],
        "questions": [
            *MOOD["questions"],
            {"id": "tags", "name": "Tags", "kind": "set", "labels": ["x", "y", "z"]},
            {"id": "size", "name": "Size", "kind": "number"},
        ],
    }
    ada, tom, london, day = (
        ("Ada Lovelace", "person"),
        ("Tom", "person"),
        ("London", "place"),
        ("day", "place"),
    )
    people = [
        work(ada, tom, london, day, mood="negative", tags=["x", "y"], size=1),
        work(ada, tom, london, mood="neutral", tags=["x"], size=2),
        work(ada, tom, london, mood="negative", tags=["x"], size=3),
    ]
    round_, documents = coded(cast, scheme, [people, people])
    wrong = work(
        ("Ada", "person"), ("met", "place"), ("London", "person"), mood="positive", tags=["z"], size=4
    )
    run = run_of(
        round_.version, documents, [wrong, work(ada, tom, london, mood="negative", tags=["x"], size=3)]
    )
    decide(round_, documents[0], cast.lead, question="mood", label="neutral")
    judge(round_)
    groups = like_disagreements(run, round_, cast.lead, cases=1)
    assert sorted((own.question, own.title, own.size) for own in groups) == [
        ("", "People: Person, model: no span", 1),
        ("", "People: Place, model: Person", 1),
        ("", "People: no span, model: Place", 1),
        ("", "Person, with other edges", 1),
        ("mood", "People: neutral, model: positive", 1),
        ("size", "Model: higher than everyone", 1),
        ("tags", "People: not z, model: z", 1),
        ("tags", "People: x, model: not x", 1),
    ]
    [edges] = next(own.cases for own in groups if own.kind == "edges")
    assert [(own.excerpt.passage, own.people) for own in [edges.model, *edges.people]] == [
        ("Ada", 0),
        ("Ada Lovelace", 3),
    ]
    set_epsilon(round_, 0.2)
    client, page = client_of(cast.lead), f"/rounds/{round_.pk}/models/{run.pk}/"
    for own in groups:
        assert own.title in client.get(page, {"question": own.question}).text
        assert client.get(page + "disagreements/", own.filters).text.count("card case") == 1
    gold = [
        own["gold"]["measures"]
        for own in client.get(f"/api/v1/rounds/{round_.pk}/judgement/").json()["runs"][0]["subjects"]
    ]
    values = [{name: measure["value"] for name, measure in own.items()} for own in gold]
    expected = [
        {"overlap_f1": 4 / 6, "f1": 3 / 6},
        {"recall": 1 / 2},
        {"f1": 1 / 2},
        {"mean_absolute_error": 1.5},
    ]
    assert values == [pytest.approx(own) for own in expected]
    assert "Against the people of" in client.get(run.get_absolute_url()).text


def test_a_runs_page_offers_the_newest_round_first(study, cast):
    later = open_round(
        study.round.version, name="Sample", document_ids=study.documents, annotators=[cast.ann]
    )
    later.assignments.update(status="submitted", submission=work(mood="neutral"))
    page = study.client.get(study.run.get_absolute_url()).text
    assert re.findall("Against the people of the round “<bdi>(.*?)<", page) == ["Sample", "Coded"]


def test_the_allowance_can_be_set_before_any_verdict_is_seen(study):
    url = f"/rounds/{study.round.pk}/models/"
    assert "Set the allowance" in study.client.get(url).text
    page = study.client.post(url, {"epsilon": "0.15"}, follow=True).text
    assert "Not judged yet" in page and 'value="0.15" selected' in page
    assert study.judged()[0]["subjects"][0]["test"]["epsilon"] == 0.15


def test_a_question_that_the_models_earlier_answer_hid_is_explained(cast, client_of):
    why = {"id": "why", "name": "Why", "labels": ["price", "taste"]}
    why |= {"shown_if": {"question": "mood", "labels": ["negative"]}}
    rows = [[work(mood="negative", why=label)] * 3 for label in ["price", "taste", "price"]]
    round_, documents = coded(cast, {"questions": [*MOOD["questions"], why]}, rows)
    run = run_of(round_.version, documents, [rows[0][0], rows[1][0], work(mood="neutral")])
    judge(round_)
    page = client_of(cast.lead).get(f"/rounds/{round_.pk}/models/{run.pk}/", {"question": "why"}).text
    assert "1 document, or was not asked this because of its answer to an earlier question" in page


def test_gold_that_is_mostly_open_gives_no_score(cast, client_of):
    scheme = {"categories": [{"id": id_, "name": id_} for id_ in "abc"]}
    split, agreed = [work(("Tom", id_)) for id_ in "abc"], [work(("Tom", "a"))] * 3
    round_, documents = coded(cast, scheme, [split, split, agreed])
    run_of(round_.version, documents, agreed)
    judge(round_)
    client = client_of(cast.lead)
    assert "No score against gold" in client.get(f"/rounds/{round_.pk}/models/").text
    case = next(round_gold(round_, documents[:1])).span_cases[0]
    decide(round_, documents[0], cast.lead, case=case.key, span={"start": 17, "end": 20, "category": "b"})
    judge(round_)
    [spans] = client.get(f"/api/v1/rounds/{round_.pk}/judgement/").json()["runs"][0]["subjects"]
    assert (spans["gold"]["open_cases"], spans["gold"]["measures"]["f1"]["value"]) == (1, 0.5)


def test_a_report_without_names_hides_the_guideline_of_a_run(study, cast):
    rival = start_guideline(study.round.version, "Ann and Bob", [cast.ann])
    save_draft(cast.project, rival, instructions="Ours", scheme=study.round.version.scheme)
    run_of(publish_draft(cast.project, cast.ann, rival), study.documents, [work(mood="neutral")] * 45)
    compute_reports(cast.project, lambda *_: None)
    compute_judgements(cast.project, lambda *_: None)
    models = standalone_report(cast.project, None, pseudonymise=True).partition("<h2>Models</h2>")[2]
    assert "guideline-1" in models
    assert "Ann and Bob" not in models
