"""The reliability table: its rows and verdicts, its downloads, and who may see it."""

import csv
import io
import re

import pytest
from lxml import html

from agreement import measures
from agreement.actions import request_report
from agreement.downloads import standalone_report
from agreement.enough import Judgement, State
from agreement.models import Report
from agreement.reliability.files import Paper, latex_lines
from agreement.reliability.readiness import readiness
from agreement.reliability.rows import Row, variable_row
from agreement.summary_text import summary_lines
from tests.support.cast import make_round
from tests.support.codebook import ACTOR, CODEBOOK
from tests.support.coding import body, coded_report

on_database = pytest.mark.django_db(transaction=True)
YES_OR_NO = measures.Question("q", ["no", "yes"])


def measured(question, pairs):
    """The result of two simulated coders. A pair of None is a document on which the question was hidden."""
    documents = [
        measures.Document(
            f"d{n}", "", [measures.Submission(str(i), [], {"q": x}) for i, x in enumerate(pair)]
        )
        for n, pair in enumerate(pairs)
    ]
    return measures.measure(documents, questions=[question])


def row(question, pairs, level="nominal"):
    return variable_row("q", measured(question, pairs)["questions"]["q"], level, len(pairs), 0.8)


def table(yes, no, split, hidden=0):
    return [("yes", "yes")] * yes + [("no", "no")] * no + [("yes", "no")] * split + [(None, None)] * hidden


@pytest.mark.parametrize(
    "pairs",
    [table(9, 10, 1), table(4, 4, 0), table(2, 38, 0), table(9, 10, 1, hidden=80), table(8, 8, 4)],
    ids=["common", "perfect on few", "rare and perfect", "conditional", "low"],
)
def test_about_so_many_more_documents_do_tell(pairs):
    more = row(YES_OR_NO, pairs).judgement.more_documents
    times = 1 + more / len(pairs)
    assert row(YES_OR_NO, pairs * max(1, int(times / 1.5))).verdict == "Cannot tell"
    assert row(YES_OR_NO, pairs * (int(times * 1.2) + 1)).verdict != "Cannot tell"


def test_a_conditional_question_counts_the_documents_on_which_it_is_hidden():
    always, seldom = (row(YES_OR_NO, table(9, 10, 1, hidden)) for hidden in (0, 80))
    assert always.items == seldom.items == 20
    assert seldom.judgement.more_documents >= 4 * always.judgement.more_documents
    assert (
        "first range takes about 60 more documents" in row(YES_OR_NO, table(1, 0, 1, 38)).judgement.sentence
    )


def test_a_set_is_ready_when_its_labels_are_and_one_that_nobody_chose_holds_it_back():
    pairs = [(["a"], ["a"]), (["b"], ["b"]), ([], []), (["a", "b"], ["a", "b"])] * 20
    assert row(measures.Question("q", ["a", "b"], kind="set"), pairs, "masi").verdict == "Ready"
    found = row(measures.Question("q", ["a", "b", "c"], kind="set"), pairs, "masi")
    assert [own.verdict for own in (found, *found.labels)] == ["Cannot tell", "Ready", "Ready", "Cannot tell"]
    assert (found.labels[2].judgement.brief, found.judgement.more_documents) == ("nobody chose it", None)
    assert readiness([found], 0.8).sentence.endswith("coding can begin. Cannot tell for “q” (“c”).")


def test_a_low_kappa_is_put_down_to_a_rare_label_only_where_one_is_rare():
    assert "96% raw agreement because 96% of the answers are “no”" in row(YES_OR_NO, table(2, 94, 4)).rarity
    assert not any(row(YES_OR_NO, pairs).rarity for pairs in (table(43, 43, 14), table(8, 91, 1)))


def test_the_command_prints_the_table_only_where_the_file_calls_for_it():
    sets = measured(measures.Question("q", ["a", "b"], kind="set"), [(["a"], ["a", "b"]), ([], ["b"])] * 9)
    text = "\n".join(summary_lines(sets))
    assert re.search(r"\nq +18 +0.0% .* MASI .*Not yet: 0 of 2 labels ready", text)
    assert re.search(r"\n  a +18 +100.0% +1.000 .* nominal", text)
    assert "Reliability" not in "\n".join(summary_lines(measured(YES_OR_NO, table(9, 10, 1))))


def test_latex_keeps_what_users_wrote_as_text_and_breaks_a_long_table():
    cells = ["[50%] a_b & \\input{x} #1 $ ~^\n*", *["−0.10"] * 8]
    short, long = ("".join(latex_lines(Paper("A & B", [(cells, False)] * n, "5% of κ"))) for n in (1, 40))
    escaped = r"{[}50\%{]} a\_b \& \textbackslash{}input\{x\} \#1 \$ \textasciitilde{}\textasciicircum{} {*}"
    assert f"\n{escaped} & $-$0.10 &" in short
    assert r"\caption{A \& B}" in short
    assert ("longtable" in short, long.count("{longtable}"), long.count(escaped)) == (False, 2, 40)


