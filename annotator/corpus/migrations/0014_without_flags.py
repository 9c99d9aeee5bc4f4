from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0013_types_and_states"),
        ("editing", "0014_states_and_bulk_changes"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="document",
            name="doubled",
        ),
        migrations.RemoveIndex(
            model_name="document",
            name="disputed",
        ),
        migrations.RemoveField(
            model_name="document",
            name="is_disputed",
        ),
        migrations.RemoveField(
            model_name="label",
            name="is_event",
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("state", "disputed")),
                fields=["project", "id"],
                name="in_dispute",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(
                    ("is_doubled", True),
                    models.Q(
                        ("state", "unread"),
                        ("state", "in_progress"),
                        ("state", "awaiting_second"),
                        _connector="OR",
                    ),
                ),
                fields=["project", "id"],
                name="wanting_two",
            ),
        ),
    ]
