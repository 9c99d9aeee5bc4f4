import uuid

import pytest

from annotator.annotations.content import content_of
from annotator.audit.models import Entry

TEXT = "aspirin gave rash and itch, so it was stopped"
ANN = """\
T1\tDrug 0 7\taspirin
T2\tADR 13 17\trash
T3\tADR 22 26\titch
T4\tStop 38 45\tstopped
A1\tGrade T2 low
A2\tGrade T3 high
A3\tLevel T2 severe
A4\tNeg T3
R1\tcaused_by Arg1:T2 Arg2:T1
R2\tcasued_by Arg1:T2 Arg2:T1
R3\tcasued_by Arg1:T3 Arg2:T1
E1\tStop:T4 Theme:T1 Cause:T2 Cause2:T3
A5\tGrade E1 low
"""


class Scheme:
    """A project with one annotated document, "d", whose scheme is changed through the API."""

    def __init__(self, bench):
        self.bench = bench

    def type(self, kind, name):
        listed = self.bench.get("")["document_fields" if kind == "fields" else kind]
        return next(x for x in listed if x["name"] == name)

    def path(self, kind, name):
        return f"{kind}/{self.type('labels' if kind == 'events' else kind, name)['id']}/"

    def send(self, method, path, body=None, expect=200):
        response = getattr(self.bench.api, method)(f"{self.bench.url}/{path}", body, format="json")
        assert response.status_code == expect, response.content
        return response.json()

    def merge(self, kind, name, into, expect=200, **more):
        body = {"into": self.type(kind, into)["id"], **more}
        return self.send("post", self.path(kind, name) + "merge/", body, expect)

    def usage(self, path, **query):
        counts = self.bench.get(f"{path}usage/", **query)
        return tuple(counts[x] for x in ("annotations", "documents", "conflicts", "reopened"))

    def said(self, *kinds):
        """The mention, name, and other or value of each such detail that "d" has."""
        work = self.bench.project.documents.get(name="d").annotation_sets.get(is_reference=True)
        details = (x for x in content_of(work).attached_details if x.kind in kinds)
        return sorted((x.mention, x.name, x.other or x.value) for x in details)

    def history(self):
        steps = self.bench.get(f"documents/{self.bench.document('d')['id']}/history/")
        return [change for step in steps["results"][::-1] for change in step["changes"]]

    def restore(self, to):
        document = self.bench.document("d")
        body = {"id": uuid.uuid4(), "revision": document["revision"], "to": to}
        self.send("post", f"documents/{document['id']}/history/", body)

    def audited(self):
        return Entry.objects.filter(action="configured").latest("id").detail


@pytest.fixture
def scheme(bench):
    bench.load({"d.txt": TEXT, "d.ann": ANN}, "--accepted")
    return Scheme(bench)
