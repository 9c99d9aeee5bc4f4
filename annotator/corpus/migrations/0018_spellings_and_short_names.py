"""Give typed names that brat rejects a spelling, and read more from the stored .conf files.

A name that a loaded file has keeps its own spelling, so that the file comes back as it came.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import Any

from django.db import migrations

_ACCEPTED = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")


def upgrade(apps: Any, editor: Any) -> None:
    for project in apps.get_model("corpus", "Project").objects.all():
        _read_short_names(project)
        _read_defaults(project)
        for rows in (project.labels, project.attribute_types, project.relation_types):
            _spell(project, list(rows.order_by("id")))
    if editor.connection.vendor == "postgresql":  # a restore alters these tables before it commits
        editor.connection.check_constraints()


def _lines(project: Any, file_name: str, wanted: str) -> Iterator[str]:
    section = ""
    for line in map(str.strip, project.conf_files.get(file_name, "").split("\n")):
        if header := re.fullmatch(r"\[(.*)\]", line):
            section = header[1].strip()
        elif section == wanted and line and not line.startswith("#"):
            yield line


def _read_short_names(project: Any) -> None:
    for line in _lines(project, "visual.conf", "labels"):
        name, *terms = map(str.strip, line.split("|"))
        shorter = [x for x in terms if 0 < len(x) < len(name) and x.isprintable() and x != "<EMPTY>"]
        readable = [x for x in shorter if len(x) >= 3]
        if short := min(readable, key=len) if readable else max(shorter, key=len, default=""):
            project.labels.filter(name=name).update(short_name=short)


def _read_defaults(project: Any) -> None:
    for line in _lines(project, "annotation.conf", "attributes"):
        if found := re.match(r"([^\s|]+).*<DEFAULT>:([^\s,|]+)", line):
            for type_ in project.attribute_types.filter(name=found[1]):
                default = found[2] if any(type_.values) else ""
                type_.default = default if default in type_.values else None
                type_.save()


def _spell(project: Any, rows: list[Any]) -> None:
    taken = {word for x in rows for word in (x.name, x.spelling, *x.former_names)}
    for row in (x for x in rows if not (x.spelling or _ACCEPTED.fullmatch(x.name))):
        # That is how the release wrote it in .conf files.
        defused = re.sub(r"^[!#\[-]|[\s<>|,:{}?*+]", "_", row.name)
        if not project.documents.filter(ann__contains=f"\t{row.name} ").exists():
            row.spelling = _spelling(row.name, taken)
        if defused not in (*taken, row.spelling):
            row.former_names = [*row.former_names, defused]
        taken |= {row.spelling, defused}
        row.save()


def _spelling(name: str, taken: set[str]) -> str:
    letters = (x for x in unicodedata.normalize("NFKD", name) if not unicodedata.combining(x))
    coded = "".join(f"u{ord(x):04x}" if x.isalnum() and not x.isascii() else x for x in letters)
    base = re.sub(r"[^A-Za-z0-9-]+", "_", coded).strip("_-")[:94] or "type"
    numbered = (base if number == 1 else f"{base}_{number}" for number in count(1))
    return next(x for x in numbered if x not in taken)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0017_deleted_labels")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
