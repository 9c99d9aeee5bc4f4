import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0014_without_flags'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='attributetype',
            name='default',
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name='attributetype',
            name='former_names',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name='attributetype',
            name='is_required',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='attributetype',
            name='options',
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name='attributetype',
            name='spelling',
            field=models.CharField(blank=True, db_default='', default='', max_length=100),
        ),
        migrations.AddField(
            model_name='label',
            name='short_name',
            field=models.CharField(blank=True, db_default='', default='', max_length=100),
        ),
        migrations.AddField(
            model_name='label',
            name='spelling',
            field=models.CharField(blank=True, db_default='', default='', max_length=100),
        ),
        migrations.AddField(
            model_name='project',
            name='guideline_version',
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name='relationtype',
            name='former_names',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name='relationtype',
            name='is_required',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='relationtype',
            name='spelling',
            field=models.CharField(blank=True, db_default='', default='', max_length=100),
        ),
        migrations.AddField(
            model_name='relationtype',
            name='target_fields',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AlterField(
            model_name='eventtype',
            name='roles',
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name='label',
            name='former_names',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.CreateModel(
            name='FieldType',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('spelling', models.CharField(blank=True, db_default='', default='', max_length=100)),
                ('former_names', models.JSONField(db_default=[], default=list)),
                ('values', models.JSONField(default=list)),
                ('is_required', models.BooleanField(default=False)),
                ('column', models.CharField(blank=True, max_length=500)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='field_types', to='corpus.project')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_field_type_a_name')],
            },
        ),
        migrations.CreateModel(
            name='GuidelineVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('text', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guideline_versions', to='corpus.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'number'), name='one_guideline_a_number')],
            },
        ),
    ]
