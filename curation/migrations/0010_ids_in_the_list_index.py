from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0015_next_to_annotate"),
        ("curation", "0009_listed_documents"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="listedcase",
            name="listed_worst_first",
        ),
        migrations.AddIndex(
            model_name="listedcase",
            index=models.Index(
                fields=[
                    "round",
                    "kind",
                    "question",
                    "-disorder",
                    "document",
                    "start",
                    "key",
                    "id",
                    "is_missed",
                    "differs_in_boundary",
                    "differs_in_category",
                    "differs_in_attributes",
                    "is_decided",
                    "is_asked_again",
                    "lacks_votes",
                    "is_reversed",
                ],
                name="listed_worst_first",
            ),
        ),
    ]
