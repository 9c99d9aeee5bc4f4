from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("editing", "0014_states_and_bulk_changes"),
    ]

    operations = [
        migrations.DeleteModel(
            name="DetailEdit",
        ),
        migrations.RemoveConstraint(
            model_name="annotationset",
            name="one_set_a_person",
        ),
        migrations.RemoveField(
            model_name="annotationset",
            name="reviewed_at",
        ),
        migrations.AddConstraint(
            model_name="annotationset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "own")),
                fields=("document", "annotator"),
                name="one_reading_a_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotationset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "own"), _negated=True),
                fields=("document", "kind"),
                name="one_shared_set_a_kind",
            ),
        ),
    ]
