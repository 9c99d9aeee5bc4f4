from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0011_withheld_columns")]
    operations = [
        migrations.AddField("project", "blind_percent", models.PositiveSmallIntegerField(default=25))
    ]
