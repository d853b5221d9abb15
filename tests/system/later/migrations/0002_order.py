import os

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("later", "0001_initial")]
    operations = [
        migrations.AddField("Note", "order", models.FloatField(default=0.1)),
        migrations.RunSQL(os.environ.get("LATER_SQL", "SELECT 1")),
    ]