def answers(number, coder):
    """Bob differs on "morality" and on the claims. Eight documents attack a person."""
    return {
        "frames": ["economy"] * (number % 2) + ["morality"] * (number % 3 == coder),
        "attack": "yes" if number % 4 == 0 else "no",
        "target": "person" if number < 32 else "party",
        "harsh": ["mild", "sharp", "abusive"][(number + coder * (number == 4)) % 3],
        "claims": number % 7 * (1 + coder * (number % 2)),
        "note": f"=note {coder}",
    }


@on_database
def test_the_page_the_files_the_api_and_the_overview_give_one_verdict(cast, client_of):
    scheme = {"questions": [CODEBOOK["questions"][0] | {"name": "=Frames"}, *CODEBOOK["questions"][1:]]}
    report, lead = coded_report(cast, scheme, 80, answers), client_of(cast.lead)
    path = f"/rounds/{report.round_id}/report/"
    found = lead.get(f"/api/v1{path}reliability/").json()
    rows = [own for row in found["rows"] for own in [row, *row["labels"]]]
    assert [(own["name"], own["items"], own["level"], own["verdict"]) for own in rows] == [
        ("=Frames", 80, "masi", "Not yet"),
        ("economy", 80, "nominal", "Ready"),
        ("morality", 80, "nominal", "Not yet"),
        ("security", 80, "nominal", "Cannot tell"),
        ("Attack", 80, "nominal", "Ready"),
        ("Target", 20, "nominal", "Cannot tell"),
        ("Harshness", 8, "ordinal", "Cannot tell"),
        ("Claims", 80, "interval", "Not yet"),
        ("Note", 80, None, "No measure"),
    ]
    claims = [[answers(number, coder)["claims"] for coder in (0, 1)] for number in range(80)]
    assert rows[7]["alpha"]["value"] == pytest.approx(
        measures.krippendorff_alpha(claims, "interval")["value"]
    )
    assert "Below 0.8: “=Frames” (“morality”), “Claims”." in found["sentence"]
    judgements = {own["key"]: own["state"] for own in lead.get(f"/api/v1{path}").json()["judgements"]}
    assert judgements == {own["key"]: own["state"] for own in found["rows"] if own["level"]}

    verdicts = [own["verdict"] for own in rows]
    page, overview = lead.get(path).text, lead.get(f"/projects/{cast.project.pk}/").text
    for text, where in (page, "reliability"), (overview, "variables"):
        assert (
            html.fromstring(text).xpath(f'//*[@id="{where}"]//td//*[@class[contains(., "badge")]]/text()')
            == verdicts[:-1]
        )
    for text in page, overview, standalone_report(cast.project, None):
        assert found["sentence"] in html.fromstring(text).text_content()
    for link in html.fromstring(page).xpath('//*[@id="reliability"]//th/a/@href'):
        assert "errorlist" not in lead.get(link).text, link
    assert lead.get(f"{path}chart.svg").text.count("morality") == 1

    spreadsheet = body(lead.get(f"{path}tables/reliability.csv"))
    assert spreadsheet == body(lead.get(f"/api/v1{path}reliability-file/"))
    lines = list(csv.DictReader(io.StringIO(spreadsheet.removeprefix("\ufeff"))))
    assert [line["Verdict"] for line in lines] == verdicts
    assert (lines[2]["Variable"], lines[2]["Label"]) == ("'=Frames", "morality")
    assert float(lines[2]["Alpha: to"]) == rows[2]["alpha"]["interval"][1]
    assert (
        re.findall(r"& ([A-Z][a-z ]+) \\\\", body(lead.get(f"{path}tables/reliability.tex")))[1:] == verdicts
    )

    for words in (
        "version 2 of the guideline, 2 annotators",
        "MASI",
        "“Target” only if “Attack” is “yes”",
        "at 0.8 or above",
    ):
        assert words in found["methods"]
    assert [source[:4] for source in found["sources"]].count("Gwet") == 2
    hardest = lead.get(f"/api/v1{path}documents/").json()["results"]
    shares = [own["measures"]["agreed_questions"]["value"] for own in hardest]
    assert (shares == sorted(shares), shares[0], shares[-1]) == (True, pytest.approx(1 / 3), 1)


