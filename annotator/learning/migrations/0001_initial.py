import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('folder_name', models.CharField(max_length=32, unique=True)),
                ('is_current', models.BooleanField(default=False)),
                ('verdict', models.TextField()),
                ('settings', models.JSONField()),
                ('report', models.JSONField()),
                ('scores', models.JSONField(null=True)),
                ('snapshot', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='learning.modelversion')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='model_versions', to='corpus.project')),
            ],
        ),
        migrations.CreateModel(
            name='Preannotation',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='preannotation', serialize=False, to='corpus.document')),
                ('model_version', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='learning.modelversion')),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fragments', models.JSONField()),
                ('confidence', models.FloatField()),
                ('label', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.label')),
                ('preannotation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='learning.preannotation')),
            ],
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_version_a_number'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('project',), name='one_current_version'),
        ),
    ]
