from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("coding", "0002_when_and_what"),
        ("editing", "0014_states_and_bulk_changes"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Recoded",
        ),
        migrations.DeleteModel(
            name="Recoding",
        ),
    ]
