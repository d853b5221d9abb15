from django.db import migrations

from common.json_text import JSONText


class Migration(migrations.Migration):
    dependencies = [("agreement", "0008_shared_rows")]

    # The table is a cache. Its long values are added last, so that reading the others can skip them.
    operations = [
        migrations.RunSQL("DELETE FROM agreement_measurement", migrations.RunSQL.noop, elidable=True),
        migrations.RemoveField("measurement", "submissions"),
        migrations.RemoveField("measurement", "summary"),
        *(
            migrations.AddField("measurement", name, JSONText(default=""), preserve_default=False)
            for name in ("team", "submissions", "summary")
        ),
    ]
