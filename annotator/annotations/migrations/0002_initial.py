import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0003_initial'),
        ('editing', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='annotationset',
            name='annotator',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='annotationset',
            name='document',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotation_sets', to='corpus.document'),
        ),
        migrations.AddField(
            model_name='decision',
            name='annotation_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='editing.annotationset'),
        ),
        migrations.AddField(
            model_name='decision',
            name='label',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.label'),
        ),
        migrations.AddField(
            model_name='event',
            name='annotation_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='editing.annotationset'),
        ),
        migrations.AddField(
            model_name='event',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='mention',
            name='annotation_set',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='editing.annotationset'),
        ),
        migrations.AddField(
            model_name='mention',
            name='label',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='corpus.label'),
        ),
        migrations.AddConstraint(
            model_name='annotationset',
            constraint=models.UniqueConstraint(fields=('document', 'annotator'), name='one_set_a_person'),
        ),
        migrations.AddConstraint(
            model_name='annotationset',
            constraint=models.UniqueConstraint(condition=models.Q(('is_reference', True)), fields=('document',), name='one_reference'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.UniqueConstraint(fields=('annotation_set', 'edit_id'), name='an_edit_applies_once'),
        ),
        migrations.AddConstraint(
            model_name='mention',
            constraint=models.UniqueConstraint(fields=('annotation_set', 'brat_id'), name='one_mention_an_id'),
        ),
    ]
