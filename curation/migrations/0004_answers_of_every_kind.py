from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def labels_to_answers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A label such as 5 is copied as text, which converting the column would turn into a number."""
    decisions = apps.get_model("curation", "Decision").objects.using(schema_editor.connection.alias)
    for label in list(decisions.exclude(label="").order_by().values_list("label", flat=True).distinct()):
        decisions.filter(label=label).update(answer=label)
    # Restored rows have deferred checks, and PostgreSQL alters no table while any of them waits.
    schema_editor.connection.check_constraints([decisions.model._meta.db_table])


class Migration(migrations.Migration):
    dependencies = [("curation", "0003_comments")]

    operations = [
        migrations.AddField(
            "decision",
            "answer",
            models.JSONField(default=str, help_text='A value of any kind, or "" for none. Read `answer`.'),
        ),
        migrations.RunPython(labels_to_answers, migrations.RunPython.noop, elidable=True),
        migrations.RemoveField("decision", "label"),
        migrations.RenameField("decision", "answer", "label"),
    ]
