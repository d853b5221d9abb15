from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# A new table is quicker to fill than the old one is to alter. Only each round's latest report has rows.
COPY = """
INSERT INTO agreement_sharedresult (round_id, document_id, since, score, submissions, own_measures)
SELECT report.round_id, result.document_id, report.id, result.score, result.submissions, result.measures
FROM agreement_documentresult result JOIN agreement_report report ON report.id = result.report_id
WHERE report.id IN (SELECT max(id) FROM agreement_report WHERE finished_at IS NOT NULL GROUP BY round_id)
"""


def copy_rows(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":  # It alters no table while checks are pending.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    schema_editor.execute(COPY)


def key_to(model: str, **options: Any) -> Any:
    return models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=model, **options)


def own_key() -> Any:
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("agreement", "0007_sums_of_documents")]

    operations = [
        migrations.CreateModel(
            name="SharedResult",
            fields=[
                ("id", own_key()),
                ("round", key_to("annotation.round", related_name="+", db_index=False)),
                ("document", key_to("annotation.document", related_name="+")),
                ("since", models.BigIntegerField(help_text="The first report that has this row.")),
                (
                    "until",
                    models.BigIntegerField(null=True, help_text="The first report that no longer has it."),
                ),
                (
                    "score",
                    models.FloatField(
                        null=True, help_text="Gamma, or else agreement on labels: the order of the list."
                    ),
                ),
                ("submissions", models.PositiveIntegerField()),
                (
                    "own_measures",
                    models.JSONField(help_text="With agreement on labels not yet set against chance."),
                ),
            ],
        ),
        migrations.RunPython(copy_rows, migrations.RunPython.noop, elidable=True),
        migrations.DeleteModel("DocumentResult"),
        migrations.RenameModel("SharedResult", "DocumentResult"),
        migrations.AddIndex(
            "documentresult",
            models.Index(fields=["round", "score", "document", "since", "until"], name="results_worst_first"),
        ),
        migrations.AddIndex(
            "documentresult",
            models.Index(
                fields=["round", "until"], condition=models.Q(until__isnull=False), name="results_retired"
            ),
        ),
        migrations.AddConstraint(
            "documentresult",
            models.UniqueConstraint(
                fields=["round", "document"], condition=models.Q(until=None), name="one_newest_result"
            ),
        ),
        migrations.CreateModel(
            name="Memo",
            fields=[
                ("id", own_key()),
                ("round", key_to("annotation.round", related_name="memos", db_index=False)),
                ("kind", models.CharField(max_length=40)),
                (
                    "key",
                    models.CharField(max_length=64, help_text="A hash of all that it was worked out from."),
                ),
                ("value", models.TextField(help_text="JSON, which the database need not parse.")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=["round", "kind", "key"], name="memo_kept_once")
                ]
            },
        ),
    ]
