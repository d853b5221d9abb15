from django.apps.registry import Apps
from django.db import migrations, models
from django.utils.crypto import salted_hmac

import projects.models


def keep_exported_pseudonyms(apps: Apps, schema_editor: object) -> None:
    """Files that have been handed out name these members by a hash of their id under the secret key."""
    model = apps.get_model("projects", "Member")
    members = list(model.objects.all())
    for member in members:
        code = salted_hmac("pseudonym", str(member.pk), algorithm="sha256").hexdigest()[:8]
        member.pseudonym = f"annotator-{code}"
    model.objects.bulk_update(members, ["pseudonym"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="member",
            name="pseudonym",
            field=models.CharField(default=projects.models.new_pseudonym, editable=False, max_length=40),
        ),
        migrations.RunPython(keep_exported_pseudonyms, migrations.RunPython.noop, elidable=True),
    ]
