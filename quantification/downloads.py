import json

from django.http import Http404, HttpResponseBase

from annotation.models import Round
from annotation.pooled import blind_rounds
from common.downloads import download
from common.errors import Refusal
from common.spreadsheets import CSV_TYPE, csv_lines
from projects.log import record
from projects.models import Member, Verb
from quantification.models import Estimate, Study
from quantification.series.access import refuse_withheld
from quantification.showing import Result, csv_rows
from quantification.texts.saved import as_file

FILE_TYPES = {"csv": CSV_TYPE, "json": "application/json", "svg": "image/svg+xml"}
QUANTIFIER_TYPE = "application/zip"


def estimate_file(estimate: Estimate, lead: Member, suffix: str) -> HttpResponseBase:
    if not estimate.result or suffix not in FILE_TYPES:
        raise Http404(f"A finished estimate can be had as {', '.join(FILE_TYPES)}.")
    refuse_withheld(estimate, lead)
    if suffix == "svg":
        from common.charts import for_print
        from quantification.charts import prevalence_chart

        content = for_print(prevalence_chart(estimate.result))
    elif suffix == "csv":
        content = "".join(csv_lines(csv_rows(_with_study_warnings(estimate.result, estimate.study))))
    else:
        content = json.dumps(_with_study_warnings(estimate.result, estimate.study), ensure_ascii=False)
    record(estimate.study.project_id, Verb.EXPORTED, f"the estimate “{estimate}” as {suffix}")
    return download([content], f"{estimate.study} {estimate}".replace(".", " "), suffix, FILE_TYPES[suffix])


def quantifier_file(study: Study, lead: Member) -> HttpResponseBase:
    """What `accordant quantify --quantifier` applies."""
    if not study.result:
        raise Http404("This study has not been trained.")
    if blind_rounds(
        lead, list(Round.with_training.filter(project=lead.project_id).values_list("pk", flat=True))
    ):
        raise Refusal(
            "A quantifier’s file holds the gold that it learnt from, and you have yet to annotate documents "
            "that others have submitted. Finish those first, or ask another lead."
        )
    content = as_file(bytes(study.quantifier or b""), study.result)
    record(study.project_id, Verb.EXPORTED, f"a quantifier for “{study}”")
    return download([content], str(study).replace(".", " "), "quantifier", QUANTIFIER_TYPE)


def _with_study_warnings(result: Result, study: Study) -> Result:
    """A file is read without the page that shows them."""
    inherited = study.result["warnings"] if study.result else []
    groups = [
        group | {"warnings": list(dict.fromkeys([*inherited, *group["warnings"]]))}
        for group in result["groups"]
    ]
    return result | {"groups": groups}
