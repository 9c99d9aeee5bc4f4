from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("terminology", "0001_initial")]

    operations = [
        *(
            migrations.AddField("terminology", name, models.TextField(blank=True))
            for name in ("notes", "language", "token_url", "client_id", "scope")
        ),
        migrations.AddField(
            "terminology", "secret_name", models.CharField(blank=True, max_length=32)
        ),
    ]
