import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0015_next_to_annotate"),
        ("curation", "0010_ids_in_the_list_index"),
    ]

    operations = [
        migrations.AlterField(
            model_name="listedcase",
            name="document",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotation.document",
            ),
        ),
        migrations.AlterField(
            model_name="listedcase",
            name="round",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cases",
                to="annotation.round",
            ),
        ),
    ]
