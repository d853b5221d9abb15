import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def cancel_reports(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """One that is under way would go on without the measurements that it had made."""
    jobs = apps.get_model("jobs", "Job").objects.filter(kind__in=["report", "report.align", "report.sample"])
    jobs.filter(status__in=["queued", "running", "waiting"]).update(status="cancelled", claim=None)


class Migration(migrations.Migration):
    dependencies = [("agreement", "0006_upkeep")]

    operations = [
        migrations.DeleteModel(name="Measurement"),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.BigIntegerField(
                        help_text="A hash of the assignments' revisions and the settings."
                    ),
                ),
                ("donors_key", models.BigIntegerField(default=0, help_text="A hash of its donors' keys.")),
                (
                    "fingerprint",
                    models.CharField(help_text="A hash of the submissions alone.", max_length=64),
                ),
                ("length", models.PositiveIntegerField()),
                ("annotators", models.PositiveIntegerField()),
                ("spans", models.PositiveIntegerField()),
                ("breadth", models.FloatField()),
                ("samples", models.PositiveIntegerField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.document",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="measurements",
                        to="annotation.round",
                    ),
                ),
                ("sums", models.BinaryField(help_text="What it adds to the round's ledger.")),
                ("submissions", models.JSONField()),
                ("summary", models.JSONField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("round", "document"), name="measured_once")]
            },
        ),
        migrations.CreateModel(
            name="GroupSums",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.BigIntegerField(help_text="A hash of the state of its documents' measurements."),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.round",
                    ),
                ),
                ("sums", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("round", "key"), name="group_summed_once")]
            },
        ),
        migrations.RunPython(cancel_reports, migrations.RunPython.noop, elidable=True),
    ]
