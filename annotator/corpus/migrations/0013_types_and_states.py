import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0012_blind_percent"),
    ]

    operations = [
        migrations.CreateModel(
            name="AttributeType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attribute_types",
                        to="corpus.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "origin",
                    models.CharField(
                        choices=[("usual", "Usual"), ("declared", "Declared"), ("used", "Used")],
                        max_length=10,
                    ),
                ),
                ("applies_to", models.JSONField()),
                ("values", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "name"), name="one_attribute_type_a_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="RelationType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relation_types",
                        to="corpus.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "origin",
                    models.CharField(
                        choices=[("usual", "Usual"), ("declared", "Declared"), ("used", "Used")],
                        max_length=10,
                    ),
                ),
                ("is_equivalence", models.BooleanField(default=False)),
                ("sources", models.JSONField()),
                ("targets", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "name"), name="one_relation_type_a_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="EventType",
            fields=[
                (
                    "label",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="event_type",
                        serialize=False,
                        to="corpus.label",
                    ),
                ),
                ("roles", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="caution",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="document",
            name="state",
            field=models.CharField(
                choices=[
                    ("unread", "Unread"),
                    ("in_progress", "In Progress"),
                    ("awaiting_second", "Awaiting Second"),
                    ("disputed", "Disputed"),
                    ("accepted", "Accepted"),
                    ("skipped", "Skipped"),
                ],
                db_default="unread",
                default="unread",
                max_length=20,
            ),
        ),
    ]
