import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('parameters', models.JSONField(default=dict)),
                ('requested_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('round_revision', models.PositiveIntegerField(null=True)),
                ('fingerprint', models.CharField(blank=True, help_text='A hash of the submissions measured.', max_length=64)),
                ('result', models.JSONField(null=True)),
                ('by_annotator', models.JSONField(default=dict)),
                ('findings', models.JSONField(default=dict, help_text='What its cases show: tallies and advice.')),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('round', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='annotation.round')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Measurement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='A hash of the submissions and the settings.', max_length=64)),
                ('donors_key', models.CharField(blank=True, help_text="A hash of its donors' submissions.", max_length=64)),
                ('fingerprint', models.CharField(help_text='A hash of the submissions alone.', max_length=64)),
                ('submissions', models.JSONField()),
                ('summary', models.JSONField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='measurements', to='annotation.round')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('round', 'document'), name='measured_once')],
            },
        ),
        migrations.CreateModel(
            name='DocumentResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('score', models.FloatField(help_text='Gamma, or else kappa on labels: the order of the list.', null=True)),
                ('submissions', models.PositiveIntegerField()),
                ('measures', models.JSONField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('report', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='agreement.report')),
            ],
            options={
                'indexes': [models.Index(fields=['report', 'score', 'document'], name='results_worst_first')],
                'constraints': [models.UniqueConstraint(fields=('report', 'document'), name='one_result_a_document')],
            },
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(help_text="Its place among the document's cases.")),
                ('question', models.CharField(blank=True, help_text="A question's id; empty for spans.", max_length=40)),
                ('start', models.PositiveIntegerField(default=0)),
                ('end', models.PositiveIntegerField(default=0)),
                ('disorder', models.FloatField()),
                ('is_missed', models.BooleanField(default=False)),
                ('differs_in_boundary', models.BooleanField(default=False)),
                ('differs_in_category', models.BooleanField(help_text='For a question: the labels differ.')),
                ('leading', models.CharField(blank=True, help_text='Words that only some put at the start.', max_length=40)),
                ('trailing', models.CharField(blank=True, help_text='Words that only some put at the end.', max_length=40)),
                ('categories', models.TextField(help_text="The category ids used, or the labels' places in their question.")),
                ('annotators', models.TextField(help_text='The ids of the members who submitted the document.')),
                ('dissenters', models.TextField(help_text='Those outside the largest camp; all, if there is a tie for it.')),
                ('votes', models.JSONField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('report', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='agreement.report')),
            ],
            options={
                'indexes': [models.Index(fields=['report', 'question', '-disorder', 'document', 'number', 'start', 'is_missed', 'differs_in_boundary', 'differs_in_category'], name='cases_worst_first')],
                'constraints': [models.UniqueConstraint(fields=('report', 'document', 'number'), name='case_once')],
            },
        ),
    ]
