"""Merging a label while people use it, and in bulk."""

import uuid
from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.annotations.models import Mention
from annotator.editing.operations import Operations
from annotator.editing.services import apply_edit
from annotator.scheme.label_merging import merge_labels
from tests.support.project import add


def test_a_merge_waits_for_an_edit_that_has_looked_its_label_up(bench, user, monkeypatch):
    bench.load({"a.txt": "rash"}, "--labels", "ADR", "Sign")
    into, label = bench.project.labels.all()
    look_up, merges = Operations._label_id, []

    def merge():
        try:
            merge_labels(label=label, into=into, user=user)
        finally:
            connection.close()

    def look_up_and_let_it_merge(self, name):
        found = look_up(self, name)
        merges.append(pool.submit(merge))
        wait(merges, timeout=0.5)  # time enough for a merge that does not wait
        return found

    monkeypatch.setattr(Operations, "_label_id", look_up_and_let_it_merge)
    edit = {"edit_id": uuid.uuid4(), "revision": 0, "operations": [add("T1", "Sign", (0, 4))]}
    with ThreadPoolExecutor(1) as pool:
        apply_edit(project=bench.project, document_id=bench.document("a")["id"], user=user, **edit)
    merges[0].result()
    assert Mention.objects.get().label == into


def test_a_merges_queries_do_not_grow_with_its_doubles(bench, user):
    counts = []
    for size in (2, 40):
        ann = "".join(f"T{n}\t{'AB'[n % 2]}{size} {n // 2} {n // 2 + 1}\tx\n" for n in range(size))
        bench.load(
            {
                f"{size}-{n}.{x}": y
                for n in range(size)
                for x, y in (("txt", "x" * size), ("ann", ann))
            }
        )
        into, label = bench.project.labels.filter(name__endswith=size)
        with CaptureQueriesContext(connection) as queries:
            merge_labels(label=label, into=into, user=user)
        counts.append(len(queries))
        assert Mention.objects.filter(label=into).count() == size * size // 2
    assert counts[1] <= counts[0] + 1
