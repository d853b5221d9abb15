"""A series through the pages and the API: sampling, files, blindness, deleting and the archive."""

import csv
import io

import pytest
from django.core.management import call_command
from django.utils.html import strip_tags

from annotation.actions.deleting import delete
from annotation.actions.rounds import open_round
from common.errors import Refusal
from guidelines.queries import latest_version
from jobs.queue import run_here
from projects.actions.projects import add_member
from quantification.actions import EstimateOptions, start_estimate
from quantification.forms import StudyForm
from quantification.models import Guess, Series
from quantification.queries import id_meant
from quantification.series.actions import change_model
from quantification.series.forms import SeriesForm
from tests.exchange.everything import packed, restored
from tests.quantification.posts import add_posts, code, draw, extended, finish_round, rows, run_of, started
from tests.quantification.reviews import reviews_file, trained_study
from tests.support.cast import make_user


def api_of(series):
    return f"/api/v1/projects/{series.project_id}/series/{series.pk}/"


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_with_no_sample_the_page_says_how_many_to_code_and_opens_that_round_once(team, client_of):
    add_posts(team.project, 1, 100, 300)
    add_posts(team.project, 2, 10, 10)
    client, tab = client_of(team.lead), f"/projects/{team.project.pk}/prevalence/"
    assert "estimate from a coded sample" in client.get(tab).text
    url = client.post(f"{tab}series/new/", {"subject": "mood", "by": "date:week", "rule": "majority"}).url
    run_here(Series.objects.get().job)
    page = client.get(url)
    # Wilson's interval is 0.2 wide at 92.2 texts, which is 75 of 400 and 17 of 20.
    assert "There is no estimate yet" in page.text and "Code 92 texts" in page.text
    chosen = {"do": "code", "size": 92, "annotators": [team.ann.pk]}
    opened, round_ = client.post(url, chosen), team.project.rounds.get()
    assert opened.url == round_.get_absolute_url() and round_.assignments.count() == 92
    assert "has a sample that is being coded" in client.post(url, chosen).text
    waiting = client.get(url).text
    assert "Code 92" not in waiting and f'being coded in <a href="{round_.get_absolute_url()}"' in waiting
    finish_round(round_)
    finished = client.get(url).text
    assert "Out of date" in finished and "being coded in" not in finished
    client.post(url, {"do": "extend"})
    run_here(Series.objects.get().job)
    page = client.get(url)
    assert [row["basis"] for row in page.context["page"]] == ["sample", "coded"]
    assert "Out of date" not in page.text


def test_a_model_for_later_periods_is_not_named_as_the_source_of_the_figures_so_far(team, client_of):
    posts = add_posts(team.project, 1, 10, 10)
    series = started(team, model=run_of(team.project, posts, lambda own: "neutral", "old"))
    change_model(series, run_of(team.project, posts, lambda own: "neutral", "new"))
    page = strip_tags(client_of(team.lead).get(series.get_absolute_url()).text)
    assert "from old, and for periods that start on 30 Dec 2025 or later from new." in page


def test_the_forms_do_not_ask_what_has_one_answer(team):
    code(team, add_posts(team.project, 1, 1, 1))
    team.project.documents.update(meta={"date": "2026-01-01"})
    assert {"by", "then_by"} & SeriesForm(team.lead).fields.keys() == {"by"}
    question = StudyForm(team.lead)["question"]
    assert question.is_hidden and question.value() == "mood"


def test_weights_that_only_later_documents_have_are_offered(team):
    add_posts(team.project, 1, 100, 100)
    add_posts(team.project, 2, 1, 1, reach=3)
    assert ("reach", "reach") in SeriesForm(team.lead).fields["weights"].choices


def test_a_change_of_model_is_in_every_file_and_the_guesses_are_named_as_the_models(team, client_of):
    posts = add_posts(team.project, 1, 30, 10)
    series = started(team, model=trained_study(team.project))
    later = add_posts(team.project, 2, 10, 10)
    code(team, later)
    client, api = client_of(team.lead), api_of(series)
    run = run_of(team.project, later, lambda own: "neutral")
    assert client.post(f"{api}extend/", {"run": run.pk}, "application/json").status_code == 202
    run_here(Series.objects.get().job)
    assert "to tagger." in client.get(series.get_absolute_url()).text
    assert "to tagger." in table(client.get(f"{api}file/"))[-1]["changes"]
    assert b"New model" in client.get(f"{api}file/?format=svg").getvalue()
    assert client.get(api).json()["result"]["changes"][0]["to"] == "tagger"
    guesses = {row["id"]: row for row in table(client.get(f"{api}guesses/"))}
    assert [guesses[own.name]["model_guess"] for own in posts] == [own.meta["truth"] for own in posts]
    assert (guesses[later[0].name]["model"], guesses[later[0].name]["model_guess"]) == ("tagger", "neutral")


