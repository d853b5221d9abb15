"""A table with kinds of field that the product may yet use, and a row for each document that is there."""

import datetime
import decimal
import uuid

from django.db import migrations, models


def add_notes(apps, editor):
    for document in apps.get_model("annotation", "Document").objects.order_by("pk"):
        note = apps.get_model("later", "Note").objects.create(
            document=document,
            content=bytes(range(256)),
            cost=decimal.Decimal("0.10"),
            day=datetime.date(1843, 7, 10),
            key=uuid.UUID(int=document.pk),
            nothing=models.Value(None, models.JSONField()),
            took=datetime.timedelta(days=-2, microseconds=7),
        )
        note.projects.add(document.project_id)


class Migration(migrations.Migration):
    dependencies = [("annotation", "__latest__")]
    operations = [
        migrations.CreateModel(
            "Note",
            [
                ("id", models.BigAutoField(primary_key=True)),
                ("document", models.ForeignKey("annotation.Document", models.CASCADE)),
                ("projects", models.ManyToManyField("projects.Project")),
                ("content", models.BinaryField()),
                ("cost", models.DecimalField(max_digits=5, decimal_places=2)),
                ("day", models.DateField()),
                ("key", models.UUIDField()),
                ("nothing", models.JSONField(null=True)),
                ("took", models.DurationField()),
            ],
        ),
        migrations.RunPython(add_notes),
    ]
