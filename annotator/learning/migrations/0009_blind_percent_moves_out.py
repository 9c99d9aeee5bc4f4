from typing import Any

from django.db import migrations


def copy(apps: Any, _: Any) -> None:
    projects = apps.get_model("corpus", "Project").objects
    for chosen in apps.get_model("learning", "QueueSettings").objects.all():
        projects.filter(pk=chosen.pk).update(blind_percent=chosen.blind_percent)


class Migration(migrations.Migration):
    dependencies = [("learning", "0008_label_errors"), ("corpus", "0012_blind_percent")]
    operations = [
        migrations.RunPython(copy, migrations.RunPython.noop),
        migrations.RemoveField("queuesettings", "blind_percent"),
    ]