def test_a_lead_who_has_yet_to_annotate_gets_no_guess_and_no_figure_that_tells_the_answer(team, client_of):
    posts, few = add_posts(team.project, 1, 20, 20), add_posts(team.project, 2, 1, 0)
    code(team, draw(team.project, posts, 20) + few)
    study = trained_study(team.project)
    series, other = started(team, model=study), add_member(team.project, make_user("other"), "lead")
    estimate = start_estimate(study, team.lead, EstimateOptions(by="date"))
    run_here(estimate.job)
    client, api, version = client_of(other), api_of(series), latest_version(team.project)
    open_round(version, name="A", document_ids=[posts[0].pk], annotators=[other])
    assert client.get(api).json()["result"]["size"] == 41
    assert {own.name for own in posts + few} - {row["id"] for row in table(client.get(f"{api}guesses/"))} == {
        posts[0].name
    }
    open_round(version, name="B", document_ids=[few[0].pk], annotators=[other])
    assert "yet to annotate" in client.get(f"{study.get_absolute_url()}file/").text
    once = f"/api/v1/projects/{team.project.pk}/estimates/{estimate.pk}/"
    for path, url in (api, series.get_absolute_url()), (once, estimate.get_absolute_url()):
        assert client.get(path).json()["result"] is None and client_of(team.lead).get(path).json()["result"]
        assert "withheld" in client.get(url).text and "The estimate for" not in client.get(url).text
        assert {client.get(own).status_code for own in (f"{path}file/", f"{url}chart.svg")} == {403}


def test_a_restored_series_goes_on_with_the_same_figures_and_everything_can_be_deleted(team, client_of):
    posts, study = add_posts(team.project, 1, 30, 30), trained_study(team.project)
    code(team, draw(team.project, posts, 20))
    series = started(team, model=study)
    later = add_posts(team.project, 2, 30, 30)
    code(team, draw(team.project, later, 20))
    change_model(series, run_of(team.project, later, lambda own: own.meta["truth"]))
    extended(series)
    copy = restored(packed(team.project), team.lead.user, seat="lead").series.get()
    assert copy.result == series.result == extended(copy).result
    delete(copy.project)
    delete(posts[0])
    assert rows(extended(series))["2026-W01"]["size"] == 59
    client, study_api = client_of(team.lead), f"/api/v1/projects/{team.project.pk}/studies/{study.pk}/"
    assert client.delete(study_api).status_code == 409
    assert [client.delete(own).status_code for own in (api_of(series), study_api)] == [204, 204]
    assert not Guess.objects.exists() and team.project.samples.count() == 2


def test_a_name_that_two_questions_share_is_refused_and_an_id_comes_first():
    names = {"a": "Mood", "b": "Mood", "c": "a", "d": "Topic"}
    assert [id_meant(given, names) for given in ("a", "Topic", "x")] == ["a", "d", None]
    with pytest.raises(Refusal, match="“a”, “b”"):
        id_meant("Mood", names)


def test_bad_requests_are_refused_with_the_reason(team, client_of):
    add_posts(team.project, 1, 5, 5)
    client, study = client_of(team.lead), trained_study(team.project)
    path = f"/api/v1/projects/{team.project.pk}/series/"
    for wrong, reason in [
        ({"question": "x"}, "Choose from: “Sentiment”"),
        ({"by": ["day"]}, "The fields are"),
        ({"by": ["truth:week"]}, "is not a date"),
        ({"by": ["date:week", "date:day"]}, "at most one is a period"),
        ({"meta": {"truth": ["x"]}}, "The values are"),
        ({"question": "(spans)", "study": study.pk}, "That quantifier is for"),
        ({"study": study.pk, "run": 1}, "either"),
        ({"run": 10**9}, "no run"),
    ]:
        answer = client.post(path, {"question": "mood"} | wrong, "application/json")
        assert answer.status_code == 400 and reason in answer.json()["error"]["message"]
    assert not Series.objects.exists()


def test_a_downloaded_quantifier_estimates_as_it_does_in_the_project(cast, client_of, tmp_path, capsys):
    study = trained_study(cast.project)
    (saved := tmp_path / "q").write_bytes(
        client_of(cast.lead).get(f"{study.get_absolute_url()}file/").getvalue()
    )
    (texts := tmp_path / "t.jsonl").write_bytes(reviews_file().read())
    call_command("quantify", "--quantifier", saved, "--test", texts)
    estimate = start_estimate(study, cast.lead, EstimateOptions(), reviews_file())
    run_here(estimate.job)
    estimate.refresh_from_db()
    assert f"{estimate.result['whole']['prevalence']['negative']:.1%}" in capsys.readouterr().out


def test_a_new_series_is_offered_with_the_newest_model(team):
    posts = add_posts(team.project, 1, 5, 5)
    assert SeriesForm(team.lead).initial["model"] == ""
    *_, newest = (run_of(team.project, posts, lambda _: "neutral", name) for name in ("early", "late"))
    assert SeriesForm(team.lead)["model"].value() == f"run-{newest.pk}"
