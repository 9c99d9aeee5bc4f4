from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0016_first_guidelines")]

    operations = [
        migrations.AddField("project", "deleted_labels", models.JSONField(db_default=[], default=list)),
        migrations.AddField("fieldtype", "options", models.JSONField(db_default={}, default=dict)),
    ]