@on_database
def test_a_row_on_few_documents_is_withheld_from_a_blind_lead_everywhere(cast, client_of):
    coded_report(cast, CODEBOOK, 80, answers, "Earlier")
    scheme = CODEBOOK | {"shown_meta": ["date"]}
    report, lead = coded_report(cast, scheme, 80, answers), client_of(cast.lead)
    own, project = f"/rounds/{report.round_id}/report/", f"/projects/{cast.project.pk}/"
    harshness = report.result["questions"]["Harshness"]["measures"]
    values = [harshness[name]["value"] for name in ("krippendorff_alpha_ordinal", "fleiss_kappa")]
    paths = [own, *(f"{own}tables/{name}" for name in ("reliability.csv", "reliability.tex", "measures.csv"))]
    paths += [f"/api/v1{own}", f"/api/v1{own}reliability/", f"/api/v1{project}comparisons/"]
    paths += [project, f"{project}rounds/", f"{project}history.csv", f"{project}report.html"]
    paths += [f"{project}rounds/compare/?before=round:{report.round_id - 1}&after=round:{report.round_id}"]
    paths += [f"/api/v1{project}export/card/?labels=majority"]

    def telling():
        texts = {path: re.sub("<style>.*</style>", "", body(lead.get(path)), flags=re.S) for path in paths}
        signs = [sign for value in values for sign in (f">{value:.2f}", f" {value:.2f} ", str(value)[:10])]
        return [path for path, text in texts.items() if any(sign in text for sign in signs)]

    assert telling() == paths
    make_round(
        cast.project, [cast.lead], texts={"d1": "Ada wrote post 1 today."}, scheme=CODEBOOK, name="Mine"
    )
    assert telling() == []
    assert lead.get(f"{own}tables/confusion-harsh.csv").status_code == 404
    rows = lead.get(f"/api/v1{own}reliability/").json()["rows"]
    assert [(row["verdict"], row["items"]) for row in rows[2:4]] == [("Cannot tell", 20), ("Withheld", None)]
    assert Report.objects.get(pk=report.pk).result == report.result


def actors(number, coder):
    tone = ["cold", "neutral", "warm"][number % 3]
    attributes = {"Tone": tone, "Roles": ["hero"] * (number % 2 == coder), "Named": number % 2 == 0}
    return [{"id": "s", "start": 0, "end": 3, "category": "actor", "attributes": attributes}]


@on_database
def test_attributes_have_rows_and_a_report_of_an_earlier_release_offers_to_get_them(cast, client_of):
    scheme = {"categories": [ACTOR], "questions": CODEBOOK["questions"][1:2]}
    report, lead = coded_report(cast, scheme, 48, answers, spans=actors), client_of(cast.lead)
    path = f"/rounds/{report.round_id}/report/"

    def verdicts():
        return {row["name"]: row["verdict"] for row in lead.get(f"/api/v1{path}reliability/").json()["rows"]}

    assert list(verdicts().items())[1:] == [
        ("Actor › Roles", "Not yet"),
        ("Actor › Tone", "Ready"),
        ("Actor › Age", "Cannot tell"),
        ("Actor › Named", "Ready"),
        ("Actor › Remark", "No measure"),
    ]
    assert "agree on spans" in lead.get(path).text
    assert request_report(report.round) == report

    del report.result["categories"]["Actor"]["attributes"]
    question = report.result["questions"]["Attack"]
    kept = {name: own for name, own in question["measures"].items() if name.startswith(("fleiss", "kripp"))}
    report.result["questions"]["Attack"] = {"measures": kept, "labels": question["labels"]}
    report.save()
    assert verdicts()["Actor › Tone"] == "Not measured"
    for page in path, f"/projects/{cast.project.pk}/":
        assert "Update the report" in lead.get(page).text
    assert "jackknife over documents" in standalone_report(cast.project, None)
    assert request_report(report.round) != report


@on_database
def test_one_plain_question_has_no_table_and_its_download_keeps_to_the_pages_kappa(cast, client_of):
    def attack(number, coder):
        return {"attack": ["no", "yes"][(number + coder * (number < 4)) % 2]}

    report = coded_report(cast, {"questions": CODEBOOK["questions"][1:2]}, 40, attack)
    lead, path = client_of(cast.lead), f"/rounds/{report.round_id}/report/"
    for page in path, f"/projects/{cast.project.pk}/":
        shown = re.sub("<template.*</template>|<[^>]*>", " ", lead.get(page).text, flags=re.S)
        assert not re.search("Reliability(?! in)|[Vv]ariable|Gwet|Ready|oding", shown)
    [judgement] = lead.get(f"/api/v1{path}").json()["judgements"]
    found = lead.get(f"/api/v1{path}reliability/").json()
    assert (found["judged_by"], found["rows"][0]["kappa"]["value"]) == ("kappa", judgement["value"])
    assert found["rows"][0]["sentence"] == judgement["sentence"]


def test_the_number_of_documents_names_the_label_that_needs_them():
    def doubtful(name, more, **rest):
        return Row(name, Judgement(State.CANNOT_TELL, "", more), "nominal", **rest)

    frames = doubtful("Frames", 3500, labels=[doubtful("cost", 40), doubtful("morality", 3500)])
    assert readiness([doubtful("Tone", 90), frames], 0.8).detail.endswith(
        "About 3,500 more documents would tell. "
        "That number is for the label “morality” of “Frames”, which needs the most."
    )
    assert readiness([doubtful("Tone", 90)], 0.8).detail.endswith("About 90 more documents would tell.")
