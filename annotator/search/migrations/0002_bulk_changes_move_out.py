from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("editing", "0014_states_and_bulk_changes"),
        ("finding", "0001_initial"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Labelled",
        ),
        migrations.DeleteModel(
            name="Labelling",
        ),
    ]
