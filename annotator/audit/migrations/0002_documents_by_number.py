import re
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def forget_names(apps: Any, schema_editor: Any) -> None:
    """The log's names are the last way to find deleted documents in the load reports."""
    entries = apps.get_model("audit", "Entry").objects
    documents = apps.get_model("corpus", "Document").objects
    rows = apps.get_model("corpus", "ReportRow").objects
    same_name = documents.filter(project=OuterRef("project_id"), name=OuterRef("document"))
    deleted = entries.filter(action="deleted").exclude(document="").exclude(Exists(same_name))
    for project, number, name in list(deleted.values_list("project_id", "document_id", "document")):
        its_file = rf"(^|/){re.escape(name)}\.[A-Za-z.]+(,|$)"
        reported = rows.filter(job__project=project)
        for its in (reported.filter(document=name), reported.filter(document="", source__regex=its_file)):
            its.update(source=f"Deleted document {number}", document="", message="")
    jobs = apps.get_model("jobs", "Job").objects.filter(kind="load")
    for job in jobs.exclude(state__in=["queued", "running"]):
        job.parameters = {x: y for x, y in job.parameters.items() if x not in ("paths", "ids", "columns")}
        job.result = job.result and job.result | {"questions": []}
        job.save(update_fields=["parameters", "result"])
    entries.update(document="")  # PostgreSQL only hides a dropped column


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0001_initial"),
        ("corpus", "0007_teams"),
        ("jobs", "0005_comparisons"),
    ]

    operations = [
        migrations.RunPython(forget_names, migrations.RunPython.noop),
        migrations.RemoveField(model_name="entry", name="document"),
    ]
