import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("editing", "0010_fill_status_of_documents"),
        ("assigning", "0002_leases_move_out"),
        ("corpus", "0008_merged_ids"),  # which reads the log by its former name
    ]
    operations = [
        migrations.RenameModel("Event", "EditLog"),
        migrations.SeparateDatabaseAndState(state_operations=[
        migrations.AlterField("editlog", "annotation_set", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="editing.annotationset")),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('hold', models.CharField(choices=[('ahead', 'Ahead'), ('open', 'Open'), ('assigned', 'Assigned'), ('done', 'Done')], max_length=10)),
                ('until', models.DateTimeField(null=True)),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='corpus.document')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(fields=['user', 'hold', 'document'], name='leases_of_a_person')],
                'constraints': [models.UniqueConstraint(fields=('document', 'user'), name='one_lease')],
            },
        ),
        ]),
    ]
