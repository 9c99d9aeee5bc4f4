"""Stored databases and backups name this migration. Every release has had it, so it has no work."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("editing", "0006_codes_and_phrases")]
