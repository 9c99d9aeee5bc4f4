"""Histories name labels by id, and a merge used to keep no record of the id that it removed."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from django.db import migrations, models


def find_merged_ids(apps: Any, _: Any) -> None:
    for project in apps.get_model("corpus", "Project").objects.all():
        labels = {label.pk: label for label in project.labels.all()}
        traces = _Traces(apps, labels)
        events = apps.get_model("editing", "Event").objects.filter(
            annotation_set__document__project=project
        )
        rows = events.order_by("annotation_set", "revision")
        columns = ("annotation_set", "id", "operations")
        for set_id, own in groupby(rows.values_list(*columns).iterator(), key=lambda x: x[0]):
            traces.read(set_id, [(pk, x) for _, pk, operations in own for x in operations])
        for gone in sorted(traces.last_uses.keys() - labels.keys()):
            if heir := labels.get(traces.heirs.get(gone) or traces.heir_by_name(gone)):
                heir.merged_ids.append(gone)
                heir.save(update_fields=["merged_ids"])


class _Traces:
    """What a project's merges left behind. Events' ids stand for times."""

    def __init__(self, apps: Any, labels: dict[int, Any]) -> None:
        self._apps, self._labels = apps, labels
        self.heirs: dict[int, int] = {}
        self.last_uses: dict[int, tuple[int, str]] = {}  # of each label's id: when, by what name
        self._first_uses: dict[str, dict[int, int]] = defaultdict(dict)  # of each name, by each id
        self._merges: list[tuple[int, str, str]] = []

    def read(self, set_id: int, operations: list[tuple[int, dict[str, Any]]]) -> None:
        """A mention or decision that was last given a label that is gone has its heir today."""
        given: dict[str, int | None] = {}  # by a mention's id, or a decision's fragments
        for at, operation in operations:
            if operation["kind"] == "merge_labels":
                self._merges.append((at, operation["label"], operation["into"]))
            elif "label_id" in operation:
                pk, name = operation["label_id"], operation["label"]
                self.last_uses[pk] = max(self.last_uses.get(pk, (at, name)), (at, name))
                self._first_uses[name][pk] = min(self._first_uses[name].get(pk, at), at)
                key = operation.get("id") or str(operation["fragments"])
                given[key] = pk if operation.get("verdict", True) else None
        gone = {key: pk for key, pk in given.items() if pk and pk not in self._labels}
        if not gone:
            return
        today = defaultdict(set)
        for model, field in (("Mention", "brat_id"), ("Decision", "fragments")):
            rows = self._apps.get_model("editing", model).objects.filter(annotation_set=set_id)
            for key, label_id in rows.values_list(field, "label"):
                today[str(key)].add(label_id)
        self.heirs |= {pk: min(today[key]) for key, pk in gone.items() if len(today[key]) == 1}

    def heir_by_name(self, gone: int) -> int:
        """By the merges that histories name, or else by former names. 0 if there is no telling."""
        last, name = self.last_uses[gone]
        reused = [at for at in self._first_uses[name].values() if at > last]
        is_merged = False
        for at, merged, into in sorted(self._merges):
            if merged == name and at > last and (is_merged or all(at < x for x in reused)):
                name, is_merged = into, True
        for pk, label in self._labels.items():
            names = [label.name, *label.former_names] if is_merged else label.former_names
            if name in names and (is_merged or not reused):
                return pk
        return 0


class Migration(migrations.Migration):
    dependencies = [("corpus", "0007_teams"), ("editing", "0010_fill_status_of_documents")]

    operations = [
        migrations.AddField(
            model_name="label",
            name="merged_ids",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.RunPython(find_merged_ids, migrations.RunPython.noop),
    ]
