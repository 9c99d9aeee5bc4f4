"""One project, driven through the commands and the API in the tests' own process."""

import uuid
from copy import copy
from itertools import count
from typing import NamedTuple

from django.core.management import call_command
from rest_framework.test import APIClient

from annotator.accounts.models import User
from annotator.formats.export_folder import LIST_FILE
from tests.support import files


class Said(NamedTuple):
    status: int
    text: str


class Workbench:
    def __init__(self, project, api, folder, capsys):
        self.project, self.api, self.folder, self._capsys = project, api, folder, capsys
        self.url = f"/api/v1/projects/{project.pk}"
        self._numbers = count()

    def colleague(self, name, role="annotator"):
        """The same project, as a new member has it."""
        other = copy(self)
        other.user, other.api = User.objects.create_user(name), APIClient()
        other.api.force_login(other.user)
        self.project.memberships.create(user=other.user, role=role)
        return other

    def run(self, *arguments):
        status = 0
        try:
            call_command(*map(str, arguments))
        except SystemExit as stop:
            status = stop.code
        return Said(status, "".join(self._capsys.readouterr()))

    def fresh(self, name):
        return self.folder / str(next(self._numbers)) / name

    def load(self, contents, *flags, project="P"):
        return self.run("load", project, files.write(self.fresh("in"), contents), *flags)

    def export(self, *flags, project="P"):
        out = self.fresh("out")
        self.run("export", project, out, *flags)
        return {name: content for name, content in files.read(out).items() if name != LIST_FILE}

    def get(self, path, **query):
        response = self.api.get(f"{self.url}/{path}", query)
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, path, body=None):
        return self.api.post(f"{self.url}/{path}", body, format="json")

    def put(self, path, body):
        return self.api.put(f"{self.url}/{path}", body, format="json")

    def document(self, name):
        return self.get(f"documents/{self.project.documents.get(name=name).pk}/")

    def edit(self, name, *operations, expect=200, **fields):
        document = self.document(name)
        body = {"id": uuid.uuid4(), "revision": document["revision"], "operations": operations}
        response = self.post(f"documents/{document['id']}/edits/", body | fields)
        assert response.status_code == expect, response.content
        return response.json()


def add(id_, label, *fragments):
    return {"kind": "add", "id": id_, "label": label, "fragments": fragments}


def change(id_, label, *fragments):
    return add(id_, label, *fragments) | {"kind": "change"}


def remove(id_):
    return {"kind": "remove", "id": id_}


def decide(verdict, label, *fragments):
    return {"kind": "decide", "verdict": verdict, "label": label, "fragments": fragments}


def set_status(status):
    return {"kind": "set_status", "status": status}


def detail(kind, mention, name, value, other=""):
    fields = {"kind": kind, "mention": mention, "name": name, "other": other, "value": value}
    return {"kind": "set_detail", "detail": fields}
