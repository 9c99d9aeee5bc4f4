import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0015_scheme_and_fields'),
        ('editing', '0015_without_detail_edits'),
    ]

    operations = [
        migrations.AddField(
            model_name='annotationset',
            name='guideline_version',
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.CreateModel(
            name='FieldLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('annotation_set', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='editing.annotationset')),
                ('event', models.ForeignKey(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='%(class)ss', to='editing.event')),
                ('field', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='corpus.fieldtype')),
                ('mention', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='%(class)ss', to='editing.mention')),
                ('type', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='corpus.relationtype')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('annotation_set', 'position'), name='one_fieldlink_a_position')],
            },
        ),
        migrations.CreateModel(
            name='FieldValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('value', models.TextField(blank=True)),
                ('annotation_set', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='editing.annotationset')),
                ('type', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='corpus.fieldtype')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('annotation_set', 'position'), name='one_fieldvalue_a_position')],
            },
        ),
    ]
