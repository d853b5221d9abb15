from typing import Any

from django.db import migrations


def move(apps: Any, editor: Any) -> None:
    """Each program of each round becomes a run that was made for that round."""
    old, Run = apps.get_model("curation", "Prediction"), apps.get_model("predictions", "Run")
    rows = old.objects.using(editor.connection.alias)
    columns = "round", "program", "round__project", "round__version", "round__created_at"
    for round_, program, project, version, opened in list(
        rows.values_list(*columns).order_by("round", "program").distinct()
    ):
        # When it was added is not known, so it takes its round's date.
        run = Run.objects.using(editor.connection.alias).create(
            project_id=project,
            model=program,
            source="imported",
            version_id=version,
            round_id=round_,
            created_at=opened,
        )
        editor.execute(
            "INSERT INTO predictions_prediction (run_id, document_id, work, problem, detail, saw_gold) "
            "SELECT %s, document_id, work, '', '', FALSE FROM curation_prediction "
            "WHERE round_id = %s AND program = %s ORDER BY id",
            [run.pk, round_, program],
        )


class Migration(migrations.Migration):
    dependencies = [("predictions", "0002_language_models"), ("curation", "0007_bulk_changes")]

    operations = [migrations.RunPython(move, migrations.RunPython.noop, elidable=True)]
