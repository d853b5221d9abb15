import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='GuidelineVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('instructions', models.TextField(blank=True)),
                ('scheme_data', models.JSONField(default=dict)),
                ('change_note', models.TextField(blank=True)),
                ('ticked', models.JSONField(default=list, help_text='The points of the checklist that a lead has ticked.')),
                ('revision', models.PositiveIntegerField(default=0, help_text='Counts saves, to catch two leads editing.')),
                ('published_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='projects.project')),
                ('published_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.member')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('coverage', models.PositiveSmallIntegerField()),
                ('applicability', models.PositiveSmallIntegerField()),
                ('usefulness', models.PositiveSmallIntegerField()),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.member')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='guidelines.guidelineversion')),
            ],
        ),
        migrations.AddConstraint(
            model_name='guidelineversion',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='version_number_in_project'),
        ),
        migrations.AddConstraint(
            model_name='guidelineversion',
            constraint=models.UniqueConstraint(condition=models.Q(('published_at', None)), fields=('project',), name='one_draft_a_project'),
        ),
        migrations.AddConstraint(
            model_name='rating',
            constraint=models.UniqueConstraint(fields=('version', 'member'), name='one_rating_a_member'),
        ),
        migrations.AddConstraint(
            model_name='rating',
            constraint=models.CheckConstraint(condition=models.Q(('applicability__range', (1, 5)), ('coverage__range', (1, 5)), ('usefulness__range', (1, 5))), name='rating_on_the_scale'),
        ),
    ]
