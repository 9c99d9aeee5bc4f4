"""Give their prefix to loaded codes such as SYMP:0000504, whose terminology has it as its name."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import TextField
from django.db.models.functions import Cast


def _whole_codes(file: Path, name: str, codes: list[str]) -> dict[str, str]:
    prefixes = (name, name.upper(), name.lower(), name.capitalize())
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as release:

            def has(code: str) -> bool:
                return bool(
                    release.execute("SELECT 1 FROM concept WHERE code = ?", [code]).fetchone()
                )

            lacking = (code for code in codes if not has(code))
            return {x: f"{y}:{x}" for x in lacking for y in prefixes if has(f"{y}:{x}")}
    except sqlite3.DatabaseError:  # loading the terminology again does it then
        return {}


def complete(apps: Any, _: Any) -> None:
    terminologies = apps.get_model("terminology", "Terminology").objects.exclude(file_name="")
    for name, file_name in terminologies.values_list("name", "file_name"):
        rows = apps.get_model("editing", "Coding").objects.filter(terminology__iexact=name)
        bare = list(rows.exclude(code__contains=":").values_list("code", flat=True).distinct())
        file = Path(settings.SUTURE_HOME, "terminologies", file_name).absolute()
        # Work that has, or has had, the whole code on a mention too would have it twice.
        due = rows.alias(past=Cast("annotation_set__detached_details", TextField()))
        due = due.exclude(past__icontains=f":{name}:")
        for code, whole in _whole_codes(file, name, bare).items():
            twins = rows.filter(code=whole).values("mention")
            due.filter(code=code).exclude(mention__in=twins).update(terminology=name, code=whole)


class Migration(migrations.Migration):
    dependencies = [("editing", "0017_suggested_details"), ("terminology", "0001_initial")]
    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
