from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

KINDS = [('span', 'Span'), ('answer', 'Answer'), ('relation', 'Relation'), ('chain', 'Chain'), ('boundary', 'Boundary')]


def mark_answers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for name in "Decision", "Thread", "ListedCase":
        rows = apps.get_model("curation", name).objects.using(schema_editor.connection.alias)
        rows.exclude(question="").update(kind="answer")
    # PostgreSQL lets no later migration alter a table while the checks of its restored rows wait.
    schema_editor.connection.check_constraints(["curation_decision"])


class Migration(migrations.Migration):

    dependencies = [
        ('curation', '0005_cases_that_lack_votes'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='listedcase',
            name='listed_worst_first',
        ),
        migrations.AddField(
            model_name='decision',
            name='kind',
            field=models.CharField(choices=KINDS, default='span', max_length=10),
        ),
        migrations.AddField(
            model_name='decision',
            name='passages',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='decision',
            name='structure',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='listedcase',
            name='is_reversed',
            field=models.BooleanField(default=False, help_text='Some gave a relation the other way round.'),
        ),
        migrations.AddField(
            model_name='listedcase',
            name='kind',
            field=models.CharField(choices=KINDS, default='span', max_length=10),
        ),
        migrations.AddField(
            model_name='listedcase',
            name='passages',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='thread',
            name='kind',
            field=models.CharField(choices=KINDS, default='span', max_length=10),
        ),
        migrations.AddField(
            model_name='thread',
            name='passages',
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name='decision',
            name='question',
            field=models.CharField(blank=True, help_text="A question's id, for an answer.", max_length=40),
        ),
        migrations.AlterField(
            model_name='listedcase',
            name='differs_in_boundary',
            field=models.BooleanField(default=False, help_text='For a boundary: it is a near miss.'),
        ),
        migrations.AlterField(
            model_name='listedcase',
            name='differs_in_category',
            field=models.BooleanField(help_text='Or the labels, relation types or chains differ.'),
        ),
        migrations.AlterField(
            model_name='listedcase',
            name='question',
            field=models.CharField(blank=True, help_text="A question's id, for an answer.", max_length=40),
        ),
        migrations.AlterField(
            model_name='thread',
            name='question',
            field=models.CharField(blank=True, help_text="A question's id, for an answer.", max_length=40),
        ),
        migrations.AddIndex(
            model_name='listedcase',
            index=models.Index(fields=['round', 'kind', 'question', '-disorder', 'document', 'start', 'key', 'is_missed', 'differs_in_boundary', 'differs_in_category', 'differs_in_attributes', 'is_decided', 'is_asked_again', 'lacks_votes', 'is_reversed'], name='listed_worst_first'),
        ),
        migrations.RunPython(mark_answers, migrations.RunPython.noop, elidable=True),
    ]
