import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# No document has this stamp, so the next refresh looks at each that has rows.
UNKNOWN_STAMPS = """
INSERT INTO curation_listeddocument (list_id, document, stamp)
SELECT DISTINCT list.id, listed.document_id, -1
FROM curation_listedcase listed JOIN curation_caselist list ON list.round_id = listed.round_id
"""


def add_stamps(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":  # It alters no table while checks are pending.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    schema_editor.execute(UNKNOWN_STAMPS)


class Migration(migrations.Migration):
    dependencies = [("curation", "0008_without_predictions")]

    operations = [
        migrations.CreateModel(
            name="ListedDocument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("list", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="curation.caselist")),
                ("document", models.BigIntegerField()),
                ("stamp", models.BigIntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=["list", "document"], name="document_listed_once")]
            },
        ),
        migrations.RunPython(add_stamps, migrations.RunPython.noop, elidable=True),
    ]
