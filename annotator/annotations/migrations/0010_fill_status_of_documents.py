from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery


def fill(apps: Any, _: Any) -> None:
    sets = apps.get_model("editing", "AnnotationSet").objects
    reference = sets.filter(document=OuterRef("pk"), is_reference=True)
    apps.get_model("corpus", "Document").objects.filter(Exists(reference)).update(
        status=Subquery(reference.values("status")),
        finished_at=Subquery(reference.values("changed_at")),
    )


class Migration(migrations.Migration):
    dependencies = [("editing", "0009_teams"), ("corpus", "0007_teams")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
