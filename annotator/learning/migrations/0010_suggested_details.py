import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpus', '0018_spellings_and_short_names'),
        ('learning', '0009_blind_percent_moves_out'),
    ]

    operations = [
        migrations.AddField(
            model_name='labelerror',
            name='details',
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name='piece',
            name='details',
            field=models.JSONField(db_default=[]),
        ),
        migrations.AddField(
            model_name='preannotation',
            name='details',
            field=models.JSONField(db_default=[]),
        ),
        migrations.AddField(
            model_name='preannotation',
            name='wants_vectors',
            field=models.BooleanField(db_default=False),
        ),
        migrations.CreateModel(
            name='Vectors',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('content', models.BinaryField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.document')),
                ('model_version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='learning.modelversion')),
            ],
        ),
    ]
