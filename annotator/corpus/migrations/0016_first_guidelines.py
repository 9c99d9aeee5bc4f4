"""A project's guideline becomes its first version."""

from typing import Any

from django.db import migrations


def keep_guidelines(apps: Any, editor: Any) -> None:
    written = apps.get_model("corpus", "Project").objects.exclude(guideline="")
    for project in written:
        project.guideline_versions.create(number=1, text=project.guideline)
    written.update(guideline_version=1)
    if editor.connection.vendor == "postgresql":  # a restore alters these tables before it commits
        editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("corpus", "0015_scheme_and_fields")]
    operations = [migrations.RunPython(keep_guidelines, migrations.RunPython.noop)]
